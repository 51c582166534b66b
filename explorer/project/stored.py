"""The corpora in the library: listing them, deleting one, and finding work whose source moved."""

import os
import shutil
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from explorer.corpus import folder as store
from explorer.errors import ExplorerError
from explorer.files import draft_of
from explorer.project.library import cache_folder, corpora_folder, pasted_folder, view_file


@dataclass(frozen=True)
class StoredCorpus:
    """`problem` says why it cannot be opened."""

    folder: Path
    name: str
    sources: tuple[str, ...]
    size: int
    changed: float
    has_work: bool
    has_sources: bool
    problem: str = ""

    @property
    def is_pasted(self) -> bool:
        return len(self.sources) == 1 and Path(self.sources[0]).parent.parent == pasted_folder()


def size_of(folder: Path) -> int:
    total = 0
    for parent, _, names in os.walk(folder):
        for name in names:
            with suppress(OSError):
                total += os.lstat(os.path.join(parent, name)).st_size
    return total


def _folders() -> list[Path]:
    return sorted(corpora_folder().glob(f"*{store.SUFFIX}"))


def _described(folder: Path) -> StoredCorpus:
    try:
        manifest, problem = store.read_manifest(folder), ""
    except ExplorerError as error:
        manifest, problem = store.Manifest(folder.stem, (), ()), str(error)
    return StoredCorpus(
        folder,
        manifest.name,
        manifest.sources,
        size_of(folder),
        folder.stat().st_mtime,
        (folder / "work" / "work.json").exists(),
        all(map(os.path.exists, manifest.sources)),
        problem,
    )


def stored_corpora() -> list[StoredCorpus]:
    return sorted(map(_described, _folders()), key=lambda corpus: -corpus.changed)


def delete_corpus(folder: Path) -> None:
    """The index, the user's work and the cached results. The user's files are never touched."""
    if folder not in _folders():
        raise ExplorerError(f"{folder} is not in the library.")
    indexes = [index.name for index in folder.glob("index-*")]
    corpus = _described(folder)
    store.remove(folder)
    if corpus.is_pasted:
        Path(corpus.sources[0]).unlink(missing_ok=True)
    view_file(folder).unlink(missing_ok=True)
    for result in (path for index in indexes for path in cache_folder().glob(f"{index}-*")):
        with suppress(OSError):
            result.unlink()


def inherit_work(folder: Path) -> None:
    """Give a new corpus a copy of the work on the same texts, if their source has since moved."""
    own = store.read_manifest(folder).current.texts
    for other in sorted(_folders(), key=lambda path: -path.stat().st_mtime):
        try:
            manifest = store.read_manifest(other)
        except ExplorerError:
            continue
        is_same = any(reading.texts == own for reading in manifest.readings)
        if is_same and (other / "work").is_dir() and not all(map(os.path.exists, manifest.sources)):
            with store.lock(folder):
                if not (folder / "work").exists():
                    shutil.copytree(other / "work", draft := draft_of(folder / "work"))
                    draft.rename(folder / "work")
            return
