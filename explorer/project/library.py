"""Where the program keeps corpora, the cache and settings."""

import hashlib
import os
import re
from collections.abc import Sequence
from pathlib import Path

from platformdirs import user_data_path

from explorer.corpus.folder import SUFFIX, read_manifest
from explorer.errors import ExplorerError
from explorer.formats.catalogue import CATALOGUE, catalogued_as
from explorer.formats.sources import printable


def home() -> Path:
    chosen = os.environ.get("CORPUS_EXPLORER_HOME")
    return (Path(chosen) if chosen else user_data_path("corpus-explorer", False)).resolve()


def corpora_folder() -> Path:
    return home() / "corpora"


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


def refuse_overwriting(path: Path, folder: Path) -> None:
    """Nothing is exported onto a corpus's sources, or into the corpus's own folder."""
    target, manifest = path.resolve(), read_manifest(folder)
    sources = [*manifest.sources, *filter(None, [manifest.current.options.get("metadata")])]
    is_source = target.is_file() and any(target.is_relative_to(source) for source in sources)
    if is_source or target.is_relative_to(folder):
        raise ExplorerError(
            f"{path} belongs to this corpus and is never written to. Choose another name."
        )


def corpus_name(sources: Sequence[Path]) -> str:
    first = printable(sources[0].name if sources[0].is_dir() else sources[0].stem)
    first = CATALOGUE[name].title if (name := catalogued_as(sources[0])) else first
    return first if len(sources) == 1 else f"{first} and {len(sources) - 1:,} more"


def folder_for(sources: Sequence[Path]) -> Path:
    """The same sources always get the same folder, and so the user's work on them."""
    digest = hashlib.sha256(b"\0".join(map(os.fsencode, sources))).hexdigest()[:12]
    name = re.sub(r"[^A-Za-z0-9]+", "-", sources[0].stem).strip("-")[:40] or "texts"
    return corpora_folder() / f"{name}-{digest}{SUFFIX}"
