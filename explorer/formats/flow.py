"""From marked-up text to running text, with a blank line between paragraphs."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from enum import Enum, auto
from typing import Any, NamedTuple

from explorer.formats.contents import Cell, Contents
from explorer.formats.headings.levels import by_headings
from explorer.formats.hyphens import BREAK, rejoin
from explorer.formats.marks import Mark

Element = Any  # lxml's, which has no type annotations
Marks = Mapping[Element, Sequence[Mark]]  # the parts that each element is, the outermost first

# Marks that survive the collapsing of white space. XML cannot hold these characters.
PARAGRAPH, LINE, JOIN = "\x01", "\x02", "\x03"
_HYPHEN = re.compile(rf"(?<=\w)[-‐¬⸗]{JOIN}(?=\w)")
_SPACES = re.compile("  +")


class Apart(Enum):
    """What becomes of an element outside the running text: skipped, a note, or moved."""

    SKIP = auto()
    NOTE = auto()  # kept as a field
    BOX = auto()  # put after its paragraph, so as not to split a sentence


# The text that stands on both sides of an element's content, or how it is set apart.
Role = str | Apart


class Instead(NamedTuple):
    """What stands in the running text in place of an element and its content."""

    text: str


def mended(text: str) -> str:
    """With the words joined that a JOIN mark divides. A hyphen there stays only in a compound."""
    pieces = JOIN.join(filter(None, (piece.strip(f" {LINE}") for piece in text.split(JOIN))))
    return rejoin(_HYPHEN.sub(BREAK, pieces).replace(JOIN, "")) if JOIN in text else text


def running_text(parts: Iterable[str]) -> str:
    """Pieces of text and break marks joined, with spaces collapsed and paragraphs set apart."""
    text = "".join(parts).replace("\xad", "")
    text = _SPACES.sub(" ", text.replace("\n", " ").replace("\t", " ").replace("\r", " "))
    if JOIN in text:
        text = mended(text)
    paragraphs = (
        "\n".join(filter(None, map(str.strip, paragraph.split(LINE))))
        for paragraph in text.split(PARAGRAPH)
    )
    return "\n\n".join(filter(None, paragraphs))


def local_name(element: Element) -> str:
    """An XML element's tag without its namespace."""
    return element.tag.rpartition("}")[2]


def written(element: Element) -> str:
    """All the text in an element, on one line."""
    return " ".join(("".join(element.itertext()) if len(element) else element.text or "").split())


def document(text: str, notes: list[str], pieces: Sequence[str] = ()) -> Contents:
    """One document, with its footnotes as the field `notes` and the chapters of its headings."""
    footnotes, parts = "\n\n".join(filter(None, notes)), by_headings(pieces, text)
    fields: dict[str, list[Cell]] = {"notes": [footnotes]} if footnotes else {}
    return Contents([text], fields, parts=[parts] if parts else None)


class TextFlow:
    """Reads XML elements by their roles. `text_in` names the only elements that hold text."""

    def __init__(
        self,
        role: Callable[[Element], Role | Instead],
        text_in: Iterable[str] = (),
        marks: Marks | None = None,
    ) -> None:
        self._role, self._text_in, self._marks = role, frozenset(text_in), marks or {}
        self.notes: list[str] = []

    def text(self, element: Element) -> str:
        """An element's running text, with that of any text boxes placed after it."""
        return running_text(self.pieces(element))

    def pieces(self, element: Element) -> list[str]:
        """What the running text is made of, with the marks of its parts."""
        parts: list[str] = []
        boxes: list[str] = []
        self._walk(element, parts, boxes)
        return parts + boxes

    def _walk(self, element: Element, parts: list[str], boxes: list[str]) -> None:
        if element.text and (not self._text_in or local_name(element) in self._text_in):
            parts.append(element.text)
        for child in element:
            role, marks = self._role(child), self._marks.get(child)
            own_boxes: list[str] = []
            if marks:
                parts += marks
            if role == PARAGRAPH:
                parts.append(PARAGRAPH)
                self._walk(child, parts, own_boxes)
                parts.append(PARAGRAPH)
            elif isinstance(role, str):
                parts.append(role)
                self._walk(child, parts, boxes)
                parts.append(role if len(child) or child.text else "")
            elif isinstance(role, Instead):
                parts.append(role.text)
            elif role is Apart.BOX:
                boxes.append(PARAGRAPH)
                self._walk(child, boxes, boxes)
            elif role is Apart.NOTE:
                self.notes.append(self.text(child))
            if marks:
                for mark in marks:
                    if not mark.is_milestone:
                        parts.append(mark)
            if own_boxes:
                parts += [*own_boxes, PARAGRAPH]
            if child.tail and not self._text_in:
                parts.append(child.tail)
