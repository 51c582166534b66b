"""The folder in which a large import keeps its checkpoints until it succeeds."""

import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from explorer.checksums import checksum
from explorer.corpus.checkpoints import Checkpoints
from explorer.files import discard

FEWEST_BYTES = 128 << 20  # of sources: less is imported in a few seconds
_PREFIX = ".unfinished-import-"
_KEPT_SECONDS = 7 * 24 * 3600


def _remove(folder: Path) -> None:
    """Unless an import is using it."""
    claim = folder.with_suffix(".lock")
    with suppress(Timeout, OSError):
        with FileLock(claim, timeout=0):
            discard(folder)
        discard(claim)


def unfinished_in(parent: Path, start: str = "") -> list[Path]:
    """The folders of checkpoints there."""
    return list({path.with_suffix("") for path in parent.glob(f"{_PREFIX}{start}*")})


def sweep_unfinished(parent: Path, *, every: bool = False) -> None:
    """Remove the checkpoints of imports that nobody has resumed for a week, or `every` one."""
    for folder in unfinished_in(parent):
        with suppress(OSError):
            if every or not folder.exists() or time.time() - folder.stat().st_mtime > _KEPT_SECONDS:
                _remove(folder)


@contextmanager
def resumable(place: Path, corpus: str, state: str, size: int) -> Iterator[Checkpoints | None]:
    """Checkpoints that stay in `place` if the block fails, or None for a small import.

    `state` tells this import of the corpus from others, whose checkpoints are removed.
    """
    start, own = (checksum(ascii(text).encode())[:12] for text in (corpus, state))
    folder = place / f"{_PREFIX}{start}-{own}"
    sweep_unfinished(place)
    for other in set(unfinished_in(place, start)) - {folder}:
        _remove(other)
    with ExitStack() as stack:
        checkpoints = None
        if size >= FEWEST_BYTES:
            with suppress(Timeout):  # the same import is running elsewhere
                stack.enter_context(FileLock(folder.with_suffix(".lock"), timeout=0))
                checkpoints = Checkpoints(folder)
        try:
            yield checkpoints
        except OSError:  # a full disk needs the room more
            if checkpoints:
                discard(folder)
            raise
    if checkpoints:
        _remove(folder)
