"""How often each entity or chunk occurs, and each type of them."""

from collections.abc import Iterable
from typing import TypedDict

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.algorithms.arrays import bounds_of, descending_order, distinct, positions_in
from explorer.algorithms.strings import among, encoded, on_one_line, slices, strings
from explorer.analyses import columns
from explorer.analyses.base import Analysis, Cell, Context, Request
from explorer.analyses.concordance import Concordance
from explorer.analyses.results import Column, Result, Table
from explorer.corpus.cql.syntax import exactly
from explorer.corpus.subcorpus import Subcorpus
from explorer.features.grammar.annotations import LABEL, spans_in_scope
from explorer.parameters import Choice, Kind, parameter

_TOKENS = Column("#tokens", "Its tokens, with NUL between them", hidden=True)
_DISTINCT = Column("items", "Distinct", "Different spans of this type.")


class SpanFacts(TypedDict):
    """What the spans are called, and the one type that was asked for, if any."""

    noun: str
    label: str


class SpanCounts(Analysis):
    """Entities or chunks with their counts, and the count of each type."""

    name = "spans"

    layer: str = parameter(
        "entity",
        Choice({"entity": "Entities", "chunk": "Chunks"}),
        "Count",
        "Entities keep their case.",
    )
    label: str = parameter("", Kind(), "Type", "List only this type, such as PERSON.")

    @property
    def _attribute(self) -> str:
        return "word" if self.layer == "entity" else "norm"

    def compute(self, subcorpus: Subcorpus, context: Context) -> Result:
        index = subcorpus.index
        index.require(self.layer)
        spans, documents = spans_in_scope(subcorpus, index, self.layer)
        vocabulary, of_code, codes = index.attribute(self._attribute)
        words = vocabulary.take(of_code[codes[positions_in(spans.starts, spans.ends)]])
        lists = pa.LargeListArray.from_arrays(bounds_of(spans.ends - spans.starts), words)
        numbers, phrases = encoded(pc.binary_join(lists, strings(["\0"])[0]))
        _, firsts, items, counts = np.unique(
            spans.kinds.astype(np.int64) << 32 | numbers, True, True, True
        )
        ranges = np.bincount(distinct(items << 32 | documents) >> 32, minlength=len(counts))
        order = np.lexsort([firsts, -counts])
        if self.label:
            order = order[among(spans.labels, [self.label])[spans.kinds[firsts[order]]]]
        shown = firsts[order]
        text = slices(
            index.text, index.starts_of(spans.starts[shown]), index.ends_of(spans.ends[shown] - 1)
        )
        text = on_one_line(text) if self.layer == "entity" else pc.utf8_lower(on_one_line(text))
        listed = {
            columns.ITEM.called("item", self.layer.title()): text,
            LABEL.called("label", "Type"): spans.labels.take(spans.kinds[shown]),
            columns.COUNT: counts[order],
            columns.RANGE: ranges[order],
            _TOKENS: phrases.take(numbers[shown]),
        }
        totals = np.bincount(spans.kinds, minlength=len(spans.labels))
        kinds = descending_order(totals)[: np.count_nonzero(totals)]
        types = {
            columns.ITEM.called("item", "Type"): spans.labels.take(kinds),
            columns.COUNT: totals[kinds],
            _DISTINCT: np.bincount(spans.kinds[firsts], minlength=len(totals))[kinds],
        }
        noun = "entities" if self.layer == "entity" else "chunks"
        return Result(
            {"spans": Table(listed), "types": Table(types)},
            facts=SpanFacts(noun=noun, label=self.label),
        )

    def _query(self, label: str, inside: str = "[]+") -> str:
        of_type = f" label={exactly(label)}" if label else ""
        return f"<{self.layer}{of_type}> {inside} </{self.layer}>"

    def query_for(self, result: Result, rows: Iterable[int]) -> str:
        """CQL for some rows of the list or, with none, for all."""
        queries = []
        for row in rows:
            words = result["spans"].value(_TOKENS.name, row).split("\0")
            inside = " ".join(f"[{self._attribute}={exactly(word)}]" for word in words)
            queries.append(self._query(result["spans"].value("label", row), inside))
        return " | ".join(queries) or self._query(self.label)

    def evidence(self, request: Request, cell: Cell) -> Request | None:
        if cell.table == "types":
            return request.asking(Concordance(cql=self._query(cell.beside("item") or "")))
        return request.asking(Concordance(cql=self.query_for(cell.result, [cell.row])))
