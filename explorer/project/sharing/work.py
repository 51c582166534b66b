"""The work in a shared file: its latest version, for the documents that are shared."""

import os
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
import pyarrow as pa

from explorer.algorithms.arrays import is_in
from explorer.algorithms.strings import as_numpy
from explorer.checksums import checksum
from explorer.corpus.coding.codebook import Sample
from explorer.corpus.dictionaries.model import Dictionary
from explorer.corpus.fields import Field
from explorer.corpus.runs import Run
from explorer.corpus.stoplists import is_change
from explorer.corpus.storage import Columns, packed
from explorer.errors import ExplorerError, counted
from explorer.project.catalogue import Catalogue, Rule
from explorer.project.coding.pages import store_pages
from explorer.project.dictionary_files import as_columns
from explorer.project.sharing.codings import shared_codebook, shared_codings
from explorer.project.sharing.documents import SharedDocuments
from explorer.project.sharing.parts import SharedParts
from explorer.project.work import with_documents
from explorer.project.work_files import WorkFiles


def without_folders(value: str) -> str:
    """Only the last part of an absolute or existing path; any other value is unchanged."""
    return Path(value).name if os.path.isabs(value) or os.path.exists(value) else value


class SharedWork:
    """`files` has the content of each file that the catalogue names."""

    def __init__(self, stored: WorkFiles, documents: SharedDocuments) -> None:
        self._stored, self._documents, self._scrubber = stored, documents, documents.scrubber
        self._work, self.parts = stored.latest().catalogue, SharedParts(documents)
        self.files: dict[str, bytes] = {}
        self.left_out: list[str] = []

    def _store(self, columns: Columns, about: object = None) -> str:
        content = packed(columns, about)
        self.files[name := checksum(content)] = content
        return name

    def _unit(self, unit: str) -> str | None:
        """Its name in the shared file, or None if what defines it is left out."""
        corpus = self._documents.corpus
        if unit in self._work.parts and not self._is_clean(unit, self._work.parts[unit].text):
            return None
        try:
            units = corpus.units_named(unit)
        except ExplorerError:
            return None
        # Its passages were taken from the texts, perhaps from one that must not be handed on.
        is_quoting = unit in self._work.parts and self._work.parts[unit].how == "like"
        if is_quoting and not np.isin(units.documents, self._documents.rows).all():
            return None
        if not units.is_across:
            return unit
        field = corpus.own_field(unit)
        return None if self._unit(field.unit) is None else self._documents.names.get(unit, unit)

    def _present(self, file: str, unit: str = "") -> Columns:
        columns = self._stored.columns(file)
        if unit:
            return self.parts.rekeyed(columns, self._documents.corpus.units_named(unit))
        is_present = is_in(as_numpy(columns["key"]), self._documents.keys)
        return {name: column.filter(is_present) for name, column in columns.items()}

    def _codes(self, shared: Catalogue) -> None:
        codings = self._documents.corpus.codings()
        if codings.version:
            book = shared_codebook(codings.book, self._scrubber, self._stored.latest().time)
            if book.sample and not self._is_drawn_alike(book.sample):
                book = replace(book, sample=None)
                self.left_out.append("the sample to code, whose settings or ids have a match")
            shared.codebook = self._store({}, asdict(book))
        if codings.pages:
            columns, lost = shared_codings(self._documents)
            store_pages(self._store, shared, columns)
            self.left_out += [f"{counted(lost, 'coding')} whose words are gone"] if lost else []

    def _is_drawn_alike(self, sample: Sample) -> bool:
        """A sample is drawn by the documents' ids."""
        ids = " | ".join(self._documents.index.metadata.ids.take(self._documents.rows).to_pylist())
        return self._is_clean(sample.unit, sample.scope, sample.settings, ids)

    def _is_clean(self, *texts: str) -> bool:
        return all(self._scrubber.plain(text) == text for text in texts)

    def _run(self, run: Run) -> Run:
        plain, generated = self._scrubber.plain, self._scrubber.generated
        parameters = {
            name: without_folders(value) if isinstance(value, str) else value
            for name, value in run.parameters.items()
        }
        if lists := run.parameters.get("stopwords"):
            given = lists if isinstance(lists, list) else [lists]
            names = (name if is_change(name) else without_folders(name) for name in given)
            clean = [name for name in names if generated(name) == name]
            parameters["stopwords"] = clean if len(clean) > 1 else "".join(clean)
        return replace(
            run,
            parameters={
                name: value
                for name, value in parameters.items()
                if not isinstance(value, str | list) or self._is_clean(str(value))
            },
            scope=run.scope if self._is_clean(run.scope) else "",
            names=[name and (generated(name) or str(n)) for n, name in enumerate(run.names, 1)],
            edits=list(map(generated, run.edits)),
            renamed={number: plain(name) for number, name in run.renamed.items() if plain(name)},
        )

    def _column(self, field: Field) -> Columns:
        if field.made_by_user:
            return self._present(self._work.fields[field.name], field.unit)
        units = self._documents.corpus.units_named(field.unit)
        column = with_documents({"key": pa.array(units.keys), "value": field.values}, units)
        return self.parts.rekeyed(column, units)

    def _on_parts(self, shared: Catalogue) -> None:
        work = self._work
        shared.parts = {n: rule for n, rule in work.parts.items() if self._unit(n) is not None}
        if lost := len(work.parts) - len(shared.parts):
            self.left_out.append(
                f"{counted(lost, 'definition')} of parts with a match or removed text"
            )
        for own, file in work.excluded_parts.items():
            if unit := self._unit(own):
                shared.excluded_parts[unit] = self._store(self._present(file, own))
        for name, file in work.selections.items():
            if (unit := self._unit(own := work.selection_units.get(name, ""))) is not None:
                shared.selections[name] = self._store(self._present(file, own))
                shared.selection_units |= {name: unit} if unit else {}

    def _fields(self, shared: Catalogue) -> None:
        names, scrubber = self._documents.names, self._scrubber
        # A field may have been made of a run's names.
        generated = {
            n: scrubber.generated(n) for run in self._work.runs.values() for n in run.names
        }
        for field in self._documents.corpus.every_field.values():
            name, unit = names[field.name], self._unit(field.unit)
            if unit is None:
                self.left_out.append(f"the field “{name}”, whose parts are defined by a match")
                continue
            if field.made_by_user or (field.is_derived and unit):
                column = self._column(field)
                column["value"] = scrubber.column(column["value"], f"“{name}”", generated)
                shared.fields[name] = self._store(column)
                shared.field_units |= {name: unit} if unit else {}
            if field.order:
                order = tuple(map(scrubber.plain, field.order))
                shared.rules.append(Rule("order", names[field.name], terms=order))

    def _queries(self, shared: Catalogue) -> None:
        work, present = self._work, set(map(str, self._documents.keys.tolist()))
        shared.scopes = {
            name: text for name, text in work.scopes.items() if self._is_clean(name, text)
        }
        shared.judgements = {
            query: {key: mark for key, mark in marks.items() if key in present}
            for query, marks in work.judgements.items()
            if self._is_clean(query)
        }
        # One part of a name that is removed may be a stop word.
        shared.stop_words = {
            word: stops
            for word, stops in work.stop_words.items()
            if self._scrubber.generated(word) == word
        }
        for noun, lost in (
            ("stop word", len(work.stop_words) - len(shared.stop_words)),
            ("saved scope", len(work.scopes) - len(shared.scopes)),
            ("judged ranking", len(work.judgements) - len(shared.judgements)),
        ):
            self.left_out += [f"{counted(lost, noun)} with a match"] if lost else []

    def _dictionaries(self, shared: Catalogue) -> None:
        """An entry may be one part of a name that is removed, as a stop word may."""

        def clean(texts: tuple[str, ...]) -> tuple[str, ...]:
            words = ((text, text.replace("*", "")) for text in texts)
            return tuple(text for text, word in words if self._scrubber.generated(word) == word)

        for whole in self._documents.corpus.index.dictionaries:
            if not self._is_clean(whole.name):
                self.left_out.append("a dictionary whose name has a match")
                continue
            categories = tuple(
                replace(each, entries=clean(each.entries), exclusions=clean(each.exclusions))
                for each in whole.categories
                if self._is_clean(*each.path)
            )
            if categories != whole.categories:
                self.left_out.append(f"what has a match in the dictionary “{whole.name}”")
            kept = Dictionary(whole.name, categories, clean(whole.notes))
            shared.dictionaries[whole.name] = self._store(*as_columns(kept))

    def catalogue(self) -> Catalogue:
        """Build the catalogue to share; the report is left out if anything is removed."""
        work, shared = self._work, Catalogue()
        self._fields(shared)
        self._queries(shared)
        self._dictionaries(shared)
        self._on_parts(shared)
        shared.excluded = work.excluded and self._store(self._present(work.excluded))
        self._codes(shared)
        for name, run in work.runs.items():
            if (unit := self._unit(run.unit)) is None:
                self.left_out.append("a run on parts that are defined by a match")
                continue
            shared.runs[self._documents.names[name]] = replace(self._run(run), unit=unit)
            column = self._present(work.run_columns[run.stored], run.unit)
            shared.run_columns[run.stored] = self._store(column)
        # A pin shows the corpus as it was, with what has since been removed.
        if work.pins and (self._scrubber or work.removed):
            self.left_out.append("the report, which may show what is removed")
        else:
            shared.pins = {n: self._store(*self._stored.read(f)) for n, f in work.pins.items()}
        return shared
