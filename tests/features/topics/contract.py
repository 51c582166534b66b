from tests.features.cases import Case

CASES = {
    "topics": Case(
        {"k": 3, "min_df": 1, "iterations": 20, "relevance": 0.5, "alpha": 0.2}
        | {"seed_words": ["Sea: *ea*, zzyzx", "*s wall"]},
        without_words="no words left to go by",
    ),
    "topic-prevalence": Case(
        {"model": "nmf", "k": 2, "min_df": 1, "field": "date", "passage": 12},
        without_words="no words left to go by",
        when_empty="no fields to group by",
    ),
    "topics-of-text": Case(
        {"model": "plsa", "k": 2, "iterations": 5, "text": "--the sea wall's $x"},
        without_words="no words left to go by",
    ),
    "topic-sweep": Case(
        {"ks": [2, 3], "iterations": 10, "inference": "gibbs"},
        without_words="no words left to go by",
    ),
    "compare-topics": Case(
        {"model": "lsa", "passage": 8, "k": 2}, without_words="no words left to go by"
    ),
}
