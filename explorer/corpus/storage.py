"""Flat arrays and Arrow tables in files that are mapped, not read."""

import mmap
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray


def map_bytes(path: Path) -> mmap.mmap | bytes:
    with path.open("rb") as file:
        if not path.stat().st_size:
            return b""  # an empty file cannot be mapped
        return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)


def map_array(path: Path, dtype: str) -> NDArray[Any]:
    return np.frombuffer(map_bytes(path), dtype)


def write_table(path: Path, columns: dict[str, pa.Array]) -> None:
    table = pa.table(columns)
    with path.open("wb") as file, pa.ipc.new_file(file, table.schema) as writer:
        writer.write_table(table)


def single_array(column: pa.ChunkedArray) -> pa.Array:
    return column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()


def map_table(path: Path) -> dict[str, pa.Array]:
    table = pa.ipc.open_file(pa.py_buffer(map_bytes(path))).read_all()
    # The folder may come from anyone, and Arrow's kernels trust their offsets.
    table.validate(full=True)
    return {name: single_array(table[name]) for name in table.column_names}
