"""Storing a classifier's predictions, and labels given by hand."""

from dataclasses import dataclass

import numpy as np

from explorer.algorithms.arrays import Ints
from explorer.analyses.base import Context, Request
from explorer.analyses.columns import DOCUMENT
from explorer.corpus.input import Input
from explorer.errors import ExplorerError
from explorer.features.classify.analysis import VALUES
from explorer.features.classify.labels import Labels
from explorer.project import work
from explorer.project.snapshots import CorpusRef, snapshot
from explorer.tasks.base import Task
from explorer.tasks.opening import CorpusInfo, describe


@dataclass(frozen=True)
class SavePredictions(Task):
    saves_work = True

    request: Request
    name: str

    def run(self, context: Context) -> CorpusInfo:
        table = context.answer(self.request)["documents"]
        if self.name.strip().casefold() in (
            f.name.casefold() for f in snapshot(self.request.corpus).fields()
        ):
            raise ExplorerError(f"“{self.name}” is a field already. Predictions need a new name.")
        work.set_values(
            self.request.corpus,
            self.name,
            table.column(VALUES.name),
            table.numbers(DOCUMENT.name),
        )
        return describe(self.request.corpus)


@dataclass(frozen=True, eq=False)
class Label(Task):
    """A source's column cannot be changed, so a field of the user's, `name`, starts as its copy."""

    saves_work = True

    ref: CorpusRef
    source: str
    name: str
    value: str
    documents: Ints

    def run(self, context: Context) -> CorpusInfo:
        corpus = snapshot(self.ref)
        if self.name not in (field.name for field in corpus.fields()):
            labels = Labels.of(self.source, Input(corpus, np.arange(len(corpus))))
            values = (
                labels.lists(labels.gold)
                if labels.is_multiple
                else labels.classes.take(labels.strata)
            )
            work.set_values(self.ref, self.name, values, labels.documents)
        work.set_field(self.ref, self.name, self.value, self.documents)
        return describe(self.ref)
