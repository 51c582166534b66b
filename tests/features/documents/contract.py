from tests.features.cases import Case

CASES = {
    "documents": Case({"measures": True}, without_words={"documents": 4, "rows": 4, "fields": 1}),
    "field-values": Case(
        {"field": "date"}, without_words={"groups": 2}, when_empty="no fields to group by"
    ),
}
