"""NAME.corpus on disk: locking it, building beside it, and deleting it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from explorer.corpus.keys import spare_keys_file
from explorer.corpus.manifest import INDEX_NAME, MANIFEST, Manifest, write_manifest
from explorer.errors import ExplorerError
from explorer.files import discard, is_writable, unique_name

SUFFIX = ".corpus"
_STAGING = ".partial-corpus-"
_DELETED = "deleted"


def is_corpus(path: Path) -> bool:
    """Whether a folder has an index, or is NAME.corpus with a manifest, and is not deleted."""
    has_index = any(INDEX_NAME.fullmatch(f.parent.name) for f in path.glob("index-*/index.json"))
    is_named = path.suffix == SUFFIX and (path / MANIFEST).is_file()
    return (has_index or is_named) and not is_deleted(path)


def refuse_links(folder: Path) -> None:
    """A folder from a stranger must not lead to any other file."""
    for entry in os.scandir(folder):
        if entry.is_dir(follow_symlinks=False):
            with suppress(FileNotFoundError):
                refuse_links(Path(entry.path))
        elif not entry.is_file(follow_symlinks=False):
            raise ExplorerError(f"{entry.path} is a link or a device, which a corpus never holds.")


def lock(folder: Path) -> FileLock:
    """Held by whoever changes the folder. Readers need none."""
    if not is_writable(folder):
        raise ReadOnly(folder)
    return FileLock(folder / ".lock", is_singleton=True)


class ReadOnly(ExplorerError):
    """Raised on an attempt to change a corpus whose folder cannot be written to."""

    def __init__(self, folder: Path) -> None:
        super().__init__(
            f"{folder.name} is open for reading only, since its folder cannot be written to. "
            "To change it, open a copy."
        )


@contextmanager
def staging(folder: Path) -> Iterator[Path]:
    """An empty index folder, in a hidden one beside the corpus that vanishes after the block."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    # A corpus that is a volume of its own, or lies in another's folder, is built inside itself.
    place = folder if is_corpus(folder) else folder.parent
    sweep_staging(place)
    area = place / (_STAGING + unique_name())
    claim = area.with_suffix(".lock")
    try:
        with FileLock(claim):
            index = area / f"index-{unique_name()}"
            index.mkdir(parents=True)
            yield index
    except OSError as error:
        if error.filename is None or str(error.filename).startswith(str(area)):
            error.filename = str(folder)  # the name that the user knows
        raise
    finally:
        discard(area)
        if not area.exists():
            discard(claim)


def sweep_staging(parent: Path) -> None:
    """Remove what killed imports left. A live import holds the lock beside its folder."""
    for claim in parent.glob(f"{_STAGING}*.lock"):
        with suppress(Timeout, OSError):
            with FileLock(claim, timeout=0):
                discard(claim.with_suffix(""))
            if not claim.with_suffix("").exists():
                discard(claim)


def is_deleted(folder: Path) -> bool:
    """Whether a corpus folder is marked as deleted, though some of its files may remain."""
    return (folder / _DELETED).is_file() and folder.suffix == SUFFIX


def remove(folder: Path) -> None:
    """Marked first. What a crash leaves, or Windows keeps for being mapped, goes next time."""
    (folder / _DELETED).touch()
    for entry in folder.iterdir():
        if entry.name != _DELETED:
            discard(entry)
    if [entry.name for entry in folder.iterdir()] == [_DELETED]:
        discard(folder)


def swap_manifest(folder: Path, manifest: Manifest) -> None:
    """Write the new manifest, then delete the indexes that it does not list."""
    write_manifest(folder, manifest)
    kept = {reading.index for reading in manifest.readings}
    for index in folder.glob("index-*"):
        if INDEX_NAME.fullmatch(index.name) and index.name not in kept:
            # Windows refuses while the files are mapped; the next change tries again.
            for path in (
                index / "index.json",
                index / "reading.json",
                index,
                spare_keys_file(index),
            ):
                discard(path)
