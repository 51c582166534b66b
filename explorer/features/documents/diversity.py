"""Lexical diversity of the segments of a word sequence. NaN means undefined.

MATTR and MTLD rest on one fact: a word is new to a stretch of text exactly when its previous
occurrence lies before the stretch.
"""

import numpy as np

from explorer.algorithms.arrays import (
    Floats,
    Ints,
    even_shards,
    index_type,
    ratio,
    run_bounds,
    segment_numbers,
    segment_shards,
    segment_sums,
)
from explorer.algorithms.counting import SparseCounts
from explorer.monitor import Monitor

MATTR_WINDOW = 50
MTLD_THRESHOLD = 0.72
HDD_SAMPLE = 42

# With fewer segments than this, stepping them together costs more than it saves.
_FEW_SEGMENTS = 8
_FIRST_WIDTH = 128


def previous_occurrences(ids: Ints, monitor: Monitor) -> Ints:
    """For each position, the last earlier one with the same id, or -1."""
    previous = np.empty(len(ids), index_type(len(ids)))
    last_seen = np.full(int(ids.max(initial=0)) + 1, -1, previous.dtype)

    def link(shard: slice) -> tuple[Ints, Ints, Ints]:
        keys = ids[shard].astype(np.int64) << 32 | np.arange(shard.stop - shard.start)
        keys.sort()
        positions, runs = (keys & 0xFFFFFFFF) + shard.start, run_bounds(keys >> 32)
        previous[positions[1:]] = positions[:-1]
        return keys[runs[:-1]] >> 32, positions[runs[:-1]], positions[runs[1:] - 1]

    for types, firsts, lasts in monitor.map(link, even_shards(len(ids)), "Measuring diversity"):
        previous[firsts] = last_seen[types]
        last_seen[types] = lasts
    return previous


def mattr(previous: Ints, bounds: Ints, monitor: Monitor, window: int = MATTR_WINDOW) -> Floats:
    """The mean TTR of every run of `window` words."""

    def windows_where_new(shard: slice) -> tuple[int, Floats | Ints]:
        segments = segment_numbers(bounds, shard.start, shard.stop)
        positions = np.arange(shard.start, shard.stop)
        first = np.maximum(np.maximum(previous[shard], positions - window) + 1, bounds[segments])
        last = np.minimum(positions, bounds[segments + 1] - window)
        return segments[0], np.bincount(segments - segments[0], np.maximum(last - first + 1, 0))

    types = np.zeros(len(bounds) - 1)
    for first, sums in monitor.map(windows_where_new, even_shards(len(previous)), "MATTR"):
        types[first : first + len(sums)] += sums
    return ratio(types, (np.diff(bounds) - window + 1) * float(window))


def _factors_of_one(previous: Ints, start: int, end: int, monitor: Monitor) -> float:
    factors, width = 0, 2 * _FIRST_WIDTH
    most_types = _most_types(width)
    while start < end:
        types = (previous[start : min(start + width, end)] < start).cumsum()
        low = types <= most_types[: len(types)]
        last = int(low.argmax())
        if low[last]:
            factors, start, width = factors + 1, start + last + 1, 2 * _FIRST_WIDTH
            if not factors % 4096:
                monitor.progress("MTLD", start, len(previous))
        elif start + width >= end:
            return factors + float(1 - types[-1] / len(types)) / (1 - MTLD_THRESHOLD)
        else:
            width *= 4
            most_types = _most_types(width) if width > len(most_types) else most_types
    return factors


def _most_types(width: int) -> Ints:
    """The most types at which a stretch of 1, 2, … words is at or under the threshold."""
    return np.arange(1, width + 1) * round(MTLD_THRESHOLD * 100) // 100


def _factors_in_step(previous: Ints, starts: Ints, ends: Ints, factors: Floats) -> None:
    """Advance many segments a factor at a time, in place, until few of them are left."""
    offsets, most_types = np.arange(_FIRST_WIDTH), _most_types(_FIRST_WIDTH)
    active = np.flatnonzero(starts < ends)
    cursor, seen = starts.copy(), np.zeros(len(starts), np.int64)
    while len(active) >= _FEW_SEGMENTS:
        start, left = starts[active, None], ends[active] - cursor[active]
        places = cursor[active, None] + offsets
        types = (previous.take(places, mode="clip") < start).cumsum(axis=1) + seen[active, None]
        if (longest := int((places[:, -1:] - start).max()) + 1) > len(most_types):
            most_types = _most_types(2 * longest)
        low = types <= most_types[places - start]
        rows, last = np.arange(len(active)), low.argmax(axis=1)
        complete = low[rows, last] & (last < left)
        taken = np.where(complete, last + 1, np.minimum(left, _FIRST_WIDTH))
        cursor[active] += taken
        seen[active] = np.where(complete, 0, types[rows, taken - 1])
        factors[active[complete]] += 1
        starts[active[complete]] = cursor[active[complete]]
        tails = active[~complete & (taken == left)]
        factors[tails] += (1 - seen[tails] / (ends[tails] - starts[tails])) / (1 - MTLD_THRESHOLD)
        starts[tails] = ends[tails]
        active = active[starts[active] < ends[active]]


def mtld_one_way(previous: Ints, bounds: Ints, monitor: Monitor) -> Floats:
    """Words per factor, a factor being a stretch that ends when its TTR reaches the threshold."""
    starts, ends, factors = bounds[:-1].copy(), bounds[1:], np.zeros(len(bounds) - 1)

    def step(shard: slice) -> None:
        _factors_in_step(previous, starts[shard], ends[shard], factors[shard])

    monitor.each(step, even_shards(len(starts), 2048), "MTLD")
    for segment in np.flatnonzero(starts < ends):
        start, end = int(starts[segment]), int(ends[segment])
        factors[segment] += _factors_of_one(previous, start, end, monitor)
    return ratio(np.diff(bounds), factors)


def hdd(cells: SparseCounts, sizes: Ints, monitor: Monitor, sample: int = HDD_SAMPLE) -> Floats:
    """The expected TTR of `sample` words drawn from a segment without replacement."""

    def expected_types(shard: slice) -> Floats:
        inner = cells.bounds[shard.start : shard.stop + 1]
        # Types of equal count in a segment have the same chance, which is worked out once.
        keys = np.repeat(np.arange(shard.start, shard.stop) << 32, np.diff(inner))
        keys |= cells.counts[inner[0] : inner[-1]]
        keys.sort()
        runs = run_bounds(keys)
        segments, counts = keys[runs[:-1]] >> 32, keys[runs[:-1]] & 0xFFFFFFFF
        words = np.maximum(sizes[segments], sample).astype(np.float64)
        missed = np.ones(len(counts))
        for drawn in range(sample):
            missed *= np.maximum(1 - counts / (words - drawn), 0)
        bounds = np.searchsorted(segments, np.arange(shard.start, shard.stop + 1))
        return segment_sums((1 - missed) * np.diff(runs), bounds)

    parts = list(monitor.map(expected_types, segment_shards(cells.bounds), "HD-D"))
    return np.where(sizes >= sample, np.concatenate([np.zeros(0), *parts]) / sample, np.nan)
