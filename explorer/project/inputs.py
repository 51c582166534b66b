"""The files that a corpus or a request reads: whether they have changed, and keeping them safe."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from explorer.corpus.folder import is_corpus
from explorer.corpus.manifest import read_manifest
from explorer.errors import ExplorerError
from explorer.formats.sources import digest_of, list_files, stamp_of
from explorer.monitor import Monitor
from explorer.project.annotation_files import annotation_folder
from explorer.project.stored import find_corpus
from explorer.project.work_files import WorkFiles

_QUICK_FILES = 1000


def _work_on(folder: Path) -> list[object]:
    added = sorted(path.name for path in annotation_folder(folder).glob("*/*.arrow"))
    work = WorkFiles(folder).latest().catalogue
    return [work.excluded, work.removed, added, ascii(read_manifest(folder).additions)]


def state_of(source: Path) -> list[object]:
    """Changes whenever what is counted in a source or a corpus folder may have."""
    if is_corpus(source):
        return [ascii(read_manifest(source).current.deliveries), *_work_on(source)]
    files, folder = list_files([source], Monitor()), find_corpus([source])
    content = digest_of(files) if len(files) <= _QUICK_FILES else stamp_of(files)
    return [content, *(_work_on(folder) if folder else ["", "", [], ascii(())])]


def inputs_of(source: Path) -> list[Path]:
    """A source or, for a corpus folder, that and all that it was read from."""
    if not is_corpus(source):
        return [source]
    manifest = read_manifest(source)
    paths = [source, *manifest.sources]
    for reading in manifest.readings:
        for delivery in reading.deliveries:
            paths += [*delivery.sources, (reading.options | delivery.options).get("metadata")]
    return [Path(path) for path in paths if isinstance(path, str | Path) and path]


def _is_same(first: Path, second: Path) -> bool:
    """By the file system's own word, since it may ignore case or know a file by several names."""
    with suppress(OSError, ValueError):
        return os.path.samefile(first, second)
    return False


def refuse_overwriting(path: Path, folder: Path, others: Iterable[Path] = ()) -> None:
    """Nothing is exported onto a corpus's sources or another input, or into a corpus's folder."""
    target = path.resolve()
    for own in dict.fromkeys([*inputs_of(folder), *others]):
        is_inside = any(_is_same(place, own) for place in (target, *target.parents))
        if is_inside and (target.is_file() or is_corpus(own)):
            whose = "this corpus" if own in inputs_of(folder) else "what this result is made from"
            raise ExplorerError(
                f"{path} belongs to {whose} and is never written to. Choose another name."
            )
