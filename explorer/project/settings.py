"""Small state that the window stores as the user works: settings, and each corpus's view."""

import copy
import logging
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from explorer.files import read_json, write_json

# One thread keeps writes in order and the disk's delays away from the window.
_writer = ThreadPoolExecutor(1, "settings")


class Settings:
    """A JSON file of preferences. Whatever is missing or damaged takes its default."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._values = self._read()

    def _read(self) -> dict[str, Any]:
        try:
            values = read_json(self._path)
        except (OSError, ValueError, RecursionError):
            return {}
        return values if isinstance(values, dict) else {}

    def get(self, key: str, default: Any) -> Any:
        """A copy of the stored value, or `default` if it is missing or of another type."""
        value = self._values.get(key)
        return copy.deepcopy(value) if isinstance(value, type(default)) else default

    def set(self, key: str, value: Any) -> None:
        """Store a copy of a changed value, and write it to the file in the background."""
        if self._values.get(key) != value:
            self._values[key] = copy.deepcopy(value)
            _writer.submit(self._write, key, self._values[key])

    def _write(self, key: str, value: Any) -> None:
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            # Read again, so that another window's changes to other keys survive.
            write_json(self._path, self._read() | {key: value})
        except OSError as error:
            logging.getLogger(__name__).warning("Settings were not saved: %s", error)


def wait_for_writes() -> None:
    """Block until the background thread has written everything queued so far."""
    _writer.submit(lambda: None).result()
