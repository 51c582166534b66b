"""Mann and Whitney's exact test, for a few units against any number, on many words at once."""

from functools import lru_cache

import numpy as np

from explorer.algorithms.arrays import Floats, Ints

MOST_UNITS = 100  # on the smaller side
_MOST_OTHERS = 1000  # more are ranked in so many steps


@lru_cache(4)
def _lower_tail(few: int, many: int) -> Floats:
    """P(U ≤ u), from the coefficients of the Gaussian binomial."""
    ways = np.zeros(few * many + 1)
    ways[0] = 1
    for step in range(1, few + 1):
        ways[many + step :] -= ways[: max(len(ways) - many - step, 0)].copy()
        padded = np.append(ways, np.zeros(-len(ways) % step))
        ways = padded.reshape(-1, step).cumsum(axis=0).ravel()[: len(ways)] * step / (many + step)
    return ways.cumsum().clip(0, 1)


def pairs_against(few: Floats, items: Ints, values: Floats, many: int) -> tuple[Ints, Ints]:
    """For each item, the pairs in which a unit of the few is the lower, and the higher.

    `few` has a row of values for each item. The `many` others have 0, but for these `values` of
    these `items`. A tie counts half each way, which errs on the safe side, since the distribution
    is that without ties.
    """
    zeros = many - np.bincount(items, minlength=len(few))
    lower = zeros * (few == 0).sum(axis=1) / 2
    for own in few.T:
        lower += np.bincount(items, np.sign(values - own.take(items)) + 1, len(few)) / 2
    higher = many * few.shape[1] - lower
    return np.ceil(lower).astype(np.int64), np.ceil(higher).astype(np.int64)


def rank_test(against: Ints, few: int, many: int) -> Floats:
    """The two-sided p, from the pairs that go against the direction that was seen."""
    steps = min(many, _MOST_OTHERS)
    return np.minimum(2 * _lower_tail(few, steps)[-(-against * steps // many)], 1)
