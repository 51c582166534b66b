"""A word or phrase in its contexts."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from explorer.algorithms.arrays import Ints, order_by, ratio, run_bounds
from explorer.analyses import columns
from explorer.analyses.base import Context, Request
from explorer.analyses.counting import Counting
from explorer.analyses.results import Column, Result, Table, excerpts
from explorer.corpus.index import Index, TokenRanges
from explorer.corpus.input import Input
from explorer.corpus.query import Hits, find_items, find_query
from explorer.monitor import Monitor
from explorer.parameters import Choice, Kind, Several, Whole, parameter

SORT_PLACES = {
    **{f"L{i}": f"{i} left" for i in range(5, 0, -1)},
    "match": "Match",
    **{f"R{i}": f"{i} right" for i in range(1, 6)},
}
LEFT = Column("left", "Left context", excerpt="line")
MATCH = Column("match", "Match", excerpt="line")
RIGHT = Column("right", "Right context", excerpt="line")
START = Column("#start", "First token", hidden=True)
END = Column("#end", "Token after the match", hidden=True)
HITS = Column("hits", "Hits", "Matches in the scope, whatever the limit on lines.")


def _place_of(place: str, starts: Any, ends: Any) -> Any:
    """The position of the token that a sort key such as L1 or R2 names."""
    distance = int(place[1:])
    return starts - distance if place.startswith("L") else ends + distance - 1


def _sort_keys(index: Index, place: str, hits: Hits, first: Ints, last: Ints) -> list[Ints]:
    """Ranks in dictionary order, with 0 for a place beyond the document or the match."""
    ranks = index.attribute("norm").of_code

    def key(positions: Ints, low: Ints, high: Ints) -> Ints:
        found = ranks.take(index.tokens.take(positions, mode="clip")) + 1
        return np.where((positions >= low) & (positions < high), found, 0)

    if place != "match":
        return [key(_place_of(place, *hits), first, last)]
    longest = int((hits.ends - hits.starts).max(initial=1))
    return [key(hits.starts + offset, hits.starts, hits.ends) for offset in range(longest)]


@dataclass(frozen=True, kw_only=True)
class Concordance(Counting):
    """Every hit of a word or phrase, in its context."""

    name = "concordance"

    query: str = parameter(
        "",
        Kind(),
        "Query",
        "A word or phrase. * stands for any letters, ? for one, and | separates alternatives.",
    )
    item: tuple[str, ...] = parameter(
        (),
        Several(Kind()),
        "Item",
        "In place of a query: a row of a frequency list, to get exactly the hits that it counts.",
    )
    sort: tuple[str, ...] = parameter(
        ("R1", "R2", "R3"),
        Several(Choice({"text": "Text order"} | SORT_PLACES), 3),
        "Sort by",
        "Up to three places, counted in tokens from the match.",
    )
    context: int = parameter(12, Whole(1, 100), "Context", "Tokens to show on each side.")
    limit: int = parameter(0, Whole(), "Limit", "The most lines to give; 0 gives all.")

    def hits(self, input: Input, monitor: Monitor) -> tuple[Hits, Ints]:
        """The hits in the scope, in text order, and the document of each."""
        if self.item and not self.query:
            words_only = self.attribute == "lemma" and not self.punctuation
            found = find_items(input.index, self.item, self.form, monitor, words_only=words_only)
            return input.keep(found)
        return input.keep(find_query(input.index, self.query, self.form, monitor))

    @property
    def sort_places(self) -> tuple[str, ...]:
        return self.sort[: self.sort.index("text")] if "text" in self.sort else self.sort

    def _order(self, index: Index, hits: Hits, documents: Ints, monitor: Monitor) -> Ints:
        first, last = index.token_bounds[documents], index.token_bounds[documents + 1]
        keys = monitor.map(
            lambda place: _sort_keys(index, place, hits, first, last), self.sort_places, "Sorting"
        )
        every = [key for several in keys for key in several]
        return order_by(every) if every else np.arange(len(documents))

    def _ranges(self, index: Index, hits: Hits, documents: Ints) -> list[Ints]:
        """Six byte offsets for each hit: both ends of its left context, itself and its right."""
        first = np.maximum(hits.starts - self.context, index.token_bounds[documents])
        last = np.minimum(hits.ends + self.context, index.token_bounds[documents + 1])
        start, end = index.starts_of(hits.starts), index.ends_of(hits.ends - 1)
        left_end = np.where(first < hits.starts, index.ends_of(hits.starts - 1), start)
        right = index.starts_of(np.minimum(hits.ends, last - 1))
        right_start = np.where(hits.ends < last, right, end)
        return [index.starts_of(first), left_end, start, end, right_start, index.ends_of(last - 1)]

    def compute(self, input: Input, context: Context) -> Result:
        index = input.index
        hits, documents = self.hits(input, context)
        order = self._order(index, hits, documents, context)[: self.limit or None]
        # Offsets are looked up in text order, which reads the mapped files from end to end.
        values = [documents, *hits, *self._ranges(index, hits, documents)]
        rows, starts, ends, *offsets = context.map(lambda v: v.take(order), values, "Sorting")
        lines = {
            columns.DOCUMENT: rows,
            START: starts,
            END: ends,
            columns.ID: pa.DictionaryArray.from_arrays(rows, index.metadata.ids),
            LEFT: excerpts(*offsets[0:2]),
            MATCH: excerpts(*offsets[2:4]),
            RIGHT: excerpts(*offsets[4:6]),
        }
        found = np.array([len(documents)])
        summary = {
            HITS: found,
            columns.PER_MILLION: ratio(found * 1e6, float(self.sizes(input).sum())),
            columns.DOCUMENTS: [len(run_bounds(documents)) - 1],
        }
        tables = {"lines": Table(lines, index.path / "text.bin"), "summary": Table(summary)}
        cut = [f"Only the first {len(order):,} lines."] if len(order) < len(documents) else []
        return Result(tables, (f"{self.form_name()}.", *self.gaps(input), *cut))


class SortKeys:
    """Finds the words that a line is sorted on, for the few lines in view."""

    def __init__(self, request: Request) -> None:
        self._places = Concordance.like(request.analysis).sort_places
        self._tokens = TokenRanges(request.corpus.folder / request.corpus.index)

    def ranges(self, start: int, end: int) -> list[tuple[int, int]]:
        return [
            (0, 0) if place == "match" else self._tokens.of(_place_of(place, start, end))
            for place in self._places
        ]
