"""Web pages: the text that a browser shows."""

import re
from collections.abc import Container, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from lxml import etree

from explorer.formats.contents import Contents
from explorer.formats.decoding import with_line_feeds
from explorer.formats.flow import LINE, PARAGRAPH, running_text
from explorer.formats.headings.levels import by_headings, heading_mark
from explorer.formats.limits import DEEPEST_HTML, too_deep
from explorer.formats.marks import Mark

_BLOCKS = (
    "address article aside blockquote body caption center dd details dialog div dl dt fieldset "
    "figcaption figure footer form h1 h2 h3 h4 h5 h6 header hr legend li main menu nav ol option "
    "p pre section summary table td textarea th tr ul"
)
_MARKS = dict.fromkeys(_BLOCKS.split(), PARAGRAPH) | {"button": " ", "img": " "}
_UNSEEN = {"script", "style", "title", "template", "noscript", "iframe", "svg", "xml"}
_UNSEEN |= {"del", "rt", "rp"}  # a tracked deletion, and a pronunciation set above a word
_FURNITURE = {"nav", "aside", "footer", "select", "button", "label", "dialog"}
_FURNITURE_ROLES = {"navigation", "complementary", "contentinfo", "banner", "search", "dialog"}
_HIDING_STYLE = re.compile(r"display\s*:\s*none", re.IGNORECASE)
_LEVELS = {f"h{level}": level for level in range(1, 7)}
ANCHOR = "anchor"
_TWO_BREAKS = re.compile(rf"{LINE}\s*{LINE}")


class Block(NamedTuple):
    """A paragraph, heading, item or cell. Its sizes are in characters, without spaces."""

    text: str
    size: int
    prose: int  # outside links and menus
    places: range  # of its pieces


def _flowed(parts: list[str]) -> str:
    return running_text([_TWO_BREAKS.sub(PARAGRAPH, "".join(parts))])


def _size(text: str) -> int:
    return sum(map(len, text.replace(LINE, "").split()))


def _is_furniture(tag: str, attributes: Mapping[str, str]) -> bool:
    if tag == "a":
        return "href" in attributes
    return tag in _FURNITURE or attributes.get("role") in _FURNITURE_ROLES


class Page:
    """Takes the parser's events, so no tree is built."""

    def __init__(self, anchors: Container[str] = ()) -> None:
        """The places of the elements with these ids are marked."""
        self._anchors = anchors
        self._heading: tuple[int, Mark] | None = None  # with its depth
        self.types: set[str] = set()  # what an EPUB calls the elements around the first text
        self._has_text = False
        self.pieces: list[str] = []
        self.title: list[str] = []
        self._depth = self._preformatted = 0
        self._hidden_at: tuple[int, str] | None = None
        self._furniture_at = 0
        self._prose: set[int] = set()  # places among the pieces

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        """The parser has opened an element."""
        self._depth += 1
        if self._depth > DEEPEST_HTML:
            raise too_deep("elements", DEEPEST_HTML)
        self._preformatted += tag == "pre"
        if self._anchors:
            names = (attributes.get("id", ""), attributes.get("name", ""))
            for name in (name for name in names if name and name in self._anchors):
                self.pieces.append(Mark(ANCHOR, {"id": name}, is_milestone=True))
        if self._hidden_at:
            return
        if not self._has_text and tag in ("body", "section", "div"):
            self.types.update(attributes.get("epub:type", "").split())
        # A hidden body is one that waits for a script to show it.
        hides = "hidden" in attributes or _HIDING_STYLE.search(attributes.get("style", ""))
        if tag in _UNSEEN or (hides and tag not in ("html", "body")):
            self._hidden_at = self._depth, tag
        else:
            self.pieces.append(LINE if tag == "br" else _MARKS.get(tag, ""))
            if not self._furniture_at and _is_furniture(tag, attributes):
                self._furniture_at = self._depth
            if tag in _LEVELS and not (self._furniture_at or self._heading):
                self._heading = self._depth, heading_mark(_LEVELS[tag])
                self.pieces.append(self._heading[1])

    def end(self, tag: str) -> None:
        """The parser has closed an element."""
        if self._heading and self._heading[0] == self._depth:
            self.pieces.append(self._heading[1])
            self._heading = None
        if self._furniture_at == self._depth:
            self._furniture_at = 0
        if not self._hidden_at:
            self.pieces.append(_MARKS.get(tag, ""))
        elif self._hidden_at[0] == self._depth:
            self._hidden_at = None
        self._preformatted -= tag == "pre"
        self._depth -= 1

    def data(self, text: str) -> None:
        """The parser has found text."""
        if not self._hidden_at:
            self._has_text = self._has_text or not text.isspace()
            if not self._furniture_at:
                self._prose.add(len(self.pieces))
            self.pieces.append(text.replace("\n", LINE) if self._preformatted else text)
        elif self._hidden_at[1] == "title":
            self.title.append(text)

    def close(self) -> None:
        """The parser has finished."""

    def text(self) -> str:
        """All the running text."""
        return _flowed(self.pieces)

    def blocks(self) -> list[Block]:
        """The running text, block by block."""
        blocks = []
        for is_break, run in groupby(enumerate(self.pieces), lambda pair: pair[1] == PARAGRAPH):
            parts = dict(run)
            if not is_break and (text := _flowed(list(parts.values()))):
                prose = "".join(part for place, part in parts.items() if place in self._prose)
                places = range(min(parts), max(parts) + 1)
                blocks.append(Block(text, _size(text), _size(prose), places))
        return blocks

    def contents(self, blocks: Sequence[Block] = ()) -> Contents:
        """These blocks or all the text as one document, with any title as a field."""
        title, pieces = running_text(self.title), self.pieces
        if blocks:
            kept = {place for block in blocks for place in block.places}
            pieces = [p for place, p in enumerate(pieces) if place in kept or isinstance(p, Mark)]
        text = "\n\n".join(block.text for block in blocks) or self.text()
        parts = by_headings(pieces, text)
        return Contents(
            [text], {"title": [title]} if title else {}, parts=[parts] if parts else None
        )


def parsed(source: str, anchors: Container[str] = ()) -> Page:
    """The text of HTML in pieces, which know whether they are links or stand around the content."""
    page = Page(anchors)
    if source.strip():
        parser = etree.HTMLParser(target=page, encoding="utf-8", no_network=True, huge_tree=True)
        etree.fromstring(with_line_feeds(source).encode(errors="replace"), parser)
    return page


def from_html(source: str) -> Contents:
    """All the visible text of a page or a fragment as one document, with any title as a field."""
    return parsed(source).contents()
