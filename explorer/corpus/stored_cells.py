"""Each document's count of each word on disk, in a byte apart from the few large ones."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from explorer.algorithms.arrays import Ints, bounds_of, gatherer, joined, segment_of
from explorer.algorithms.counting import SparseCounts
from explorer.corpus.storage import map_array, write_array

BOUNDS, NORMS, SMALL, LARGE = CELL_FILES = (
    "cell-bounds.bin",
    "cell-norms.bin",
    "cell-small.bin",
    "cell-large.bin",
)
_LARGE = 255


class StoredCells:
    """Raises ValueError or OSError if a file is cut short or missing."""

    def __init__(self, index: Path, documents: int) -> None:
        self.bounds = map_array(index / BOUNDS, "<i8", documents + 1)
        self.items = map_array(index / NORMS, "<i4", self.bounds[-1])
        self.small = map_array(index / SMALL, "u1", self.bounds[-1])
        # Pairs of a cell and its count. A last one, beyond all cells, shows that none is lost.
        self.large = map_array(index / LARGE, "<i8").reshape(-1, 2)
        if not len(self.large) or self.large[-1, 0] != self.bounds[-1]:
            raise ValueError(f"{LARGE} is cut short")

    def of(self, documents: Ints) -> SparseCounts:
        """The counts of some documents."""
        starts, ends = self.bounds[documents], self.bounds[documents + 1]
        bounds, pick = bounds_of(ends - starts), gatherer(starts, ends)
        small = pick(self.small)
        counts, places = small.astype(np.int32), np.flatnonzero(small == _LARGE)
        owners = segment_of(bounds, places)
        rows = np.searchsorted(self.large[:, 0], places - bounds[owners] + starts[owners])
        counts[places] = self.large[rows, 1]
        return SparseCounts(bounds, pick(self.items), counts)


def write_cells(index: Path, shards: Iterable[SparseCounts]) -> None:
    """Write the `CELL_FILES` from the counts of consecutive documents."""
    lengths, large, total = [], [], 0
    with (index / NORMS).open("wb") as norms, (index / SMALL).open("wb") as small:
        for cells in shards:
            norms.write(cells.items.astype("<i4", copy=False).data)
            small.write(np.minimum(cells.counts, _LARGE).astype(np.uint8).data)
            places = np.flatnonzero(cells.counts >= _LARGE)
            large.append(np.column_stack([places + total, cells.counts[places]]))
            lengths.append(np.diff(cells.bounds))
            total += len(cells.items)
    write_array(index / BOUNDS, bounds_of(joined(lengths)), "<i8")
    write_array(index / LARGE, joined([*large, np.array([[total, 0]])]), "<i8")
