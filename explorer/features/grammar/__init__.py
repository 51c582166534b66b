"""Grammar: tags, entities and trees, seen in the text and counted."""

from explorer.declaration import Entry, Feature, Panel

FEATURE = Feature(
    Panel(
        "Viewer",
        (
            Entry(
                "tagged-text",
                "views:TaggedText",
                "viewer_pages:TagsPage",
                {"words": "sentence_charts:words"},
            ),
            Entry(
                "dependencies",
                "views:Dependencies",
                "viewer_pages:ArcsPage",
                {"arcs": "sentence_charts:arcs"},
            ),
            Entry(
                "constituents",
                "views:Constituents",
                "viewer_pages:TreePage",
                {"tree": "sentence_charts:tree"},
            ),
            Entry(
                "chunking",
                "views:Chunking",
                "viewer_pages:ChunksPage",
                {"words": "sentence_charts:words"},
            ),
            Entry("annotations", "annotations:Annotations", None),
        ),
        section="Grammar",
        position=90,
        manual="grammar#viewer",
    ),
    Panel(
        "Patterns",
        (
            Entry(
                "word-sketch",
                "sketch:WordSketch",
                "sketch_pages:SketchPage",
                {
                    "relations": "sketch_charts:relations",
                    "totals": "sketch_charts:totals",
                    "tags": "sketch_charts:tags",
                },
            ),
            Entry(
                "sketch-difference",
                "sketch_difference:SketchDifference",
                "sketch_pages:DifferencePage",
                {"bars": "sketch_charts:difference"},
            ),
            Entry(
                "spans",
                "span_counts:SpanCounts",
                "pattern_pages:SpansPage",
                {"spans": "charts:span_counts", "types": "charts:span_counts"},
            ),
            Entry(
                "annotation-accuracy",
                "accuracy:AnnotationAccuracy",
                "pattern_pages:AccuracyPage",
                {"confusion": "charts:confusion"},
            ),
        ),
        section="Grammar",
        position=100,
        manual="grammar#counting",
        icon="patterns.svg",
    ),
    needs=("concordance", "frequency"),
    methods="describing:METHODS",
)
