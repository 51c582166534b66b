"""Measuring sheets before they are loaded, since an empty cell takes as much memory as any."""

import re
from zipfile import ZipFile

from explorer.formats.flow import Element
from explorer.formats.limits import check_extent
from explorer.formats.xml_trees import parse_part
from explorer.formats.zips import read_member

_FILLED_CELL = re.compile(rb"""[<:]c [^<>]*?\br=["']([A-Z]{1,7})(\d{1,10})["'][^<>/]*>""")


def _xlsx_extent(sheet: bytes) -> tuple[int, int]:
    last_row, letters = 0, set()
    for cell in _FILLED_CELL.finditer(sheet):
        letters.add(cell[1])
        last_row = max(last_row, int(cell[2]))
    columns = (sum((c - 64) * 26**i for i, c in enumerate(reversed(each))) for each in letters)
    return last_row, max(columns, default=0)


def _repeats(element: Element, what: str) -> int:
    name = f"{{urn:oasis:names:tc:opendocument:xmlns:table:1.0}}number-{what}-repeated"
    return int(element.get(name, 1))


def _ods_extent(table: Element) -> tuple[int, int]:
    rows = last_row = last_column = 0
    for row in table.iter("{*}table-row"):
        rows, columns = rows + _repeats(row, "rows"), 0
        for cell in row:
            columns += _repeats(cell, "columns")
            if len(cell) or any(name.endswith("value-type") for name in cell.attrib):
                last_row, last_column = rows, max(last_column, columns)
    return last_row, last_column


def check_sheets(archive: ZipFile, file_size: int) -> None:
    """Raise Unreadable if any XLSX or ODS sheet spans too many cells for the file's size."""
    for name in archive.namelist():
        if name == "content.xml":
            for table in parse_part(read_member(archive, name)).iter("{*}table"):
                check_extent(*_ods_extent(table), file_size)
        elif "worksheets/" in name and name.endswith(".xml"):
            check_extent(*_xlsx_extent(read_member(archive, name)), file_size)
