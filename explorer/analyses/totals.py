"""Each single item's count in a scope, without the cost of a full frequency list."""

import numpy as np

from explorer.algorithms.arrays import SHARD, Ints, even_shards
from explorer.algorithms.counting import count_segments
from explorer.analyses.counting import Counting
from explorer.corpus.input import Input
from explorer.monitor import Monitor


def item_totals(input: Input, counting: Counting, monitor: Monitor) -> tuple[Ints, Ints]:
    """Counts and numbers of documents, for every value of the attribute."""
    types = len(input.index.attribute(counting.form).vocabulary)
    if counting.is_indexed:
        _, items, counts = input.cells()
    else:
        ids, bounds = input.ids(counting.reading(input.index), monitor, drop_negative=True)
        _, items, counts = count_segments(ids, bounds, monitor)

    def add(shard: slice) -> Ints:
        own = items[shard].astype(np.intp)
        return np.array(
            [np.bincount(own, counts[shard], types), np.bincount(own, None, types)], np.int64
        )

    totals = np.zeros((2, types), np.int64)
    for partial in monitor.map(
        add, even_shards(len(items), max(SHARD, 2 * types)), "Counting words"
    ):
        totals += partial
    return totals[0], totals[1]
