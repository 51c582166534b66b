"""Ranges, runs and shards of flat arrays.

`bounds` always means n + 1 ascending offsets that cut an array into n segments.
"""

from collections.abc import Callable
from itertools import pairwise
from operator import itemgetter
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Mask = NDArray[np.bool_]
Bytes = NDArray[np.uint8]

# Small enough for a shard's temporaries to stay in the processor's cache.
SHARD = 1 << 18
_FEW_CODES = 4
_MARKS_PER_SEARCH = 100  # that can be laid out and counted in the time of one binary search
_LONG_RUN = 100  # from this length on, a slice for each run beats an index for each value


def index_type(size: int) -> type[np.signedinteger[Any]]:
    """The narrower of int32 and int64 that holds every position up to `size`."""
    return np.int32 if size < 2**31 else np.int64


def bounds_of(lengths: Ints) -> Ints:
    """The n + 1 offsets, starting at 0, of consecutive segments with these n lengths."""
    bounds = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=bounds[1:])
    return bounds


def positions_in(starts: Ints, ends: Ints) -> Ints:
    """Every position of the half-open ranges, in the order given."""
    lengths = ends.astype(np.int64) - starts
    bounds = bounds_of(lengths)
    return np.repeat(starts - bounds[:-1], lengths) + np.arange(bounds[-1])


def united_ranges(starts: Ints, ends: Ints) -> tuple[Ints, Ints]:
    """The ranges in order, with those that overlap as one."""
    starts, ends = np.sort(starts), np.sort(ends)
    apart, size = starts[1:] >= ends[:-1], len(starts)
    return starts[np.append(True, apart)[:size]], ends[np.append(apart, True)[:size]]


def gatherer(starts: Ints, ends: Ints) -> Callable[[NDArray[Any]], NDArray[Any]]:
    """`gather`, for the same ranges of several arrays."""
    gaps = np.flatnonzero(starts[1:] != ends[:-1])
    if len(starts) and not len(gaps):
        return itemgetter(slice(starts[0], ends[-1]))
    if (ends - starts).sum() <= _LONG_RUN * len(gaps):
        return itemgetter(positions_in(starts, ends))
    firsts, lasts = starts[np.append(0, gaps + 1)].tolist(), ends[np.append(gaps, -1)].tolist()
    return lambda values: np.concatenate([values[a:b] for a, b in zip(firsts, lasts, strict=True)])


def gather(values: NDArray[Any], starts: Ints, ends: Ints) -> NDArray[Any]:
    """The ranges of `values` joined; a view where each range follows the last."""
    return gatherer(starts, ends)(values)


def segment_of(bounds: Ints, positions: Ints) -> Ints:
    """The number of the segment in which each position lies, counting from 0."""
    return np.searchsorted(bounds, positions, side="right") - 1


def segment_of_sorted(bounds: Ints, positions: Ints) -> Ints:
    """The same for ascending positions, by whichever way is quickest for so many."""
    if not len(positions):
        return segment_of(bounds, positions)
    low, high = positions[[0, -1]].tolist()
    first, last = np.searchsorted(bounds, [low, high], side="right")
    inner = bounds[first:last]
    searches = min(len(positions), len(inner))
    if searches * _MARKS_PER_SEARCH > high - low and (inner[1:] > inner[:-1]).all():
        marks = np.zeros(high - low + 1, bool)
        marks[inner - (low + 1)] = True
        return MarkCounter(marks).before(positions - low) + (first - 1)
    if len(positions) <= len(inner):
        return segment_of(inner, positions) + first
    counts = np.diff(np.searchsorted(positions, inner), prepend=0, append=len(positions))
    return np.repeat(np.arange(first - 1, last), counts)


def segment_numbers(bounds: Ints, start: int, stop: int) -> Ints:
    """The segment of each position from start to stop."""
    first, last = np.searchsorted(bounds, [start, stop], side="right")
    inside = np.concatenate([[start], bounds[first:last], [stop]])
    return np.repeat(np.arange(first - 1, last), np.diff(inside))


def segment_sums(values: NDArray[Any], bounds: Ints) -> NDArray[Any]:
    """Like `np.add.reduceat`, but an empty segment sums to zero."""
    sums = np.zeros(len(bounds) - 1, np.float64 if values.dtype.kind == "f" else np.int64)
    filled = bounds[1:] > bounds[:-1]
    if filled.any():
        sums[filled] = np.add.reduceat(values[: bounds[-1]], bounds[:-1][filled], dtype=sums.dtype)
    return sums


def segments_with_any(values: Ints, bounds: Ints) -> Mask:
    """Which segments have a value above 0. Only those that start with none are read."""
    rows = np.flatnonzero(bounds[1:] > bounds[:-1])
    found = np.zeros(len(bounds) - 1, bool)
    found[rows] = values.take(bounds[rows]) > 0
    rows = rows[~found[rows]]
    starts, ends = bounds[rows], bounds[rows + 1]
    for shard in segment_shards(passed := bounds_of(ends - starts)):
        own = gather(values, starts[shard], ends[shard])
        found[rows[shard]] = np.maximum.reduceat(own, passed[shard] - passed[shard.start]) > 0
    return found


class CodeSet:
    """The codes that a mask keeps."""

    def __init__(self, wanted: Mask) -> None:
        self.wanted, self.listed = wanted, np.flatnonzero(wanted)

    @property
    def is_small(self) -> bool:
        """Whether comparing with each is quicker than a look-up."""
        return len(self.listed) <= _FEW_CODES

    def has(self, codes: Ints) -> Mask:
        """Which of these codes are in the set."""
        if not (self.is_small and len(self.listed)):
            return self.wanted.take(codes)
        first, *others = self.listed.tolist()
        found: Mask = codes == first
        for code in others:
            found |= codes == code
        return found


class MarkCounter:
    """Counts 64 marks at a time, which is several times quicker than a binary search among them."""

    def __init__(self, marks: Mask) -> None:
        packed = np.packbits(marks, bitorder="little")
        self._blocks = np.append(packed, np.zeros(8 - len(packed) % 8, np.uint8)).view("<u8")
        self._before = bounds_of(np.bitwise_count(self._blocks).astype(np.int64))

    def before(self, places: Ints) -> Ints:
        """How many marks there are before each place."""
        block, lower_bits = places >> 6, (np.uint64(1) << (places & 63).astype(np.uint64)) - 1
        return self._before.take(block) + np.bitwise_count(self._blocks.take(block) & lower_bits)


def run_bounds(values: NDArray[Any]) -> Ints:
    """Bounds of the runs of equal values."""
    changes = np.ones(len(values) + 1, bool)
    np.not_equal(values[1:], values[:-1], out=changes[1:-1])
    return np.flatnonzero(changes)


def distinct(values: Ints) -> Ints:
    """Sorted distinct values; on large integer arrays several times faster than `np.unique`."""
    ordered = np.sort(values)
    return ordered[run_bounds(ordered)[:-1]]


def is_in(values: ArrayLike, others: ArrayLike) -> Mask:
    """For keys and hashes, whose range is too wide for `np.isin` to be quick."""
    sought = np.asarray(values)
    if not (sought.size and np.size(others)):
        return np.zeros(sought.size, bool)
    ordered = np.sort(np.asarray(others, sought.dtype))
    return ordered.take(np.searchsorted(ordered, sought), mode="clip") == sought


def even_shards(length: int, size: int = SHARD) -> list[slice]:
    """Consecutive slices that cover the length, each of `size` items but perhaps the last."""
    return [slice(start, min(start + size, length)) for start in range(0, length, size)]


def segment_shards(bounds: Ints, size: int = SHARD) -> list[slice]:
    """Slices of whole segments, each holding about `size` positions."""
    cuts = np.searchsorted(bounds, np.arange(bounds[0] + size, bounds[-1], size))
    edges = distinct(np.concatenate([[0], cuts, [len(bounds) - 1]])).tolist()
    return [slice(first, last) for first, last in pairwise(edges)]


def joined(parts: list[NDArray[Any]], dtype: type = np.int64) -> NDArray[Any]:
    """The arrays end to end, or an empty array of `dtype` if there are none."""
    return np.concatenate(parts) if parts else np.zeros(0, dtype)


def ratio(numerator: NDArray[Any], denominator: NDArray[Any] | float) -> Floats:
    """Division that gives NaN, meaning undefined, where the denominator is not positive."""
    shape = np.broadcast_shapes(numerator.shape, np.shape(denominator))
    is_defined = np.greater(denominator, 0)
    if is_defined.all():  # a masked division is several times as slow
        return np.divide(numerator, denominator, out=np.empty(shape))
    return np.divide(numerator, denominator, out=np.full(shape, np.nan), where=is_defined)


def descending_order(counts: Ints) -> Ints:
    """Indices from the largest count down, with ties in their present order."""
    bits = max(len(counts), 1).bit_length()
    packed = (counts.max(initial=0) - counts).astype(np.int64, copy=False) << bits
    packed |= np.arange(len(counts))
    packed.sort()
    packed &= (1 << bits) - 1
    return packed


def descending_scores(scores: Floats) -> Ints:
    """The same for any numbers but NaN. Two quick sorts beat one that is stable."""
    order = np.argsort(-scores)
    lengths, bits = np.diff(run_bounds(scores.take(order))), len(scores).bit_length()
    order |= np.repeat(np.arange(len(lengths)) << bits, lengths)
    order.sort()
    return order & ((1 << bits) - 1)


def order_by(keys: list[Ints]) -> Ints:
    """Stable order by non-negative keys, the first deciding first.

    Keys are packed with the row number into as few plain sorts as they fit, which is several
    times faster than `np.lexsort`.
    """
    rows = np.arange(len(keys[0]))
    row_bits = len(rows).bit_length()
    order = rows
    waiting = [(key, int(key.max(initial=0)).bit_length()) for key in keys]
    while waiting:
        packed, used = rows.copy(), row_bits
        while waiting and (used == row_bits or used + waiting[-1][1] <= 63):
            key, bits = waiting.pop()
            packed |= key[order].astype(np.int64, copy=False) << used
            used += bits
        packed.sort()
        order = order[packed & ((1 << row_bits) - 1)]
    return order


def best_columns(values: Floats, count: int) -> Ints:
    """For each row, from the highest."""
    return np.argsort(-values, axis=1, kind="stable")[:, :count]


def meeting(ranges: tuple[Ints, Ints], others: tuple[Ints, Ints]) -> tuple[Ints, Ints]:
    """The rows of all pairs of a range and one of the others that share a position.

    Either kind may overlap and come in any order. An empty range has the position at its start.
    """

    def starting_in(outer: tuple[Ints, Ints], starts: Ints, skip: int) -> tuple[Ints, Ints]:
        order = np.argsort(starts, kind="stable")
        edges = outer[0] + skip, np.maximum(outer[1], outer[0] + 1)
        low, high = (np.searchsorted(starts[order], each) for each in edges)
        return np.repeat(np.arange(len(low)), high - low), order[positions_in(low, high)]

    first, second = starting_in(ranges, others[0], 0), starting_in(others, ranges[0], 1)
    rows, partners = np.append(first[0], second[1]), np.append(first[1], second[0])
    order = np.argsort(rows, kind="stable")
    return rows[order], partners[order]
