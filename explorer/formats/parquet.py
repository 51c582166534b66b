"""Parquet: a document per row."""

from collections.abc import Iterator
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from explorer.corpus.options import ReadOptions
from explorer.errors import listing
from explorer.formats.contents import Contents
from explorer.formats.limits import Allowance, check_extent
from explorer.formats.records import from_records

_BATCH_ROWS = 1024


def _plain(column: pa.Array) -> pa.Array | None:
    """None for bytes that are not text, such as pictures."""
    if pa.types.is_timestamp(column.type):
        return column.cast(pa.timestamp("us", column.type.tz), safe=False)
    if "binary" not in str(column.type):
        return column
    try:
        return column.cast(pa.large_string())
    except pa.ArrowException:
        return None


def _records(file: pq.ParquetFile, size: int, left_out: set[str]) -> Iterator[dict[str, Any]]:
    # A value stored once may stand for a million rows, so the stated sizes are not enough.
    allowance = Allowance(size)
    for batch in file.iter_batches(_BATCH_ROWS, use_threads=False):
        allowance.spend(batch.nbytes)
        columns = dict(zip(batch.column_names, map(_plain, batch.columns), strict=True))
        left_out.update(name for name, column in columns.items() if column is None)
        yield from pa.table({n: c for n, c in columns.items() if n not in left_out}).to_pylist()


def read(data: bytes, options: ReadOptions) -> Contents:
    """A Parquet file's rows as documents, leaving out columns of binary data with a note."""
    file = pq.ParquetFile(pa.BufferReader(data))
    about = file.metadata
    check_extent(about.num_rows, about.num_columns, len(data))
    groups = map(about.row_group, range(about.num_row_groups))
    Allowance(len(data)).spend(sum(group.total_byte_size for group in groups))
    left_out: set[str] = set()
    contents = from_records(_records(file, len(data), left_out), options)
    if left_out:
        contents.notes.append(f"Columns of binary data were left out: {listing(sorted(left_out))}.")
    return contents
