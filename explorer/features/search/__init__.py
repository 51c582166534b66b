"""Search: ranked and Boolean retrieval, its accuracy, and the document matrix."""

from explorer.declaration import Entry, Feature, Link, Panel

FEATURE = Feature(
    Panel(
        "Search",
        (
            Entry("search", "ranked:Search", "pages:SearchPage"),
            Entry(
                "search-accuracy",
                "accuracy:SearchAccuracy",
                "pages:EvaluationPage",
                {"curves": "charts:precision_recall"},
            ),
            Entry(
                "document-matrix",
                "matrix:DocumentMatrix",
                "matrix_page:MatrixPage",
                {"heat-map": "charts:matrix"},
            ),
        ),
        section="Corpus",
        position=30,
        manual="search#ranked-search",
    ),
    needs=("documents",),
    links=(
        Link(
            "search box",
            "Ranked",
            "search",
            "query",
            {"like_document": ""},
            "Describe the documents",
        ),
        Link(
            "reader",
            "More like this",
            "search",
            "like_document",
            {"ranking": "tfidf", "limit": 100},
        ),
    ),
    methods="describing:METHODS",
)
