"""Changes to the user's fields and scopes."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from explorer.algorithms.arrays import Ints, distinct
from explorer.analyses.base import Context, Request
from explorer.analyses.search_query import SearchQuery
from explorer.corpus.query import Hits
from explorer.corpus.scope import Scope, Selected
from explorer.project import work
from explorer.project.snapshots import CorpusRef
from explorer.project.work_files import Edit, recording
from explorer.tasks.base import Task
from explorer.tasks.opening import CorpusInfo, describe

# Row numbers, or a concordance that stands for the documents with a hit.
Chosen = Ints | Request


def documents_of(chosen: Chosen, context: Context) -> Ints:
    """The distinct documents of a selection, given as numbers or as a search to run."""
    if not isinstance(chosen, Request):
        return distinct(np.asarray(chosen))
    search = SearchQuery.like(chosen.analysis)
    return distinct(search.matches(chosen.subcorpus(context), context)[1])


@dataclass(frozen=True, eq=False)
class StoreSelection(Task):
    """Saves a selection of documents with the corpus, and returns a scope for it."""

    ref: CorpusRef
    chosen: Chosen

    def run(self, context: Context) -> Selected:
        return work.store_selection(self.ref, documents_of(self.chosen, context))


@dataclass(frozen=True, eq=False)
class SetField(Task):
    """Gives the chosen documents a value in a field, and returns the corpus's description."""

    saves_work = True

    ref: CorpusRef
    name: str
    value: str | None
    chosen: Chosen

    def run(self, context: Context) -> CorpusInfo:
        work.set_field(self.ref, self.name, self.value, documents_of(self.chosen, context))
        return describe(self.ref)


@dataclass(frozen=True, eq=False)
class EditWork(Task):
    """`change` is called with the corpus and the details."""

    saves_work = True

    ref: CorpusRef
    change: Callable[..., object]
    details: tuple[Any, ...] = ()

    def run(self, context: Context) -> CorpusInfo:
        self.change(self.ref, *self.details)
        return describe(self.ref)


@dataclass(frozen=True, eq=False)
class Consult(Task):
    """Returns what `question` does, when it is called with the corpus and the details."""

    ref: CorpusRef
    question: Callable[..., Any]
    details: tuple[Any, ...] = ()

    def run(self, context: Context) -> Any:
        return self.question(self.ref, *self.details)


@dataclass(frozen=True)
class SaveScope(Task):
    """With no scope, deletes the saved one."""

    saves_work = True

    ref: CorpusRef
    name: str
    scope: Scope | None

    def run(self, context: Context) -> CorpusInfo:
        if self.scope is None:
            work.delete_scope(self.ref, self.name)
        else:
            work.save_scope(self.ref, self.name, self.scope)
        return describe(self.ref)


@dataclass(frozen=True, eq=False)
class Exclude(Task):
    """With no documents, brings back all that were excluded."""

    saves_work = True

    ref: CorpusRef
    documents: Ints | None

    def run(self, context: Context) -> CorpusInfo:
        work.set_aside(self.ref, "excluded", self.documents)
        return describe(self.ref)


@dataclass(frozen=True, eq=False)
class CodeLines(Task):
    """`change` sets the lines' `code`, or whether they are `struck`."""

    saves_work = True

    ref: CorpusRef
    hits: Hits
    change: dict[str, Any]

    def run(self, context: Context) -> CorpusInfo:
        work.code_lines(self.ref, self.hits, **self.change)
        return describe(self.ref)


@dataclass(frozen=True, eq=False)
class Judge(Task):
    """Sets or clears documents' relevance to a query; returns the corpus's description."""

    saves_work = True

    ref: CorpusRef
    query: str
    documents: Ints
    relevant: bool | None

    def run(self, context: Context) -> CorpusInfo:
        work.judge(self.ref, self.query, self.documents, self.relevant)
        return describe(self.ref)


@dataclass(frozen=True, eq=False)
class Undoably(Task):
    """Returns the corpus's description, and the edits that the task made."""

    saves_work = True

    task: Task

    def run(self, context: Context) -> tuple[CorpusInfo, tuple[Edit, ...]]:
        with recording() as edits:
            return self.task.run(context), tuple(edits)
