"""Vectors: word embeddings, their neighbours, maps and scores."""

from explorer.declaration import Entry, Feature, Panel

FEATURE = Feature(
    Panel(
        "Vectors",
        (
            Entry(
                "word-vectors",
                "neighbours:WordVectors",
                "pages:NeighboursPage",
                {"bars": "charts:neighbours"},
            ),
            Entry("word-map", "pictures:WordMap", "pages:WordMapPage", {"map": "charts:word_map"}),
            Entry("word-axes", "pictures:WordAxes", "pages:AxesPage", {"axes": "charts:axes"}),
            Entry(
                "vector-kinds",
                "pictures:VectorKinds",
                "pages:KindsPage",
                {
                    "dense": "charts:kinds",
                    "co-occurrence": "charts:kinds",
                    "one-hot": "charts:kinds",
                },
            ),
            Entry(
                "compare-neighbours",
                "neighbours:CompareNeighbours",
                "pages:TwoSidesPage",
                {"a": "charts:side", "b": "charts:side"},
            ),
            Entry(
                "vector-scores",
                "neighbours:VectorScores",
                "pages:ScoresPage",
                {"analogies": "charts:analogies"},
            ),
        ),
        section="Models",
        position=160,
        manual="topics#word-vectors",
    ),
    needs=("language", "topics"),
    methods="describing:METHODS",
)
