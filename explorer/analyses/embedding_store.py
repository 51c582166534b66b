"""Embeddings on disk, found by their text: they outlive a stopped job, a new unit or an import."""

import os
import sqlite3
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np

from explorer.algorithms.arrays import Floats
from explorer.checksums import checksum

_TABLE = "CREATE TABLE IF NOT EXISTS texts (key TEXT PRIMARY KEY, passages BLOB, sum TEXT)"
_KEYS_IN_A_QUERY = 900  # older releases of SQLite take no more than 999


def _opened(place: Path | str) -> sqlite3.Connection:
    connection = sqlite3.connect(place, timeout=30)
    try:
        # Damage is told by checksums and costs only time, so no write waits for the disk.
        connection.execute("PRAGMA synchronous = OFF")
        connection.execute(_TABLE)
        if connection.execute("PRAGMA quick_check").fetchone() != ("ok",):
            raise sqlite3.DatabaseError
    except sqlite3.DatabaseError:
        connection.close()
        raise
    return connection


class EmbeddingStore:
    """A matrix of floats for each key. A damaged store starts anew, and without a place to
    write to, the work is merely not kept."""

    def __init__(self, path: Path | None) -> None:
        try:
            self._connection = _opened(path or ":memory:")
        except sqlite3.OperationalError:
            self._connection = _opened(":memory:")
        except sqlite3.DatabaseError:
            assert path is not None
            path.unlink()
            self._connection = _opened(path)
        with suppress(OSError):
            if path:
                os.utime(path)  # the cache drops what was used least recently

    def close(self) -> None:
        """Let go of the file."""
        self._connection.close()

    def read(self, keys: Sequence[str]) -> dict[str, Floats]:
        """Those of the keys that are stored and intact."""
        found = {}
        for first in range(0, len(keys), _KEYS_IN_A_QUERY):
            some = keys[first : first + _KEYS_IN_A_QUERY]
            query = f"SELECT * FROM texts WHERE key IN ({','.join('?' * len(some))})"
            for key, content, stored_sum in self._connection.execute(query, some):
                if checksum(content) == stored_sum:
                    values = np.frombuffer(content, "<f4")
                    found[key] = values[1:].reshape(-1, int(values[0]))
        return found

    def write(self, matrices: Iterable[tuple[str, Floats]]) -> None:
        """Store each after its width, unless the disk is full."""
        rows = []
        for key, matrix in matrices:
            content = np.append(matrix.shape[1], matrix).astype("<f4").tobytes()
            rows.append((key, content, checksum(content)))
        with suppress(sqlite3.OperationalError), self._connection:
            self._connection.executemany("INSERT OR REPLACE INTO texts VALUES (?, ?, ?)", rows)
