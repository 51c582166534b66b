"""Losses. Each gives every example's loss and its gradient, and may overwrite the scores."""

import numpy as np

from explorer.algorithms.arrays import Floats, Ints, Mask


def _cross_entropy(scores: Floats, right: tuple[Ints, Ints]) -> tuple[Floats, Floats]:
    scores -= scores.max(axis=1, keepdims=True)
    own = scores[right]
    totals = np.exp(scores, out=scores).sum(axis=1)
    scores *= 1 / totals[:, None]
    scores[right] -= 1
    return np.log(totals) - own, scores


def _squared(scores: Floats, right: tuple[Ints, Ints]) -> tuple[Floats, Floats]:
    scores[right] -= 1
    return 0.5 * (scores * scores).sum(axis=1), scores


def _hinge(scores: Floats, right: tuple[Ints, Ints]) -> tuple[Floats, Floats]:
    """Crammer and Singer's: the right class should lead the best other by 1."""
    margins = scores + 1 - scores[right][:, None]
    margins[right] = 0
    gradient = np.zeros_like(scores)
    gradient[right[0], margins.argmax(axis=1)] += 1
    gradient[right] -= 1
    return margins.max(axis=1), gradient


_LOSSES = {"cross-entropy": _cross_entropy, "squared": _squared, "hinge": _hinge}


def loss_of(name: str, scores: Floats, targets: Ints | Mask) -> tuple[Floats, Floats]:
    """Targets are classes, or a mask that makes each label a choice between no and yes."""
    if targets.ndim == 1:
        return _LOSSES[name](scores, (np.arange(len(scores)), targets.astype(np.intp, copy=False)))
    losses, gradient = loss_of(
        name, scores.reshape(-1, 1) * np.array([-0.5, 0.5], scores.dtype), targets.ravel()
    )
    return losses.reshape(scores.shape).sum(axis=1), np.diff(gradient).reshape(scores.shape) / 2
