from tests.features.cases import Case

CASES = {
    "word-vectors": Case(
        {"word": "the", "min_count": 1, "pairs": "simlex999"},
        without_words="no words, or only one",
        when_empty={"summary": 1},
    ),
    "word-map": Case(
        {"min_count": 1, "top": 40, "document_window": True, "raw_counts": True},
        without_words="no words, or only one",
        when_empty={"summary": 1},
    ),
    "word-axes": Case(
        {"min_count": 1, "across": ["the a"], "model": "cbow", "with_output": True},
        without_words="no words, or only one",
    ),
    "vector-kinds": Case(
        {"min_count": 1, "word": ["the", "a"], "window": 2}, without_words="no words, or only one"
    ),
    "compare-neighbours": Case(
        {"word": "the", "min_count": 1, "other_model": "skip-gram"},
        without_words="no words, or only one",
    ),
    "vector-scores": Case(
        {"model": "glove", "epochs": 1, "min_count": 1},
        without_words="no words, or only one",
        when_empty={"summary": 1, "pairs": 353, "analogies": 14},
    ),
}
