"""The documents and fields of a shared file: what the corpus shows now, and nothing earlier."""

from collections.abc import Sequence
from typing import IO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.algorithms.arrays import Ints, is_in, joined
from explorer.algorithms.strings import strings
from explorer.corpus.corpus import Snapshot
from explorer.corpus.documents import SourceColumn, made_distinct
from explorer.corpus.fields import Field, unused_name
from explorer.corpus.keys import text_hash
from explorer.corpus.manifest import Manifest, Reading
from explorer.corpus.options import ImportOptions
from explorer.corpus.storage import Columns
from explorer.errors import ExplorerError
from explorer.formats.preparing.cleaning import Removal
from explorer.monitor import Monitor
from explorer.project.sharing.scrubbing import Scrubber


def _removed_by_segment(reading: Reading) -> list[tuple[str, ...]]:
    return [ImportOptions.of(each.options or reading.options).remove for each in reading.deliveries]


class SharedDocuments:
    """`rows` are those that are neither removed nor held back.

    `names` has the name in the file of each field and run.
    """

    def __init__(
        self, corpus: Snapshot, manifest: Manifest, remove: Sequence[str], held_back: Ints
    ) -> None:
        self.corpus, self.index = corpus, corpus.index
        self.rows = np.flatnonzero(corpus.present() & ~is_in(self.index.keys, held_back))
        self.keys = self.index.keys[self.rows]
        (reading,) = (each for each in manifest.readings if each.index == self.index.id)
        done = _removed_by_segment(reading)
        # The window's patterns count too, whichever options a script has opened the corpus with.
        every = [*done, *_removed_by_segment(manifest.current), remove]
        self.scrubber = Scrubber(pattern for patterns in every for pattern in patterns)
        self._removals = [
            Removal(p for p in self.scrubber.patterns if p not in own) for own in done
        ]
        sizes = [segment.documents for segment in self.index.metadata.segments]
        self._segments = np.repeat(np.arange(len(sizes)), sizes)
        taken = {"id", "text"}
        self.names = {
            name: unused_name(self.scrubber.plain(name).strip() or "field", taken)
            for name in (*corpus.every_field, *corpus.kept_runs)
        }
        self.hashes: list[int] = []
        self.sizes: list[int] = []

    def removal(self, row: int) -> Removal:
        """The patterns that the import has not taken out of this text already."""
        return self._removals[self._segments[row]]

    def text(self, row: int) -> bytes:
        """A document's text in UTF-8, with any patterns to remove taken out."""
        text, removal = self.index.text_of(row), self.removal(row)
        return removal.applied_to(text.decode()).encode() if removal else text

    def _note_removal(self, row: int, text: bytes) -> None:
        stored, metadata = self.index.text_of(row), self.index.metadata
        original = metadata.origins.originals[row].as_py() or stored.decode()
        # Markup in the original may hide a match that the stored text has.
        self.scrubber.learn("\n".join(dict.fromkeys([original, stored.decode()])), text.decode())
        self.scrubber.changed["the texts"] += text != stored
        if self.index.annotated[row] and self.scrubber.plain(original) != original:
            raise ExplorerError(
                f"Nothing can be removed from “{metadata.ids[row]}”, which has tokens and tags of "
                "its own. Remove that document, or edit its file."
            )

    def write_texts(self, file: IO[bytes], monitor: Monitor) -> None:
        """Write the shared texts end to end, recording each one's size and hash."""
        for done, row in enumerate(self.rows.tolist()):
            monitor.progress("Writing the texts", done, len(self.rows))
            file.write(text := self.text(row))
            self.sizes.append(len(text))
            self.hashes.append(text_hash(text))
            if self.scrubber:
                self._note_removal(row, text)

    def own_tokens(self) -> Columns:
        """Columns of the annotated documents' token offsets, sentence starts and layers."""
        every = list(map(self.index.annotation, self.rows[self.index.annotated[self.rows]]))
        opens = [np.isin(np.arange(len(each.starts)), each.sentences) for each in every]
        columns = {
            "start": pa.array(joined([each.starts for each in every])),
            "end": pa.array(joined([each.ends for each in every])),
            "opens": pa.array(joined(opens, bool)),
        }
        for name in every[0].layers if every else ():
            values = pa.concat_arrays([each.layers[name] for each in every])
            columns[f"layer {name}"] = self.scrubber.column(values, "the tags").fill_null("")
        return columns

    def _ids(self) -> pa.Array:
        """One that is only a row's number, or has nothing left, is its row's number."""
        metadata = self.index.metadata
        ids = metadata.ids.take(self.rows)
        is_number = pc.and_(metadata.origins.names.take(self.rows).is_null(), pc.utf8_is_digit(ids))
        scrubbed = self.scrubber.column(pc.if_else(is_number, None, ids), "the ids")
        kept = pc.if_else(is_number, ids, scrubbed).to_pylist()
        return strings(made_distinct(own or str(place) for place, own in enumerate(kept, 1)))

    def table(self) -> Columns:
        """After `write_texts`. `tokens` counts a document's own, or is -1 if it has none."""
        index, rows, origins = self.index, self.rows, self.index.metadata.origins
        counts = np.where(index.annotated[rows], np.diff(index.token_bounds)[rows], -1)
        return {
            "key": pa.array(self.keys),
            "id": self._ids(),
            "size": pa.array(self.sizes, pa.int64()),
            "tokens": pa.array(counts),
            "name": self.scrubber.column(origins.names.take(rows)),
            "source": self.scrubber.column(origins.sources.take(rows)).fill_null(""),
            "file": self.scrubber.column(origins.files.take(rows)).fill_null(""),
        }

    def _column(self, field: Field, spelled: pa.Array | None) -> tuple[pa.Array, pa.Array | None]:
        """A value is missing if it holds a match, or if its spelling in the source does."""
        rows, name = self.rows, self.names[field.name]
        if spelled is None or field.is_edited:
            return self.scrubber.column(field.values.take(rows), f"“{name}”"), None
        spelled = spelled.take(rows)
        scrubbed = self.scrubber.column(spelled, f"“{name}”")
        values = self.scrubber.column(field.values.take(rows))
        if field.kind != "text":
            is_same = pc.equal(spelled, scrubbed).fill_null(False)
            values = values.take(pc.if_else(is_same, pa.array(np.arange(len(rows))), None))
        return values, scrubbed

    def fields(self) -> tuple[Columns, Columns, list[SourceColumn]]:
        """The values, their spellings and the layout.

        Edited and derived fields go as plain columns, without what they were before.
        """
        metadata, every = self.index.metadata, self.corpus.every_field
        by_role = dict(zip(metadata.fields, every.values(), strict=False))
        columns = [(each.heading, each.role, by_role.get(each.role)) for each in metadata.layout]
        columns = [(f.name if f and f.name != role else head, role, f) for head, role, f in columns]
        columns += [
            (field.name, "", field)
            for field in every.values()
            if field.is_derived and not field.unit
        ]
        fields, written, layout = Columns(), Columns(), []
        for heading, role, field in columns:
            name, spelled = self.names[field.name] if field else role, metadata.written.get(role)
            if field is not None:
                fields[name], spelled = self._column(field, spelled)
            elif spelled is not None:
                spelled = self.scrubber.column(spelled.take(self.rows))
            written |= {} if spelled is None else {name: spelled}
            label = self.scrubber.plain(field.label) if field and field.label else ""
            layout.append(SourceColumn(self.scrubber.plain(heading) or name, name, label))
        return fields, written, layout
