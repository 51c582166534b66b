"""A search's hits counted by form, lemma, tag, code or field."""

from typing import Any, TypedDict

import numpy as np
import pyarrow as pa

from explorer.algorithms.arrays import descending_order, ratio, segment_sums
from explorer.algorithms.strings import as_numpy, strings
from explorer.analyses import columns
from explorer.analyses.base import Cell, Context, Request
from explorer.analyses.concordance import HITS, Concordance
from explorer.analyses.group_field import GroupFacts
from explorer.analyses.results import Column, Result, Table
from explorer.analyses.search_query import Grouper, HitAnalysis, LineFilter, SearchQuery
from explorer.corpus.folding import sorted_vocabulary
from explorer.corpus.groups import group_documents
from explorer.corpus.query import Hits
from explorer.corpus.subcorpus import Subcorpus
from explorer.parameters import group, parameter

SHARE = Column("percent", "Percent", "Of all the lines.", 1)


class BreakdownFacts(TypedDict):
    """The search and its hits. A breakdown by a field has `GroupFacts` too."""

    hits: int
    wanted: str


class Breakdown(HitAnalysis):
    """A search's hits by form, lemma, tag, your codes, or a field. Struck lines are left out."""

    name = "breakdown"

    search: SearchQuery = group(SearchQuery)
    filters: LineFilter = group(LineFilter)
    by: str = parameter("norm", Grouper(), "By", "An attribute, code, or a field.")

    def __init__(self, /, **values: Any) -> None:
        # A row of this table replaces the row that the lines came from, so it has none itself.
        super().__init__(**values | {"having": "", "value": None})

    def _by_label(self, subcorpus: Subcorpus, hits: Hits) -> dict[Column, Any]:
        labels = self.filters.labels(subcorpus, hits, self.by)
        numbers, values = sorted_vocabulary(labels.drop_null())
        counts = np.append(np.bincount(numbers, minlength=len(values)), labels.null_count)
        order = descending_order(counts)[: np.count_nonzero(counts)]
        return {
            columns.ITEM: pa.concat_arrays([values, strings([None])]).take(order),
            HITS: counts[order],
        }

    def _by_field(self, subcorpus: Subcorpus, hits: Hits) -> tuple[dict[Column, Any], GroupFacts]:
        subcorpus = subcorpus.cut_by(name := self.by.removeprefix("field:"))
        field, documents = subcorpus.corpus.field(name), subcorpus.documents_of(hits)
        groups = group_documents(field, subcorpus.documents)
        facts = GroupFacts(field=field.name, kind=field.kind, period=groups.period)
        each = np.bincount(documents, minlength=len(subcorpus.corpus))[groups.documents]
        counts = segment_sums(each, groups.bounds)
        sizes = self.search.sizes(Subcorpus(subcorpus.corpus, groups.documents))
        words = segment_sums(sizes, groups.bounds)
        # Numbers and dates keep their order.
        order = (
            np.arange(len(groups))
            if np.isfinite(groups.positions).any()
            else descending_order(counts)
        )
        # Between speeches, say, there may be text with no value and nothing to count.
        order = order[(words + counts > 0)[order] | as_numpy(groups.labels.is_valid())[order]]
        rates = ratio(counts * 1e6, words)
        return {
            columns.ITEM: groups.labels.take(order),
            HITS: counts[order],
            columns.PER_MILLION: rates[order],
            columns.POSITION: groups.positions[order],
        }, facts

    def compute(self, subcorpus: Subcorpus, context: Context) -> Result:
        hits, documents, notes = self.filters.but(hide_struck=True).lines(subcorpus, context)
        is_field = self.filters.is_field(subcorpus, self.by)
        facts = BreakdownFacts(hits=len(documents), wanted=self.search.wanted)
        table, grouping = (
            self._by_field(subcorpus, hits) if is_field else (self._by_label(subcorpus, hits), None)
        )
        table[SHARE] = ratio(100 * as_numpy(table[HITS]), len(documents))
        if as_numpy(table[HITS]).sum() > len(documents):
            notes.append("A hit with several values counts for each, so the rows add up to more.")
        field = columns.ITEM.called("item", self.by.removeprefix("field:"))
        item = field if is_field else self.search.item_column(self.by)
        named = {item if c == columns.ITEM else c: v for c, v in table.items()}
        return Result({"breakdown": Table(named)}, tuple(notes), {**facts, **(grouping or {})})

    def evidence(self, request: Request, cell: Cell) -> Request | None:
        row = {"having": self.by, "value": cell.beside("item")}
        return request.asking(Concordance.like(self, hide_struck=True, **row))
