"""Joining a table of metadata to files by their names."""

import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path, PurePosixPath

from explorer.corpus.options import ReadOptions
from explorer.errors import ExplorerError, counted, listing
from explorer.formats.columns import cell_text
from explorer.formats.contents import Cell, NoText, Unreadable
from explorer.formats.preparing.batch import Batch
from explorer.formats.readers import read_file
from explorer.formats.sources import SourceFile

_TABLES = (".csv", ".tsv", ".xlsx", ".ods", ".jsonl")


def _key(name: str) -> str:
    return (
        unicodedata.normalize("NFC", name).strip().replace("\\", "/").removeprefix("./").casefold()
    )


def _keys_of(name: str) -> list[str]:
    """The ways in which a table may name a file, the most exact first."""
    path = PurePosixPath(_key(name))
    return [str(path), str(path.parent / path.stem), path.name, path.stem]


def is_metadata_table(name: str) -> bool:
    """Whether a file is called metadata, in any case, with a table's ending such as .csv."""
    return name.lower() in {f"metadata{suffix}" for suffix in _TABLES}


def table_columns(name: str, path: str, key: str = "") -> dict[str, list[Cell]]:
    """A table that has no text. Its `key` is read as that, since a text keeps no type or list."""
    options = ReadOptions(text_column=(key,) if key else ())
    if isinstance(contents := read_file(name, path, options), Unreadable):
        if not key and isinstance(contents, NoText) and contents.headings:
            return table_columns(name, path, contents.headings[0])
        raise contents
    every: dict[str, list[Cell]] = {contents.text_heading: contents.texts} | contents.columns
    return {heading: every[heading] for heading in contents.headings}


class MetadataTable:
    """The column that names the most files is the key."""

    def __init__(self, name: str, path: str, file_names: Sequence[str]) -> None:
        """Raises Unreadable if it is no table, or names none of the files."""
        self.name = name
        known = {key for file_name in file_names for key in _keys_of(file_name)}
        columns = table_columns(name, path)
        keys = {h: [_key(cell_text(cell)) for cell in cells] for h, cells in columns.items()}
        best = max(keys, key=lambda heading: len(known.intersection(keys[heading])), default="")
        if known.isdisjoint(keys.get(best, [])):
            raise Unreadable(
                f"none of its columns names the files, such as {listing(file_names, 1)}"
            )
        self._rows: dict[str, list[int]] = {}
        for row, key in enumerate(keys[best]):
            self._rows.setdefault(key, []).append(row)
        self._columns = table_columns(name, path, best)
        del self._columns[best]
        self._unused = set(self._rows)
        self._without_row: list[str] = []

    @classmethod
    def read(cls, path: str, file_names: Sequence[str]) -> "MetadataTable":
        """Load a table to join to these files; an unreadable one is an ExplorerError."""
        try:
            return cls(Path(path).name, path, file_names)
        except Unreadable as error:
            raise ExplorerError(f"Could not use the metadata table {path}: {error}.") from None

    def join(self, batch: Batch) -> None:
        """Give the batch's documents the first row that names their file, if any does."""
        key = next((key for key in _keys_of(batch.file.name) if key in self._rows), None)
        if key is None:
            self._without_row.append(batch.file.name)
            return
        first, *others = self._rows[key]
        if others:
            batch.notes.append(f"{self.name} has {1 + len(others)} rows for it; the first is used.")
        self._unused.discard(key)
        for heading, cells in self._columns.items():
            batch.add_column(heading, [cells[first]] * len(batch.texts))

    def notes(self) -> list[str]:
        """Notes on the join, on files that have no row, and on rows that have no file."""
        lacking, unused = self._without_row, sorted(filter(None, self._unused))
        notes = [f"{self.name} is joined to the files as their metadata."]
        if lacking:
            notes.append(
                f"It has no row for {counted(len(lacking), 'file')}: {', '.join(lacking)}."
            )
        if unused:
            notes.append(
                f"It names {counted(len(unused), 'file')} that were not read: {', '.join(unused)}."
            )
        return notes


def table_in_folder(files: Sequence[SourceFile], file_names: Sequence[str]) -> MetadataTable | None:
    """A table named metadata beside the texts, if it does name them."""
    for file in (file for file in files if is_metadata_table(file.name)):
        with suppress(Unreadable):
            return MetadataTable(file.name, file.path, [n for n in file_names if n != file.name])
    return None
