from tests.features.cases import Case


def partly_labelled(corpus, folder, per="", **parts):
    corpus.set_field("some", "sea", where="subject = harbour and date < 2024", per=per)
    corpus.set_field("some", "sky", where="subject = weather", per=per)
    return corpus


CASES = {
    "classify": Case(
        {"folds": 2, "n": 1, "positive": "harbour", "threshold": 0.25, "statistics": True},
        without_words="no words or other features",
        when_empty="no fields to group by",
        with_one_document="needs two classes",
    ),
    "class-features": Case(
        {"model": "naive-bayes", "n": 2, "feature": ['cql:"the" []', "sea*"]},
        without_words="no words or other features",
        when_empty="no fields to group by",
        with_one_document="needs two classes",
    ),
    "predict": Case(
        {"labels": "some", "folds": 1, "n": 1, "text": "-- the wall's $x"},
        without_words="no words or other features",
        when_empty="no fields to group by",
        with_one_document="needs two classes",
        prepare=partly_labelled,
    ),
    "compare-classifiers": Case(
        {"folds": 1, "n": 1, "epochs": 2, "hidden": [4, 3]},
        without_words="no words or other features",
        when_empty="no fields to group by",
        with_one_document="needs two classes",
    ),
    "learning-curve": Case(
        {"folds": 1, "n": 1, "model": "rules", "rule": ["wind|rain -> harbour"]},
        without_words="no words or other features",
        when_empty="no fields to group by",
        with_one_document="too little to learn from",
    ),
    "tune-classifier": Case(
        {"search": "random", "trials": 2, "n": 1},
        without_words="no words or other features",
        when_empty="no fields to group by",
        with_one_document="needs two classes",
    ),
    "network": Case(
        {"epochs": 2, "n": 1, "overlay": ["optimiser=sgd hidden=3/2 batch-norm"]},
        without_words="no words or other features",
        when_empty="no fields to group by",
        with_one_document="needs two classes",
    ),
}
