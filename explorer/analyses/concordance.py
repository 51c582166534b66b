"""The hits of a search in their contexts."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.algorithms.arrays import Ints, order_by, ratio, run_bounds, segment_of
from explorer.algorithms.strings import as_numpy
from explorer.analyses import columns
from explorer.analyses.base import Context, Request
from explorer.analyses.results import Column, Result, Table, excerpts
from explorer.analyses.search_query import CODE, HitAnalysis, LineFilter, SearchQuery
from explorer.corpus.fields import unused_name
from explorer.corpus.folding import sorted_vocabulary
from explorer.corpus.groups import group_documents
from explorer.corpus.index import Index, TokenRanges
from explorer.corpus.query import Hits
from explorer.corpus.spellings import whole_tokens
from explorer.corpus.subcorpus import Subcorpus
from explorer.monitor import Monitor
from explorer.parameters import FieldName, Kind, Several, Whole, group, parameter

CONTEXT_PLACES = {f"L{i}": f"{i} left" for i in range(5, 0, -1)} | {
    f"R{i}": f"{i} right" for i in range(1, 6)
}
SORT_KEYS = {"text": "Text order", "match": "Match", **CONTEXT_PLACES, CODE: "Code"}
LEFT = Column("left", "Left context", excerpt="line")
MATCH = Column("match", "Match", excerpt="line")
RIGHT = Column("right", "Right context", excerpt="line")
START = Column("#start", "First token", hidden=True)
END = Column("#end", "Token after the match", hidden=True)
HITS = Column(
    "hits", "Hits", "Matches that pass the filters, whatever the limit on lines.", link=True
)
STRUCK = Column("struck", "Struck", "Struck out by you.")
_LONGEST_SORTED_MATCH = 20


class SortKey(Kind):
    """The kind of a parameter that names what concordance lines are sorted by."""

    metavar = "KEY"


def _place_of(place: str, starts: Any, ends: Any) -> Any:
    """The position of the token that a sort key such as L1 or R2 names."""
    distance = int(place[1:])
    return starts - distance if place.startswith("L") else ends + distance - 1


def _field_ranks(subcorpus: Subcorpus, name: str, hits: Hits) -> Ints:
    """A document with several values sorts by its lowest, and one with none sorts last."""
    subcorpus = subcorpus.cut_by(name)
    groups = group_documents(subcorpus.corpus.field(name), subcorpus.documents, "day")
    ranks = np.zeros(len(subcorpus.corpus), np.int64)
    ranks[groups.documents[::-1]] = groups.numbers[::-1]
    return ranks[subcorpus.documents_of(hits)]


def _sort_keys(subcorpus: Subcorpus, name: str, hits: Hits, documents: Ints) -> list[Ints]:
    """Ranks in dictionary order, with 0 for a place beyond the document or the match."""
    index = subcorpus.index

    def ranks_at(positions: Ints, low: Ints, high: Ints) -> Ints:
        found = index.attribute("norm").of_code.take(index.tokens.take(positions, mode="clip"))
        return np.where((positions >= low) & (positions < high), found + 1, 0)

    if name in CONTEXT_PLACES:
        return [ranks_at(_place_of(name, *hits), *index.limits_of(hits.starts, documents))]
    if name == "match":
        longest = min(int((hits.ends - hits.starts).max(initial=1)), _LONGEST_SORTED_MATCH)
        return [ranks_at(hits.starts + offset, *hits) for offset in range(longest)]
    if name == CODE:
        codes = subcorpus.corpus.line_codes().of(hits)[0]
        return [
            as_numpy(codes.is_null()).astype(np.int64),
            sorted_vocabulary(pc.fill_null(codes, ""))[0],
        ]
    return [_field_ranks(subcorpus, name.removeprefix("field:"), hits)]


def context_ranges(index: Index, hits: Hits, documents: Ints, context: int) -> list[Ints]:
    """Six byte offsets for each hit: both ends of its left context, itself and its right."""
    hits = Hits(*whole_tokens(index, *hits))
    low, high = index.limits_of(hits.starts, documents)
    first, last = np.maximum(hits.starts - context, low), np.minimum(hits.ends + context, high)
    start, end = index.starts_of(hits.starts), index.ends_of(hits.ends - 1)
    left_end = np.where(first < hits.starts, index.ends_of(hits.starts - 1), start)
    right = index.starts_of(np.minimum(hits.ends, last - 1))
    right_start = np.where(hits.ends < last, right, end)
    return [index.starts_of(first), left_end, start, end, right_start, index.ends_of(last - 1)]


class Concordance(HitAnalysis):
    """Every hit of a plain query, CQL or a regular expression, in its context."""

    name = "concordance"

    search: SearchQuery = group(SearchQuery)
    filters: LineFilter = group(LineFilter)
    sort: tuple[str, ...] = parameter(
        ("R1", "R2", "R3"),
        Several(SortKey(), 3),
        "Sort by",
        "Up to three of: a token's place from L5 to R5, match, code, a field, or text for the "
        "text's order.",
    )
    show: tuple[str, ...] = parameter(
        (), Several(FieldName()), "Columns", "Fields to add as columns."
    )
    context: int = parameter(12, Whole(1, 100), "Context", "Tokens to show on each side.")
    limit: int = parameter(0, Whole(), "Limit", "The most lines to give; 0 gives all.")

    @property
    def sort_keys(self) -> tuple[str, ...]:
        """The sort keys that come before text order, after which none can matter."""
        return self.sort[: self.sort.index("text")] if "text" in self.sort else self.sort

    def _order(self, subcorpus: Subcorpus, hits: Hits, documents: Ints, monitor: Monitor) -> Ints:
        keys = monitor.map(
            lambda k: _sort_keys(subcorpus, k, hits, documents), self.sort_keys, "Sorting"
        )
        every = [key for several in keys for key in several]
        return order_by(every) if every else np.arange(len(documents))

    def _own_columns(self, subcorpus: Subcorpus, hits: Hits) -> dict[Column, Any]:
        codes, struck = subcorpus.corpus.line_codes().of(hits)
        added: dict[Column, Any] = (
            {Column(CODE, "Code"): codes} if codes.null_count < len(codes) else {}
        )
        added |= {STRUCK: struck} if struck.any() else {}
        taken = {"id", "left", "match", "right", CODE, STRUCK.name}
        for name in self.show:
            pieces = subcorpus.cut_by(name)
            field, rows = (
                pieces.corpus.field(name),
                segment_of(pieces.index.token_bounds, hits.starts),
            )
            added[Column(unused_name(field.name, taken), field.name)] = field.values.take(rows)
        return added

    def compute(self, subcorpus: Subcorpus, context: Context) -> Result:
        index = subcorpus.index
        hits, documents, notes, weight = self.filters.lines(subcorpus, context)
        order = self._order(subcorpus, hits, documents, context)[: self.limit or None]
        # Offsets are looked up in text order, which reads the mapped files from end to end.
        values = [documents, *hits, *context_ranges(index, hits, documents, self.context)]
        rows, starts, ends, *offsets = context.map(lambda v: v.take(order), values, "Sorting")
        placed = starts if index.whole is index else index.positions_in_whole(hits.starts)[order]
        lines = {
            columns.DOCUMENT: rows,
            START: placed,
            END: ends if placed is starts else placed + ends - starts,
            columns.ID: pa.DictionaryArray.from_arrays(rows, index.metadata.ids),
            LEFT: excerpts(*offsets[0:2]),
            MATCH: excerpts(*offsets[2:4]),
            RIGHT: excerpts(*offsets[4:6]),
            **self._own_columns(subcorpus, Hits(starts, ends)),
        }
        found = np.array([len(documents)])
        summary = {
            HITS: found,
            columns.PER_MILLION: ratio(
                found * weight * 1e6, float(self.search.sizes(subcorpus).sum())
            ),
            columns.DOCUMENTS: [len(run_bounds(documents)) - 1],
            STRUCK: [np.count_nonzero(subcorpus.corpus.line_codes().of(hits)[1])],
        }
        tables = {"lines": Table(lines, index.path / "text.bin"), "summary": Table(summary)}
        cut = [f"Only the first {len(order):,} lines."] if len(order) < len(documents) else []
        return Result(tables, (*notes, *cut))


class SortKeys:
    """Finds the words that a line is sorted on, for the few lines in view."""

    def __init__(self, request: Request) -> None:
        self._keys = Concordance.like(request.analysis).sort_keys
        self._tokens = TokenRanges(request.corpus.folder / request.corpus.index)

    def ranges(self, start: int, end: int) -> list[tuple[int, int]]:
        """For each sort key, the range of its word by a hit, or (0, 0) if it has none."""
        return [
            self._tokens.of(_place_of(key, start, end)) if key in CONTEXT_PLACES else (0, 0)
            for key in self._keys
        ]
