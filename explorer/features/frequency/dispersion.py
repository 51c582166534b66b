"""How evenly items are spread over the parts of a corpus, from the cells that are not zero."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from explorer.algorithms.arrays import SHARD, Floats, Ints, ratio, segment_shards
from explorer.algorithms.counting import SparseCounts
from explorer.corpus.word_sums import WordSums
from explorer.monitor import Monitor


class Spread(NamedTuple):
    """One entry per item. D and DP are NaN when fewer than two parts hold any words."""

    totals: Ints
    range: Ints
    juilland_d: Floats
    dp: Floats


class Parts(NamedTuple):
    """The parts that hold words: their number and their combined size."""

    number: int
    words: int

    @classmethod
    def of(cls, sizes: Ints) -> "Parts":
        """Count the non-empty parts and their words, given each part's size."""
        return cls(int(np.count_nonzero(sizes)), int(sizes.sum()))


def _spread(totals: Ints, ranges: Ints, sums: Sequence[Floats] | Floats, parts: Parts) -> Spread:
    """`sums` holds, for each item, Σ rate, Σ rate² and Σ min(observed, expected count)."""
    if parts.number < 2:
        return Spread(totals, ranges, *np.full((2, len(totals)), np.nan))
    rates, squares, overlap = sums
    variation = ratio(parts.number * squares, rates * rates) - 1
    # Rounding leaves a perfectly even item about 1e-16, which the root would make visible.
    variation[variation < 1e-12] = 0
    juilland = 1 - np.sqrt(variation / (parts.number - 1))
    return Spread(totals, ranges, juilland.clip(0, 1), (1 - ratio(overlap, totals)).clip(0, 1))


def spread_of_sorted(bounds: Ints, counts: Ints, sizes: Floats, parts: Parts) -> Spread:
    """From cells grouped by item, with the size of each cell's part."""
    firsts, ranges = bounds[:-1], np.diff(bounds)
    totals = np.add.reduceat(counts, firsts)
    items = np.repeat(np.arange(len(ranges)), ranges)
    rates = counts / sizes
    overlap = np.minimum(counts, (totals / parts.words)[items] * sizes)
    sums: Floats = np.array(
        [np.bincount(items, values) for values in (rates, rates * rates, overlap)], float
    )
    return _spread(totals, ranges, sums, parts)


def spread_of_sums(sums: WordSums, sizes: Ints) -> Spread:
    """From the sums that an index stores for all its documents."""
    totals, ranges = sums.total.astype(np.int64), sums.holders.astype(np.int64)
    return _spread(totals, ranges, (sums.rates, sums.rate_squares, sums.overlap), Parts.of(sizes))


def spread_of_cells(cells: SparseCounts, sizes: Ints, types: int, monitor: Monitor) -> Spread:
    """From cells grouped by part."""
    parts = Parts.of(sizes)
    # Every shard returns arrays as long as the vocabulary, so shards grow with it.
    shards = segment_shards(cells.bounds, max(SHARD, 2 * types))
    lengths = np.diff(cells.bounds)
    part_sizes = np.maximum(sizes, 1).astype(np.float64)

    def read(shard: slice) -> tuple[Ints, Floats, Floats]:
        inner = slice(cells.bounds[shard.start], cells.bounds[shard.stop])
        items = cells.items[inner].astype(np.intp)
        counts = cells.counts[inner].astype(np.float64)
        return items, counts, np.repeat(part_sizes[shard], lengths[shard])

    def add_counts(shard: slice) -> list[Floats | Ints]:
        items, counts, cell_sizes = read(shard)
        rates = np.divide(counts, cell_sizes, out=cell_sizes)
        return [np.bincount(items, weights, types) for weights in (None, counts, rates, rates**2)]

    def add_overlap(shard: slice) -> Floats | Ints:
        items, counts, expected = read(shard)
        expected *= shares[items]
        return np.bincount(items, np.minimum(counts, expected, out=counts), types)

    sums = np.zeros((5, types))
    for partial in monitor.map(add_counts, shards, "Counting words"):
        for row, values in zip(sums, partial, strict=False):
            row += values
    shares = sums[1] / max(parts.words, 1)
    for overlap in monitor.map(add_overlap, shards, "Measuring dispersion"):
        sums[4] += overlap
    return _spread(sums[1].astype(np.int64), sums[0].astype(np.int64), sums[2:], parts)
