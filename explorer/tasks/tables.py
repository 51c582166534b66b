"""Sorting, copying and exporting a result's table."""

import io
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.algorithms.arrays import Ints
from explorer.algorithms.strings import as_numpy
from explorer.analyses.base import Context, Request
from explorer.analyses.results import Table
from explorer.corpus.folding import alphabetical_order
from explorer.errors import ExplorerError
from explorer.formats.table_files import write_delimited, write_table_file
from explorer.monitor import Monitor
from explorer.tasks.base import Task, WriteFile

MOST_COPIED = 20_000_000  # characters; more would stall whatever it is pasted into
_SORTED_CHARACTERS = 200


def sort_order(table: Table, name: str, *, descending: bool) -> Ints:
    """Stable, with blanks last in both directions."""
    values = table.column(name)
    if pa.types.is_list(values.type):
        values = pc.binary_join(values.cast(pa.list_(pa.string())), "; ").cast(pa.large_string())
    if pa.types.is_large_string(values.type):
        heads = pc.utf8_slice_codeunits(values, 0, _SORTED_CHARACTERS)
        return alphabetical_order(heads, descending=descending)
    order = pc.array_sort_indices(values, order="descending" if descending else "ascending")
    return as_numpy(order).astype(np.int64)


def watched_batches(table: Table, rows: Ints | None, monitor: Monitor) -> Iterator[pa.Table]:
    """A table's rows in Arrow batches, reporting progress as they are taken."""
    done, total = 0, len(table if rows is None else rows)
    for batch in table.batches(rows):
        monitor.progress("Writing rows", done, total)
        done += len(batch)
        yield batch


@dataclass(frozen=True)
class SortTable(Task):
    """Returns the row order that sorts a result's table by one column."""

    request: Request
    table: str
    column: str
    descending: bool

    def run(self, context: Context) -> Ints:
        table = context.answer(self.request)[self.table]
        return sort_order(table, self.column, descending=self.descending)


@dataclass(frozen=True, eq=False)
class CopyTable(Task):
    """The rows as tab-separated text, for the clipboard."""

    request: Request
    table: str
    rows: Ints | None = None

    @property
    def is_quick(self) -> bool:
        return self.rows is not None and len(self.rows) < 1000

    def run(self, context: Context) -> str:
        table, text = context.answer(self.request)[self.table], io.StringIO(newline="")

        def within_limit() -> Iterator[pa.Table]:
            for batch in watched_batches(table, self.rows, context):
                if text.tell() + batch.nbytes > MOST_COPIED:
                    raise ExplorerError("That is too much for the clipboard. Export it to a file.")
                yield batch

        write_delimited(text, table.names, within_limit(), "\t")
        return text.getvalue()


@dataclass(frozen=True, eq=False)
class ExportTable(WriteFile):
    """Writes a result's table, or some of its rows, to a file, and returns the path."""

    request: Request
    table: str
    path: Path
    rows: Ints | None = None

    def run(self, context: Context) -> Path:
        self.request.refuse_overwriting(self.path)
        table = context.answer(self.request)[self.table]
        write_table_file(self.path, table.names, watched_batches(table, self.rows, context))
        return self.path
