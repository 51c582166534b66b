"""What the scope bar and its filter show: a scope's size, and a field's values."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pyarrow.compute as pc

from explorer.algorithms.arrays import Ints, descending_order
from explorer.algorithms.strings import literal_pattern, matches
from explorer.analyses.base import Context
from explorer.analyses.totals import item_totals
from explorer.analyses.units import Unit
from explorer.corpus.folding import fold, fold_all
from explorer.corpus.groups import group_documents
from explorer.corpus.query import item_labels
from explorer.corpus.scope import Scope
from explorer.corpus.subcorpus import Subcorpus
from explorer.project.snapshots import CorpusRef, snapshot
from explorer.tasks.base import Task

MOST_LISTED = 300


class ScopeSize(NamedTuple):
    """It is `of_parts` if it has only some of the text of its documents."""

    units: int
    words: int
    every_word: int
    of_parts: bool


@dataclass(frozen=True)
class CountScope(Task):
    """Returns the size of a scope, beside the words of all the included documents."""

    ref: CorpusRef
    scope: Scope

    def run(self, context: Context) -> ScopeSize:
        subcorpus = Subcorpus.of(snapshot(self.ref), self.scope, context)
        documents = subcorpus.in_whole_documents()
        own, theirs, every = (
            int(each.word_counts().sum())
            for each in (subcorpus, documents, Subcorpus.everything(documents.corpus))
        )
        return ScopeSize(len(subcorpus), own, every, own != theirs)


@dataclass(frozen=True)
class ListDocuments(Task):
    """Returns the numbers of the documents in a scope, as an array."""

    ref: CorpusRef
    scope: Scope

    def run(self, context: Context) -> Ints:
        return Subcorpus.of(snapshot(self.ref), self.scope, context).documents


@dataclass(frozen=True)
class ValueList:
    """The commonest values with their documents' counts, None standing for no value."""

    commonest: list[tuple[str | None, int]]
    total: int
    lowest: Any
    highest: Any
    unit: str  # that the counts are of


@dataclass(frozen=True)
class ListValues(Task):
    """Returns a field's commonest values with counts, optionally filtered, and its range."""

    ref: CorpusRef
    field: str
    containing: str = ""

    def run(self, context: Context) -> ValueList:
        corpus = snapshot(self.ref)
        if corpus.units.is_merged or corpus.divides_units(self.field):
            own = snapshot(self.ref.per("")).own_field(self.field)
            corpus = snapshot(self.ref.per(own.unit))  # so that the counts are of its own parts
        field = corpus.field(self.field)
        groups = group_documents(field, np.flatnonzero(corpus.included()))
        counts = np.diff(groups.bounds)
        rows = np.argsort(-counts, kind="stable")
        if self.containing:
            wanted = matches(fold_all(groups.labels), literal_pattern(fold(self.containing)))
            rows = rows[wanted[rows]]
        first = rows[:MOST_LISTED]
        listed = list(
            zip(groups.labels.take(first).to_pylist(), counts[first].tolist(), strict=True)
        )
        ends = pc.min_max(field.pairs()[1]).as_py()
        return ValueList(listed, len(rows), ends["min"], ends["max"], corpus.units.name)


@dataclass(frozen=True)
class CommonestValues(Task):
    """Returns an attribute's commonest values in a scope, to suggest them in a query."""

    ref: CorpusRef
    scope: Scope
    attribute: str
    most: int

    def run(self, context: Context) -> list[str]:
        subcorpus = Subcorpus.of(snapshot(self.ref), self.scope, context)
        unit = Unit(attribute=self.attribute)
        counts = item_totals(subcorpus, unit, context)[0]
        order = descending_order(counts)[: min(np.count_nonzero(counts), self.most)]
        return item_labels(subcorpus.index.attribute(unit.form).vocabulary.take(order)).to_pylist()
