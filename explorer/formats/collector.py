"""Joins the documents of many files into one set of ids and typed fields."""

import unicodedata
from collections import Counter
from collections.abc import Iterator

import pyarrow as pa

from explorer.algorithms.strings import strings
from explorer.corpus.documents import Metadata, SourceColumn, made_distinct, text_hash
from explorer.corpus.fields import unused_name
from explorer.formats.columns import cell_text
from explorer.formats.contents import Cell, Contents
from explorer.formats.field_types import type_column
from explorer.formats.sources import SourceFile


def _encodable(text: str) -> str:
    """JSON can hold half of a surrogate pair, as when a tweet was cut inside an emoji."""
    if text.isascii():
        return text
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _clean(cell: Cell) -> Cell:
    if isinstance(cell, list):
        return list(map(_clean, cell))
    return _encodable(cell) if isinstance(cell, str) else cell


def _as_written(cells: list[Cell], typed: pa.Array) -> pa.Array | None:
    """The cells as text, if printing the typed values would not give them back."""
    if pa.types.is_list(typed.type):
        return None
    written = strings(cell_text(cell) or None for cell in cells)
    return None if typed.cast(pa.large_string()).equals(written) else written


class Collector:
    def __init__(self, *, several_files: bool, several_sources: bool) -> None:
        self._several_files, self._several_sources = several_files, several_sources
        self._ids: list[str] = []
        self._has_id: list[bool] = []
        self._hashes: list[str] = []
        self._columns: dict[str, list[Cell]] = {}
        self._spelling: dict[str, str] = {}
        self._order: dict[str | None, str] = {}  # None stands for the text's column
        self._made: dict[str, list[Cell]] = {"folder": [], "source": []}
        self.notes: list[str] = []

    def __len__(self) -> int:
        return len(self._ids)

    def add(self, file: SourceFile, contents: Contents) -> Iterator[bytes]:
        """Take in a file's documents, and yield their texts as UTF-8."""
        size = len(contents.texts)
        self._add_columns(contents)
        self._add_ids(file, contents)
        folder, is_nested, _ = file.name.partition("/")
        self._made["folder"] += [folder if is_nested else None] * size
        self._made["source"] += [file.source if self._several_sources else None] * size
        self.notes += [f"{file.name}: {note}" for note in contents.notes]
        for text in contents.texts:
            try:
                data = text.encode()
            except UnicodeEncodeError:
                data = _encodable(text).encode()
            self._hashes.append(text_hash(data))
            yield data

    def _add_columns(self, contents: Contents) -> None:
        taken: set[str] = set()
        for heading in contents.headings or [contents.text_heading, *contents.columns]:
            if heading not in contents.columns:
                self._order.setdefault(None, _encodable(heading))
                continue
            name = unused_name(_encodable(heading).strip() or "column", taken)
            name = self._spelling.setdefault(name.casefold(), name)
            self._order.setdefault(name, name)
            cells = self._columns.setdefault(name, [])
            cells += [None] * (len(self) - len(cells))
            cells += map(_clean, contents.columns[heading])

    def _add_ids(self, file: SourceFile, contents: Contents) -> None:
        given = self._columns.get(self._spelling.get("id", ""), [])[len(self) :]
        name = unicodedata.normalize("NFC", file.name)
        prefix = f"{name}:" if self._several_files else ""
        fallbacks = [name] if contents.rows is None else [f"{prefix}{r}" for r in contents.rows]
        for place, fallback in enumerate(fallbacks):
            own = cell_text(given[place]).strip() if given else ""
            self._ids.append(own or fallback)
            self._has_id.append(bool(own) or contents.rows is None)

    def _keys(self) -> list[str]:
        """An id that repeats does not say which document is meant, so the text decides."""
        uses = Counter(name for name, own in zip(self._ids, self._has_id, strict=True) if own)
        return made_distinct(
            f"text:{digest}" if not own else f"id:{name}" if uses[name] == 1 else f"{digest}:{name}"
            for name, own, digest in zip(self._ids, self._has_id, self._hashes, strict=True)
        )

    def metadata(self) -> Metadata:
        fields, written, layout = {}, {}, []
        taken = {"id", "text"}
        if None in self._order and "id" not in self._spelling and all(self._has_id):
            layout.append(SourceColumn("id", "id"))
        for name, heading in self._order.items():
            if name is None:
                layout.append(SourceColumn(heading, "text"))
                continue
            cells = self._columns[name] + [None] * (len(self) - len(self._columns[name]))
            values, note = type_column(cells)
            role = "id" if name.casefold() == "id" else unused_name(name, taken)
            if role == "id":
                exact = _as_written(cells, values)
                written[role] = values if exact is None else exact
            else:
                fields[role] = values
                if (exact := _as_written(cells, values)) is not None:
                    written[role] = exact
                self.notes += [f"The column “{heading}” {note}"] if note else []
            layout.append(SourceColumn(heading, role))
        for name, cells in self._made.items():
            if any(cells):
                fields[role := unused_name(name, taken)] = type_column(cells).values
                layout.append(SourceColumn(role, role))
        ids, keys = strings(made_distinct(self._ids)), strings(self._keys())
        notes = tuple(map(_encodable, self.notes))
        return Metadata(ids, keys, fields, written, tuple(layout), notes)
