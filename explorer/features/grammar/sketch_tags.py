"""The tags that one form takes."""

import numpy as np
import pyarrow as pa

from explorer.algorithms.arrays import Ints, descending_order, ratio
from explorer.algorithms.strings import strings
from explorer.analyses import columns
from explorer.analyses.results import Column, Table
from explorer.corpus.cql.syntax import exactly
from explorer.corpus.index import Index

SHARE = Column("share", "Share", "Of the word's occurrences that have a tag.", 3)
QUERY = Column("#cql", "The query for its lines", hidden=True)


def tags_table(index: Index, word: str, positions: Ints) -> Table:
    """The fine and Universal tags at the positions of a folded word, the commonest first."""
    layers = {name: index.layers[name] for name in ("tag", "pos") if name in index.layers}
    shape = [len(values) for _, values in layers.values()]
    keys = np.ravel_multi_index([codes[positions] for codes, _ in layers.values()], shape)
    kinds, counts = np.unique(keys[keys > 0], return_counts=True)
    order = descending_order(counts)
    values = {
        name: layers[name][1].take(own)
        for name, own in zip(layers, np.unravel_index(kinds[order], shape), strict=True)
    }
    rows = zip(*(own.to_pylist() for own in values.values()), strict=True)
    tests = (
        " & ".join(f"{n}={exactly(v)}" for n, v in zip(layers, row, strict=True)) for row in rows
    )
    return Table(
        {
            columns.ITEM.called("item", "Tag"): next(iter(values.values())),
            Column("pos", "Class"): values.get("pos", pa.nulls(len(order), pa.large_string())),
            columns.COUNT: counts[order],
            SHARE: ratio(counts[order], float(counts.sum())),
            QUERY: strings(f"[norm={exactly(word)} & {test}]" for test in tests),
        }
    )
