"""Correcting a kept run: merging, splitting and emptying clusters, and moving documents."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

import numpy as np

from explorer.algorithms.arrays import Ints, distinct
from explorer.analyses.base import Context, Request
from explorer.analyses.group_columns import MOST_CLUSTERS
from explorer.analyses.kept_runs import documents_of
from explorer.corpus.fields import unused_name
from explorer.corpus.parts.naming import counted_units
from explorer.corpus.runs import CORRECTED, Run
from explorer.corpus.subcorpus import Subcorpus
from explorer.errors import Cancelled, ExplorerError, listing
from explorer.features.clusters.names import cluster_words
from explorer.features.clusters.partition import Partition
from explorer.features.clusters.run_settings import representation_of
from explorer.features.documents.clusterings import clustering_named
from explorer.project import runs
from explorer.project.catalogue import checked_name
from explorer.project.snapshots import CorpusRef, snapshot
from explorer.tasks import editing
from explorer.tasks.base import Task

# A cluster that gains or loses less keeps its name, so that moving a few documents renames nothing.
_SHARE_THAT_RENAMES = 0.2
_FEWEST_FOR_PRUNING = 30
_CORRECTED = "corrected"


class Draft:
    """A run or field with one correction in the making, which `save` stores.

    Clusters keep their numbers, and so their colours and the scopes that name them.
    """

    def __init__(self, ref: CorpusRef, name: str, context: Context) -> None:
        kept = snapshot(ref).run(name)
        self._ref = ref.per(kept.unit) if kept else ref
        self._name, self._context, corpus = name, context, snapshot(self._ref)
        every = Subcorpus(corpus, np.arange(len(corpus)))
        found = clustering_named(name, every).of_few_groups()
        given = {str(number): text for number, text in enumerate(found.names[1:], 1)}
        self._run = kept or Run("", {}, "", found.names[1:], CORRECTED, given)
        self._text = documents_of(name, every).corpus
        self._included = corpus.included()
        self._before, self._labels = found.labels, found.labels.astype(np.int32)
        self._names, self._renamed = [*self._run.names], dict(self._run.renamed)
        self._merged = np.arange(len(found.names), dtype=np.int32)
        self._record: Callable[[Run], str] = lambda _: ""

    def _size(self, documents: Ints) -> str:
        return counted_units(len(documents), self._ref.unit)

    def _members(self, cluster: int) -> Ints:
        return np.flatnonzero((self._labels == cluster) & self._included)

    def _number(self, cluster: int | str) -> int:
        """Of a cluster that is there, given by its number or its name."""
        names = self._run.clusters
        for number, name in names.items():
            if cluster in (number, name):
                return number
        known = listing((f"{number} “{name}”" for number, name in names.items()), 20)
        raise ExplorerError(f"“{self._name}” has no cluster “{cluster}”. There are: {known}.")

    def _numbers(self, clusters: Iterable[int | str]) -> list[int]:
        return list(dict.fromkeys(map(self._number, clusters)))

    def _new_cluster(self) -> int:
        if len(self._names) >= MOST_CLUSTERS:
            raise ExplorerError(f"A run has at most {MOST_CLUSTERS:,} clusters.")
        self._names.append("")
        return len(self._names)

    def _pour(self, clusters: list[int], target: int) -> None:
        self._merged[clusters] = target
        self._labels[np.isin(self._labels, clusters)] = target

    def merge(self, clusters: Iterable[int | str]) -> None:
        """Into the first, which takes a name of the user's from the others if it has none."""
        if len(numbers := self._numbers(clusters)) < 2:
            raise ExplorerError("Merging takes two clusters or more.")
        first, *others = numbers
        if given := [self._renamed[str(n)] for n in numbers if str(n) in self._renamed]:
            self._renamed[str(first)] = given[0]
        self._pour(others, first)
        merged = _titles(self._run, numbers)
        self._record = lambda run: f"Merged {merged} into {_titles(run, [first])}."

    def junk(self, clusters: Iterable[int | str]) -> None:
        """Their documents become unassigned, as cluster 0."""
        if not (numbers := self._numbers(clusters)):
            raise ExplorerError("Name a cluster to mark as junk.")
        size = self._size(np.concatenate([self._members(number) for number in numbers]))
        self._pour(numbers, 0)
        self._record = lambda _: f"Marked {_titles(self._run, numbers)} as junk: {size}."

    def split(self, cluster: int | str, parts: int) -> None:
        """By clustering its documents alone, in the run's way. With 0 parts, the data decide."""
        members = self._members(number := self._number(cluster))
        if parts == 1 or not 0 <= parts <= len(members):
            raise ExplorerError(f"{self._size(members)} cannot be split into {parts}.")
        own = Subcorpus(self._text, members)
        method = Partition.like(representation_of(self._name, own), k=parts)
        if len(members) < _FEWEST_FOR_PRUNING:
            method = method.but(min_df=1)
        found = self._context.result(method, own).arrays["labels"]
        if found.max(initial=0) < 2:
            raise ExplorerError(f"Nothing divides {_titles(self._run, [number])}.")
        # The largest part keeps the number, with any documents that had nothing to go by.
        numbers = [number, *(self._new_cluster() for _ in range(found.max() - 1))]
        self._labels[members] = np.array([number, *numbers])[found]
        whole = _titles(self._run, [number])
        self._record = lambda run: f"Split {whole} into {_titles(run, numbers)}."

    def move(self, chosen: editing.Chosen, target: int | str | None) -> None:
        """To a cluster, with 0 for junk. None, or a name that no cluster has, makes a new one."""
        if not len(documents := editing.documents_of(chosen, self._context)):
            raise ExplorerError("There is nothing to move.")
        if isinstance(target, str):
            target = checked_name(target, "cluster")
        if target is None or (isinstance(target, str) and target not in self._run.shown_names):
            number = self._new_cluster()
            self._renamed |= {str(number): target} if target else {}
        else:
            number = 0 if target == 0 else self._number(target)
        if not len(documents := documents[self._labels[documents] != number]):
            raise ExplorerError("They are all there already.")
        sources = [n for n in distinct(self._labels[documents]).tolist() if n >= 0]
        moved = self._size(documents) + (f" from {_titles(self._run, sources)}" * bool(sources))
        self._labels[documents] = number
        self._record = lambda run: f"Moved {moved} to {_titles(run, [number])}."

    def rename(self, cluster: int | str, name: str) -> None:
        """As a correction, so that a script's names go to the corrected run and not the first."""
        number, name = self._number(cluster), checked_name(name, "cluster")
        self._renamed[str(number)] = name
        self._record = lambda run: runs.naming_record(self._run, run, number)

    def place(self, documents: Ints, labels: Ints) -> None:
        """Take in documents that the run did not cover."""
        self._labels[documents] = labels
        self._record = lambda _: f"Placed {self._size(documents)} that it did not cover."

    def _named(self) -> Run:
        """A cluster that is empty has no name, and one that has changed much is named anew."""
        count, moved = len(self._names) + 1, (self._labels != self._before) & (self._before >= 0)
        sizes, gained, lost = (
            np.bincount(labels[labels >= 0], minlength=count)
            for labels in (self._labels, self._labels[moved], self._before[moved])
        )
        is_gone = (sizes == 0) & (lost > 0)
        is_gone[: len(self._merged)] |= self._merged != np.arange(len(self._merged))
        is_stale = (gained + lost > _SHARE_THAT_RENAMES * sizes) & ~is_gone
        is_stale[len(self._merged) :] = True
        names = [
            name * (not is_gone[n] and not is_stale[n]) for n, name in enumerate(self._names, 1)
        ]
        if len(stale := np.flatnonzero(is_stale[1:])):
            own = Subcorpus(self._text, np.flatnonzero((self._labels >= 0) & self._included))
            terms = representation_of(self._name, own).terms
            fresh = cluster_words(own, self._labels[own.documents], terms, self._context).names
            taken = {name.casefold() for name in (*names, *self._renamed.values())}
            for place in stale.tolist():
                name = fresh[place] if place < len(fresh) else f"cluster {place + 1}"
                names[place] = unused_name(name, taken)
        renamed = {number: name for number, name in self._renamed.items() if names[int(number) - 1]}
        return replace(self._run, names=names, renamed=renamed)

    def save(self, name: str = "", suffix: str = _CORRECTED) -> str:
        """Returns its name. The original stays, unless it is a corrected run and keeps its name."""
        run = self._named()
        run = replace(run, analysis=CORRECTED, edits=[*run.edits, self._record(run)])
        # A field has no stored column to start from.
        changed = np.flatnonzero(self._labels != (self._before if self._run.stored else -1))
        revision = runs.Revision(run, self._merged, changed, self._labels[changed])
        if name and not (self._run.edits and name == self._name):
            runs.require_free(self._ref, name)
        elif not self._run.edits:
            # A correction may change the number of clusters, which a title would then misstate.
            title = re.sub(r", k = \d+", "", self._name) if suffix == _CORRECTED else self._name
            name = f"{title}, {suffix}"
        return runs.revise_run(self._ref, self._name, revision, name or self._name)


def _titles(run: Run, clusters: list[int]) -> str:
    names = run.shown_names
    return listing((f"{n} “{names[n - 1]}”" if n else "junk" for n in clusters), 6)


@dataclass(frozen=True, eq=False)
class Correct(Task):
    """Makes one correction, and returns the corrected run's name and the record of the edit.

    A `source` that is a request is kept first.
    """

    ref: CorpusRef
    source: str | Request
    correction: Callable[[Draft], None]
    name: str = ""
    is_quick: bool = True

    def run(self, context: Context) -> tuple[str, str]:
        known = snapshot(self.ref).kept_runs
        source = self.source if isinstance(self.source, str) else self.source.keep("", context)
        try:
            self.correction(draft := Draft(self.ref, source, context))
            name = draft.save(self.name)
        except (ExplorerError, Cancelled):
            if source != self.source and source not in known:  # kept only for this correction
                runs.delete_run(self.ref, source)
            raise
        return name, snapshot(self.ref).kept_runs[name].edits[-1]
