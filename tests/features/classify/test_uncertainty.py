import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import f1_score
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.proportion import proportion_confint

from tests.bursty import bursty_texts

LABELS = list("aaab") * 50


def test_scores_have_intervals_and_are_tested_against_the_baseline(corpus_of):
    texts = bursty_texts(200, 40, planted=lambda number: {"owl": 0.05 * (number % 4 == 3)})
    answer = corpus_of(*texts, kind=LABELS).run("classify", labels="kind")
    (summary,) = answer["summary"].rows()
    gold, given = (
        np.array(answer["documents"].column(n).to_pylist()) for n in ("class", "predicted")
    )
    right = gold == given
    assert (summary["accuracy_low"], summary["accuracy_high"]) == pytest.approx(
        proportion_confint(right.sum(), 200, method="wilson")
    )
    assert summary["p"] == pytest.approx(
        mcnemar(stats.contingency.crosstab(right, gold == "a").count).pvalue
    )
    assert summary["baseline_macro_f1"] == pytest.approx(
        f1_score(gold, ["a"] * 200, average="macro")
    )
    rare = answer["classes"].rows()[1]
    assert (rare["recall_low"], rare["recall_high"]) == pytest.approx(
        proportion_confint(right[gold == "b"].sum(), 50, method="wilson")
    )

    def macro(rows):
        both = [(gold[rows] == name, given[rows] == name) for name in "ab"]
        return np.mean([2 * (x & y).sum() / (x.sum() + y.sum()) for x, y in both])

    drawn = stats.bootstrap((np.arange(200),), macro, method="percentile", n_resamples=2000, rng=1)
    assert (summary["macro_f1_low"], summary["macro_f1_high"]) == pytest.approx(
        drawn.confidence_interval, abs=0.02
    )
    assert "which is better than the 75.0%" in answer.methods


def test_labels_that_mean_nothing_do_not_beat_the_baseline(corpus_of):
    answer = corpus_of(*bursty_texts(200, 40), kind=LABELS).run("classify", labels="kind")
    assert "is better than" not in answer.result.facts["verdict"]


def test_copies_that_are_grouped_count_once(corpus_of):
    texts = bursty_texts(40, 40, planted=lambda number: {"owl": 0.03 * (number % 2)})
    corpus = corpus_of(*texts * 5, kind=list("ab") * 100, source=[f"s{n}" for n in range(40)] * 5)
    (summary,) = corpus.run("classify", labels="kind", group_by="source")["summary"].rows()
    expected = proportion_confint(round(summary["accuracy"] * 40), 40, method="wilson")
    assert (summary["accuracy_low"], summary["accuracy_high"]) == pytest.approx(expected)


def test_the_baseline_to_beat_is_never_under_the_largest_class(corpus_of):
    authors = [f"{letter}x" for letter in "abcde" for _ in range(20)]
    corpus = corpus_of(*bursty_texts(100, 40), kind=["a"] * 60 + ["b"] * 40, author=authors)
    (summary,) = corpus.run("classify", labels="kind", group_by="author")["summary"].rows()
    assert summary["to_beat"] == 0.6 >= summary["baseline"]
