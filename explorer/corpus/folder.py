"""NAME.corpus on disk: a manifest that names its indexes, changed only by swapping it."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from explorer.corpus.index import Index
from explorer.corpus.options import ImportOptions
from explorer.errors import ExplorerError
from explorer.files import read_json, unique_name, write_json

FORMAT = 1
SUFFIX = ".corpus"
MANIFEST = "manifest.json"
# Beside the current one: enough for a script that compares tokenizers not to index each time.
_OTHER_READINGS = 3
_INDEX_NAME = re.compile(r"index-[0-9a-f]{12}")
_STAGING = ".partial-corpus-"


@dataclass(frozen=True)
class Reading:
    """An index, with the options and the state of the sources that it was made from."""

    index: str
    options: dict[str, Any]
    fingerprint: str
    texts: str = ""  # tells the same texts at another path


@dataclass(frozen=True)
class Manifest:
    """The first reading is the current one, which the window shows."""

    name: str
    sources: tuple[str, ...]
    readings: tuple[Reading, ...]

    @property
    def current(self) -> Reading:
        return self.readings[0]

    def reading_with(self, options: ImportOptions, fingerprint: str) -> Reading | None:
        wanted = (options.plain(), fingerprint)
        return next((r for r in self.readings if (r.options, r.fingerprint) == wanted), None)

    def including(self, reading: Reading, *, as_current: bool) -> "Manifest":
        others = [other for other in self.readings if other.options != reading.options]
        leads = as_current or not others or self.current.options == reading.options
        others.insert(0 if leads else 1, reading)
        return replace(self, readings=tuple(others[: 1 + _OTHER_READINGS]))


def is_corpus(path: Path) -> bool:
    return (path / MANIFEST).is_file() and (path.suffix == SUFFIX or any(path.glob("index-*")))


def _refuse_links(folder: Path) -> None:
    """A folder from a stranger must not lead to any other file."""
    for parent, folders, files in os.walk(folder):
        for path in (Path(parent, name) for name in folders + files):
            if path.is_symlink() or (path.exists() and not (path.is_file() or path.is_dir())):
                raise ExplorerError(f"{path} is a link or a device, which a corpus never holds.")


def read_manifest(folder: Path) -> Manifest:
    _refuse_links(folder)
    try:
        stored = read_json(folder / MANIFEST)
        if stored["format"] > FORMAT:
            raise ExplorerError(
                f"{folder} was made by a newer Corpus Explorer (format {stored['format']}; this "
                f"one reads up to {FORMAT}). Update the program to open it."
            )
        readings = tuple(Reading(**reading) for reading in stored["readings"])
        if not readings or not all(_INDEX_NAME.fullmatch(r.index) for r in readings):
            raise ValueError("it names no index of its own")
        return Manifest(str(stored["name"]), tuple(map(str, stored["sources"])), readings)
    except (OSError, ValueError, KeyError, TypeError, RecursionError) as error:
        raise ExplorerError(f"{folder / MANIFEST} cannot be read: {error}.") from None


def _write_manifest(folder: Path, manifest: Manifest) -> None:
    write_json(folder / MANIFEST, {"format": FORMAT, **asdict(manifest)})


def lock(folder: Path) -> FileLock:
    """Held by whoever changes the folder. Readers need none."""
    return FileLock(folder / ".lock")


@contextmanager
def staging(folder: Path) -> Iterator[Path]:
    """An empty index folder beside the corpus, which vanishes unless it is published."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    sweep_staging(folder.parent)
    area = folder.with_name(_STAGING + unique_name())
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
        shutil.rmtree(area, ignore_errors=True)
        claim.unlink(missing_ok=True)


def remove(folder: Path) -> None:
    """Moved aside first, so that a crash cannot leave half a corpus in its place."""
    with staging(folder) as aside:
        folder.rename(aside / "removed")


def sweep_staging(parent: Path) -> None:
    """Remove what killed imports left. A live import holds the lock beside its folder."""
    for claim in parent.glob(f"{_STAGING}*.lock"):
        with suppress(Timeout, OSError):
            with FileLock(claim, timeout=0):
                shutil.rmtree(claim.with_suffix(""), ignore_errors=True)
            claim.unlink(missing_ok=True)


def publish(folder: Path, staged: Path, manifest: Manifest, *, as_current: bool) -> str:
    """Move in a staged index, the only reading of `manifest`. Returns the index to use."""
    reading = manifest.current
    if not (folder / MANIFEST).exists():
        _write_manifest(staged.parent, manifest)
        with suppress(OSError):
            folder.rmdir()
        try:
            staged.parent.rename(folder)
            return reading.index
        except OSError:
            if not (folder / MANIFEST).exists():  # otherwise another import came first
                raise
    with lock(folder):
        merged = replace(read_manifest(folder), name=manifest.name, sources=manifest.sources)
        # Another process may have just made the same index, and be reading it.
        twin = merged.reading_with(ImportOptions.of(reading.options), reading.fingerprint)
        if twin and is_sound(folder, twin):
            reading = twin
        else:
            staged.rename(folder / staged.name)
        _swap(folder, merged.including(reading, as_current=as_current))
    return reading.index


def is_sound(folder: Path, reading: Reading) -> bool:
    try:
        Index(folder / reading.index)
    except ExplorerError:
        return False
    return True


def make_current(folder: Path, reading: Reading) -> None:
    with lock(folder):
        manifest = read_manifest(folder)
        if reading in manifest.readings:
            _swap(folder, manifest.including(reading, as_current=True))


def _swap(folder: Path, manifest: Manifest) -> None:
    _write_manifest(folder, manifest)
    kept = {reading.index for reading in manifest.readings}
    for index in folder.glob("index-*"):
        if _INDEX_NAME.fullmatch(index.name) and index.name not in kept:
            # Windows refuses while the files are mapped; the next change tries again.
            shutil.rmtree(index, ignore_errors=True)
