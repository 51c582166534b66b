"""An index together with the user's work, as it is at one moment."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path
from typing import TypeVar

import pyarrow as pa

from explorer.checksums import checksum
from explorer.corpus.corpus import Snapshot
from explorer.corpus.fields import Field, unused_name
from explorer.corpus.index import Index, open_index
from explorer.corpus.line_codes import LineCodes
from explorer.corpus.storage import DAMAGE, read_packed
from explorer.errors import Damaged, ExplorerError, counted, listing
from explorer.project import coding
from explorer.project.annotation_files import with_annotation
from explorer.project.catalogue import Catalogue
from explorer.project.field_rules import applied
from explorer.project.library import cache_folder
from explorer.project.work_files import WorkFiles

Part = TypeVar("Part")


@dataclass(frozen=True)
class CorpusRef:
    """Names one index of a corpus folder, across processes."""

    folder: Path
    index: str

    @property
    def files(self) -> WorkFiles:
        """The reader and writer of the work saved in this corpus's folder."""
        return WorkFiles(self.folder)

    def open(self) -> Index:
        """Open the index; refuses if the corpus has since been imported again or removed."""
        if not (self.folder / self.index / "index.json").is_file():
            raise ExplorerError(
                f"{self.folder.name} was imported again or removed meanwhile. Open it again."
            )
        return open_index(self.folder / self.index)


@lru_cache(maxsize=64)
def aligned(ref: CorpusRef, file: str) -> pa.Array:
    """A stored column in the order of an index's documents."""
    return ref.open().key_finder.aligned(ref.files.columns(file))


@lru_cache(maxsize=4)
def _line_codes(ref: CorpusRef, file: str) -> LineCodes:
    return coding.line_codes(ref.open(), ref.files.columns(file), file)


def passing_selection_file(ref: CorpusRef, name: str) -> Path:
    """Where a selection is kept if the corpus cannot be written to."""
    return cache_folder() / f"{ref.index}-selection-{checksum(name.encode())}"


class _StoredColumns(Mapping[str, Field]):
    """Selections or runs, each named by its content and read when it is wanted."""

    def __init__(self, ref: CorpusRef, files: dict[str, str]) -> None:
        self._ref, self._files = ref, files

    def __getitem__(self, name: str) -> Field:
        if name in self._files:
            return Field(name, aligned(self._ref, self._files[name]), self._files[name])
        try:
            stored, _ = read_packed(passing_selection_file(self._ref, name))
        except DAMAGE:
            raise KeyError(name) from None
        return Field(name, self._ref.open().key_finder.aligned(stored), name)

    def __iter__(self) -> Iterator[str]:
        return iter(self._files)

    def __len__(self) -> int:
        return len(self._files)


class _Loader:
    """Work that is damaged is left out and named, so that the rest opens."""

    def __init__(self, ref: CorpusRef, catalogue: Catalogue) -> None:
        self._ref, self._catalogue = ref, catalogue
        self.damage: list[str] = []
        self.idle: dict[int, str] = {}

    def load(self, what: str, read: Callable[[], Part]) -> Part | None:
        try:
            return read()
        except Damaged as error:
            self.damage.append(f"Left out {what}: {error} An earlier version may have it.")
            return None

    def column(self, what: str, name: str, file: str) -> Field | None:
        values = self.load(what, partial(aligned, self._ref, file)) if file else None
        return None if values is None else Field(name, values, file, made_by_user=True)

    def fields(self, index: Index) -> dict[str, Field]:
        work = self._catalogue
        # A source may gain a column with the name of a field or run that the user made earlier.
        taken = {name.casefold() for name in (*work.fields, *work.made_fields, *work.runs)}
        labels = {column.role: column.label for column in index.metadata.layout}
        every = [
            Field(
                unused_name(work.renamed.get(name, name), taken),
                values,
                index.id,
                label=labels.get(name, ""),
            )
            for name, values in index.metadata.fields.items()
        ]
        every += filter(
            None, (self.column(f"the field “{n}”", n, file) for n, file in work.fields.items())
        )
        fields = {field.name: field for field in every}
        for place, rule in enumerate(work.rules):
            given, what = fields.get(rule.field), f"your edit of “{rule.field}”"
            what = (
                what if rule.is_edit else f"the field {listing(f'“{n}”' for n in rule.made if n)}"
            )
            try:
                if given is None and rule.field != "id" and rule.kind != "pieces":
                    raise ExplorerError(
                        f"There is no field “{rule.field}” now. "
                        "If it has another name, rename that field."
                    )
                made = self.load(what, partial(applied, index.path, rule, given))
            except ExplorerError as error:
                self.idle[place] = f"Kept, but not in use: {what}. {error}"
            else:
                fields |= {field.name: field for field in made or ()}
        return fields


def snapshot(ref: CorpusRef) -> Snapshot:
    """The corpus as it is now. Later edits do not show in it."""
    index, latest = ref.open(), ref.files.latest()
    work = latest.catalogue
    loader = _Loader(ref, work)
    codes = loader.load("your codes", partial(_line_codes, ref, work.codes)) if work.codes else None
    return Snapshot(
        with_annotation(index),
        loader.fields(index),
        _StoredColumns(ref, work.selections),
        work.scopes,
        loader.column("the list of excluded documents", "", work.excluded),
        loader.column("the list of removed documents", "", work.removed),
        codes or LineCodes(),
        work.judgements,
        work.runs,
        _StoredColumns(ref, work.run_columns),
        tuple(filter(None, (latest.note, *loader.damage))),
        loader.idle,
        work.stop_words,
    )


def notes_on_work(ref: CorpusRef) -> list[str]:
    """For each field and run of the user's, how many values belong to documents that are gone."""
    work, notes = ref.files.latest().catalogue, []
    files = {f"field “{name}”": file for name, file in work.fields.items()}
    files |= {f"run “{name}”": work.run_columns[run.stored] for name, run in work.runs.items()}
    for name, file in files.items():
        try:
            count = _stored_rows(ref.folder, file) - len(aligned(ref, file).drop_null())
        except Damaged as error:
            notes += [] if file in work.fields.values() else [f"Left out the {name}: {error}"]
            continue
        if count:
            notes.append(
                f"The {name} has values for {counted(count, 'document')} no longer in the source. "
                "They are kept, and return if the documents do."
            )
    return notes


@lru_cache(maxsize=256)
def _stored_rows(folder: Path, file: str) -> int:
    return len(WorkFiles(folder).columns(file)["key"])
