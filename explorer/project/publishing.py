"""Making a finished index part of a corpus. Until the manifest is swapped, nothing has changed."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from explorer.algorithms.arrays import Ints
from explorer.corpus import folder as store
from explorer.corpus.documents import Metadata
from explorer.corpus.index import is_sound
from explorer.corpus.keys import new_keys, spare_keys_file, write_keys
from explorer.corpus.manifest import (
    Manifest,
    Reading,
    read_manifest,
    write_manifest,
    write_own_record,
)
from explorer.corpus.matching.matcher import match
from explorer.corpus.matching.reading import ReadDocuments
from explorer.corpus.options import ImportOptions
from explorer.errors import ExplorerError
from explorer.files import discard, patiently
from explorer.monitor import Monitor
from explorer.project.catalogue import Catalogue
from explorer.project.changes import record_changes
from explorer.project.known import Known
from explorer.project.work_files import WorkFiles


@dataclass(frozen=True)
class Built:
    """A new index. `keys` are -1 for the documents that were read and are yet to be recognised."""

    reading: Reading
    metadata: Metadata
    text_bounds: Ints
    keys: Ints

    @property
    def is_copy(self) -> bool:
        """Whether every document already has its key, so that none needs recognising."""
        return bool((self.keys >= 0).all())


def create(folder: Path, staged: Path, built: Built, about: Manifest, work: Catalogue) -> bool:
    """Make a corpus of the folder that holds a staged index. False if another came first."""
    keys = built.keys if built.is_copy else new_keys(len(built.keys))
    manifest = replace(about, readings=(built.reading,))
    write_keys(staged, keys, built.metadata)
    write_own_record(staged, manifest, built.reading)
    WorkFiles(staged.parent).commit(0, "", work)
    write_manifest(staged.parent, manifest)
    with suppress(OSError):
        folder.rmdir()
    try:
        patiently(lambda: store.is_corpus(folder) or staged.parent.rename(folder))
    except OSError:
        if not store.is_corpus(folder):
            raise
    return not staged.exists()


def _recognise(
    index: Path, built: Built, known: Known, last_seen: Reading | None, monitor: Monitor
) -> Ints:
    """Give the new documents their keys, and record what has changed."""
    options = ImportOptions.of(built.reading.options)
    new = ReadDocuments.of(index, built.metadata, built.text_bounds, options, built.keys.copy())
    unread = np.flatnonzero(new.keys < 0)
    candidates = known.candidates(new.keys[new.keys >= 0]) if len(unread) else []
    keys, doubts = match(new.take(unread), candidates, monitor)
    new.keys[unread] = keys
    write_keys(index, new.keys, built.metadata)
    readings = sorted((e for e in known.earlier if e.reading), key=lambda e: e.reading != last_seen)
    before = next((each for each in readings if each.documents.split == new.split), None)
    record_changes(
        index, new, doubts._replace(new=unread[doubts.new]), known, before, is_copy=built.is_copy
    )
    return new.keys


def publish(
    folder: Path,
    built: Built,
    put: Callable[[Path], object],
    revised: Callable[[Manifest], Manifest],
    planned_on: Manifest | None,
    monitor: Monitor,
) -> str:
    """`put` writes the index at a path, and `revised` gives the manifest that includes it.

    Returns the index to use, which is another if another process has just made the same.
    """
    reading, index = built.reading, folder / built.reading.index
    with store.lock(folder):
        manifest = read_manifest(folder)
        twin = manifest.reading_with(reading.options)
        is_news = twin is not None and (planned_on is None or twin not in planned_on.readings)
        if (
            twin
            and is_news
            and twin.deliveries == reading.deliveries
            and is_sound(folder / twin.index)
        ):
            return twin.index
        if manifest.additions != (planned_on.additions if planned_on else ()):
            raise ExplorerError(f"Files were added to {folder.name} meanwhile. Try again.")
        try:
            put(index)
            known, kept = Known(folder, manifest), revised(manifest)
            last_seen = manifest.current if kept.current == reading else twin
            spent = known.retire(kept, _recognise(index, built, known, last_seen, monitor))
            write_own_record(index, kept, reading)
            monitor.check()
        except BaseException:
            discard(index)
            discard(spare_keys_file(index))
            raise
        store.swap_manifest(folder, kept)
        for path in spent:
            discard(path)
    return reading.index
