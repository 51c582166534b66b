from tests.features.cases import Case

CASES = {
    "keywords": Case(
        {"against": "subject = market", "rank_by": "log_ratio"}, without_words="no rest to compare"
    ),
    "changing-words": Case(
        {"fdr": "any", "attribute": "stem", "top": 2},
        "needs a field of dates",
        "needs a field of dates",
    ),
}
