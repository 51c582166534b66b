"""Linear models for many sparse features. Each gives a row for each class, with its bias last.

The SVM (Hsieh and others, 2008) and logistic regression (Yu and others, 2011) are fitted by
coordinate ascent on their duals, for many classes in one reading of the rows. As in LIBLINEAR, the
bias is the weight of a feature that is always 1, and is penalised like any other.
"""

import numpy as np

from explorer.algorithms.arrays import Floats, Mask, even_shards
from explorer.algorithms.vectors import Cells, Vectors, cells_of
from explorer.monitor import Monitor

_MOST_PASSES, _ALL_ROWS_EVERY = 1000, 10
_GAP = 1e-3  # the share of the objective by which a fit may miss the best
_LEAST_STIFFNESS, _MOST_MOMENTUM = 10, 0.99


def _momentum(cells: Cells, c: float) -> float:
    """Nesterov's. With it, passes grow only by the root of C times the squared row length."""
    bounds, _, values = cells
    stiffness = 2 * c * (1 + np.square(values).sum(dtype=np.float64) / max(len(bounds) - 1, 1))
    if stiffness < _LEAST_STIFFNESS:
        return 0
    return min(float((stiffness**0.5 - 1) / (stiffness**0.5 + 1)), _MOST_MOMENTUM)


def svm_weights(features: Vectors, gold: Mask, c: float, seed: int, monitor: Monitor) -> Floats:
    """With the squared hinge loss, for each column of `gold` against the rest."""
    from explorer.algorithms.linear_kernels import carry_on, svm_pass
    from explorer.algorithms.simd import WIDTH, padded_rows

    momentum = _momentum(cells := cells_of(features), c)

    def fitted(classes: slice) -> Floats:
        own = np.array(gold[:, classes], order="C")
        random, is_near = np.random.default_rng(seed), np.ones(len(own), bool)
        weights, duals = padded_rows(features.shape[1] + 1, own.shape[1]), np.zeros(own.shape)
        earlier, was_carried = (
            [np.zeros(each.shape, each.dtype) for each in (weights, duals)],
            False,
        )
        for done in range(1, _MOST_PASSES + 1):
            monitor.check()
            # Rows far from every margin rest, but are looked at now and then, and before the end.
            order = random.permutation(np.flatnonzero(is_near))
            gaps = svm_pass(cells, own, order, float(c), weights, duals, is_near)
            is_settled = (gaps <= _GAP * duals.sum(axis=0) / 2).all()
            # Carrying on may leave a dual below 0, and then the gap is no bound.
            if is_settled and len(order) == len(own) and not was_carried:
                break
            is_near |= is_settled or not done % _ALL_ROWS_EVERY
            if was_carried := momentum > 0 and not is_settled and done < _MOST_PASSES:
                carry_on(weights, earlier[0], momentum)
                carry_on(duals, earlier[1], momentum)
                is_near |= (duals != 0).any(axis=1)
        return weights[:, : own.shape[1]].T

    return np.vstack(list(monitor.map(fitted, even_shards(gold.shape[1], WIDTH), "Training")))


def logistic_weights(
    features: Vectors, gold: Mask, c: float, seed: int, monitor: Monitor
) -> Floats:
    """Multinomial, for rows of one class each."""
    from scipy.special import entr

    from explorer.algorithms.linear_kernels import logistic_pass
    from explorer.algorithms.simd import padded_rows

    cells, random = cells_of(features), np.random.default_rng(seed)
    c = c / (2 if gold.shape[1] == 2 else 1)  # so that it is the C of the usual model of two
    weights, duals = padded_rows(features.shape[1] + 1, gold.shape[1]), gold.astype(np.float32, "C")
    for _ in range(_MOST_PASSES):
        monitor.check()
        gap = logistic_pass(cells, random.permutation(len(gold)), c, weights, duals)
        if gap <= _GAP * entr(duals).sum(dtype=np.float64):
            break
    return weights[:, : gold.shape[1]].T
