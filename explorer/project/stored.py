"""The corpora in the library: listing them, deleting one, and finding the one for some sources."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from itertools import count
from pathlib import Path

import numpy as np

from explorer.algorithms.arrays import Ints, is_in
from explorer.corpus import folder as store
from explorer.corpus.appending import link_or_copy
from explorer.corpus.documents import Metadata
from explorer.corpus.keys import read_keys
from explorer.corpus.manifest import Manifest, read_manifest, write_manifest
from explorer.corpus.matching.matcher import match
from explorer.corpus.matching.reading import TELLING_BYTES, ReadDocuments
from explorer.corpus.storage import DAMAGE
from explorer.errors import ExplorerError
from explorer.files import discard, patiently, unique_name
from explorer.monitor import Monitor
from explorer.project import format_1
from explorer.project.catalogue import Catalogue
from explorer.project.library import (
    cache_folder,
    cache_prefix,
    corpora_folder,
    folder_for,
    pasted_folder,
    received_folder,
    view_file,
)
from explorer.project.work_files import WorkFiles

_SMALL, _SMALL_BYTES = 200, 1 << 20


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
        """Whether its one source is text that was pasted into the program."""
        return len(self.sources) == 1 and Path(self.sources[0]).parent.parent == pasted_folder()


def size_of(folder: Path) -> int:
    """A file that has several names counts once."""
    sizes: dict[object, int] = {}
    for parent, _, names in os.walk(folder):
        for path in (os.path.join(parent, name) for name in names):
            with suppress(OSError):
                status = os.lstat(path)
                sizes[status.st_ino or path] = status.st_size
    return sum(sizes.values())


def _folders(*parents: Path) -> list[Path]:
    """Those that were deleted while in use are cleared away."""
    every = sorted(path for parent in parents for path in parent.glob(f"*{store.SUFFIX}"))
    deleted = list(filter(store.is_deleted, every))
    for folder in deleted:
        with suppress(OSError):
            store.remove(folder)
    return [folder for folder in every if folder not in deleted]


def corpus_folders() -> list[Path]:
    """Those of the library, imported and received."""
    return _folders(corpora_folder(), received_folder())


def _manifests() -> Iterator[tuple[Path, Manifest]]:
    """Of the corpora that were made from sources here, the last changed first."""
    for folder in sorted(_folders(corpora_folder()), key=lambda path: -path.stat().st_mtime):
        with suppress(ExplorerError, OSError):
            yield folder, read_manifest(folder)


def has_work(folder: Path) -> bool:
    """Whether a corpus holds annotation or any of the user's work, in either format."""
    is_annotated = any(folder.glob("annotation/*/*.arrow"))
    return (
        is_annotated
        or format_1.has_work(folder)
        or WorkFiles(folder).latest().catalogue != Catalogue()
    )


def _described(folder: Path) -> StoredCorpus:
    try:
        manifest, problem = read_manifest(folder), ""
        sources = (*manifest.sources, *(p for each in manifest.additions for p in each.sources))
    except ExplorerError as error:
        manifest, problem, sources = Manifest(folder.stem, (), ()), str(error), ()
    return StoredCorpus(
        folder,
        manifest.name,
        sources,
        size_of(folder),
        folder.stat().st_mtime,
        has_work(folder),
        bool(sources) and all(map(os.path.exists, sources)),
        problem,
    )


def stored_corpora() -> list[StoredCorpus]:
    """The library's corpora, imported and received, with the most recently changed first."""
    every = map(_described, corpus_folders())
    return sorted(every, key=lambda corpus: -corpus.changed)


def delete_corpus(folder: Path) -> None:
    """The index, the user's work and the cached results. The user's files are never touched."""
    if folder not in corpus_folders():
        raise ExplorerError(f"{folder} is not in the library.")
    prefixes = [cache_prefix(folder), *(index.name for index in folder.glob("index-*"))]
    corpus = _described(folder)
    store.remove(folder)
    if corpus.is_pasted:
        discard(Path(corpus.sources[0]))
    discard(view_file(folder))
    for result in (path for prefix in prefixes for path in cache_folder().glob(f"{prefix}-*")):
        discard(result)


def _names(sources: Sequence[Path]) -> tuple[str, ...]:
    return tuple(map(str, sources))


def find_corpus(sources: Sequence[Path]) -> Path | None:
    """The library's corpus of these sources. One that has moved keeps the name of its folder."""
    usual = folder_for(sources)
    with suppress(ExplorerError):
        if store.is_corpus(usual) and read_manifest(usual).sources in (_names(sources), ()):
            return usual
    return next((folder for folder, own in _manifests() if own.sources == _names(sources)), None)


def free_folder(sources: Sequence[Path]) -> Path:
    """The same for processes that import the same sources at once."""
    usual = folder_for(sources)
    names = (usual.with_stem(f"{usual.stem}-{n}") if n else usual for n in count())
    return find_corpus(sources) or next(folder for folder in names if not folder.exists())


def strays(sources: Sequence[Path]) -> Iterator[tuple[Path, Manifest]]:
    """The corpora whose sources are gone, or once were these."""
    for folder, manifest in _manifests():
        if _names(sources) in manifest.former or not all(map(os.path.exists, manifest.sources)):
            yield folder, manifest


def _share_of_equal(read: Ints, stored: Ints, new: ReadDocuments) -> float:
    own = [new.read_hashes, new.text_hashes]
    rows, fresh = (np.unique(hashes, return_index=True)[1] for hashes in (read, own[0]))
    is_old = np.isin(own[0][fresh], read) | np.isin(own[1][fresh], stored)
    is_same = len(read) == len(new) and is_old.all()
    if not len(rows) or not (is_same or (new.sizes[fresh][is_old] >= TELLING_BYTES).any()):
        return 0.0
    return float(np.mean(np.isin(read[rows], own) | np.isin(stored[rows], own)))


def _share_recognised(old: ReadDocuments, new: ReadDocuments) -> float:
    """In a small corpus a few corrections would outweigh the equal texts."""
    if max(len(old), len(new)) > _SMALL or old.sizes.sum() + new.sizes.sum() > _SMALL_BYTES:
        return 0.0
    is_found = is_in(old.keys, match(new, [old], Monitor()).keys)
    return float(is_found.mean()) if (old.sizes[is_found] >= TELLING_BYTES).any() else 0.0


def share_kept(folder: Path, manifest: Manifest, new: ReadDocuments) -> float:
    """How much of a corpus's first delivery is among some new documents, from 0 to 1.

    Two surveys may both hold little but yes and no, so short texts alone must all be the same.
    """
    shares = [0.0]
    for index in (folder / reading.index for reading in manifest.readings):
        with suppress(ExplorerError, *DAMAGE):
            if manifest.format == 1:
                shares.append(_share_of_equal(hashes := format_1.text_hashes(index), hashes, new))
            else:
                old = ReadDocuments.stored(index)
                old = old.take(np.arange(len(old))[: old.first_delivery])
                equal = _share_of_equal(old.read_hashes, old.text_hashes, new)
                shares.append(equal if equal == 1 else max(equal, _share_recognised(old, new)))
    return max(shares)


def corpus_with(sources: Sequence[Path], sample: Metadata) -> tuple[Path, Manifest, int] | None:
    """Another corpus with work that has most of a sample of these sources' texts, and its size."""
    if (own := find_corpus(sources)) and has_work(own):
        return None
    hashes = np.asarray(sample.origins.read_hashes)
    rows = np.unique(hashes, return_index=True)[1]
    for folder, manifest in _manifests():
        if folder != own and manifest.sources and has_work(folder):
            with suppress(ExplorerError, *DAMAGE):
                index = folder / manifest.current.index
                known = (
                    format_1.text_hashes(index)
                    if manifest.format == 1
                    else read_keys(index)["read_hash"]
                )
                shared = np.count_nonzero(is_in(hashes[rows], known))
                if 2 * shared >= max(min(len(rows), len(known)), 4):
                    return folder, manifest, len(known)
    return None


def copy_corpus(source: Path, target: Path, *, linking: bool = False) -> None:
    """Without permissions, so that the copy can be written to. It appears whole or not at all."""
    with store.staging(target) as staged:
        for path in sorted(source.rglob("*")):
            own = path.relative_to(source)
            if path.is_file() and not any(part.startswith(".") for part in own.parts):
                (staged / own).parent.mkdir(parents=True, exist_ok=True)
                link_or_copy(path, staged / own, linking=linking)
        patiently(lambda: target.exists() or staged.rename(target))


def keep_as_it_is(folder: Path) -> None:
    """If its sources are gone, put a copy in the library, since its texts may be nowhere else."""
    copy, manifest = folder.with_stem(f"kept-{unique_name()}"), read_manifest(folder)
    if manifest.sources and all(map(os.path.exists, manifest.sources)):
        return
    copy_corpus(folder, copy, linking=True)
    name = f"{manifest.name} (as of {date.today()})"
    write_manifest(copy, replace(manifest, name=name, sources=(), former=()))
