"""JSON Lines: a document per line, its keys as columns."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from explorer.corpus.options import ReadOptions
from explorer.errors import counted, listing
from explorer.formats.columns import from_columns, text_heading
from explorer.formats.contents import Cell, Contents, Unreadable
from explorer.formats.decoding import decode

# Not strict, so that a raw tab inside a string is text.
_DECODER = json.JSONDecoder(strict=False)
_BETWEEN_RECORDS = re.compile(r"[\s,]*")
_DEEPEST = 20


def _cells(record: dict[str, Any], prefix: str = "", depth: int = 0) -> Iterator[tuple[str, Cell]]:
    """Nested objects become columns such as author.name."""
    for key, value in record.items():
        if isinstance(value, dict) and depth < _DEEPEST:
            yield from _cells(value, f"{prefix}{key}.", depth + 1)
        elif isinstance(value, dict | list):
            parts = value if isinstance(value, list) else [value]
            yield (
                prefix + key,
                [
                    json.dumps(part, ensure_ascii=False) if isinstance(part, dict | list) else part
                    for part in parts
                ],
            )
        else:
            yield prefix + key, value


def from_records(records: Iterable[Any], options: ReadOptions) -> Contents:
    """Each record is an object, or a bare text."""
    columns: dict[str, list[Cell]] = {}
    rows = 0
    for record in records:
        for heading, cell in _cells(record if isinstance(record, dict) else {"text": record}):
            cells = columns.setdefault(heading, [])
            cells.extend([None] * (rows - len(cells)))
            cells[rows:] = [cell]
        rows += 1
    if not rows:
        return Contents([], rows=[])
    for cells in columns.values():
        cells.extend([None] * (rows - len(cells)))
    return from_columns(columns, text_heading(columns, next(iter(options.text_column), "")))


def _lines(text: str) -> Iterator[str]:
    line_end = "\n" if "\n" in text else "\r"
    start = 0
    while start < len(text):
        end = text.find(line_end, start) + 1 or len(text)
        yield text[start:end]
        start = end


def _records(text: str, damaged: dict[int, str]) -> Iterator[Any]:
    for number, line in enumerate(_lines(text), start=1):
        if line := line.strip().removesuffix(","):
            try:
                value = _DECODER.decode(line)
            except (ValueError, RecursionError) as error:
                damaged[number] = getattr(error, "msg", "Too deep or too long a value")
                continue
            yield from value if isinstance(value, list) else [value]


def _whole_values(text: str) -> list[Any] | None:
    """The records of a file that spreads them over lines, as an array or one after another."""
    records, position = [], 0
    try:
        while (position := _skip_between(text, position)) < len(text):
            value, position = _DECODER.raw_decode(text, position)
            records.extend(value if isinstance(value, list) else [value])
    except (ValueError, RecursionError):
        return None
    return records


def _skip_between(text: str, position: int) -> int:
    between = _BETWEEN_RECORDS.match(text, position)
    return between.end() if between else position


def read_lines(data: bytes, options: ReadOptions) -> Contents:
    text = decode(data, options.encoding)
    damaged: dict[int, str] = {}
    records = list(_records(text, damaged))
    if damaged and (whole := _whole_values(text)) is not None:
        return from_records(whole, options)
    if not damaged:
        return from_records(records, options)
    line, cause = next(iter(damaged.items()))
    if len(damaged) > len(records):
        raise Unreadable(f"line {line} is not valid JSON ({cause})")
    contents = from_records(records, options)
    contents.notes.append(
        f"Skipped {counted(len(damaged), 'line')} of invalid JSON: "
        f"{listing(map(str, damaged))} (line {line}: {cause})."
    )
    return contents
