"""A snapshot of a corpus, as one job sees it."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from explorer.algorithms.arrays import Ints, Mask
from explorer.algorithms.strings import as_numpy, strings
from explorer.corpus.fields import Field, unused_name
from explorer.corpus.index import Index
from explorer.corpus.line_codes import LineCodes
from explorer.corpus.runs import Run
from explorer.errors import ExplorerError, listing

_ALL_FIELDS = "fields"


@dataclass(frozen=True)
class Corpus:
    """An index with the user's work. It notes in `reads` the version of each part it hands out."""

    index: Index
    user_fields: Mapping[str, Field] = field(default_factory=dict)
    selections: Mapping[str, Field] = field(default_factory=dict)
    saved_scopes: Mapping[str, str] = field(default_factory=dict)
    excluded: str = ""  # the name of a selection that no scope includes
    codes: LineCodes = field(default_factory=LineCodes)
    marks: Mapping[str, Mapping[str, bool]] = field(default_factory=dict)
    kept_runs: Mapping[str, Run] = field(default_factory=dict)
    run_columns: Mapping[str, Field] = field(default_factory=dict)
    reads: dict[str, str] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.index)

    def with_nothing_read(self) -> "Corpus":
        fresh = replace(self, reads={})
        return replace(fresh, index=self.index.watched(fresh._note))

    def _fields(self) -> dict[str, Field]:
        # A source may gain a column with the name of a field or run that the user made earlier.
        taken = {name.casefold() for name in (*self.user_fields, *self.kept_runs)}
        fields = [
            Field(unused_name(name, taken), values, self.index.id)
            for name, values in self.index.metadata.fields.items()
        ]
        return {found.name: found for found in fields} | dict(self.user_fields)

    def _find(self, name: str) -> Field | None:
        if name in self.kept_runs:
            column = self.run_columns.get(self.kept_runs[name].stored)
            return column and replace(column, name=name)
        every = self._fields() | {"id": Field("id", self.index.metadata.ids, self.index.id)}
        alike = (found for found in every.values() if found.name.casefold() == name.casefold())
        return every.get(name) or next(alike, None)

    def version_of(self, part: str) -> str:
        """Selections are not tracked, as each is named by its content."""
        kind, _, name = part.partition(":")
        if kind == "scope":
            return self.saved_scopes.get(name, "")
        if kind in ("layer", "annotation"):
            return self.index.layers.store.version
        if kind == "layers":
            return repr(self.index.layers.store.names)
        if kind == "excluded":
            return self.excluded
        if kind == "codes":
            return self.codes.version
        if kind == "judgements":
            return hashlib.sha256(ascii(self.marks).encode()).hexdigest()
        if kind in ("run", "runs"):
            runs = self.kept_runs.get(name) if kind == "run" else self.kept_runs
            return hashlib.sha256(ascii(runs).encode()).hexdigest()
        if kind == _ALL_FIELDS:
            return repr([(found.name, found.version) for found in self._fields().values()])
        found = self._find(name)
        return found.version if found else ""

    def _note(self, part: str) -> None:
        self.reads[part] = self.version_of(part)

    def fields(self) -> list[Field]:
        self._note(_ALL_FIELDS)
        return list(self._fields().values())

    def field(self, name: str) -> Field:
        """By name, in any case. `id` counts as a field, and so do a run's cluster numbers."""
        self._note(f"field:{name}")
        if found := self._find(name):
            return found
        fields = f"Its fields are: {listing(['id', *self._fields()])}."
        runs = f" Its runs are: {listing(f'“{run}”' for run in self.kept_runs)}."
        raise ExplorerError(
            f"The corpus has no field “{name}”. {fields}{runs if self.kept_runs else ''}"
        )

    def run(self, name: str) -> Run | None:
        self._note(f"run:{name}")
        return self.kept_runs.get(name)

    def runs(self) -> Mapping[str, Run]:
        """Oldest first."""
        self._note("runs")
        return self.kept_runs

    def saved_scope(self, name: str) -> str:
        self._note(f"scope:{name}")
        if name not in self.saved_scopes:
            known = listing(self.saved_scopes)
            raise ExplorerError(f"There is no saved scope “{name}”. Saved scopes: {known}.")
        return self.saved_scopes[name]

    def included(self) -> Mask:
        self._note("excluded")
        if not self.excluded:
            return np.ones(len(self), bool)
        return as_numpy(self.selection(self.excluded).values.is_null())

    def line_codes(self) -> LineCodes:
        self._note("codes")
        return self.codes

    def judgements(self) -> list[str]:
        """The queries whose results the user has marked."""
        self._note("judgements")
        return list(self.marks)

    def judged(self, query: str) -> tuple[Ints, Mask]:
        """The documents marked for a query, -1 if gone, and whether each is relevant."""
        marks = self.marks[query] if query in self.judgements() else {}
        documents = self.index.key_finder.documents(strings(marks)) if marks else np.zeros(0, int)
        return documents, np.array(list(marks.values()), bool)

    def selection(self, name: str) -> Field:
        if name not in self.selections:
            raise ExplorerError(f"The selection “{name}” is not stored with this corpus.")
        return self.selections[name]
