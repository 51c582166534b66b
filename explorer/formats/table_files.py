"""Writing tables as CSV, TSV, XLSX and JSON, a batch of rows at a time."""

import csv
import json
import math
from collections.abc import Iterable, Iterator
from datetime import date
from itertools import chain
from pathlib import Path
from typing import Any, TextIO

import pyarrow as pa

from explorer.errors import ExplorerError
from explorer.files import replacing
from explorer.formats.formula_guards import guarded

Batches = Iterable[pa.Table]
TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".json")
XLSX_CELL, XLSX_ROWS, XLSX_COLUMNS = 32_767, 1_048_576, 16_384
_FIRST_XLSX_DATE = date(1900, 3, 1)


def rows_of(batches: Batches) -> Iterator[tuple[Any, ...]]:
    """Yield each row of the Arrow batches as a tuple of Python values."""
    for batch in batches:
        yield from zip(*(column.to_pylist() for column in batch.columns), strict=True)


def flat(value: Any) -> Any:
    """A value for one cell: several are joined, and an undefined one is None."""
    if isinstance(value, list):
        return "; ".join(str(each) for each in value if each is not None)
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _inert(value: Any) -> Any:
    value = flat(value)
    return guarded(value) if isinstance(value, str) else value


def write_delimited(file: TextIO, names: list[str], batches: Batches, separator: str) -> None:
    """Write headings and rows to an open file, guarding cells that look like formulas."""
    plain = csv.writer(file, delimiter=separator)
    quoting = csv.writer(file, delimiter=separator, quoting=csv.QUOTE_NONNUMERIC)
    for row in chain([names], rows_of(batches)):
        cells = list(map(_inert, row))
        # Reading skips a space outside quotes, and would then see " -a" as a bare formula.
        has_space = any(isinstance(cell, str) and cell.startswith(" ") for cell in cells)
        (quoting if has_space else plain).writerow(cells)


def write_json_rows(file: TextIO, names: list[str], batches: Batches) -> None:
    """Write the rows to an open file as a JSON array of objects, one to a line."""
    encode = json.JSONEncoder(ensure_ascii=False, default=str, allow_nan=False).encode
    file.write("[")
    for number, row in enumerate(rows_of(batches)):
        values = (value if isinstance(value, list) else flat(value) for value in row)
        file.write(("," if number else "") + "\n" + encode(dict(zip(names, values, strict=True))))
    file.write("\n]")


def _write_cell(sheet: Any, row: int, column: int, value: Any, formats: dict[str, Any]) -> None:
    if isinstance(value, date) and value >= _FIRST_XLSX_DATE:
        sheet.write_datetime(row, column, value, formats["date"])
    elif isinstance(value, int | float):
        sheet.write_number(row, column, value)
    elif (text := str(value)).startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter would take such a text for its own markup.
        sheet.write_rich_string(row, column, text[0], text[1], text[2:])
    else:
        sheet.write_string(row, column, text, None if row else formats["heading"])


def _write_xlsx(draft: Path, name: str, names: list[str], batches: Batches) -> None:
    import xlsxwriter

    def refuse(cause: str) -> ExplorerError:
        return ExplorerError(f"{name} cannot hold {cause}. Export as CSV, TSV or JSON instead.")

    if len(names) > XLSX_COLUMNS:
        raise refuse(f"more than {XLSX_COLUMNS:,} columns")
    options = {"constant_memory": True, "use_zip64": True}
    with draft.open("wb") as file, xlsxwriter.Workbook(file, options) as book:
        formats = {"date": book.add_format({"num_format": "yyyy-mm-dd"})}
        formats["heading"] = book.add_format({"bold": True})
        sheet = book.add_worksheet()
        sheet.freeze_panes(1, 0)
        sheet.set_column(0, len(names) - 1, 14)
        for column, heading in enumerate(names):
            _write_cell(sheet, 0, column, heading, formats)
        for number, row in enumerate(rows_of(batches), start=1):
            if number >= XLSX_ROWS:
                raise refuse(f"more than {XLSX_ROWS - 1:,} rows")
            for column, value in enumerate(map(flat, row)):
                if isinstance(value, str) and len(value) > XLSX_CELL:
                    place = f"row {number:,}, column “{names[column]}”"
                    raise refuse(f"the text in {place}: a cell takes {XLSX_CELL:,} characters")
                if value is not None:
                    _write_cell(sheet, number, column, value, formats)


def write_table_file(path: Path, names: list[str], batches: Batches) -> None:
    """Write a table atomically, in the format of the path's ending; others are refused."""
    suffix = path.suffix.lower()
    if suffix not in TABLE_SUFFIXES:
        raise ExplorerError(f"{path.name}: a table is written as {', '.join(TABLE_SUFFIXES)}.")
    with replacing(path) as draft:
        if suffix == ".xlsx":
            _write_xlsx(draft, path.name, names, batches)
        elif suffix == ".json":
            with draft.open("w", encoding="utf-8") as file:
                write_json_rows(file, names, batches)
        else:
            # Excel reads UTF-8 only after a byte-order mark.
            with draft.open("w", encoding="utf-8-sig", newline="") as file:
                write_delimited(file, names, batches, "," if suffix == ".csv" else "\t")
