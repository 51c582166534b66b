"""The words around hits. A window skips punctuation, and ends where the running text does."""

from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeVar

import numpy as np

from explorer.algorithms.arrays import (
    SHARD,
    Ints,
    MarkCounter,
    Mask,
    joined,
    positions_in,
    segment_shards,
)
from explorer.corpus.index import Index
from explorer.corpus.query import Hits
from explorer.monitor import Monitor

Outcome = TypeVar("Outcome")


def _smeared(marks: Mask, width: int) -> Mask:
    """Each mark, and the places after it up to the width, by doubling."""
    covered = 1
    while covered < width:
        step = min(covered, width - covered)
        marks[step:] |= marks[:-step]
        covered += step
    return marks


class Windows(NamedTuple):
    """Hit i has the words `words[low[i]:start[i]]` on its left, and `words[end[i]:high[i]]`.

    `words` are positions counted from `origin`.
    """

    origin: int
    words: Ints
    low: Ints
    start: Ints
    end: Ints
    high: Ints

    def covered(self) -> Ints:
        """The positions in any window, each once, counted from `origin`."""
        inside = np.zeros(len(self.words), bool)
        for first, last in ((self.low, self.start), (self.end, self.high)):
            widths = last - first
            if width := int(widths.max()):
                cut_short, marks = np.flatnonzero(widths < width), np.zeros(len(inside), bool)
                marks[first[widths == width]] = True
                inside |= _smeared(marks, width)
                inside[positions_in(first[cut_short], last[cut_short])] = True
        return self.words.take(np.flatnonzero(inside))

    def holding(self, positions: Ints) -> Mask:
        """Which hits have one of these sorted positions in their window."""
        edges = np.append(self.words, self.words[-1] + 1 if len(self.words) else 0)
        own = (
            positions[slice(*np.searchsorted(positions, edges[[0, -1]] + self.origin))]
            - self.origin
        )
        ranks = np.searchsorted(self.words, own)
        low, start, end, high = np.searchsorted(ranks[edges[ranks] == own], np.array(self[2:]))
        return (start > low) | (high > end)


def over_windows(
    index: Index,
    hits: Hits,
    sides: tuple[int, int],
    function: Callable[[Windows], Outcome],
    monitor: Monitor,
    *,
    every_token: bool = False,
) -> Iterator[Outcome]:
    """Apply a function to the windows of the hits, some documents at a time and in order."""
    firsts = np.searchsorted(hits.starts, index.stretch_bounds)

    def apply(shard: slice) -> Outcome:
        bounds, own = (
            each[shard.start : shard.stop + 1] for each in (index.stretch_bounds, firsts)
        )
        origin, tokens = int(bounds[0]), index.tokens[bounds[0] : bounds[-1]]
        is_counted = np.ones(len(tokens), bool) if every_token else index.are_words(tokens)
        words = np.flatnonzero(is_counted)
        starts, ends = (edge[own[0] : own[-1]] - origin for edge in hits)
        start = (counter := MarkCounter(is_counted)).before(starts)
        end = start + is_counted[starts] if (ends - starts == 1).all() else counter.before(ends)
        limits, counts = np.searchsorted(words, bounds - origin), np.diff(own)
        low = np.maximum(start - sides[0], np.repeat(limits[:-1], counts))
        high = np.minimum(end + sides[1], np.repeat(limits[1:], counts))
        return function(Windows(origin, words, low, start, end, high))

    shards = [
        s
        for s in segment_shards(index.stretch_bounds, 2 * SHARD)
        if firsts[s.stop] > firsts[s.start]
    ]
    return monitor.map(apply, shards, "Reading the contexts")


def near(
    index: Index,
    hits: Hits,
    others: Hits,
    sides: tuple[int, int],
    monitor: Monitor,
    *,
    every_token: bool,
) -> Mask:
    """Which hits have the start of one of the others in their window."""
    found = over_windows(
        index, hits, sides, lambda w: w.holding(others.starts), monitor, every_token=every_token
    )
    return joined(list(found), bool)
