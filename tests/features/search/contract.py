import numpy as np

from explorer.project.work import judge
from tests.features.cases import Case


def judged(corpus, folder, per="", **parts):
    judge(corpus.ref.per(per), "sea wall", np.array([0, 13]), True)
    return corpus


CASES = {
    "search": Case({"query": "storm on the sea-wall", "ranking": "lsa", "dimensions": 5}),
    "search-accuracy": Case(
        {"ranking": ["tfidf", "jaccard"], "k": 3},
        without_words={"summary": 1, "curves": 11},
        when_empty={"summary": 1, "curves": 11},
        prepare=judged,
    ),
    "document-matrix": Case(
        {"fit_on": "date < 2023", "passage": 10, "min_df": 2}, without_words={"rows": 4}
    ),
}
