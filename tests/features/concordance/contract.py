from tests.features.cases import Case

CASES = {
    "concordance": Case(
        {"query": "the sea|wind", "sort": ["L1", "match"]},
        without_words={"summary": 1},
        when_empty={"summary": 1},
    ),
    "breakdown": Case({"cql": '"the"%c [] "of|and"', "by": "date"}),
    "dispersion": Case({"regex": r"\bs\w+", "sample": 40}),
}
