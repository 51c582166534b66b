from tests.features.cases import Case

CASES = {
    "collocates": Case(
        {"query": "wall", "left": 2, "convention": "antconc"},
        without_words={"summary": 1},
        when_empty={"summary": 1},
    ),
    "compare-collocates": Case({"query": "wall", "other": "wind", "min_count": 2}),
    "phrases": Case({"n": 3, "min_count": 2}),
}
