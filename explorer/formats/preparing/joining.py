"""Joining a table of metadata to files by their names."""

import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path, PurePosixPath

from explorer.corpus.options import ReadOptions
from explorer.errors import ExplorerError, counted, listing
from explorer.formats.columns import cell_text
from explorer.formats.contents import Cell, NoText, Unreadable
from explorer.formats.preparing.batch import Batch
from explorer.formats.readers import is_archive, read_file
from explorer.formats.sources import PackedTable, SourceFile, is_metadata_table


def _key(name: str) -> str:
    return (
        unicodedata.normalize("NFC", name).strip().replace("\\", "/").removeprefix("./").casefold()
    )


def _keys_of(name: str, folder: str) -> list[str]:
    """The ways in which a table in `folder` may name a file, the most exact first."""
    path, whole = PurePosixPath(_key(name.removeprefix(folder))), PurePosixPath(_key(name))
    paths = (str(own) for each in (path, whole) for own in (each, each.parent / each.stem))
    return [*paths, path.name, path.stem]


def table_columns(name: str, path: str | bytes, key: str = "") -> dict[str, list[Cell]]:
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

    def __init__(self, name: str, path: str | bytes, file_names: Sequence[str]) -> None:
        """Raises Unreadable if it is no table, or names none of the files."""
        self.name, self.folder = name, name[: name.rfind("/") + 1]
        file_names = [own for own in file_names if own.startswith(self.folder) and own != name]
        known = {key for file_name in file_names for key in _keys_of(file_name, self.folder)}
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
        key = next(
            (key for key in _keys_of(batch.file.name, self.folder) if key in self._rows), None
        )
        if key is None:
            self._without_row += [] if batch.continues else [batch.file.name]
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


def _file_names(files: Sequence[SourceFile]) -> list[str]:
    from explorer.formats.archives import members

    return [
        name
        for file in files
        for name in ([m.file.name for m in members(file)] if is_archive(file.name) else [file.name])
    ]


class Tables:
    """The table that the user chose, or else those named metadata that do name the files.

    Such a table serves its own folder and those inside it, on disk or in an archive.
    """

    def __init__(self, files: Sequence[SourceFile], chosen: str) -> None:
        self._chosen, self._seen = chosen, set[PackedTable]()
        self._by_folder: dict[tuple[str, str], MetadataTable] = {}  # with its source
        self._general: MetadataTable | None = None  # for sources that have none of their own
        if chosen:
            self._general = MetadataTable.read(chosen, _file_names(files))
        elif tables := [file for file in files if is_metadata_table(file.name)]:
            names = _file_names(files)
            for file in tables:
                self._add(file.source, file.name, file.path, names)
            tops = (table for table in self._by_folder.values() if not table.folder)
            self._general = next(tops, None)

    def _add(self, source: str, name: str, origin: str | bytes, names: Sequence[str]) -> None:
        with suppress(Unreadable):
            table = MetadataTable(name, origin, names)
            self._by_folder.setdefault((source, table.folder), table)

    def takes(self, file: SourceFile) -> bool:
        """Whether the file is one of the tables. Those of its archive are noted on first sight."""
        if self._chosen or not (file.tables or self._by_folder):
            return file.path == self._chosen
        for packed in file.tables:
            if packed not in self._seen:
                self._seen.add(packed)
                self._add(file.source, packed.name, packed.data, packed.file_names)
        return any(table.name == file.name for table in self._above(file))

    def _above(self, file: SourceFile) -> list[MetadataTable]:
        folders = ["", *(file.name[: slash.end()] for slash in re.finditer("/", file.name))]
        return list(filter(None, (self._by_folder.get((file.source, f)) for f in folders)))

    def join(self, batch: Batch) -> None:
        """Give the batch's documents the rows that name their file."""
        own = self._above(batch.file) if self._by_folder else []
        for table in own or filter(None, [self._general]):
            table.join(batch)

    def notes(self, *, is_complete: bool) -> list[str]:
        """Each table's notes. Until all files are read, only that it is joined."""
        tables = self._by_folder.values() or filter(None, [self._general])
        return [note for table in tables for note in table.notes()[: None if is_complete else 1]]
