"""The words that rise and fall most over a number or date."""

from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

from explorer.algorithms.arrays import Floats, Ints, ratio
from explorer.algorithms.inference import significance
from explorer.algorithms.inference.intervals import log_ratio
from explorer.algorithms.inference.significance import Exposure, Scale
from explorer.algorithms.inference.sums import Sums
from explorer.analyses import columns, headings
from explorer.analyses.base import Analysis, Cell, Context, Request
from explorer.analyses.columns import RANGE
from explorer.analyses.dependence import few_sources
from explorer.analyses.divisions import likely_scale
from explorer.analyses.findings import RESTS_ON, Q, Threshold, ThresholdFacts, with_interval
from explorer.analyses.group_field import GroupField
from explorer.analyses.results import Column, Result, Table
from explorer.analyses.sampling import (
    FEWEST_UNITS,
    THESE_TEXTS_ONLY,
    middle_of,
    place_text,
    stretch_length,
)
from explorer.analyses.units import StopList, Unit
from explorer.corpus.fields import Field
from explorer.corpus.parts.wording import UnitText, so_many
from explorer.corpus.query import item_labels
from explorer.corpus.scope import Compare, Missing, Not
from explorer.corpus.scope_masks import numbers_of
from explorer.corpus.subcorpus import Subcorpus
from explorer.errors import ExplorerError
from explorer.features.frequency.analysis import WordList
from explorer.features.frequency.by_field import ConditionalFacts, ConditionalFrequency
from explorer.features.frequency.item_sums import (
    UnitCounts,
    unit_counts,
    weighted_totals,
    word_sums,
)
from explorer.parameters import FieldName, Whole, group, parameter

EARLIER = Column("earlier", "Earlier", "Per million words, in the earlier half.", 1, link=True)
LATER = Column("later", "Later", "Per million words, in the later half.", 1, link=True)
CHANGE = Column(
    "log_ratio",
    "Log ratio",
    "log₂ of the later rate over the earlier.",
    2,
    reading="1 is twice as common in the later half as in the earlier, and −1 half as common.",
)


class ChangeFacts(ConditionalFacts, ThresholdFacts):
    """The last value of the earlier half. The other facts are of the words that are drawn."""

    middle: str


def _ranks(places: Floats) -> Floats:
    """From 0 to 1, with ties sharing theirs."""
    _, numbers, units = np.unique(places, return_inverse=True, return_counts=True)
    return ((units.cumsum() - units / 2) / max(len(places), 1))[numbers]


class ChangingWords(Analysis, heading=headings.SHOWN):
    """The words that rise and fall most over a number or date."""

    name = "changing-words"

    unit: Unit = group(Unit)
    stop_list: StopList = group(StopList)
    by_field: GroupField = group(GroupField, bin="auto")
    field: str = parameter("", FieldName(), "Over", "A number or date. By default, the first date.")
    threshold: Threshold = group(Threshold, fdr="0.05")
    top: int = parameter(4, Whole(1, 12), "Words drawn", "Of those that rise, and that fall.")

    def _scale(self, subcorpus: Subcorpus) -> tuple[Subcorpus, Field, Floats]:
        """The text that has a value, in units that each have one; the field; and the values."""
        if not (name := self.field or likely_scale(subcorpus.corpus)):
            raise ExplorerError(
                "This needs a field of dates or numbers, such as a year. One can be taken from the "
                "files' names, or joined from a table."
            )
        pieces = subcorpus.cut_by(name)
        if (field := pieces.corpus.field(name)).kind == "text" or field.is_multiple:
            held = "holds text" if field.kind == "text" else "has several values in one place"
            raise ExplorerError(f"A trend needs numbers or dates, and “{field.name}” {held}.")
        rows, values = field.pairs()
        kept = pieces.mask[rows]
        return Subcorpus(pieces.corpus, rows[kept]), field, numbers_of(field, values)[kept]

    def _tested(
        self, counts: UnitCounts, ranks: Floats, is_later: np.ndarray, types: int, context: Context
    ) -> tuple[Sums, Sums, Floats, Floats]:
        """The sums of both halves; and each word's q, and its sureness with the trend's sign."""
        scale, every = Scale.of(ranks, counts.sizes), word_sums(counts, types, context)
        half, sizes = is_later.astype(np.float64), counts.sizes
        terms = [(1, half), (2, half), (1, half * sizes), (0, half), *scale.terms()]
        totals = weighted_totals(counts.cells, types, terms, context)
        later = Sums.of_totals(totals[:4], sizes[is_later])
        earlier, exposure = every.less(later), Exposure.of(sizes[is_later], sizes[~is_later])
        p, rises = np.full(types, np.nan), later.value > earlier.value
        rows = np.flatnonzero(
            exposure.testable(later, earlier) & self.threshold.family(every.total)
        )
        a, b, both = (each.of_items(lambda sums: sums[rows]) for each in (later, earlier, every))
        slope, of_slope = scale.slope(both, totals[4:, rows])
        # A word that the slope and the halves disagree on has no one direction.
        of_slope[(slope.value > 0) != rises[rows]] = 1
        p[rows] = significance.best_of(
            of_slope, significance.holders_test(a, b, exposure, rises[rows])
        )
        sureness = -np.log(np.nan_to_num(p, nan=1).clip(1e-300)) * np.where(rises, 1, -1)
        return later, earlier, significance.q_values(p), sureness

    def _drawn(self, words: pa.Array, sureness: Floats, name: str) -> ConditionalFrequency:
        places = np.arange(len(words))
        chosen = np.append(places[sureness > 0][: self.top], places[sureness < 0][::-1][: self.top])
        return ConditionalFrequency.like(
            self, field=name, item=words.take(chosen).to_pylist(), top=0
        )

    def compute(self, subcorpus: Subcorpus, context: Context) -> Result:
        text, field, places = self._scale(subcorpus)
        listed = WordList.like(self)
        items = item_labels(text.index.attribute(self.unit.form).vocabulary)
        counts = sample = unit_counts(text, self.unit, context)
        whole = word_sums(counts, len(items), context)
        if 0 < whole.units < FEWEST_UNITS:
            sample = unit_counts(text, self.unit, context, stretch_length(whole.size / 2))
        middle, ranks = middle_of(places, counts.sizes), _ranks(places[sample.owners])
        later, earlier, q, sureness = self._tested(
            sample, ranks, places[sample.owners] > middle, len(items), context
        )
        rows: Ints = np.flatnonzero(listed.shown(items, whole.total, text.corpus) & np.isfinite(q))
        rows, passed, set_aside = self.threshold.applied(q, rows)
        rows = rows[np.argsort(-sureness[rows], kind="stable")]
        a, b, both = (each.of_items(lambda sums: sums[rows]) for each in (later, earlier, whole))
        table: dict[Column, Any] = {
            self.unit.column: items.take(rows),
            EARLIER: b.value * 1e6,
            LATER: a.value * 1e6,
            **with_interval(CHANGE, log_ratio(a, b)),
            Q: q[rows],
            RESTS_ON: ratio(both.total**2, both.squares),
            columns.COUNT: both.total.astype(np.int64),
            replace(RANGE, link=False): both.holders.astype(np.int64),
        }
        drawn = context.result(self._drawn(items.take(rows), sureness[rows], field.name), subcorpus)
        written = place_text(middle, is_date=field.kind == "date")
        notes: list[str] = (
            [THESE_TEXTS_ONLY] if len(sample.sizes) > len(counts.sizes) else few_sources(text)
        )
        if np.isfinite(middle):
            notes += [
                *set_aside,
                f"The earlier half of the words has {field.name} up to {written}.",
            ]
        if without := len(subcorpus.cut_by(field.name)) - len(text):
            notes.append(UnitText(f"Left out, with no value: {so_many(without)}."))
        facts = ChangeFacts(**drawn.facts_as(ConditionalFacts), **passed, middle=written)
        tables = {"words": Table(table), "cells": drawn["cells"], "trend": drawn["trend"]}
        return Result(tables, (*notes, *listed.notes(text.corpus)), facts)

    def evidence(self, request: Request, cell: Cell) -> Request | None:
        facts, item = cell.result.facts_as(ChangeFacts), cell.beside("item")
        if cell.table != "words":
            return ConditionalFrequency.like(self, item=item or "").evidence(request, cell)
        name, middle = facts["field"], facts["middle"]
        halves = {EARLIER.name: Compare(name, "<=", middle), LATER.name: Compare(name, ">", middle)}
        lines = WordList.like(self).lines_of_items(item)
        return request.asking(lines, halves.get(cell.column, Not(Missing(name))))
