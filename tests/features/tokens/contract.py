from tests.features.cases import Case

CASES = {
    "tokens": Case(
        {"text": '--a "b" `c` $(d)\nend'},
        without_words={"tokens": 27, "stems": 19},
        when_empty={"tokens": 27, "stems": 19},
    ),
}
