import numpy as np
import pytest
from scipy.sparse import hstack, random_array
from scipy.special import log_softmax
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC

from explorer.algorithms.linear import logistic_weights, svm_weights
from explorer.monitor import Monitor


def objectives(weights, features, gold, c):
    margins = (features @ weights[:, :-1].T + weights[:, -1]) * np.where(gold, 1, -1)
    return (weights**2).sum(axis=1) / 2 + c * ((1 - margins).clip(0) ** 2).sum(axis=0)


@pytest.mark.parametrize("c", [0.05, 1, 20])
def test_the_svm_is_as_good_as_liblinears_on_any_cores(c):
    random = np.random.default_rng(1)
    features = random_array((600, 200), density=0.03, format="csr", rng=random)
    classes = (features @ random.normal(size=(200, 19))).argmax(axis=1)
    gold = classes[:, None] == np.arange(19)
    peer = LinearSVC(C=c, tol=1e-8, max_iter=100_000).fit(features, classes)
    best = objectives(np.column_stack([peer.coef_, peer.intercept_]), features, gold, c)
    found = svm_weights(features, gold, c, 1, Monitor(2))
    assert objectives(found, features, gold, c) == pytest.approx(best, rel=1e-3)
    assert (svm_weights(features, gold, c, 1, Monitor(1)) == found).all()


@pytest.mark.parametrize("count", [2, 19])
def test_logistic_regression_is_as_good_as_scikit_learns(count):
    random = np.random.default_rng(1)
    features = random_array((600, 200), density=0.03, format="csr", rng=random)
    classes = (features @ random.normal(size=(200, count))).argmax(axis=1)
    with_ones = hstack([features, np.ones((600, 1))])  # so that its bias is penalised too
    peer = LogisticRegression(C=30, fit_intercept=False, tol=1e-8, max_iter=10_000)
    found = logistic_weights(features, classes[:, None] == np.arange(count), 30, 1, Monitor())
    best = peer.fit(with_ones, classes).coef_
    scores, expected = with_ones @ found.T, peer.predict_log_proba(with_ones)
    own = found[1:] - found[:1] if count == 2 else found

    def objective(weights, logs):
        return (weights**2).sum() / 2 - 30 * logs[np.arange(600), classes].sum()

    assert objective(own, log_softmax(scores, axis=1)) == pytest.approx(
        objective(best, expected), rel=1e-3
    )


@pytest.mark.parametrize(("c", "scale"), [(1000, 1), (10, 10)])
def test_the_svm_settles_though_equal_rows_have_different_classes(c, scale):
    random = np.random.default_rng(2)
    distinct = random_array((300, 400), density=0.01, format="csr", rng=random) * scale
    features, classes = distinct[random.integers(0, 300, 600)], random.integers(0, 3, 600)
    gold = classes[:, None] == np.arange(3)
    peer = LinearSVC(C=c, dual=False, tol=1e-10, max_iter=100_000).fit(features, classes)
    best = objectives(np.column_stack([peer.coef_, peer.intercept_]), features, gold, c)
    found = svm_weights(features, gold, c, 1, Monitor())
    assert objectives(found, features, gold, c) == pytest.approx(best, rel=2e-3)
