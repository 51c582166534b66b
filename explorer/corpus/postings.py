"""Where each code of an attribute occurs among the tokens."""

from functools import cached_property

import numpy as np

from explorer.algorithms.arrays import SHARD, Ints, even_shards, joined


class Postings:
    """Finds the positions by reading `codes`, each token's number among `size` values."""

    def __init__(self, codes: Ints, size: int) -> None:
        self._codes, self._size = codes, size

    @cached_property
    def counts(self) -> Ints:
        """The occurrences of each code."""
        counts = np.zeros(self._size, np.int64)
        for shard in even_shards(len(self._codes), max(SHARD, 4 * self._size)):
            counts += np.bincount(self._codes[shard], minlength=self._size)
        return counts

    def positions(
        self, codes: Ints, low: int = 0, high: int | None = None, limit: int | None = None
    ) -> Ints:
        """The tokens from `low` up to `high` with any of the codes, ascending, as int64.

        With a `limit`, only that many from the start.
        """
        high = len(self._codes) if high is None else min(high, len(self._codes))
        wanted = np.zeros(self._size, bool)
        wanted[codes] = True
        found, total = [], 0
        for start in range(max(low, 0), high if len(codes) else 0, SHARD):
            own = self._codes[start : min(start + SHARD, high)]
            found.append(np.flatnonzero(wanted.take(own)) + start)
            total += len(found[-1])
            if limit is not None and total >= limit:
                break
        return joined(found)[:limit]
