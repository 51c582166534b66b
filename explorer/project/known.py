"""The documents that a corpus knows: those of its readings, and those that are gone but have work.

A file of gone documents keeps their texts and cells, by which they are recognised if they return.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.algorithms.arrays import Ints, distinct, is_in, joined
from explorer.algorithms.strings import as_numpy
from explorer.corpus.keys import SAVED
from explorer.corpus.manifest import Manifest, Reading
from explorer.corpus.matching.reading import ReadDocuments
from explorer.corpus.storage import DAMAGE, packed, read_packed
from explorer.errors import Damaged
from explorer.files import unique_name, write_file
from explorer.project.catalogue import Catalogue
from explorer.project.work_files import WorkFiles

_CELL = "cell "


def keys_with_work(folder: Path, catalogue: Catalogue, files: list[str]) -> Ints:
    """Those in the files, and those that the catalogue itself holds."""
    found = [np.array([int(k) for marks in catalogue.judgements.values() for k in marks], np.int64)]
    for name in files:
        with suppress(Damaged, KeyError):
            columns = WorkFiles(folder).columns(name)
            found.append(as_numpy(columns.get("document", columns["key"])))
    return distinct(joined(found))


def write_gone(folder: Path, documents: ReadDocuments, sequence: int) -> None:
    """Store documents that have left the corpus, so that they are recognised if they return."""
    if not len(documents):
        return
    columns = {
        "key": pa.array(documents.keys),
        "id": documents.ids,
        "name": documents.names,
        "text_hash": pa.array(documents.text_hashes),
        "read_hash": pa.array(documents.read_hashes),
        "text": documents.texts(np.arange(len(documents))),
    }
    columns |= {_CELL + name: values for name, values in documents.cells.items()}
    about = [sequence, documents.are_files, documents.split, documents.is_format_1]
    (parent := folder / SAVED / "gone").mkdir(parents=True, exist_ok=True)
    write_file(parent / f"{unique_name()}.arrow", packed(columns, about))


class Earlier(NamedTuple):
    """Documents as they were at one time, in a reading or else in a file of gone ones."""

    sequence: int
    documents: ReadDocuments
    reading: Reading | None = None
    file: Path | None = None


def _read_gone(path: Path) -> Earlier:
    columns, (sequence, *kind) = read_packed(path)
    documents = ReadDocuments(
        as_numpy(columns["key"]),
        columns["id"],
        columns["name"],
        as_numpy(columns["text_hash"]),
        as_numpy(columns["read_hash"]),
        as_numpy(pc.binary_length(columns["text"])),
        columns["text"].take,
        {n.removeprefix(_CELL): values for n, values in columns.items() if n.startswith(_CELL)},
        *kind,
    )
    return Earlier(sequence, replace(documents, have_left=True), file=path)


class Known:
    """`earlier` has the latest first. `notes` name what is damaged."""

    def __init__(self, folder: Path, manifest: Manifest) -> None:
        self._folder, self.notes = folder, list[str]()
        found = []
        for reading in manifest.readings:
            try:
                found.append(
                    Earlier(reading.sequence, ReadDocuments.stored(folder / reading.index), reading)
                )
            except (Damaged, OSError) as error:
                self.notes.append(f"{error} The work on its documents cannot find them.")
        for path in sorted((folder / SAVED / "gone").glob("*.arrow")):
            try:
                found.append(_read_gone(path))
            except DAMAGE:
                self.notes.append(f"{path} is damaged, so some gone documents cannot return.")
        self.earlier = sorted(found, key=lambda each: (-each.sequence, each.reading is None))

    @cached_property
    def worked(self) -> Ints:
        """The keys that any kept version of the work has something for."""
        files = WorkFiles(self._folder)
        return keys_with_work(self._folder, files.latest().catalogue, files.every_file())

    def _latest(self, taken: Ints) -> Iterator[tuple[Earlier, Ints]]:
        """Each, with its rows that are the last seen of their documents."""
        for each in self.earlier:
            keys = each.documents.keys
            is_wanted = ~is_in(keys, taken)
            if each.reading is None and is_wanted.any():
                is_wanted &= is_in(keys, self.worked)
            taken = np.append(taken, keys[is_wanted])
            yield each, np.flatnonzero(is_wanted)

    def candidates(self, taken: Ints) -> list[ReadDocuments]:
        """Every known document once, but for those whose keys are taken."""
        return [each.documents.take(rows) for each, rows in self._latest(taken) if len(rows)]

    def retire(self, kept: Manifest, present: Ints) -> list[Path]:
        """Store those with work whose reading is dropped. Returns the files that can then go."""
        indexes, spent = {reading.index for reading in kept.readings}, []
        for each, rows in self._latest(present):
            if each.reading is not None and each.reading.index not in indexes and len(rows):
                rows = rows[is_in(each.documents.keys[rows], self.worked)]
                write_gone(self._folder, each.documents.take(rows), each.sequence)
            elif each.file is not None and not len(rows):
                spent.append(each.file)
        return spent
