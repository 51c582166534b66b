"""IRaMuTeQ and Alceste corpora: texts that each follow a line of starred variables."""

import re
from collections import defaultdict

from explorer.corpus.fields import unused_name
from explorer.corpus.options import ReadOptions
from explorer.errors import counted
from explorer.formats.contents import Cell, Contents, Unreadable
from explorer.formats.decoding import text_reader, with_line_feeds
from explorer.formats.records import from_records

_START = re.compile(r"^[ \t\ufeff]*(?:\*{4}(?=\s|\*\w|$)|\d{4,8}(?=[ \t]+\*\w))(.*)\n?", re.M)
_THEME = re.compile(r"^-\*(\S+)[ \t]*$\n?", re.MULTILINE)


def _record(variables: str, text: str) -> dict[str, Cell]:
    """*age_30 gives the field age the value 30, and a star with no underscore is a tag."""
    values = defaultdict(list)
    for variable in filter(None, map(str.strip, variables.split("*"))):
        name, _, value = variable.partition("_")
        values[unused_name(name, {"text"}) if name and value else "tags"].append(value or name)
    record: dict[str, Cell] = {n: v if v[1:] or n == "tags" else v[0] for n, v in values.items()}
    if themes := _THEME.findall(text):
        record["themes"] = list(dict.fromkeys(themes))
    return record | {"text": _THEME.sub("\n", text).strip()}


def from_text(text: str, options: ReadOptions) -> Contents:
    """A document for each starred line, with its variables and any themes as fields."""
    before, *parts = _START.split(with_line_feeds(text))
    if not parts:
        raise Unreadable("it has no line that starts a text, such as **** *year_1990")
    pairs = [("", before)] * bool(before.strip()) + list(zip(parts[::2], parts[1::2], strict=True))
    contents = from_records((_record(*pair) for pair in pairs), options)
    contents.notes.insert(0, f"Read as IRaMuTeQ (Alceste): {counted(len(pairs), 'text')}.")
    contents.markup = "entities"
    return contents


read = text_reader(from_text)
