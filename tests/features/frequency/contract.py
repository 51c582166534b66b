from tests.features.cases import Case

CASES = {
    "frequency": Case({"n": 2, "filter": "*e *", "stopwords": "fr"}),
    "compare-frequencies": Case(
        {
            "against": 'contains "won\'t" or subject = council',
            "attribute": "stem",
        },
        when_empty="no rest to compare",
    ),
    "conditional-frequency": Case(
        {"word": ["sea wall", "-$x;'"], "field": "date"},
        without_words={"counts": 2, "rates": 2},
        when_empty="no fields to group by",
    ),
}
