"""Each document's count of each word, which most analyses start from."""

import numpy as np

from explorer.algorithms.arrays import Ints, Mask, bounds_of, segment_shards, segment_sums
from explorer.algorithms.counting import SparseCounts, count_cells, join_cells
from explorer.monitor import Monitor


def count_words(
    tokens: Ints, bounds: Ints, norm_of_word: Ints, is_word: Mask, monitor: Monitor
) -> SparseCounts:
    """By `norm`, and without punctuation."""
    punctuation = int(norm_of_word.max(initial=0)) + 1
    counted = np.where(is_word, norm_of_word, punctuation).astype(np.int32)

    def count(shard: slice) -> SparseCounts:
        inner = bounds[shard.start : shard.stop + 1]
        cells = count_cells(counted.take(tokens[inner[0] : inner[-1]]), inner - inner[0])
        kept = cells.items != punctuation
        lengths = segment_sums(kept, cells.bounds)
        return SparseCounts(bounds_of(lengths), cells.items[kept], cells.counts[kept])

    return join_cells(list(monitor.map(count, segment_shards(bounds), "Indexing")))
