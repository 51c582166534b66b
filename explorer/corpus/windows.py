"""The words around hits. A window skips punctuation, and ends where its document does."""

from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeVar

import numpy as np

from explorer.algorithms.arrays import SHARD, Ints, Mask, joined, segment_shards
from explorer.corpus.index import Index
from explorer.corpus.query import Hits
from explorer.monitor import Monitor

Outcome = TypeVar("Outcome")


class Windows(NamedTuple):
    """Hit i has the words `words[low[i]:start[i]]` on its left, and `words[end[i]:high[i]]`."""

    words: Ints
    low: Ints
    start: Ints
    end: Ints
    high: Ints

    def covered(self) -> Ints:
        """The positions in any window, each once."""
        inside = np.zeros(len(self.words) + 1, bool)
        spare = len(self.words)
        for distance in range(1, int((self.start - self.low).max()) + 1):
            inside[np.where(self.start - distance >= self.low, self.start - distance, spare)] = True
        for distance in range(int((self.high - self.end).max())):
            inside[np.where(self.end + distance < self.high, self.end + distance, spare)] = True
        return self.words[np.flatnonzero(inside[:-1])]

    def holding(self, positions: Ints) -> Mask:
        """Which hits have one of these sorted positions in their window."""
        edges = np.append(self.words, self.words[-1] + 1 if len(self.words) else 0)
        own = positions[slice(*np.searchsorted(positions, edges[[0, -1]]))]
        ranks = np.searchsorted(self.words, own)
        low, start, end, high = np.searchsorted(ranks[edges[ranks] == own], np.array(self[1:]))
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
    firsts = np.searchsorted(hits.starts, index.token_bounds)

    def apply(shard: slice) -> Outcome:
        bounds, own = (each[shard.start : shard.stop + 1] for each in (index.token_bounds, firsts))
        is_counted = index.is_word.take(index.tokens[bounds[0] : bounds[-1]]) | every_token
        words = np.flatnonzero(is_counted) + bounds[0]
        start, end = (np.searchsorted(words, edge[own[0] : own[-1]]) for edge in hits)
        limits, counts = np.searchsorted(words, bounds), np.diff(own)
        low = np.maximum(start - sides[0], np.repeat(limits[:-1], counts))
        high = np.minimum(end + sides[1], np.repeat(limits[1:], counts))
        return function(Windows(words, low, start, end, high))

    shards = [
        s for s in segment_shards(index.token_bounds, SHARD) if firsts[s.stop] > firsts[s.start]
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
