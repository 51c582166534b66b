"""Keeping clusterings as runs, and changing what is kept."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from explorer.algorithms.strings import strings
from explorer.analyses.base import Context, Request
from explorer.analyses.clustering.clusterings import clustering_named
from explorer.analyses.clustering.clusters import Clusters
from explorer.analyses.clustering.naming import cluster_words
from explorer.analyses.clustering.partition import Partition
from explorer.analyses.keeping import RunFacts, kept_as
from explorer.analyses.results import Result
from explorer.analyses.term_counts import Terms
from explorer.analyses.topics.browsing import TopicAnalysis
from explorer.analyses.topics.fitting import TopicModel
from explorer.corpus.folder import ReadOnly
from explorer.corpus.input import Input
from explorer.corpus.runs import Run
from explorer.errors import ExplorerError
from explorer.project import runs, work
from explorer.project.snapshots import CorpusRef, snapshot
from explorer.tasks.base import Answer, Task
from explorer.tasks.opening import CorpusInfo, describe


def keep_result(request: Request, name: str, context: Context) -> str:
    """Returns the run's name. With none given, it is named after its parameters."""
    asked, input = request.analysis, request.input(context)
    method: Partition | TopicModel
    if isinstance(asked, TopicAnalysis | TopicModel):
        method = TopicModel.like(asked)
    elif isinstance(asked, Clusters) and not asked.profile.clustering:
        method = asked.profile.partition
    else:
        raise ExplorerError(
            "Only the result of `topics`, or of an algorithm in `clusters`, is kept as a run."
        )
    if not len(input):
        return ""
    made = context.result(method, input)
    kept, labels = kept_as(made, input.corpus), made.arrays["labels"]
    if name and name != kept:
        runs.require_free(request.corpus, name)
    if not kept:
        terms, facts = Terms.like(method), made.facts_as(RunFacts)
        names = made.facts.get("names") or cluster_words(input, labels, terms, context).names
        run = Run(facts["fingerprint"], facts["parameters"], str(request.scope), names, method.name)
        kept = runs.keep_run(request.corpus, facts["title"], run, input.documents, labels)
    if name and name != kept:
        runs.rename_run(request.corpus, kept, name)
    return name or kept


def save_as_field(ref: CorpusRef, run: str, field: str) -> None:
    corpus = snapshot(ref)
    found = clustering_named(run, Input(corpus, np.arange(len(corpus))))
    documents = np.flatnonzero(found.labels >= 0)
    names = strings([None, *found.names[1:]])
    work.set_values(ref, field, names.take(found.labels[documents]), documents)


@dataclass(frozen=True)
class KeepAndAnswer(Answer):
    """Keep the clusters or topics as a run, and then answer."""

    def run(self, context: Context) -> Result:
        with suppress(ReadOnly):  # a corpus that is only lent can still be clustered
            keep_result(self.request, "", context)
        return super().run(context)


@dataclass(frozen=True)
class KeepRuns(Task):
    """Returns the runs' names."""

    requests: tuple[Request, ...]

    @property
    def is_quick(self) -> bool:
        return False

    def run(self, context: Context) -> list[str]:
        return [keep_result(request, "", context) for request in self.requests]


@dataclass(frozen=True)
class EditRun(Task):
    """`change` is called with the corpus, the run's name and the details."""

    saves_work = True

    ref: CorpusRef
    change: Callable[..., None]
    name: str
    details: tuple[Any, ...] = ()

    def run(self, context: Context) -> CorpusInfo:
        self.change(self.ref, self.name, *self.details)
        return describe(self.ref)
