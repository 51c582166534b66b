"""Typing a column of cells as numbers, dates or text."""

import math
import re
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from datetime import date, datetime
from typing import Any, NamedTuple

import pyarrow as pa

from explorer.algorithms.arrays import bounds_of
from explorer.algorithms.strings import strings
from explorer.formats.columns import cell_text
from explorer.formats.contents import Cell

# In a column of numbers or dates only: among words, NA may be Namibia.
MISSING = {"", "-", "–", ".", "na", "n/a", "nan", "null", "none", "#n/a", "#div/0!", "#value!"}

_GROUPED = r"[1-9]\d{{0,2}}(?:[{} '’]\d{{3}})+"
_WHOLE = r"0|[1-9]\d{0,14}"  # longer ones, and those with a leading zero, are codes
_EXPONENT = r"(?:[eE][+-]?\d{1,3})?"
_WITH_POINT = re.compile(
    rf"[+-]?(?:(?:{_WHOLE}|{_GROUPED.format(',')})(?:\.\d+)?|\.\d+){_EXPONENT}"
)
_WITH_COMMA = re.compile(rf"[+-]?(?:{_WHOLE}|{_GROUPED.format('.')})(?:,\d+)?{_EXPONENT}")
_TIME = r"(?:[T, ] *\d\d?:\d\d.{0,20})?"
_YEAR_FIRST = re.compile(rf"(\d{{4}})[-/.](\d\d?)[-/.](\d\d?){_TIME}")
_YEAR_LAST = re.compile(rf"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{{4}}){_TIME}")
_NAMED_MONTHS = ("%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y", "%a %d %b %Y", "%Y %m")


class Typed(NamedTuple):
    values: pa.Array
    note: str = ""


def _number(pattern: re.Pattern[str], grouping: str) -> Callable[[str], float | None]:
    plain = str.maketrans({",": "."} | dict.fromkeys(f"{grouping} '’", ""))

    def parse(text: str) -> float | None:
        text = unicodedata.normalize("NFKC", text).replace("−", "-")
        number = float(text.translate(plain)) if pattern.fullmatch(text) else math.nan
        return number if math.isfinite(number) else None

    return parse


def _date(day_first: bool) -> Callable[[str], date | None]:
    def parse(text: str) -> date | None:
        with suppress(ValueError):
            if found := _YEAR_FIRST.fullmatch(text):
                return date(*map(int, found.groups()))
            if found := _YEAR_LAST.fullmatch(text):
                first, second, year = int(found[1]), int(found[3]), int(found[4])
                swapped = day_first or found[2] == "."
                return date(year, second, first) if swapped else date(year, first, second)
        if len(text) < 50 and re.fullmatch(r"\d{4}-\d\d|.*[A-Za-z]{3}.*\d{4}.*", text):
            words = " ".join(re.split(r"[-,. ]+", re.sub(f"{_TIME}$", "", text)))
            for layout in _NAMED_MONTHS:
                with suppress(ValueError):
                    return datetime.strptime(words, layout).date()
        return None

    return parse


def _read_all(texts: list[str], parse: Callable[[str], Any]) -> dict[str, Any] | None:
    values = {}
    for text in texts:
        if (value := parse(text)) is None:
            return None
        values[text] = value
    return values


def _disagreement(first: dict[str, Any] | None, second: dict[str, Any] | None) -> str | None:
    if first is None or second is None:
        return None
    return next((text for text in first if first[text] != second[text]), None)


def _why_text(texts: list[str]) -> str:
    """Names the odd value in a column that is otherwise numbers or dates."""
    sample = texts[:1000]
    for kind, parse in (("number", _number(_WITH_POINT, ",")), ("date", _date(True))):
        odd = [text for text in sample if parse(text) is None]
        if odd and len(odd) <= len(sample) / 3 and not odd[0].isdigit():
            return f"is kept as text, because “{odd[0][:40]}” is not a {kind}."
    return ""


def _type_single(cells: list[Cell]) -> Typed:
    texts = [cell_text(cell).strip() for cell in cells]
    present = [text for text in dict.fromkeys(texts) if text.lower() not in MISSING]
    as_text = strings(text or None for text in texts)
    if not present:
        return Typed(as_text)
    point = _read_all(present, _number(_WITH_POINT, ","))
    unsure = any(isinstance(cell, str) and ("." in cell or "," in cell) for cell in cells)
    comma = _read_all(present, _number(_WITH_COMMA, ".")) if unsure else None
    if numbers := point or comma:
        values = pa.array([numbers.get(text) for text in texts], pa.float64())
        if all(number.is_integer() and abs(number) < 1e15 for number in numbers.values()):
            values = values.cast(pa.int64())
        if odd := _disagreement(point, comma):
            return Typed(values, f"has “{odd}”, read with a decimal point as {numbers[odd]:g}.")
        return Typed(values)
    day_first, month_first = _read_all(present, _date(True)), _read_all(present, _date(False))
    if odd := _disagreement(day_first, month_first):
        note = f"is kept as text, because in “{odd}” the day or the month could be first."
        return Typed(as_text, f"{note} Write its dates as 2024-01-31.")
    if dates := day_first or month_first:
        return Typed(pa.array([dates.get(text) for text in texts], pa.date32()))
    return Typed(as_text, _why_text(present))


def type_column(cells: list[Cell]) -> Typed:
    """A note continues a sentence that starts with the column's name."""
    if not any(isinstance(cell, list) for cell in cells):
        return _type_single(cells)
    lists = [cell if isinstance(cell, list) else [] if cell is None else [cell] for cell in cells]
    values, note = _type_single([cell for each in lists for cell in each])
    bounds = bounds_of(pa.array(map(len, lists), pa.int32()).to_numpy())
    return Typed(pa.ListArray.from_arrays(bounds.astype("int32"), values), note)
