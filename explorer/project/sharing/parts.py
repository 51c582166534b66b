"""The parts in a shared file, where they lie once the matches are out of the text."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.algorithms.arrays import Ints, bounds_of, segment_of
from explorer.algorithms.strings import as_numpy, matches, strings
from explorer.corpus.parts.stored import END, SEVERAL, START, ranges_of
from explorer.corpus.parts.units import Units
from explorer.corpus.storage import Columns
from explorer.corpus.texts import SEPARATOR
from explorer.project.sharing.documents import SharedDocuments


class SharedParts:
    """To be used after the documents' texts are written."""

    def __init__(self, documents: SharedDocuments) -> None:
        self._documents, self._index = documents, documents.index
        self._places = np.full(len(self._index), -1)
        self._places[documents.rows] = np.arange(len(documents.rows))
        sizes = np.array(documents.sizes, np.int64) + len(SEPARATOR)
        self._bounds = bounds_of(sizes)
        self._changed = documents.rows[sizes != np.diff(self._index.text_bounds)[documents.rows]]

    def _in_documents(self, starts: Ints, ends: Ints) -> tuple[Ints, Ints]:
        """For ranges in text order: their documents, and their edges in the shared texts."""
        rows = segment_of(self._index.text_bounds, starts)
        edges = np.column_stack([starts, ends]) - self._index.text_bounds[rows, None]
        for row in np.intersect1d(rows, self._changed).tolist():
            own, text = slice(*np.searchsorted(rows, [row, row + 1])), self._index.text_of(row)
            edges[own] = self._documents.removal(row).moved(text.decode(), edges[own])
        return rows, edges

    def _attribute(self, name: str, stored: pa.Array) -> pa.Array:
        """With the user's edits, one of which may have been what hid a name."""
        edited = self._documents.corpus.every_field.get(name)
        if edited is None or not edited.unit:
            has_several = matches(stored, SEVERAL).any()
            return pc.split_pattern(stored, SEVERAL) if has_several else stored
        starts = self._documents.corpus.units_named(edited.unit).stretches.starts
        own = ranges_of(self._index.stored_parts[edited.unit])[0]
        # The same kind may have been found in the text of other documents.
        values = edited.values.filter(np.isin(starts, own))
        return values.cast(pa.list_(pa.large_string()) if edited.is_multiple else pa.large_string())

    def _scrubbed(self, values: pa.Array, name: str) -> pa.Array:
        values = self._documents.scrubber.column(values, f"“{name}”")
        if not pa.types.is_list(values.type):
            return values
        return strings(
            SEVERAL.join(filter(None, each or ())) or None for each in values.to_pylist()
        )

    def tables(self) -> dict[str, Columns]:
        """The source's parts by kind, as the receiver's index will store them."""
        tables, plain = {}, self._documents.scrubber.plain
        for kind, table in self._index.stored_parts.items():
            rows, edges = self._in_documents(*ranges_of(table))
            kept = self._places[rows] >= 0
            starts, ends = (edges[kept] + self._bounds[self._places[rows[kept]], None]).T
            tables[kind] = {START: pa.array(starts), END: pa.array(ends)}
            for own in (name for name in table if name not in (START, END)):
                values = self._attribute(name := f"{kind}.{own}", table[own]).filter(kept)
                tables[kind][plain(own) or "attribute"] = self._scrubbed(values, name)
        return tables

    def _contents(self, units: Units) -> Iterator[bytes | memoryview]:
        if units.is_merged:
            plain = self._documents.scrubber.plain
            yield from (plain(bytes(each).decode()).strip().encode() for each in units.contents())
            return
        rows, edges = self._in_documents(units.stretches.starts, units.stretches.ends)
        changed, last, text = set(self._changed.tolist()), -1, b""
        for content, row, (start, end) in zip(units.contents(), rows.tolist(), edges, strict=True):
            if row in changed and row != last:
                last, text = row, self._documents.text(row)
            yield text[start:end] if row in changed else content

    def rekeyed(self, column: Columns, units: Units) -> Columns:
        """Work on the shared units. A part's key follows its text, and would betray what it was."""
        rows = units.key_finder.rows(as_numpy(column["key"]))
        is_shared = self._places[segment_of(self._index.text_bounds, units.stretches.starts)] >= 0
        is_shared = np.bincount(units.stretches.units, is_shared, units.count) > 0
        kept = np.append(is_shared, False)[rows]
        keys = units.keys_for(self._contents(units)) if self._documents.scrubber else units.keys
        column = {name: values.filter(kept) for name, values in column.items()}
        return column | {"key": pa.array(keys[rows[kept]])}
