"""The corpora that were open lately."""

from pathlib import Path
from typing import NamedTuple

from explorer.errors import counted
from explorer.project.settings import Settings
from explorer.tasks.opening import CorpusInfo

_MOST = 10


class Recent(NamedTuple):
    """A lately opened corpus: its stored folder, name, source path and document count as text."""

    folder: str
    name: str
    place: str
    size: str


def recents(settings: Settings) -> list[Recent]:
    """The lately opened corpora from the settings, newest first, skipping malformed entries."""
    stored = (entry for entry in settings.get("recent", []) if isinstance(entry, list))
    return [Recent(*map(str, entry)) for entry in stored if len(entry) == len(Recent._fields)]


def remember(settings: Settings, corpus: CorpusInfo) -> None:
    """Put a corpus at the head of the list of recent ones in the settings."""
    size = counted(corpus.whole_documents, "document")
    latest = Recent(str(corpus.ref.folder), corpus.name, str(corpus.address[0]), size)
    others = [recent for recent in recents(settings) if recent.folder != latest.folder]
    settings.set("recent", [list(recent) for recent in [latest, *others][:_MOST]])


def forget(settings: Settings, folder: Path) -> None:
    """Take the corpus stored in a folder off the list of recent ones."""
    settings.set("recent", [list(r) for r in recents(settings) if r.folder != str(folder)])
