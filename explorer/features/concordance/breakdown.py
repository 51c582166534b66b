"""A search's hits counted by form, lemma, tag, code or field."""

from dataclasses import replace
from typing import Any, TypedDict

import numpy as np
import pyarrow as pa

from explorer.algorithms.arrays import (
    Ints,
    descending_order,
    ratio,
    run_bounds,
)
from explorer.algorithms.inference.intervals import Estimate, estimates
from explorer.algorithms.inference.sums import Sums
from explorer.algorithms.strings import as_numpy, strings
from explorer.analyses import columns
from explorer.analyses.base import Cell, Context, Request
from explorer.analyses.concordance import HITS, Concordance
from explorer.analyses.findings import with_intervals_last
from explorer.analyses.group_field import Bins
from explorer.analyses.group_pair import GroupPair
from explorer.analyses.group_rates import GroupRates
from explorer.analyses.results import Column, Result, Table
from explorer.analyses.sampling import FEWEST_UNITS, THESE_TEXTS_ONLY, cut_evenly
from explorer.analyses.search_query import (
    FilteredLines,
    Grouper,
    HitAnalysis,
    LineFilter,
    SearchQuery,
)
from explorer.corpus.folding import sorted_vocabulary
from explorer.corpus.subcorpus import Subcorpus
from explorer.parameters import group, parameter

SHARE = Column("percent", "Percent", "Of all the lines.", 1)
_RUNS_OF_LINES = 30


class BreakdownFacts(TypedDict):
    """The search and its hits. A breakdown by a field has `GroupFacts` too."""

    hits: int
    wanted: str


def _shares(values: Ints, count: int, bounds: Ints) -> Estimate:
    """Each value's share of the lines, which `bounds` divide into units."""
    sizes = np.diff(bounds)
    cells = np.sort(values.astype(np.int64) << 32 | np.repeat(np.arange(len(sizes)), sizes))
    runs = run_bounds(cells)
    items, y, n = cells[runs[:-1]] >> 32, np.diff(runs), sizes[cells[runs[:-1]] & 0xFFFFFFFF]
    by_item = (np.bincount(items, term, count)[None] for term in (y, y * y, y * n, None))
    sums = Sums._make(np.atleast_2d(each) for each in Sums.of_totals(by_item, sizes))
    return estimates("share", sums).at(0)


class Breakdown(HitAnalysis):
    """A search's hits by form, lemma, tag, your codes, or a field. Struck lines are left out."""

    name = "breakdown"

    search: SearchQuery = group(SearchQuery)
    filters: LineFilter = group(LineFilter)
    by: str = parameter("norm", Grouper(), "By", "An attribute, code, or a field.")
    bins: Bins = group(Bins)
    pair: GroupPair = group(GroupPair)

    def __init__(self, /, **values: Any) -> None:
        # A row of this table replaces the row that the lines came from, so it has none itself.
        super().__init__(**values | {"having": "", "value": None})

    def _by_label(self, subcorpus: Subcorpus, lines: FilteredLines) -> Result:
        labels = self.filters.labels(subcorpus, lines.hits, self.by)
        known, values = sorted_vocabulary(labels.drop_null())
        numbers = np.full(len(labels), len(values))
        numbers[as_numpy(labels.is_valid())] = known
        counts = np.bincount(numbers, minlength=len(values) + 1)
        order = descending_order(counts)[: np.count_nonzero(counts)]
        units = bounds = run_bounds(lines.documents)
        if np.count_nonzero(subcorpus.token_counts()) < FEWEST_UNITS:
            bounds = cut_evenly(units, max(len(numbers) // _RUNS_OF_LINES, 1))
        table = {
            self.search.item_column(self.by): pa.concat_arrays([values, strings([None])]).take(
                order
            ),
            HITS: counts[order],
            SHARE: ratio(100 * counts[order], len(numbers)),
        }
        shares = _shares(numbers, len(counts), bounds).at(order).times(100)
        table = with_intervals_last(table, {SHARE.name: (shares, "")})
        return Result({"breakdown": Table(table)}, (THESE_TEXTS_ONLY,) * (len(bounds) > len(units)))

    def _by_field(self, subcorpus: Subcorpus, lines: FilteredLines) -> Result:
        pieces, groups, facts = self.bins.groups_of(
            subcorpus, name := self.by.removeprefix("field:")
        )
        sizes = self.search.sizes(Subcorpus(pieces.corpus, groups.documents))
        grouped = GroupRates(subcorpus, pieces, groups, sizes, self.pair)
        counts, rates = grouped.add(self.search.wanted, lines.hits, lines.weight)
        found, words = grouped.estimates, grouped.sizes
        order = np.arange(len(groups)) if groups.is_ordered else descending_order(counts)
        # Between speeches, say, there may be text with no value and nothing to count.
        order = order[(words + counts > 0)[order] | as_numpy(groups.labels.is_valid())[order]]
        table = {
            columns.ITEM.called("item", name): groups.labels.take(order),
            HITS: counts[order],
            columns.PER_MILLION: rates.value[order],
            SHARE: ratio(100 * counts[order], len(lines.documents)),
            replace(columns.RANGE, link=False): found.holders[order],
        }
        table = with_intervals_last(table, {"per_million": (rates.at(order), "")}) | found.backing(
            order
        )
        notes = found.notes
        if counts.sum() > len(lines.documents):
            notes.append("A hit with several values counts for each, so the rows add up to more.")
        tables = {"breakdown": Table(table), **found.tables(facts["kind"], columns.PER_MILLION)}
        return Result(tables, tuple(notes), facts)

    def compute(self, subcorpus: Subcorpus, context: Context) -> Result:
        lines = self.filters.but(hide_struck=True).lines(subcorpus, context)
        is_field = self.filters.is_field(subcorpus, self.by)
        found = self._by_field(subcorpus, lines) if is_field else self._by_label(subcorpus, lines)
        facts = BreakdownFacts(hits=len(lines.documents), wanted=self.search.wanted)
        return Result(found.tables, (*lines.notes, *found.notes), {**facts, **found.facts})

    def evidence(self, request: Request, cell: Cell) -> Request | None:
        row = {"having": self.by, "value": cell.beside("item")} if cell.table == "breakdown" else {}
        return request.asking(Concordance.like(self, hide_struck=True, **row))
