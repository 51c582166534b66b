from random import Random

import numpy as np
import pytest
from sklearn import metrics
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from explorer import ExplorerError, open_corpus
from explorer.analyses.base import Cell
from explorer.corpus.subcorpus import Subcorpus
from explorer.features.classify.analysis import rows_in_cell
from explorer.features.classify.classifying import folds_of, held_out
from explorer.project.snapshots import snapshot
from tests.support import column, ids

TEST = {"labels": "kind", "test": "part = test", "n": 1}


@pytest.fixture
def noisy(corpus_of):
    """Three classes of unequal sizes, which only lean towards their own words."""
    random, words = Random(1), [a + b for a in "bcdfghjklm" for b in ("ax", "ex", "ix", "ox")]
    kinds = random.choices("abc", [5, 3, 2], k=300)
    texts = [
        " ".join([*random.choices(words + words["abc".index(k) :: 3], k=25), f"rare{n}"])
        for n, k in enumerate(kinds)
    ]
    return corpus_of(*texts, kind=kinds, part=["train"] * 200 + ["test"] * 100), texts, kinds


@pytest.mark.parametrize(
    ("model", "peer"),
    [
        ("svm", (TfidfVectorizer(sublinear_tf=True), LinearSVC())),
        ("logistic", (TfidfVectorizer(sublinear_tf=True), LogisticRegression(C=30))),
        ("naive-bayes", (CountVectorizer(), MultinomialNB())),
    ],
)
def test_predictions_and_scores_are_scikit_learns(noisy, model, peer):
    corpus, texts, kinds = noisy
    answer, gold = corpus.run("classify", model=model, **TEST), kinds[200:]
    predicted = make_pipeline(*peer).fit(texts[:200], kinds[:200]).predict(texts[200:]).tolist()
    assert column(answer["documents"], "predicted") == predicted
    (summary,) = answer["summary"].rows()
    assert 0.5 < summary["accuracy"] == metrics.accuracy_score(gold, predicted) < 1
    assert summary["baseline"] == gold.count("a") / 100
    table = metrics.confusion_matrix(gold, predicted)
    precision, recall = table.diagonal() / table.sum(axis=0), table.diagonal() / table.sum(axis=1)
    f1 = 2 / (1 / precision + 1 / recall)
    for name, values in {"precision": precision, "recall": recall, "f1": f1}.items():
        assert column(answer["classes"], name) == pytest.approx(values)
        assert summary[f"macro_{name}"] == pytest.approx(values.mean())
        assert summary[f"micro_{name}"] == pytest.approx(summary["accuracy"])
    counts = table.ravel().tolist()
    assert column(answer["confusion"], "count") == counts
    assert [len(rows_in_cell(answer.result, cell)) for cell in range(9)] == counts


def test_a_threshold_moves_along_the_curve(noisy):
    curve = [r for r in noisy[0].run("classify", **TEST)["curves"].rows() if r["class"] == "c"]
    for point in curve[20::30]:
        moved = noisy[0].run("classify", positive="c", threshold=point["threshold"], **TEST)
        found = moved["classes"].rows()[2]
        assert found["precision"] == pytest.approx(point["precision"])
        assert point["recall"] <= found["recall"] < point["recall"] + 0.08


@pytest.mark.parametrize(
    "features",
    [
        {"min_df": 3, "top_terms": 30, "statistics": True, "characters": 2},
        {"dimensions": 5},
        {"topics": "plsa"},
        {"word_vectors": "svd"},
        {"model": "mlp", "epochs": 3},
    ],
    ids=str,
)
def test_no_test_document_bears_on_anothers_prediction(noisy, corpus_of, features):
    corpus, texts, kinds = noisy
    others = [f"bax bax bax cex zzz{n % 3} " * 30 for n in range(50)]
    changed = corpus_of(
        *texts[:250], *others, kind=kinds[:250] + ["c"] * 50, part=["train"] * 200 + ["test"] * 100
    )
    first, second = (
        column(each.run("classify", **TEST | features)["documents"], "predicted")[:50]
        for each in (corpus, changed)
    )
    assert first == second


def test_a_search_never_looks_at_the_test_set(noisy, corpus_of):
    corpus, texts, kinds = noisy
    changed = corpus_of(
        *texts, kind=kinds[:200] + kinds[:100], part=["train"] * 200 + ["test"] * 100
    )
    first, second = (each.run("tune-classifier", **TEST) for each in (corpus, changed))
    scores = column(first["trials"], "validation_macro_f1")
    assert scores == column(second["trials"], "validation_macro_f1")
    (best,) = np.flatnonzero(np.isfinite(first["trials"].numbers("test_accuracy")))
    assert best == np.argmax(scores)
    again = first.runner.answer(first.request.evidence(Cell(first.result, "trials", best, "trial")))
    assert again["summary"].value("accuracy", 0) == first["trials"].value("test_accuracy", best)


def test_splits_are_stratified_and_keep_groups_whole():
    strata, units = np.repeat([0, 1, 2, 3], [50, 20, 10, 1]), np.arange(81)
    assert np.bincount(strata[held_out(units, strata, 0.2, 1)], minlength=4).tolist() == [
        10,
        4,
        2,
        0,
    ]
    assert np.bincount(folds_of(units, strata, 5, 1)[strata == 1]).tolist() == [4] * 5
    assert (folds_of(units, strata, 5, 1) != folds_of(units, strata, 5, 2)).any()
    assert not np.ptp(folds_of(units // 3, strata, 5, 1).reshape(-1, 3), axis=1).any()


def test_copies_across_the_split_are_reported_and_grouping_removes_their_gain(corpus_of):
    random = Random(2)
    texts = [" ".join(f"w{random.randrange(3000)}" for _ in range(60)) for _ in range(60)]
    corpus = corpus_of(
        *texts,
        *(f"{t} end" for t in texts),
        coin=random.choices("ht", k=60) * 2,
        pair=[*range(60)] * 2,
    )
    leaky, fair = (
        corpus.run("classify", labels="coin", group_by=g)["summary"].rows()[0] for g in ("", "pair")
    )
    assert leaky["duplicates"] > 80
    assert (fair["duplicates"], fair["accuracy"] < 0.7 < leaky["accuracy"]) == (0, True)


@pytest.mark.parametrize("model", ["svm", "naive-bayes", "logistic", "perceptron", "mlp"])
def test_several_labels_are_each_set_against_the_rest(corpus_of, model):
    random = Random(3)
    tags = [random.sample(["fox", "hen", "owl"], random.randint(1, 2)) for _ in range(150)]
    corpus = corpus_of(*(" ".join(own * 3 + ["and"] * 3) for own in tags), tags=tags)
    answer = corpus.run("classify", model=model, n=1, folds=2, batch=8)
    assert [set(p.split("; ")) for p in column(answer["documents"], "predicted")] == list(
        map(set, tags)
    )
    assert answer["confusion"].numbers("count").reshape(3, 4)[:, 1:3].sum() == 0


def test_the_first_rule_with_a_hit_decides(corpus_of):
    corpus = corpus_of("red fox", "fox den", "a red hen", "owl", "hen", "den", kind="abbbac")
    rules = ["red fox -> a", 'cql:"f.x" -> c', "hen|den → a"]
    for further, rest in (([], "b"), (["* -> c"], "c")):
        answer = corpus.run(
            "classify", model="rules", rule=rules + further, test="id in (1, 2, 4, 5, 6)"
        )
        assert column(answer["documents"], "predicted") == ["a", "c", rest, "a", "a"]


def test_tags_queries_and_statistics_are_features(corpus_of, english):
    texts = [f"The {a} {n} is here." for a in ("red", "old", "big") for n in ("fox", "hen", "dog")]
    texts += [
        f"Go and {v} {a}!" for a in ("slowly", "quickly", "quietly") for v in ("run", "eat", "sing")
    ]
    corpus = corpus_of(*texts, kind="a" * 9 + "b" * 9)
    corpus.annotate()
    for features in (
        {"tags": True},
        {"feature": ["*ly", "is"], "presence": True},
        {"statistics": True},
    ):
        assert (
            corpus.run("classify", no_words=True, **features)["summary"].value("accuracy", 0) == 1
        )


@pytest.mark.parametrize("model", ["svm", "mlp"])
def test_features_lead_to_their_lines_and_words_explain_a_prediction(themes, source_of, model):
    corpus = open_corpus(themes)
    answer = corpus.run("class-features", model=model, top=5)
    for row, found in enumerate(answer["features"].rows()):
        lines = answer.runner.answer(
            answer.request.evidence(Cell(answer.result, "features", row, "documents"))
        )
        assert len(set(column(lines["lines"], "id"))) == found["documents"] > 0
    rows = corpus.run("documents")["documents"].rows()
    texts = ["The boat, sail and mast-tide with hay.", *(row["text"] for row in rows)]
    corpus = open_corpus(
        source_of(*texts, theme=["farm", *(row["theme"] for row in rows)]), language="en"
    )
    answer = corpus.run("classify", model=model, test="id = 1")
    every = Subcorpus(snapshot(corpus.ref), np.arange(len(texts)))
    highlighting = answer.request.analysis.highlighting(every, 0, answer.runner)
    assert highlighting.caption == "Words for “sea”, and for “farm”."
    assert highlighting.groups[[1, 3, 5, 7]].tolist() == [1, 1, 1, 2]
    assert highlighting.strengths[[2, 8]].tolist() == [0, 0]
    assert highlighting.strengths[0] < 0.2 < highlighting.strengths[[1, 3, 5, 7]].min()


def test_unlabelled_documents_and_typed_text_get_the_same_prediction(noisy, corpus_of):
    _, texts, kinds = noisy
    corpus = corpus_of(*texts, kind=kinds[:250] + [None] * 50)
    answer = corpus.run("predict", text=texts[-1].upper(), keep="guess")
    rows = answer["documents"].rows()
    assert [row["confidence"] for row in rows] == sorted(row["confidence"] for row in rows)
    (last,) = (row for row in rows if row["id"] == "300")
    best = max(answer["text"].rows(), key=lambda row: row["confidence"])
    assert (best["class"], best["confidence"]) == (
        last["predicted"],
        pytest.approx(last["confidence"]),
    )
    assert set(ids(corpus, "guess = a")) == {row["id"] for row in rows if row["predicted"] == "a"}
    tested = corpus.run("classify", labels="kind")
    assert "Left out, having no label: 50 documents." in tested.notes
    assert tested["documents"].numbers("confidence").mean() == pytest.approx(
        tested["summary"].value("accuracy", 0), abs=0.05
    )
    with pytest.raises(ExplorerError, match="a field already"):
        corpus.run("predict", labels="kind", keep="guess")


def test_the_learning_curve_ends_at_the_classifiers_score(noisy):
    curve = noisy[0].run("learning-curve", **TEST)["curve"].rows()
    assert curve[-1]["accuracy"] == noisy[0].run("classify", **TEST)["summary"].value("accuracy", 0)
    assert (curve[-1]["documents"], curve[0]["accuracy"] < curve[-1]["accuracy"]) == (200, True)


@pytest.mark.parametrize(
    ("kinds", "message"),
    [
        ("aaaa", "only the value “a”"),
        ("abcd", "a different value in each"),
        (["a", None, None, None], "only the value"),
    ],
)
def test_labels_that_cannot_be_learnt(corpus_of, kinds, message):
    with pytest.raises(ExplorerError, match=message):
        corpus_of("a b", "c d", "e f", "g h", kind=kinds).run("classify", labels="kind")


@pytest.mark.parametrize("model", ["svm", "naive-bayes", "logistic", "perceptron", "mlp"])
def test_a_class_of_one_document_is_never_predicted_for_it(corpus_of, model):
    answer = corpus_of("red fox", "old fox", "a fox", "hen", kind="aaab").run(
        "classify", model=model
    )
    assert column(answer["documents"], "predicted")[3] == "a"
    assert any("Classes of one document" in note for note in answer.notes)


def test_several_predicted_labels_are_saved_and_edited_as_several(corpus_of):
    texts = ["fox", "hen", "fox hen"] * 8
    corpus = corpus_of(*texts, "fox hen", "hen", tags=[*(t.split() for t in texts), None, None])
    corpus.run("predict", keep="guess", n=1)
    assert (ids(corpus, "guess = hen"), ids(corpus, "guess = fox")) == (["25", "26"], ["25"])
    corpus.set_field("guess", "owl; fox", where="id = 26")
    corpus.set_field("guess", None, where="id = 25")
    assert ids(corpus, "guess = owl") == ids(corpus, "guess = fox") == ["26"]


def test_one_models_refusal_leaves_the_others_and_groups_are_held_out_by_size(noisy):
    answer = noisy[0].run(
        "compare-classifiers", models=["naive-bayes", "svm"], dimensions=5, **TEST
    )
    assert [score is None for score in column(answer["models"], "accuracy")] == [True, False]
    units = np.repeat(np.arange(31), [200, *[10] * 30])
    for seed in range(10):
        assert 0.1 <= held_out(units, np.zeros(500, int), 0.2, seed).mean() <= 0.42
