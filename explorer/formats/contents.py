"""What a reader finds in one file."""

from dataclasses import dataclass, field
from typing import Any

# A cell as the file has it: None, text, a number, a date, or a list of those.
Cell = Any


class Unreadable(Exception):
    """A file that yields no documents. The message gives the cause; the caller adds the name."""


@dataclass
class Contents:
    """`columns` hold a cell per text.

    For a table, `headings` names every column in the file's order, the text's included, and
    `rows` numbers the documents from 1. A file that is one document has neither.
    """

    texts: list[str]
    columns: dict[str, list[Cell]] = field(default_factory=dict)
    headings: list[str] = field(default_factory=list)
    text_heading: str = "text"
    rows: list[int] | None = None
    notes: list[str] = field(default_factory=list)
    # What was found, for the import dialog to show beside the choices that override it.
    encoding: str = ""
    sheets: list[str] = field(default_factory=list)  # the one that was read comes first
