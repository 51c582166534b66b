import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import nnls
from scipy.sparse import csr_array
from sklearn.decomposition import non_negative_factorization

from explorer.features.topics import nmf
from explorer.features.topics.topic_models import shares_of
from explorer.monitor import Monitor


@pytest.fixture
def weights():
    random = np.random.default_rng(4)
    rates = random.gamma(0.2, size=(300, 25)) @ random.gamma(0.1, size=(25, 200))
    rates[7] = rates[:, 11] = 0
    return csr_array(np.log1p(random.poisson(rates)).astype(np.float32))


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("k", [1, 5, 16, 19])
def test_the_factors_are_those_of_scikit_learn(weights, k):
    rows, words, _ = non_negative_factorization(
        weights, n_components=k, init="nndsvda", max_iter=15, tol=0, random_state=3
    )
    found = nmf.nmf(weights, k, 15, 3, Monitor())
    assert_allclose(found.words, shares_of(words), atol=1e-4)
    assert_allclose(found.mixtures, shares_of(rows * words.sum(axis=1)), atol=1e-3)


def test_new_rows_get_their_non_negative_least_squares(weights):
    words = nmf.nmf(weights, 19, 40, 3, Monitor()).words
    expected = np.array([nnls(words.T, row)[0] for row in weights.toarray()])
    assert_allclose(nmf.inferred(weights, words, Monitor()), shares_of(expected), atol=1e-3)


def test_shards_and_cores_change_nothing(weights, monkeypatch):
    whole = nmf.nmf(weights, 5, 30, 3, Monitor(1))
    monkeypatch.setattr(nmf, "_SHARD_CELLS", 100)
    assert_array_equal(nmf.nmf(weights, 5, 30, 3, Monitor(4)).words, whole.words)
