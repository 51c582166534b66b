"""The postings of a view, taken from the whole index's where that beats reading the view."""

from collections.abc import Callable, Iterator
from functools import cached_property

import numpy as np

from explorer.algorithms.arrays import Ints, bounds_of, segment_of
from explorer.corpus.parts.stretches import Stretches
from explorer.corpus.postings import Postings, Wanted

_PLACING = 50  # what it costs to place a hit in the view, in tests of one token


class ViewPostings(Postings):
    """`gathered` gives the view's codes, and is not called for a rare word."""

    def __init__(self, whole: Postings, stretches: Stretches, gathered: Callable[[], Ints]) -> None:
        self._whole, self._gathered, self.size = whole, gathered, whole.size
        self._stretches, self._bounds = stretches, bounds_of(stretches.lasts - stretches.firsts)

    @cached_property
    def codes(self) -> Ints:  # type: ignore[override]
        """Each token's code."""
        return self._gathered()

    def __len__(self) -> int:
        return int(self._bounds[-1])

    @cached_property
    def _in_text_order(self) -> tuple[Ints, Ints, Ints] | None:
        """The stretches' first tokens, ends and shifts, unless some overlap."""
        *_, firsts, lasts = self._stretches
        rows = np.flatnonzero(firsts < lasts)
        rows = rows[np.argsort(firsts[rows], kind="stable")]
        firsts, lasts = firsts[rows], lasts[rows]
        if (firsts[1:] < lasts[:-1]).any():
            return None
        return firsts, lasts, self._bounds[rows] - firsts

    def _found(self, wanted: Wanted, low: int, high: int, limit: int | None) -> Iterator[Ints]:
        is_rare = self._whole.counts[wanted.codes].sum() * _PLACING < high - low
        if not is_rare or self._in_text_order is None:
            yield from super()._found(wanted, low, high, limit)
            return
        firsts, lasts, shifts = self._in_text_order
        found = self._whole.positions(wanted.codes, firsts[0], lasts[-1])
        rows = segment_of(firsts, found)
        found = np.sort((found + shifts[rows])[found < lasts[rows]])
        yield found[slice(*np.searchsorted(found, [low, high]))]
