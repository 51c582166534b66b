"""Counting n-grams and their dispersion with one in-place sort of packed integers."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np

from explorer.algorithms.arrays import (
    SHARD,
    Floats,
    Ints,
    Mask,
    bounds_of,
    distinct,
    even_shards,
    run_bounds,
    segment_numbers,
)
from explorer.features.frequency.dispersion import Parts, Spread, spread_of_sorted
from explorer.monitor import Monitor

KEY_BITS = 63
MESSAGE = "Counting n-grams"


class NgramCounter:
    """Packs each occurrence as (id, …, id, part) into one integer that sorts by n-gram.

    When the next id would not fit, the keys so far are replaced by their ranks.
    """

    def __init__(
        self, ids: Ints, starts: Mask, part_bounds: Ints, n: int, monitor: Monitor
    ) -> None:
        self._monitor = monitor
        self._id_bits = int(ids.max(initial=0)).bit_length()
        self._part_bits = len(part_bounds).bit_length()
        self._bits = 0
        self._codebooks: list[Ints | None] = []
        shards = even_shards(len(ids))
        places = bounds_of(np.array([np.count_nonzero(starts[s]) for s in shards], np.int64))
        self._shards = [(shard, slice(*places[i : i + 2])) for i, shard in enumerate(shards)]
        self._keys = np.zeros(places[-1], np.int64)

        def ids_at(offset: int, shard: slice) -> Ints:
            values = ids[shard.start + offset : shard.stop + offset]
            return values[starts[shard][: len(values)]]

        def parts_at(shard: slice) -> Ints:
            return segment_numbers(part_bounds, shard.start, shard.stop)[starts[shard]]

        for offset in range(n):
            self._append(partial(ids_at, offset), self._id_bits)
        self._append(parts_at, self._part_bits)

    def _append(self, values_of: Callable[[slice], Ints], bits: int) -> None:
        codebook = None
        if self._bits + bits > KEY_BITS:
            self._monitor.progress(MESSAGE)
            codebook, self._keys = np.unique(self._keys, return_inverse=True)
            self._bits = len(codebook).bit_length()
        self._codebooks.append(codebook)
        self._bits += bits

        def pack(shard: tuple[slice, slice]) -> None:
            keys = self._keys[shard[1]]
            keys <<= bits
            keys |= values_of(shard[0])

        self._monitor.each(pack, self._shards, MESSAGE)

    def _unpack(self, codes: Ints) -> Ints:
        columns = []
        for codebook in reversed(self._codebooks[1:]):
            if codebook is not None:
                codes = codebook[codes]
            columns.append((codes & ((1 << self._id_bits) - 1)).astype(np.int32))
            codes = codes >> self._id_bits
        return np.stack(columns[::-1])

    def _sort(self) -> None:
        keys, middle = self._keys, len(self._keys) // 2
        if middle < SHARD:
            keys.sort()
            return
        keys.partition(middle)
        self._monitor.each(np.ndarray.sort, [keys[:middle], keys[middle:]], MESSAGE)

    def count(self, part_sizes: Ints) -> tuple[Ints, Spread]:
        """The distinct n-grams in ascending order, as a row of ids per position, and spreads."""
        spread = partial(spread_of_sorted, parts=Parts.of(part_sizes))
        grams, columns = self.summarise(part_sizes, spread)
        return grams, Spread(*columns)

    def summarise(
        self, part_sizes: Ints, summary: Callable[[Ints, Ints, Floats], tuple[Any, ...]]
    ) -> tuple[Ints, list[Any]]:
        """The n-grams, and what `summary` makes of their cells' bounds, counts and parts' sizes."""
        if not len(self._keys):
            none = np.zeros(0, np.int64)
            return self._unpack(none), list(summary(np.zeros(1, np.int64), none, np.zeros(0)))
        self._sort()
        keys, bits, sizes = self._keys, self._part_bits, part_sizes.astype(np.float64)

        def aggregate(shard: tuple[int, int]) -> tuple[Ints, tuple[Any, ...]]:
            occurrences = keys[slice(*shard)]
            runs = run_bounds(occurrences)
            cells = occurrences[runs[:-1]]
            codes = cells >> bits
            bounds = run_bounds(codes)
            cell_sizes = sizes[cells & ((1 << bits) - 1)]
            return self._unpack(codes[bounds[:-1]]), summary(bounds, np.diff(runs), cell_sizes)

        cuts = np.searchsorted(keys, keys[:: SHARD // 2] >> bits << bits)
        shards = list(pairwise(distinct(np.append(cuts, len(keys))).tolist()))
        grams, spreads = zip(*self._monitor.map(aggregate, shards, MESSAGE), strict=True)
        # Free the largest array before the results are joined.
        keys = self._keys = np.zeros(0, np.int64)
        columns = [np.concatenate(column) for column in zip(*spreads, strict=True)]
        return np.concatenate(grams, axis=1), columns
