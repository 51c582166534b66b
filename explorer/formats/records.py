"""From records, which may nest and differ in their keys, to a table of documents."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from explorer.corpus.options import ReadOptions
from explorer.formats.contents import Cell, Contents
from explorer.formats.limits import DEEPEST_NESTING, check_extent, too_deep
from explorer.formats.tables import from_columns
from explorer.formats.text_columns import text_headings


def _check_depth(value: Any, depth: int) -> None:
    if depth > DEEPEST_NESTING:
        raise too_deep("values")
    for part in value.values() if isinstance(value, dict) else value:
        if isinstance(part, dict | list):
            _check_depth(part, depth + 1)


def _item(value: Any, depth: int) -> Cell:
    if not isinstance(value, dict | list | tuple):
        return value
    _check_depth(value, depth)
    return json.dumps(value, ensure_ascii=False, default=str)


def cells_of(
    record: dict[str, Any], prefix: str = "", depth: int = 1
) -> Iterator[tuple[str, Cell]]:
    """Nested objects become columns such as author.name."""
    if depth > DEEPEST_NESTING:
        raise too_deep("values")
    for key, value in record.items():
        if isinstance(value, dict):
            yield from cells_of(value, f"{prefix}{key}.", depth + 1)
        elif isinstance(value, list):
            yield prefix + key, [_item(part, depth + 2) for part in value]
        else:
            yield prefix + key, value


def from_records(
    records: Iterable[Any], options: ReadOptions, known: Iterable[str] = ()
) -> Contents:
    """Each record is an object, or a bare text. The `known` columns come first, even if empty."""
    columns: dict[str, list[Cell]] = {heading: [] for heading in known}
    rows = filled = 0
    for record in records:
        for heading, cell in cells_of(record if isinstance(record, dict) else {"text": record}):
            filled += 1
            cells = columns.setdefault(heading, [])
            if len(cells) != rows:
                check_extent(rows, len(columns), filled)
                cells.extend([None] * (rows - len(cells)))
            cells[rows:] = [cell]
        rows += 1
    if not rows:
        return Contents([], rows=[])
    # An object that is null in some records would leave an empty column beside its own.
    for parent in {heading.rpartition(".")[0] for heading in columns} & columns.keys():
        if all(cell is None for cell in columns[parent]):
            del columns[parent]
    check_extent(rows, len(columns), filled)
    for cells in columns.values():
        cells.extend([None] * (rows - len(cells)))
    return from_columns(columns, text_headings(columns, options), options)
