"""What a reader finds in one file."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from explorer.corpus.parts.stored import Part

# A cell as the file has it: None, text, a number, a date, or a list of those.
Cell = Any
# What a platform may have left in a text: nothing, entities, or tags as well.
Markup = Literal["", "entities", "html"]


class Unreadable(Exception):
    """A file that yields no documents. The message gives the cause; the caller adds the name."""


class UnknownKind(Unreadable):
    """A file whose ending names no kind that has a reader."""


class NoText(Unreadable):
    """A table of numbers or dates alone, which may still serve as metadata."""

    headings: tuple[str, ...] = ()


def as_unreadable(error: BaseException) -> Unreadable:
    """Whatever a library raised on a file, as a cause to show."""
    if isinstance(error, Unreadable):
        return copy.copy(error)  # without the traceback, which holds the file's bytes
    if isinstance(error, MemoryError):
        return Unreadable("there is not enough memory to read it. Split it into smaller files")
    if isinstance(error, OSError) and error.strerror:
        return Unreadable(error.strerror)
    if isinstance(error, ImportError):
        return Unreadable(f"its reader is not installed ({error}). Install the program again")
    detail = " ".join(str(error).split())[:200] or type(error).__name__
    return Unreadable(f"it is damaged, or not of the kind its name says ({detail})")


@dataclass
class Contents:
    """`columns` hold a cell per text.

    For a table, `headings` names every column in the file's order, the text's included, and
    `rows` numbers the documents from 1, or names them where a row gives several. A file that is
    one document has neither. `labels` say what a column holds, such as a question's wording.
    """

    texts: list[str]
    columns: dict[str, list[Cell]] = field(default_factory=dict)
    headings: list[str] = field(default_factory=list)
    text_heading: str = "text"
    rows: list[int | str] | None = None
    notes: list[str] = field(default_factory=list)
    has_skipped: bool = False  # some of its records could not be read
    labels: dict[str, str] = field(default_factory=dict)
    markup: Markup = ""
    parts: list[Sequence[Part]] | None = None  # for each text, in characters
    has_unlisted: bool = False  # speakers, whom another of the sources' files may list
    continues: bool = False  # these are further rows of the file that came last
    # What was found, for the import dialog to show beside the choices that override it.
    encoding: str = ""
    sheets: list[str] = field(default_factory=list)  # the one that was read comes first
    choices: dict[str, str] = field(default_factory=dict)  # a table's columns, with their labels
    chosen: list[str] = field(default_factory=list)  # those that are the text
