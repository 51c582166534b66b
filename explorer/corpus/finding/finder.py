"""What every kind of search offers, and running one shard by shard."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeVar

import numpy as np

from explorer.algorithms.arrays import SHARD, Ints, Mask, joined, order_by
from explorer.corpus.finding.checks import NO_MARKS, Marks, Test
from explorer.corpus.finding.ranges import Ranges
from explorer.corpus.index import Index
from explorer.monitor import Monitor

Outcome = TypeVar("Outcome")


class Matches(NamedTuple):
    """Ranges of tokens in order of start and then of end, with the tokens of their labels."""

    starts: Ints
    ends: Ints
    marks: Marks = NO_MARKS

    @classmethod
    def of(cls, parts: Sequence["Matches"]) -> "Matches":
        """The parts end to end. A label that one lacks is -1 there."""
        if len(parts) == 1:
            return parts[0]
        marks = {
            label: joined([p.marks.get(label, np.full(len(p.starts), -1)) for p in parts])
            for label in {label for part in parts for label in part.marks}
        }
        return cls(joined([p.starts for p in parts]), joined([p.ends for p in parts]), marks)

    def take(self, rows: Ints | Mask) -> "Matches":
        """Some of the matches."""
        rows = np.flatnonzero(rows) if rows.dtype == bool else rows
        marks = {label: tokens.take(rows) for label, tokens in self.marks.items()}
        return Matches(self.starts.take(rows), self.ends.take(rows), marks)

    def in_order(self) -> "Matches":
        """Sorted, with the first of any that have the same range."""
        if not len(self.starts):
            return self
        order = order_by([self.starts - self.starts.min(), self.ends - self.starts])
        starts, ends = self.starts[order], self.ends[order]
        is_new = (starts[1:] != starts[:-1]) | (ends[1:] != ends[:-1])
        return self.take(order[np.append(True, is_new)])

    def lie_in(self, others: "Matches") -> Mask:
        """Which are inside one of the others."""
        furthest = np.append(-1, np.maximum.accumulate(others.ends))
        return furthest[np.searchsorted(others.starts, self.starts, "right")] >= self.ends

    def hold(self, others: "Matches") -> Mask:
        """Which have one of the others inside them."""
        nearest = np.append(np.minimum.accumulate(others.ends[::-1])[::-1], np.iinfo(np.int64).max)
        return nearest[np.searchsorted(others.starts, self.starts)] <= self.ends


class Finder(ABC):
    """A search that is bound to an index. No match crosses the end of the running text.

    `tried` is about how many places it looks at in the whole index. An area may be cut only at
    the `cuts`, or anywhere if those are None. If each match is one token, `test` may say which.
    """

    test: Test | None = None

    def __init__(self, index: Index, tried: float) -> None:
        self.index, self.tried = index, tried
        self.cuts: Ints | None = index.stretch_bounds

    @abstractmethod
    def find(self, area: Ranges, monitor: Monitor) -> Matches:
        """The matches in an area that is small enough for one step."""

    @property
    def shard_size(self) -> int:
        """How many tokens to search at a time: the more, the rarer its seeds are.

        It is a power of two, so that long shards are whole blocks of the postings.
        """
        return SHARD << max(int(len(self.index.tokens) / max(self.tried, 1)).bit_length() - 1, 0)

    def over(
        self, area: Ranges | None, function: Callable[[Matches], Outcome], monitor: Monitor
    ) -> Iterator[Outcome]:
        """Apply a function to the matches, some at a time and in text order.

        The area is made of whole stretches of running text; None is all of them.
        """
        area = Ranges.up_to(len(self.index.tokens)) if area is None else area
        shards = area.shards(self.shard_size, self.cuts)
        return monitor.map(lambda shard: function(self.find(shard, monitor)), shards, "Searching")

    def everywhere(self, area: Ranges | None, monitor: Monitor) -> Matches:
        """All the matches in an area."""
        return Matches.of(list(self.over(area, lambda matches: matches, monitor)))


class Found(Finder):
    """Matches that were found in another way."""

    def __init__(self, index: Index, starts: Ints, ends: Ints) -> None:
        super().__init__(index, len(starts))
        self._matches, self.cuts = Matches(starts, ends), None

    def find(self, area: Ranges, monitor: Monitor) -> Matches:
        starts = self._matches.starts
        rows = np.arange(*np.searchsorted(starts, [area.starts[0], area.ends[-1]]))
        return self._matches.take(rows[area.hold(starts[rows])])
