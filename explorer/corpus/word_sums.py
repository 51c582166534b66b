"""Sums over all documents for each `norm`, with which a list of the whole corpus reads no cells."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from explorer.algorithms.arrays import Floats, Ints, segment_sums
from explorer.algorithms.counting import SparseCounts, add_overlaps, add_weighted
from explorer.corpus.storage import map_array, write_array
from explorer.monitor import Monitor

WORD_SUMS = "word-sums.bin"
FEWEST_TOKENS = 1 << 24  # the cells of a smaller corpus are summed in a moment


class WordSums(NamedTuple):
    """For a word's count y in each document of n words."""

    total: Floats  # Σ y
    squares: Floats  # Σ y²
    products: Floats  # Σ y n
    holders: Floats  # the documents with y > 0
    rates: Floats  # Σ y / n
    rate_squares: Floats  # Σ (y / n)²
    overlap: Floats  # Σ min(y, the count expected from n)

    @classmethod
    def zeros(cls, types: int) -> "WordSums":
        """The sums over no documents."""
        return cls(*np.zeros((len(cls._fields), types)))

    @classmethod
    def read(cls, index: Path, types: int) -> "WordSums":
        """Raises ValueError or OSError if the file is cut short or missing."""
        rows = len(cls._fields)
        return cls(*map_array(index / WORD_SUMS, "<f8", rows * types).reshape(rows, types))

    def _add(self, cells: SparseCounts, sizes: Ints) -> None:
        n = np.maximum(sizes, 1).astype(np.float64)
        terms = [(1, None), (2, None), (1, n), (0, None), (1, 1 / n), (2, 1 / (n * n))]
        add_weighted(self[:-1], cells, terms, Monitor(1))

    def taking(
        self, shards: Iterable[SparseCounts], totals: Floats | Ints, known: int = 0
    ) -> Iterator[SparseCounts]:
        """Pass on all the documents' counts, adding them up. `totals` are those of the whole.

        The first `known` documents, which end with a shard, are in all sums but `overlap` already.
        """
        shares = totals / max(totals.sum(), 1)
        for cells in shards:
            sizes = segment_sums(cells.counts, cells.bounds)
            if (known := known - len(sizes)) < 0:
                self._add(cells, sizes)
            add_overlaps(self.overlap, cells, sizes, shares, Monitor(1))
            yield cells

    def write(self, index: Path) -> None:
        """Store them in an index's folder."""
        for number, row in enumerate(self):
            write_array(index / WORD_SUMS, row, "<f8", "ab" if number else "wb")
