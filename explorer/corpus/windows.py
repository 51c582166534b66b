"""The words around hits. A window skips punctuation, and ends where the running text does."""

from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple, TypeVar

import numpy as np

from explorer.algorithms.arrays import (
    SHARD,
    Ints,
    MarkCounter,
    Mask,
    distinct,
    joined,
    positions_in,
    segment_shards,
)
from explorer.corpus.finding.ranges import Ranges
from explorer.corpus.index import Index
from explorer.corpus.query import Hits
from explorer.monitor import Monitor

Outcome = TypeVar("Outcome")
_SPARSE = 16  # windows that cover under one part in so many of the text are read one by one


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


def _windows_apart(
    index: Index,
    hits: Hits,
    limits: tuple[Ints, Ints],
    sides: tuple[int, int],
    *,
    every_token: bool,
) -> Windows:
    """Reads only the text near the hits, and further where punctuation leaves a window short."""
    reach = np.full(len(hits.starts), 2 * max(sides) + 2)
    while True:
        first = np.maximum(hits.starts - reach, limits[0])
        last = np.minimum(hits.ends + reach, limits[1])
        lows, highs = np.minimum.accumulate(first[::-1])[::-1], np.maximum.accumulate(last)
        words = positions_in(*Ranges(lows, highs).merged())
        words = words if every_token else words.compress(index.are_words(index.tokens[words]))
        low, start, end, high = (np.searchsorted(words, at) for at in (first, *hits, last))
        is_short = (start - low < sides[0]) & (first > limits[0])
        is_short |= (high - end < sides[1]) & (last < limits[1])
        if not is_short.any():
            low, high = np.maximum(start - sides[0], low), np.minimum(end + sides[1], high)
            return Windows(0, words, low, start, end, high)
        reach[is_short] *= 4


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
    if len(hits.starts) * (sum(sides) + 1) * _SPARSE < len(index.tokens):
        lows, highs = Ranges.between(index.stretch_bounds).around(hits.starts)
        cuts = distinct(np.append(np.searchsorted(lows, lows[:: SHARD // 16]), len(lows))).tolist()

        def apply_apart(own: slice) -> Outcome:
            some, limits = Hits(hits.starts[own], hits.ends[own]), (lows[own], highs[own])
            return function(_windows_apart(index, some, limits, sides, every_token=every_token))

        batches = [slice(*ends) for ends in pairwise(cuts)]
        return monitor.map(apply_apart, batches, "Reading the contexts")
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
