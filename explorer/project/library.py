"""Where the program keeps corpora, the cache and settings."""

import hashlib
import os
import re
from collections.abc import Sequence
from pathlib import Path

from platformdirs import user_data_path

from explorer.corpus.folder import SUFFIX
from explorer.formats.sources import printable


def home() -> Path:
    chosen = os.environ.get("CORPUS_EXPLORER_HOME")
    return (Path(chosen) if chosen else user_data_path("corpus-explorer", False)).resolve()


def corpora_folder() -> Path:
    return home() / "corpora"


def cache_folder() -> Path:
    return home() / "cache"


def corpus_name(sources: Sequence[Path]) -> str:
    first = printable(sources[0].name if sources[0].is_dir() else sources[0].stem)
    return first if len(sources) == 1 else f"{first} and {len(sources) - 1:,} more"


def folder_for(sources: Sequence[Path]) -> Path:
    """The same sources always get the same folder, and so the user's work on them."""
    digest = hashlib.sha256(b"\0".join(map(os.fsencode, sources))).hexdigest()[:12]
    name = re.sub(r"[^A-Za-z0-9]+", "-", sources[0].stem).strip("-")[:40] or "texts"
    return corpora_folder() / f"{name}-{digest}{SUFFIX}"
