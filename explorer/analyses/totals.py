"""Each single item's count in a scope, without the cost of a full frequency list."""

from functools import partial

import numpy as np

from explorer.algorithms.arrays import SHARD, Ints, even_shards
from explorer.algorithms.counting import SparseCounts, count_segments
from explorer.analyses.units import Unit
from explorer.corpus.subcorpus import Subcorpus
from explorer.monitor import Monitor


def _summed(cells: SparseCounts, types: int, monitor: Monitor) -> Ints:
    def add(shard: slice) -> Ints:
        items = cells.items[shard].astype(np.intp)
        return np.array(
            [np.bincount(items, w, types) for w in (cells.counts[shard], None)], np.int64
        )

    totals = np.zeros((2, types), np.int64)
    for each in monitor.map(
        add, even_shards(len(cells.items), max(SHARD, 2 * types)), "Counting words"
    ):
        totals += each
    return totals


def item_totals(subcorpus: Subcorpus, unit: Unit, monitor: Monitor) -> Ints:
    """Two rows, of counts and of numbers of documents, for every value of the attribute."""
    index = subcorpus.index
    types = len(index.attribute(unit.form).vocabulary)
    if not unit.is_indexed:
        ids, bounds = subcorpus.ids(unit.reading(index), monitor, drop_negative=True)
        return _summed(count_segments(ids, bounds, monitor), types, monitor)
    if 2 * subcorpus.word_counts().sum() <= index.word_counts.sum():
        return _summed(subcorpus.document_counts(), types, monitor)
    # Most of the corpus is quicker to count by what it leaves out.
    others = Subcorpus(subcorpus.corpus, np.flatnonzero(~subcorpus.mask))
    if (sums := index.word_sums) is None:
        whole = index.once("totals", partial(_summed, index.document_counts, types, Monitor()))
    else:
        whole = index.once("totals", lambda: np.array([sums.total, sums.holders], np.int64))
    return (
        whole - _summed(others.document_counts(), types, monitor) if len(others) else whole.copy()
    )
