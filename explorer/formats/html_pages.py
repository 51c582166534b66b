"""Web pages: the text that a browser shows."""

import re
from collections.abc import Mapping
from functools import partial

from lxml import etree

from explorer.corpus.options import ReadOptions
from explorer.formats.contents import Contents
from explorer.formats.decoding import text_reader, with_line_feeds
from explorer.formats.flow import LINE, PARAGRAPH, running_text
from explorer.formats.limits import DEEPEST_HTML, too_deep

_BLOCKS = (
    "address article aside blockquote body caption center dd details dialog div dl dt fieldset "
    "figcaption figure footer form h1 h2 h3 h4 h5 h6 header hr legend li main menu nav ol option "
    "p pre section summary table td textarea th tr ul"
)
_MARKS = dict.fromkeys(_BLOCKS.split(), PARAGRAPH) | {"button": " ", "img": " "}
_UNSEEN = {"script", "style", "title", "template", "noscript", "iframe", "svg", "xml"}
_UNSEEN |= {"del", "rt", "rp"}  # a tracked deletion, and a pronunciation set above a word
_HIDING_STYLE = re.compile(r"display\s*:\s*none", re.IGNORECASE)
_TWO_BREAKS = re.compile(rf"{LINE}\s*{LINE}")


class _Page:
    """Takes the parser's events, so no tree is built."""

    def __init__(self) -> None:
        self.parts: list[str] = []
        self.title: list[str] = []
        self._depth = self._preformatted = 0
        self._hidden_at: tuple[int, str] | None = None

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        self._depth += 1
        if self._depth > DEEPEST_HTML:
            raise too_deep("elements", DEEPEST_HTML)
        self._preformatted += tag == "pre"
        if self._hidden_at:
            return
        # A hidden body is one that waits for a script to show it.
        hides = "hidden" in attributes or _HIDING_STYLE.search(attributes.get("style", ""))
        if tag in _UNSEEN or (hides and tag not in ("html", "body")):
            self._hidden_at = self._depth, tag
        else:
            self.parts.append(LINE if tag == "br" else _MARKS.get(tag, ""))

    def end(self, tag: str) -> None:
        if not self._hidden_at:
            self.parts.append(_MARKS.get(tag, ""))
        elif self._hidden_at[0] == self._depth:
            self._hidden_at = None
        self._preformatted -= tag == "pre"
        self._depth -= 1

    def data(self, text: str) -> None:
        if not self._hidden_at:
            self.parts.append(text.replace("\n", LINE) if self._preformatted else text)
        elif self._hidden_at[1] == "title":
            self.title.append(text)

    def close(self) -> None:
        pass


def from_html(source: str) -> Contents:
    """The visible text of HTML as one document, with any title as a field."""
    page = _Page()
    if source.strip():
        parser = etree.HTMLParser(target=page, encoding="utf-8", no_network=True, huge_tree=True)
        etree.fromstring(with_line_feeds(source).encode(errors="replace"), parser)
    text = running_text([_TWO_BREAKS.sub(PARAGRAPH, "".join(page.parts))])
    title = running_text(page.title)
    return Contents([text], {"title": [title]} if title else {})


@partial(text_reader, is_html=True)
def read(text: str, options: ReadOptions) -> Contents:
    """An HTML file as one document, decoded with regard to the charset that it declares."""
    return from_html(text)
