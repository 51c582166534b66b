"""A snapshot of a corpus, as one job sees it."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from explorer.algorithms.arrays import Ints, Mask
from explorer.algorithms.strings import as_numpy
from explorer.corpus.fields import Field
from explorer.corpus.index import Index
from explorer.corpus.line_codes import LineCodes
from explorer.corpus.runs import Run
from explorer.errors import ExplorerError, listing

_ALL_FIELDS = "fields"


@dataclass(frozen=True)
class Snapshot:
    """An index with the user's work. It notes in `reads` the version of each part it hands out."""

    index: Index
    every_field: Mapping[str, Field] = field(default_factory=dict)
    selections: Mapping[str, Field] = field(default_factory=dict)
    saved_scopes: Mapping[str, str] = field(default_factory=dict)
    excluded: Field | None = None  # no scope includes the documents that have a value
    removed: Field | None = None  # the same, for those that the user took out of the corpus
    codes: LineCodes = field(default_factory=LineCodes)
    marks: Mapping[str, Mapping[str, bool]] = field(default_factory=dict)
    kept_runs: Mapping[str, Run] = field(default_factory=dict)
    run_columns: Mapping[str, Field] = field(default_factory=dict)
    damage: tuple[str, ...] = ()  # notes on work that could not be read
    # Rules that no longer fit their field, each with a note, by the rule's place.
    idle_edits: Mapping[int, str] = field(default_factory=dict)
    stop_list_changes: Mapping[str, bool] = field(default_factory=dict)
    reads: dict[str, str] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.index)

    def with_nothing_read(self) -> "Snapshot":
        """A copy that starts its own, empty record of what is read."""
        fresh = replace(self, reads={})
        return replace(fresh, index=self.index.watched(fresh._note))

    def _find(self, name: str) -> Field | None:
        if name in self.kept_runs:
            column = self.run_columns.get(self.kept_runs[name].stored)
            return column and replace(column, name=name)
        every = dict(self.every_field) | {"id": Field("id", self.index.metadata.ids, self.index.id)}
        alike = (found for found in every.values() if found.name.casefold() == name.casefold())
        return every.get(name) or next(alike, None)

    def version_of(self, part: str) -> str:
        """Selections are not tracked, as each is named by its content."""
        kind, _, name = part.partition(":")
        if kind == "scope":
            return self.saved_scopes.get(name, "")
        if kind in ("layer", "annotation"):
            return self.index.layers.store.added.state
        if kind == "layers":
            return repr(self.index.layers.store.names)
        if kind == "excluded":
            return repr([each and each.version for each in (self.excluded, self.removed)])
        if kind == "codes":
            return self.codes.version
        if kind == "judgements":
            return hashlib.sha256(ascii(self.marks).encode()).hexdigest()
        if kind == "stop words":
            return hashlib.sha256(ascii(self.stop_list_changes).encode()).hexdigest()
        if kind in ("run", "runs"):
            runs = self.kept_runs.get(name) if kind == "run" else self.kept_runs
            return hashlib.sha256(ascii(runs).encode()).hexdigest()
        if kind == _ALL_FIELDS:
            return repr([(found.name, found.version) for found in self.every_field.values()])
        found = self._find(name)
        return found.version if found else ""

    def _note(self, part: str) -> None:
        self.reads[part] = self.version_of(part)

    def fields(self) -> list[Field]:
        """Every field, noting that the caller depends on them all."""
        self._note(_ALL_FIELDS)
        return list(self.every_field.values())

    def field(self, name: str) -> Field:
        """By name, in any case. `id` counts as a field, and so do a run's cluster numbers."""
        self._note(f"field:{name}")
        if found := self._find(name):
            return found
        fields = f"Its fields are: {listing(['id', *self.every_field])}."
        runs = f" Its runs are: {listing(f'“{run}”' for run in self.kept_runs)}."
        raise ExplorerError(
            f"The corpus has no field “{name}”. {fields}{runs if self.kept_runs else ''}"
        )

    def run(self, name: str) -> Run | None:
        """The kept run of this name, or None; the read is noted either way."""
        self._note(f"run:{name}")
        return self.kept_runs.get(name)

    def runs(self) -> Mapping[str, Run]:
        """Oldest first."""
        self._note("runs")
        return self.kept_runs

    def saved_scope(self, name: str) -> str:
        """The text of a saved scope; an unknown name is refused, listing the known."""
        self._note(f"scope:{name}")
        if name not in self.saved_scopes:
            known = listing(self.saved_scopes)
            raise ExplorerError(f"There is no saved scope “{name}”. Saved scopes: {known}.")
        return self.saved_scopes[name]

    def _without(self, *marks: Field | None) -> Mask:
        self._note("excluded")
        mask = np.ones(len(self), bool)
        for mark in filter(None, marks):
            mask &= as_numpy(mark.values.is_null())
        return mask

    def present(self) -> Mask:
        """A mask of the documents that are not removed, excluded ones among them."""
        return self._without(self.removed)

    def included(self) -> Mask:
        """A mask of the documents that are neither removed nor excluded."""
        return self._without(self.removed, self.excluded)

    def line_codes(self) -> LineCodes:
        """The user's codes for concordance lines, noting that they were read."""
        self._note("codes")
        return self.codes

    def stop_words(self) -> Mapping[str, bool]:
        """The user's own stop words as True, and those that they took off the list as False."""
        self._note("stop words")
        return self.stop_list_changes

    def judgements(self) -> list[str]:
        """The queries whose results the user has marked."""
        self._note("judgements")
        return list(self.marks)

    def judged(self, query: str) -> tuple[Ints, Mask]:
        """The documents marked for a query, -1 if gone, and whether each is relevant."""
        marks = self.marks[query] if query in self.judgements() else {}
        documents = self.index.key_finder.rows(np.array(list(map(int, marks)), np.int64))
        return documents, np.array(list(marks.values()), bool)

    def selection(self, name: str) -> Field:
        """A stored selection as a field; refuses a name that is not stored."""
        if name not in self.selections:
            raise ExplorerError(f"The selection “{name}” is not stored with this corpus.")
        return self.selections[name]
