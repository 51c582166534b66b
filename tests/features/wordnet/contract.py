from tests.features.cases import Case

CASES = {
    "wordnet": Case({"word": "sea", "other": "wind"}, fixtures=("nltk_data",)),
}
