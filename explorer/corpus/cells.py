"""Each document's count of each word, which most analyses start from."""

from collections.abc import Callable, Iterator

import numpy as np

from explorer.algorithms.arrays import Ints, Mask, bounds_of, segment_shards, segment_sums
from explorer.algorithms.counting import SparseCounts, count_cells, join_cells
from explorer.monitor import Monitor


def counted_shards(
    read: Callable[[slice], Ints], bounds: Ints, norm_of_word: Ints, is_word: Mask, monitor: Monitor
) -> Iterator[SparseCounts]:
    """Some documents at a time, whose tokens `read` gives: by `norm`, and without punctuation."""
    punctuation = int(norm_of_word.max(initial=0)) + 1
    counted = np.where(is_word, norm_of_word, punctuation).astype(np.int32)

    def count(shard: slice) -> SparseCounts:
        inner = bounds[shard.start : shard.stop + 1]
        cells = count_cells(counted.take(read(slice(inner[0], inner[-1]))), inner - inner[0])
        kept = cells.items != punctuation
        lengths = segment_sums(kept, cells.bounds)
        return SparseCounts(bounds_of(lengths), cells.items[kept], cells.counts[kept])

    return monitor.map(count, segment_shards(bounds), "Counting words")


def count_words(
    tokens: Ints, bounds: Ints, norm_of_word: Ints, is_word: Mask, monitor: Monitor
) -> SparseCounts:
    """The counts of all the documents, in memory."""
    shards = counted_shards(tokens.__getitem__, bounds, norm_of_word, is_word, monitor)
    return join_cells(list(shards))
