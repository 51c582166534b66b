"""Reading one date, as people and spreadsheets write it. A time of day is allowed, and dropped."""

import re
import unicodedata
from contextlib import suppress
from datetime import date, datetime, timedelta

DAY_NUMBER = re.compile(r"([1-9]\d{4})(?:[.,]\d+)?")
_DAY_ZERO = date(1899, 12, 30)
_LONGEST = 80

_HALF = r"(?:[ap]\.? ?m\.?)"
_ZONE = r"(?: ?(?:[a-z]{1,4}|(?:gmt|utc)?[+-]\d\d?(?::?\d\d)?))?"
# Without a colon it must be a time and no more: 18.02.2015 may end a range of dates.
_CLOCK = r"(?:[01]?\d|2[0-4])(?:[.h][0-5]\d(?:\.[0-5]\d(?:[.,]\d+)?)?| ?h)"
_TIME = re.compile(
    r"(?:(?<=\d)t|[,_ ] ?|(?<=日))(?:(?:at|um|à|a las|às|om|ore|klo?\.?|오전|오후|上午|下午) ?)?"
    rf"(?:(?:[-–] )?\d\d?:\d\d.{{0,30}}|(?:{_CLOCK}(?: ?{_HALF})?|\d\d? ?{_HALF}){_ZONE})$"
)
_YEAR_AFTER_TIME = re.compile(rf"(.*[a-z] \d\d?) \d\d:\d\d:\d\d{_ZONE} (\d{{4}})")
_YEAR_FIRST = re.compile(r"(\d{4})[-/.年년] ?(\d\d?)[-/.月월] ?(\d\d?)[.日일]?")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)\.?")
_COMPACT = re.compile(r"([12]\d{3})(\d\d)(\d\d)(?:t?\d{4,6}z?)?")
_WEEKDAY = re.compile(r"^(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?[.,]? ")
_FILLERS = re.compile(r"(?<=\d)(?:st|nd|rd|th)\b|\bof\b|(?<=\bsep)t\b")
_NAMED_MONTHS = ("%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y", "%Y %b %d", "%Y %B %d")
_SHORT_YEARS = tuple(layout.replace("Y", "y") for layout in _NAMED_MONTHS[:4])


def _day_alone(text: str) -> str:
    """In lower case, without the weekday and the time."""
    text = _WEEKDAY.sub("", " ".join(unicodedata.normalize("NFKC", text).lower().split()))
    if found := _YEAR_AFTER_TIME.fullmatch(text):
        return " ".join(found.groups())
    return text if _YEAR_LAST.fullmatch(text) else _TIME.sub("", text)


def _by_layouts(words: str, layouts: tuple[str, ...]) -> date | None:
    for layout in layouts:
        with suppress(ValueError):
            return datetime.strptime(words, layout).date()
    return None


def read_date(
    text: str, *, day_first: bool, dotted_too: bool = False, is_known: bool = False
) -> date | None:
    """With full stops the day is first, unless `day_first` holds for the `dotted_too`.

    If it `is_known` to be a date, it may look like a code or a number: a year of two digits,
    20240131, or a spreadsheet's count of days, such as 43845.
    """
    if len(text) > _LONGEST:
        return None
    text = _day_alone(text)
    with suppress(ValueError):
        if is_known and (found := DAY_NUMBER.fullmatch(text)):
            return _DAY_ZERO + timedelta(int(found[1]))
        if found := _YEAR_FIRST.fullmatch(text) or (is_known and _COMPACT.fullmatch(text)) or None:
            return date(*map(int, found.groups()))
        if (found := _YEAR_LAST.fullmatch(text)) and (is_known or len(found[4]) == 4):
            first, second = int(found[1]), int(found[3])
            year = int(found[4]) if len(found[4]) == 4 else datetime.strptime(found[4], "%y").year
            swapped = day_first or (found[2] == "." and not dotted_too)
            return date(year, second, first) if swapped else date(year, first, second)
    if re.fullmatch(r"\d{4}-\d\d", text):
        return _by_layouts(text, ("%Y-%m",))
    if not (re.search("[a-z]{3}", text) and re.search(r"\d\d", text)):
        return None
    words = " ".join(re.findall(r"[^-,./ ]+", _FILLERS.sub("", text)))
    return _by_layouts(words, _NAMED_MONTHS + _SHORT_YEARS * is_known)
