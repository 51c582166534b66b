"""Mann and Whitney's exact test, for a few units against any number, on many words at once."""

from functools import lru_cache

import numpy as np

from explorer.algorithms.arrays import Floats, Ints

MOST_UNITS = 30  # on the smaller side; with more, the t-test has the freedom that it needs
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
    """For each item, the pairs in which a unit of the few is not higher, and is not lower.

    `few` has a row of values for each item. The `many` others have 0, but for these `values` of
    these `items`. A tie counts both ways, so that it never makes a finding.
    """
    at_least, at_most = np.zeros((2, len(few)))
    for own in few.T:
        theirs = own.take(items)
        at_least += np.bincount(items, values >= theirs, len(few))
        at_most += np.bincount(items, values <= theirs, len(few))
    zeros = many - np.bincount(items, minlength=len(few))
    at_least, at_most = at_least + zeros * (few == 0).sum(axis=1), at_most + zeros * few.shape[1]
    return at_least.astype(np.int64), at_most.astype(np.int64)


def rank_test(against: Ints, few: int, many: int) -> Floats:
    """The two-sided p, from the pairs that go against the direction that was seen."""
    steps = min(many, _MOST_OTHERS)
    return np.minimum(2 * _lower_tail(few, steps)[-(-against * steps // many)], 1)
