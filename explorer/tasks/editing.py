"""Changes to the user's selections, fields and runs, and recording them for Undo."""

from collections.abc import Callable
from contextlib import nullcontext, suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from explorer.algorithms.arrays import Ints, distinct
from explorer.analyses.base import Context, Request
from explorer.analyses.search_query import SearchQuery
from explorer.corpus.folder import ReadOnly
from explorer.corpus.scope import Scope, all_of, conditions
from explorer.corpus.subcorpus import Subcorpus
from explorer.project import work
from explorer.project.snapshots import CorpusRef, snapshot
from explorer.project.work_files import Edit, recording
from explorer.tasks.base import Task
from explorer.tasks.opening import CorpusInfo, describe_available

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
    """Saves a selection of units with the corpus, and returns a scope for it.

    That has those conditions of the present `scope` that leave out text inside the units.
    """

    ref: CorpusRef
    chosen: Chosen
    scope: Scope
    about: str = ""

    def run(self, context: Context) -> Scope:
        selected = work.store_selection(self.ref, documents_of(self.chosen, context))
        own = Subcorpus.of(snapshot(self.ref), selected, context)
        cutting = [
            c for c in conditions(self.scope) if own.narrowed(c, context).index.id != own.index.id
        ]
        return all_of(*cutting, replace(selected, about=self.about))


@dataclass(frozen=True, eq=False)
class SetField(Task):
    """Gives the chosen documents a value in a field, which is made if need be."""

    ref: CorpusRef
    name: str
    value: str | None
    chosen: Chosen

    def run(self, context: Context) -> None:
        work.set_field(self.ref, self.name, self.value, documents_of(self.chosen, context))


@dataclass(frozen=True)
class Keep(Task):
    """Stores results with the corpus, as runs or as a field, and returns their names.

    Then `change`, if given, is called with the corpus, the kept name and the details.
    """

    requests: tuple[Request, ...]
    name: str = ""
    change: Callable[..., None] | None = None
    details: tuple[Any, ...] = ()
    if_writable: bool = False  # so that a corpus which is only lent can still be clustered

    @property
    def is_quick(self) -> bool:
        return len(self.requests) == 1  # the one in view, which the cache has

    def run(self, context: Context) -> list[str]:
        names = []
        with suppress(ReadOnly) if self.if_writable else nullcontext():
            for request in self.requests:
                names.append(request.keep(self.name, context))
                if self.change is not None:
                    self.change(request.corpus, names[-1], *self.details)
        return names


@dataclass(frozen=True, eq=False)
class Undoably(Task):
    """Returns what a task does, the edits that it made, and the corpus's new description."""

    saves_work = True

    ref: CorpusRef
    task: Task

    @property
    def is_quick(self) -> bool:
        return self.task.is_quick

    def run(self, context: Context) -> tuple[Any, tuple[Edit, ...], CorpusInfo]:
        with recording() as edits:
            return self.task.run(context), tuple(edits), describe_available(self.ref)
