from tests.features.cases import Case

CASES = {
    "keywords": Case(
        {"against": "subject = market", "rank_by": "log_ratio"}, without_words="no rest to compare"
    ),
}
