"""For each result, the stretch of text that holds most of the query's words."""

import numpy as np
import pyarrow as pa

from explorer.algorithms.arrays import Ints, bounds_of, positions_in
from explorer.analyses.results import Column, excerpts
from explorer.corpus.index import Index
from explorer.corpus.query import Hits

SNIPPET = Column("snippet", "Snippet", excerpt="line")
MARKS = Column("#marks", "Byte ranges to highlight", hidden=True)
BEST = Column("#best", "The first hit of the snippet", hidden=True)
_BEFORE, _LENGTH = 5, 40


def snippets(
    index: Index, documents: Ints, hits: Hits, openings: Ints | None = None
) -> dict[Column, pa.Array]:
    """A document without a hit is shown from its token in `openings`, or from its start."""
    first, last = index.token_bounds[documents], index.token_bounds[documents + 1]
    low, high = np.searchsorted(hits.starts, first), np.searchsorted(hits.starts, last)
    own = positions_in(low, high)
    # Rarer words count for more, so that a run of one common word does not win.
    kinds = index.tokens[hits.starts]
    worth = np.append(0, np.cumsum(1 / np.sqrt(np.bincount(kinds)[kinds])))
    owners = np.repeat(np.arange(len(documents)), high - low)
    reach = np.searchsorted(hits.starts, np.minimum(hits.starts[own] + _LENGTH // 3, last[owners]))
    order = np.lexsort([(worth[own] - worth[reach]).round(9), owners])
    best = (first if openings is None else openings).copy()
    best[high > low] = hits.starts[own[order[bounds_of(high - low)[:-1][high > low]]]]
    around = index.limits_of(best, documents)
    start = np.maximum(best - _BEFORE * (high > low), np.maximum(first, around[0]))
    end = np.minimum(start + _LENGTH, np.minimum(last, around[1]))
    ranges = np.zeros((2, len(documents)), np.int64)
    ranges[:, end > start] = (
        index.starts_of(start[end > start]),
        index.ends_of(end[end > start] - 1),
    )
    low, high = np.searchsorted(hits.starts, start), np.searchsorted(hits.starts, end)
    marked = positions_in(low, high)
    marks = excerpts(index.starts_of(hits.starts[marked]), index.ends_of(hits.ends[marked] - 1))
    return {
        SNIPPET: excerpts(*ranges),
        MARKS: pa.LargeListArray.from_arrays(bounds_of(high - low), marks),
        BEST: pa.array(index.positions_in_whole(best)),
    }
