"""Flat arrays and Arrow tables in files: mapped where they are large, or else sealed."""

import json
import mmap
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from explorer.checksums import checksum
from explorer.files import patiently

Columns = dict[str, pa.Array]
# What reading a file that is missing, cut short or changed can raise.
DAMAGE = (OSError, ValueError, KeyError, TypeError, IndexError, RecursionError, pa.ArrowException)
_SEAL_BYTES = 33
_SLOW_TO_CHECK = 1 << 22  # bytes


def map_bytes(path: Path) -> mmap.mmap | bytes:
    """A file mapped into memory for reading, or empty bytes for an empty file."""
    with path.open("rb") as file:
        if not path.stat().st_size:
            return b""  # an empty file cannot be mapped
        return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)


def map_array(path: Path, dtype: str, length: int = -1) -> NDArray[Any]:
    """With a length, only that many values. Raises ValueError if there are fewer."""
    try:
        return np.frombuffer(map_bytes(path), dtype, length)
    except ValueError:
        raise ValueError(f"{path.name} is cut short") from None


def read_array(path: Path, dtype: str, part: slice) -> NDArray[Any]:
    """Some of the values. Reading, unlike mapping, leaves the file out of the process's memory."""
    size = np.dtype(dtype).itemsize
    with path.open("rb") as file:
        file.seek(int(part.start) * size)
        return np.frombuffer(file.read(int(part.stop - part.start) * size), dtype)


def write_array(path: Path, values: NDArray[Any], dtype: str, mode: str = "wb") -> None:
    """Write or append the values as a raw array; the write is not atomic."""
    with path.open(mode) as file:
        file.write(np.ascontiguousarray(values, dtype).data)


def write_table(path: Path, columns: dict[str, pa.Array]) -> None:
    """Write columns as an Arrow IPC file that can be mapped; the write is not atomic."""
    table = pa.table(columns)
    with path.open("wb") as file, pa.ipc.new_file(file, table.schema) as writer:
        writer.write_table(table)


def single_array(column: pa.ChunkedArray) -> pa.Array:
    """A chunked column as one array, with no copy if it has just one chunk."""
    return column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()


def _checked_columns(table: pa.Table) -> Columns:
    # The folder may come from anyone, and Arrow's kernels trust their offsets.
    table.validate(full=True)
    return {name: single_array(table[name]) for name in table.column_names}


@lru_cache(maxsize=64)
def _check_once(path: Path, *status: int) -> None:
    _mapped_table(path).validate(full=True)


def _mapped_table(path: Path) -> pa.Table:
    return pa.ipc.open_file(pa.py_buffer(map_bytes(path))).read_all()


def map_table(path: Path) -> Columns:
    """The columns of an Arrow file, mapped into memory; raises ValueError if it is broken."""
    try:
        table, status = _mapped_table(path), path.stat()
        if status.st_size < _SLOW_TO_CHECK:
            return _checked_columns(table)
        # Opening a corpus opens its index twice, first to see whether it is sound.
        _check_once(path, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
        return {name: single_array(table[name]) for name in table.column_names}
    except pa.ArrowException:
        raise ValueError(f"{path.name} is no whole table") from None


def seal(content: bytes) -> bytes:
    """With its checksum after it, on a line of its own."""
    return b"%s\n%s" % (content, checksum(content).encode())


def unseal(sealed: bytes) -> memoryview:
    """Raises ValueError if any of it has changed."""
    content = memoryview(sealed)[:-_SEAL_BYTES]
    if sealed[-_SEAL_BYTES:] != b"\n" + checksum(content).encode():
        raise ValueError("its checksum is wrong")
    return content


def packed(columns: Columns, about: Any = None) -> bytes:
    """A table as sealed bytes. `about` is any JSON that goes with it."""
    table = pa.table(columns, metadata={"about": json.dumps(about)})
    with pa.ipc.new_stream(sink := pa.BufferOutputStream(), table.schema) as writer:
        writer.write_table(table)
    return seal(sink.getvalue().to_pybytes())


def unpacked(sealed: bytes) -> tuple[Columns, Any]:
    """The columns and the JSON that `packed` stored; raises ValueError on a wrong checksum."""
    table = pa.ipc.open_stream(unseal(sealed)).read_all()
    return _checked_columns(table), json.loads(table.schema.metadata[b"about"])


def read_packed(path: Path) -> tuple[Columns, Any]:
    """The columns and the JSON in a file of `packed` bytes, with its checksum verified."""
    return unpacked(patiently(path.read_bytes))
