"""Where the program keeps corpora, the cache and settings."""

import hashlib
import os
import re
from collections.abc import Callable, Container, Sequence
from pathlib import Path

from platformdirs import user_data_path

from explorer.corpus.folder import SUFFIX
from explorer.formats.catalogue import CATALOGUE, catalogued_as
from explorer.formats.sources import printable


def home() -> Path:
    chosen = os.environ.get("CORPUS_EXPLORER_HOME")
    return (Path(chosen) if chosen else user_data_path("corpus-explorer", False)).resolve()


def corpora_folder() -> Path:
    return home() / "corpora"


def received_folder() -> Path:
    """Corpora from shared files. They lie apart, since no path in them may be followed."""
    return home() / "received"


def may_follow(
    folder: Path,
    name: str = "",
    built_in: Container[str] = (),
    is_download: Callable[[str], bool] = lambda name: False,
) -> bool:
    """Whether a name stored in a corpus may be used: outside the library, only if it is no path."""
    if folder.parent == corpora_folder() or name in built_in:
        return True
    # The corpus may be a stranger's, and a model's name can be that of a folder here too.
    return is_download(name) and not os.path.lexists(name)


def copies_folder() -> Path:
    """Copies of corpora on read-only volumes, where those needed a new index."""
    return home() / "copies"


def cache_folder() -> Path:
    return home() / "cache"


def models_folder() -> Path:
    return home() / "models"


def settings_file() -> Path:
    return home() / "settings.json"


def log_file() -> Path:
    return home() / "log.txt"


def pasted_folder() -> Path:
    return home() / "pasted"


def view_file(folder: Path) -> Path:
    """The window's state for a corpus. It names files, so it is never taken from a stranger's."""
    return home() / "views" / f"{hashlib.sha256(os.fsencode(folder)).hexdigest()[:16]}.json"


def corpus_name(sources: Sequence[Path]) -> str:
    first = printable(sources[0].name if sources[0].is_dir() else sources[0].stem)
    first = CATALOGUE[name].title if (name := catalogued_as(sources[0])) else first
    return first if len(sources) == 1 else f"{first} and {len(sources) - 1:,} more"


def safe_name(source: Path) -> str:
    return re.sub(r"[^A-Za-z0-9]+", "-", source.stem).strip("-")[:40] or "texts"


def folder_for(sources: Sequence[Path]) -> Path:
    """The usual name of these sources' corpus."""
    digest = hashlib.sha256(b"\0".join(map(os.fsencode, sources))).hexdigest()[:12]
    return corpora_folder() / f"{safe_name(sources[0])}-{digest}{SUFFIX}"
