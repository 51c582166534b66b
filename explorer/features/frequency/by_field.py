"""Chosen words counted in each group of a field."""

from typing import Any

import numpy as np

from explorer.algorithms.arrays import ratio, segment_sums
from explorer.algorithms.strings import strings
from explorer.analyses import columns
from explorer.analyses.base import Analysis, Cell, Context, Request
from explorer.analyses.concordance import Concordance
from explorer.analyses.group_field import GroupFacts, GroupField, group_in
from explorer.analyses.results import Column, Result, Table
from explorer.analyses.units import StopList, Unit
from explorer.corpus.fields import unused_name
from explorer.corpus.subcorpus import Subcorpus
from explorer.features.frequency.analysis import Frequency
from explorer.parameters import Kind, Several, Whole, group, parameter

MOST_WORDS = 100


class ConditionalFacts(GroupFacts):
    """The columns of the words that were counted."""

    columns: list[str]


class ConditionalFrequency(Analysis):
    """Words by a field: counts and rates for each value, year, month or day."""

    name = "conditional-frequency"

    unit: Unit = group(Unit)
    stop_list: StopList = group(StopList)
    by_field: GroupField = group(GroupField)
    word: tuple[str, ...] = parameter(
        (),
        Several(Kind(), MOST_WORDS),
        "Words",
        "The words or phrases to count, each a search query. By default, the most frequent.",
    )
    top: int = parameter(
        8, Whole(1, MOST_WORDS), "Most frequent", "How many words to take when none are given."
    )

    def _search(self, word: str) -> Concordance:
        return Concordance.like(
            self, match=self.unit.attribute, **{"query" if self.word else "item": word}
        )

    def _words(self, subcorpus: Subcorpus, context: Context) -> list[str]:
        if self.word:
            return list(dict.fromkeys(self.word))
        listed = context.result(Frequency.like(self), subcorpus)["frequency"]
        return list(listed.column("item")[: self.top].to_pylist())

    def compute(self, subcorpus: Subcorpus, context: Context) -> Result:
        grouped, groups, facts = self.by_field.grouped(subcorpus)
        sizes = segment_sums(self.unit.sizes(grouped), groups.bounds)
        words = self._words(subcorpus, context)
        counts = np.zeros((len(words), len(groups)), np.int64)
        for row, word in enumerate(words):
            _, documents = self._search(word).search.matches(grouped, context)
            each = np.bincount(documents, minlength=len(grouped.corpus))
            counts[row] = segment_sums(each[groups.documents], groups.bounds)
        rates = ratio(counts * 1e6, sizes)
        group = columns.GROUP.called("group", facts["field"])
        margin: dict[Column, Any] = {
            group: groups.labels,
            columns.POSITION: groups.positions,
            Column("total_words", "All words", "The number of words in the group."): sizes,
        }
        taken = {column.name for column in margin}
        names = [unused_name(word, taken) for word in words]

        def wide(column: Column, values: np.ndarray) -> Table:
            named = (column.called(name, word) for name, word in zip(names, words, strict=True))
            return Table(margin | dict(zip(named, values, strict=True)))

        cells = {
            columns.ITEM: strings(words).take(np.repeat(np.arange(len(words)), len(groups))),
            group: groups.labels.take(np.tile(np.arange(len(groups)), len(words))),
            columns.COUNT: counts.ravel(),
            columns.PER_MILLION: rates.ravel(),
        }
        tables = {
            "counts": wide(columns.COUNT, counts),
            "rates": wide(columns.PER_MILLION, rates),
            "cells": Table(cells),
        }
        notes = [self.unit.note()]
        if not self.word:
            notes += ["The most frequent words.", *self.stop_list.notes(subcorpus.corpus)]
        return Result(tables, tuple(notes), ConditionalFacts(**facts, columns=names))

    def evidence(self, request: Request, cell: Cell) -> Request | None:
        table = cell.result[cell.table]
        word = cell.beside("item") if cell.table == "cells" else table.columns[cell.column].label
        return request.asking(self._search(word or ""), group_in(cell))
