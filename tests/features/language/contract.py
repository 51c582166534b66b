from tests.features.cases import Case

CASES = {
    "language-model": Case(
        {
            "sentence": ["The sea wall.", "-- $x"],
            "smoothing": "interpolation",
            "order": 1,
            "weight": [0.1, 0.9],
        },
        without_words={"summary": 1},
        when_empty={"summary": 1},
    ),
    "next-word": Case(
        {"prefix": "the", "top_k": 5, "samples": 2, "length": 4},
        without_words={"next": 5, "generated": 8},
        when_empty={"next": 2, "generated": 8},
    ),
    "bigram-table": Case({"word": ["the", "sea wall"], "smoothing": "add-k", "add": 0.5}),
    "surprising-sentences": Case({"order": 2, "smoothing": "katz"}),
    "perplexity": Case(
        {"most_order": 2, "methods": ["laplace", "interpolation"]},
        without_words={"perplexity": 20},
        when_empty={"perplexity": 20},
    ),
    "cross-perplexity": Case(
        {"order": 2, "field": "subject"},
        without_words={"perplexity": 4},
        when_empty="no fields to group by",
    ),
}
