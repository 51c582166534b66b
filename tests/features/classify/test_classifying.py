"""Classifiers' scores, against examples that are small enough to count."""

import numpy as np
import pytest
from numpy import nan
from numpy.testing import assert_allclose
from sklearn.metrics import precision_recall_curve

from explorer.features.classify.classifying import (
    RECALLS,
    fitted_sharpness,
    overall,
    per_class,
    precision_curve,
)

# The classes: one that is partly found, one never said, one never meant, and one unused.
GOLD = np.array([[1, 0, 0, 0], [1, 1, 0, 0], [1, 0, 0, 0], [0, 1, 0, 0]], bool)
SAID = np.array([[1, 0, 0, 0], [0, 0, 1, 0], [0, 0, 0, 0], [1, 0, 0, 0]], bool)


def test_each_class_is_scored_where_there_is_something_to_divide_by():
    expected = [[1 / 2, nan, 0, nan], [1 / 3, 0, nan, nan], [2 / 5, 0, 0, nan]]
    assert_allclose(per_class(GOLD, SAID), expected)


def test_means_leave_out_the_unused_class():
    macro = {"macro_precision": 1 / 6, "macro_recall": 1 / 9, "macro_f1": 2 / 15}
    micro = {"micro_precision": 1 / 3, "micro_recall": 1 / 5, "micro_f1": 1 / 4}
    assert overall(GOLD, SAID) == pytest.approx(macro | micro | {"accuracy": 1 / 4})


def test_a_single_class_and_no_rows():
    assert_allclose(per_class(GOLD[:, :1], SAID[:, :1]), [[1 / 2], [1 / 3], [2 / 5]])
    assert np.isnan(list(overall(GOLD[:0], SAID[:0]).values())).all()


def test_the_curve_takes_tied_rows_together():
    gold, shares = np.array([0, 1, 1, 0, 0], bool), np.array([0.9, 0.8, 0.5, 0.5, 0.1])
    precisions, thresholds = precision_curve(gold, shares)
    assert_allclose(thresholds, [0.8] * 51 + [0.5] * 50)
    assert_allclose(precisions, 1 / 2)
    assert_allclose(precision_curve(gold[1:], shares[1:])[0], [1] * 51 + [2 / 3] * 50)


def test_every_point_of_the_curve_is_one_of_scikit_learns():
    random = np.random.default_rng(1)
    gold = random.random(500) < 0.2
    shares = (random.random(500) + gold / 2).round(2)
    precisions, recalls, thresholds = precision_recall_curve(gold, shares)
    places = [np.flatnonzero(recalls >= max(recall - 1e-9, 1e-9))[-1] for recall in RECALLS]
    assert_allclose(precision_curve(gold, shares), [precisions[places], thresholds[places]])


@pytest.mark.parametrize("is_multiple", [False, True])
def test_the_sharpness_undoes_a_factor_on_true_log_odds(is_multiple):
    random = np.random.default_rng(2)
    odds = random.normal(size=(20_000, 4))
    odds[:5000, 0] = -np.inf
    if is_multiple:
        gold = odds + random.logistic(size=odds.shape) > 0
    else:
        gold = np.eye(4, dtype=bool)[(odds + random.gumbel(size=odds.shape)).argmax(axis=1)]
    assert fitted_sharpness(odds / 7, gold, is_multiple=is_multiple) == pytest.approx(7, rel=0.04)
