"""Non-negative factorisation by least squares, with the coordinate descent of Cichocki and Phan.

It takes scikit-learn's start and steps, but reads the matrix on every core.
"""

import warnings

import numpy as np

from explorer.algorithms.arrays import Floats, segment_shards
from explorer.algorithms.vectors import Cells, Vectors, cells_of, one_thread
from explorer.features.topics.topic_models import FittedTopics, shares_of
from explorer.monitor import Monitor

_CHECKED_EVERY, _SETTLED = 20, 1e-3  # rounds, and the share by which the topics may still move
_INFERRING_PASSES = 500
_SHARD_CELLS = 200_000


def _padded(factor: Floats) -> Floats:
    from explorer.algorithms.simd import padded_rows

    (padded := padded_rows(*factor.shape))[:, : factor.shape[1]] = factor
    return padded


def _improve(
    cells: Cells, own: Floats, others: Floats, k: int, passes: int, monitor: Monitor
) -> None:
    """Refit each row of one factor to the other. The number of cores changes no shard."""
    from explorer.features.topics.kernels import nmf_step

    bounds, gram = cells[0], others[:, :k].T @ others[:, :k]

    def step(rows: slice) -> None:
        nmf_step((bounds[rows.start : rows.stop + 1], *cells[1:]), own[rows], others, gram, passes)

    shards = segment_shards(bounds, max(int(bounds[-1]) // 8, _SHARD_CELLS))
    monitor.quiet().each(step, shards)


def _first_round(weights: Vectors, k: int, seed: int) -> tuple[Floats, Floats]:
    """From the singular vectors, which scikit-learn does not offer without a round."""
    from sklearn.decomposition import non_negative_factorization
    from sklearn.exceptions import ConvergenceWarning

    with one_thread(), warnings.catch_warnings(category=ConvergenceWarning, action="ignore"):
        rows, words, _ = non_negative_factorization(
            weights, n_components=k, init="nndsvda", max_iter=1, random_state=seed
        )
    return _padded(rows), _padded(words.T)


def nmf(weights: Vectors, k: int, rounds: int, seed: int, monitor: Monitor) -> FittedTopics:
    """It stops early once the topics have settled."""
    monitor.progress("Finding the start")
    rows, terms = _first_round(weights, k, seed)
    by_row, by_term, before = cells_of(weights), cells_of(weights.T.tocsr()), terms.copy()
    with one_thread():
        for done in range(1, rounds):
            monitor.progress(f"Iteration {done} of {rounds}", done, rounds)
            if not done % _CHECKED_EVERY:
                if np.abs(terms - before).sum() < _SETTLED * terms.sum():
                    break
                before = terms.copy()
            _improve(by_row, rows, terms, k, 1, monitor)
            _improve(by_term, terms, rows, k, 1, monitor)
    words = np.array(terms[:, :k].T, order="C")
    mixtures = shares_of(rows[:, :k] * words.sum(axis=1))
    return FittedTopics(shares_of(words), mixtures, np.zeros(k, np.float32))


def inferred(weights: Vectors, words: Floats, monitor: Monitor) -> Floats:
    """The topic shares of new rows, with the topics' word weights held fixed."""
    rows = _padded(np.zeros((weights.shape[0], len(words)), np.float32))
    with one_thread():
        _improve(cells_of(weights), rows, _padded(words.T), len(words), _INFERRING_PASSES, monitor)
    return shares_of(rows[:, : len(words)])
