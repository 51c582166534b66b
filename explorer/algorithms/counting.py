"""How often each item occurs in each segment, as a sparse matrix."""

from typing import Any, NamedTuple

import numpy as np

from explorer.algorithms.arrays import Ints, bounds_of, joined, run_bounds, segment_shards
from explorer.monitor import Monitor


class SparseCounts(NamedTuple):
    """Compressed rows: segment i holds `items[bounds[i]:bounds[i + 1]]`, in ascending order."""

    bounds: Ints
    items: Ints
    counts: Ints


def count_cells(ids: Ints, bounds: Ints) -> SparseCounts:
    """Count one shard, whose bounds start at 0."""
    segments = len(bounds) - 1
    if segments == 1:
        totals = np.bincount(ids)
        items = np.flatnonzero(totals)
        counts = totals[items]
        return SparseCounts(
            np.array([0, len(items)]), items.astype(np.int32), counts.astype(np.int32)
        )
    bits = int(ids.max(initial=0)).bit_length()
    dtype: Any = np.int32 if bits + segments.bit_length() < 32 else np.int64
    firsts = np.arange(segments + 1, dtype=dtype) << bits
    keys = np.repeat(firsts[:-1], np.diff(bounds))
    keys |= ids
    keys.sort()
    runs = run_bounds(keys)
    keys = keys[runs[:-1]]
    items = (keys & ((1 << bits) - 1)).astype(np.int32, copy=False)
    return SparseCounts(np.searchsorted(keys, firsts), items, np.diff(runs).astype(np.int32))


def join_cells(parts: list[SparseCounts]) -> SparseCounts:
    """The counts of consecutive shards as one sparse matrix, with their segments in order."""
    return SparseCounts(
        bounds_of(joined([np.diff(part.bounds) for part in parts])),
        joined([part.items for part in parts], np.int32),
        joined([part.counts for part in parts], np.int32),
    )


def count_segments(ids: Ints, bounds: Ints, monitor: Monitor) -> SparseCounts:
    """The sparse counts of ids in each segment, such as a document, computed in parallel."""

    def count(shard: slice) -> SparseCounts:
        inner = bounds[shard.start : shard.stop + 1]
        return count_cells(ids[inner[0] : inner[-1]], inner - inner[0])

    return join_cells(list(monitor.map(count, segment_shards(bounds), "Counting words")))
