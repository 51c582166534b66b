"""Writing files so that a crash leaves either the old one or the new one."""

import json
import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

RESOURCES = Path(__file__).parent / "resources"


def unique_name() -> str:
    return uuid.uuid4().hex[:12]


def flush_to_disk(path: Path) -> None:
    with path.open("r+b") as file:
        os.fsync(file.fileno())


def _draft_prefix(path: Path) -> str:
    return f".{path.name[:50]}.partial-"


def draft_of(path: Path) -> Path:
    return path.with_name(_draft_prefix(path) + unique_name())


@contextmanager
def replacing(path: Path, *, durable: bool = True) -> Iterator[Path]:
    """Yield a draft to write, which takes the place of `path` only if the block succeeds."""
    draft = draft_of(path)
    try:
        yield draft
        if durable:
            flush_to_disk(draft)
        draft.replace(path)
    except OSError as error:
        if error.filename is None or Path(error.filename) == draft:
            error.filename = str(path)
        raise
    finally:
        draft.unlink(missing_ok=True)


def remove_drafts(path: Path) -> None:
    """Delete what a process that was killed while writing `path` left behind."""
    for entry in path.parent.iterdir():
        if entry.name.startswith(_draft_prefix(path)):
            shutil.rmtree(entry) if entry.is_dir() else entry.unlink(missing_ok=True)


def write_json(path: Path, content: Any) -> None:
    with replacing(path) as draft:
        draft.write_text(json.dumps(content, indent=1), encoding="utf-8")


def read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())
