"""Strings that are gathered one by one, on disk if there may be many."""

import io
import mmap
import tempfile
import weakref
from array import array
from pathlib import Path
from typing import IO

import numpy as np
import pyarrow as pa

from explorer.algorithms.arrays import bounds_of
from explorer.algorithms.strings import Strings


class SpilledStrings:
    """With a folder, the bytes go to a file in it that has no name, and ends with the array."""

    def __init__(self, folder: Path | None) -> None:
        self._file: IO[bytes] = tempfile.TemporaryFile(dir=folder) if folder else io.BytesIO()  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._lengths = array("q")

    def append(self, value: str | None) -> None:
        """None is a null."""
        self._lengths.append(-1 if value is None else self._file.write(value.encode()))

    def array(self) -> Strings:
        """All the values so far."""
        lengths, content = np.array(self._lengths, np.int64), b""
        self._file.flush()
        if isinstance(self._file, io.BytesIO):
            content = self._file.getvalue()
        elif self._file.tell():
            content = mmap.mmap(self._file.fileno(), 0, access=mmap.ACCESS_READ)  # type: ignore[assignment]
        parts = np.packbits(lengths >= 0, bitorder="little"), bounds_of(lengths.clip(0)), content
        return pa.Array.from_buffers(
            pa.large_string(), len(lengths), list(map(pa.py_buffer, parts))
        )
