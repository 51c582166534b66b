"""Storing the labels that the user gives."""

from dataclasses import dataclass

import numpy as np

from explorer.algorithms.arrays import Ints
from explorer.analyses.base import Context
from explorer.corpus.subcorpus import Subcorpus
from explorer.features.classify.labels import Labels
from explorer.project import work
from explorer.project.snapshots import CorpusRef, snapshot
from explorer.tasks.base import Task
from explorer.tasks.opening import CorpusInfo, describe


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
            labels = Labels.of(self.source, Subcorpus(corpus, np.arange(len(corpus))))
            values = (
                labels.lists(labels.gold)
                if labels.is_multiple
                else labels.classes.take(labels.strata)
            )
            work.set_values(self.ref, self.name, values, labels.documents)
        work.set_field(self.ref, self.name, self.value, self.documents)
        return describe(self.ref)
