"""Chosen words counted in each group of a field."""

from dataclasses import replace
from typing import Any

import numpy as np

from explorer.algorithms.strings import strings
from explorer.analyses import columns, headings
from explorer.analyses.base import Analysis, Cell, Context, Request
from explorer.analyses.concordance import Concordance
from explorer.analyses.dictionary_choice import DictionaryChoice
from explorer.analyses.divisions import likely_divisions, likely_scale
from explorer.analyses.findings import with_interval
from explorer.analyses.group_field import (
    GroupFacts,
    GroupField,
    group_in,
)
from explorer.analyses.group_pair import GroupPair
from explorer.analyses.group_rates import GroupRates
from explorer.analyses.results import Column, Result, Table
from explorer.analyses.units import StopList, Unit
from explorer.corpus.fields import unused_name
from explorer.corpus.subcorpus import Subcorpus
from explorer.corpus.succession import succession
from explorer.features.frequency.analysis import Frequency
from explorer.parameters import Kind, Several, Whole, group, parameter, unless
from explorer.project.snapshots import CorpusRef, snapshot

MOST_WORDS = 100
_ALL_WORDS = Column("total_words", "All words", "The number of words in the group.")


def field_for(ref: CorpusRef, variant: str, earlier: str) -> str:
    """A field for words over "time" or by "groups": the earlier one if it is still there."""
    corpus = snapshot(ref)
    if earlier in (*(field.name for field in corpus.fields()), *corpus.part_fields()):
        return earlier
    likely = likely_divisions(Subcorpus.everything(corpus))
    return (likely.time or likely_scale(corpus)) if variant == "time" else likely.groups


class ConditionalFacts(GroupFacts):
    """The columns of the words that were counted."""

    columns: list[str]


class ConditionalFrequency(Analysis, heading=headings.SHOWN):
    """Words by a field: counts, and rates with intervals, for each value or bin."""

    name = "conditional-frequency"
    filtering = ("item",)

    unit: Unit = group(Unit)
    stop_list: StopList = group(StopList)
    by_field: GroupField = group(GroupField)
    pair: GroupPair = group(GroupPair)
    word: tuple[str, ...] = parameter(
        (),
        Several(Kind(), MOST_WORDS),
        "Words",
        "The words or phrases to count, each a search query. By default, the most frequent.",
    )
    item: tuple[str, ...] = parameter(
        (), Several(Kind(), MOST_WORDS), "Items", "In place of queries: rows of a frequency list."
    )
    categories: DictionaryChoice = group(DictionaryChoice)
    top: int = parameter(
        8, Whole(0, MOST_WORDS), "Most frequent", "How many words to take when none are given."
    )

    def unused(self) -> set[str]:
        return super().unused() | unless(not (self.word or self.item), "top", "stopwords")

    def _search(self, word: str) -> Concordance:
        wanted: dict[str, Any] = {"query": word, "item": ()} if self.word else {"item": word}
        return Concordance.like(self, match=self.unit.attribute, **wanted)

    def _words(self, subcorpus: Subcorpus, context: Context) -> list[str]:
        if self.word or self.item or not self.top:
            return list(dict.fromkeys(self.word or self.item))
        listed = context.result(Frequency.like(self), subcorpus)["frequency"]
        return list(listed.column("item")[: self.top].to_pylist())

    def compute(self, subcorpus: Subcorpus, context: Context) -> Result:
        pieces, groups, facts = self.by_field.bins.groups_of(
            subcorpus, self.by_field.name_in(subcorpus)
        )
        facts["ranks"] = succession(pieces.corpus, groups)
        sizes = self.unit.sizes(Subcorpus(pieces.corpus, groups.documents))
        found, words = (
            GroupRates(subcorpus, pieces, groups, sizes, self.pair),
            self._words(subcorpus, context),
        )
        estimates, counts = found.estimates, np.zeros((len(words), len(groups)), np.int64)
        for row, word in enumerate(words):
            counts[row] = found.add(word, self._search(word).search.matches(pieces, context)[0])[0]

        group = columns.GROUP.called("group", facts["field"])
        margin: dict[Column, Any] = {
            group: groups.labels,
            columns.POSITION: groups.positions,
            _ALL_WORDS: found.sizes,
        }
        taken = {column.name for column in margin}
        names = [unused_name(word, taken) for word in words]

        def wide(column: Column, values: np.ndarray) -> Table:
            named = (column.called(name, word) for name, word in zip(names, words, strict=True))
            return Table(margin | dict(zip(named, values.reshape(counts.shape), strict=True)))

        places, rates = np.tile(np.arange(len(groups)), len(words)), estimates.cells
        cells = {
            replace(columns.ITEM, words="" if self.word else self.unit.column.words): strings(
                words
            ).take(np.repeat(np.arange(len(words)), len(groups))),
            group: groups.labels.take(places),
            columns.COUNT: counts.ravel(),
            **with_interval(columns.PER_MILLION, rates),
            replace(columns.RANGE, link=False): estimates.holders,
            **estimates.backing(places),
        }
        tables = {
            "counts": wide(columns.COUNT, counts),
            "rates": wide(columns.PER_MILLION, rates.value),
            "cells": Table(cells),
            **estimates.tables(facts["kind"], columns.PER_MILLION),
        }
        notes = [*estimates.notes, self.unit.note()]
        if not self.word and not self.item:
            notes += ["The most frequent words.", *self.stop_list.notes(subcorpus.corpus)]
        return Result(tables, tuple(notes), ConditionalFacts(**facts, columns=names))

    def evidence(self, request: Request, cell: Cell) -> Request | None:
        table = cell.result[cell.table]
        is_wide = cell.table in ("counts", "rates")
        lines = self._search(
            table.columns[cell.column].label if is_wide else cell.beside("item") or ""
        )
        return request.asking(lines, *([group_in(cell)] if "group" in table.columns else []))
