"""The results that the user has pinned to a corpus's report, each as it was at the time."""

import time
from dataclasses import asdict
from pathlib import Path

from explorer.corpus.folder import lock
from explorer.errors import ExplorerError
from explorer.files import read_json, write_json
from explorer.formats.report_page import Pin


def _paths(folder: Path) -> list[Path]:
    return sorted((folder / "work").glob("pin-*.json"))


def read_pins(folder: Path) -> dict[str, Pin]:
    """By their stored names, in the report's order."""
    pins = {}
    for path in _paths(folder):
        try:
            pins[path.name] = Pin(**read_json(path))
        except (ValueError, TypeError) as error:
            raise ExplorerError(f"{path} cannot be read: {error}.") from None
    return pins


def add_pin(folder: Path, pin: Pin) -> None:
    with lock(folder):
        (folder / "work").mkdir(exist_ok=True)
        write_json(folder / "work" / f"pin-{time.time_ns():020}.json", asdict(pin))


def remove_pin(folder: Path, name: str) -> None:
    with lock(folder):
        for path in _paths(folder):
            if path.name == name:
                path.unlink()
