"""An EPUB's chapters and sections, from its table of contents."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple
from urllib.parse import unquote

from explorer.corpus.parts.stored import Part
from explorer.formats.epub_paths import resolved
from explorer.formats.flow import Element, written
from explorer.formats.headings.levels import Heading, by_headings, outline
from explorer.formats.html_pages import ANCHOR, Page
from explorer.formats.marks import Mark, placed

_TYPE = "{http://www.idpf.org/2007/ops}type"
_MATTER_TYPES = (
    "acknowledgements acknowledgments backmatter bibliography colophon copyright copyright-page "
    "cover dedication endnotes frontmatter halftitlepage imprint index loi lot rearnotes "
    "title-page titlepage toc"
)
_MATTER = frozenset(_MATTER_TYPES.split())
_MATTER_TITLE = re.compile(
    r"(?:front |back )?cover(?: page)?|(?:half[- ]?)?title ?(?:page)?|(?:table of )?contents"
    r"|(?:un)?copyright(?: page| notice)?|colophon|imprint|dedication|acknowledge?ments|index"
    r"|about the (?:author|publisher)|also by .*|.*project gutenberg.*|licen[cs]e|lizenz|licencia"
    r"|titel(?:seite|blatt)?|impressum|inhalt(?:sverzeichnis)?|couverture|(?:page de )?titre"
    r"|table des matières|sommaire|portada|cubierta|créditos|[ií]ndice|copertina|frontespizio",
    re.IGNORECASE,
)
_TITLE_PAGE = 1500  # characters at most, since a story may share the book's title
_INK = re.compile(r"\S")
_LICENCE_IDS = ("pg-footer",)  # Project Gutenberg's, which may share a page with a chapter


class _Target(NamedTuple):
    path: str
    id: str = ""


def _target(file: str, address: str) -> _Target:
    path, _, id = address.partition("#")
    return _Target(resolved(posixpath.dirname(file), path) if path else file, unquote(id))


class TableOfContents:
    """The entries of the first table that has any, and the places that are front or back matter."""

    def __init__(self, package: Element, folder: str) -> None:
        self._entries: list[tuple[_Target, int, str]] = []
        self._matter: set[_Target] = set()
        self._body: _Target | None = None
        self._ids: dict[str, set[str]] = defaultdict(set)
        for each in package.iterfind("{*}guide/{*}reference"):
            self._note(self._kept(f"{folder}/", each.get("href", "")), each.get("type", ""))

    def _kept(self, file: str, address: str) -> _Target:
        target = _target(file, address)
        self._ids[target.path].add(target.id)
        return target

    def _note(self, target: _Target, types: str) -> None:
        if "bodymatter" in types.split():
            self._body = target
        elif _MATTER.intersection(types.split()):
            self._matter.add(target)

    def add(self, root: Element, path: str) -> None:
        """Take in a navigation document, or EPUB 2's NCX."""
        found = []
        for nav in root.iter("{*}nav"):
            for link in nav.iterfind(".//{*}a[@href]"):
                if "landmarks" in (types := nav.get(_TYPE, "").split()):
                    self._note(self._kept(path, link.get("href")), link.get(_TYPE, ""))
                elif "toc" in types:
                    level = len(list(link.iterancestors("{*}li")))
                    found.append((link.get("href"), level, written(link)))
        for link in root.iterfind(".//{*}navPoint/{*}content"):
            title = link.getparent().findtext("{*}navLabel/{*}text", "")
            level = len(list(link.iterancestors("{*}navPoint")))
            found.append((link.get("src", ""), level, " ".join(title.split())))
        self._entries = self._entries or [
            (self._kept(path, address), level, title) for address, level, title in found
        ]

    def anchors_in(self, path: str) -> set[str]:
        """The ids that a page has to mark."""
        return {*self._ids[path], *_LICENCE_IDS}

    def parts(self, pages: Mapping[str, Page], text: str, book_title: str) -> list[Part]:
        """By the table, or by the headings if that names fewer than two chapters."""
        pieces: list[str] = []
        for path, page in pages.items():
            pieces += [Mark(ANCHOR, {"path": path}, is_milestone=True), *page.pieces]
        starts = _starts(pieces, text)
        matter = self._matter | {target for target in starts if target.id in _LICENCE_IDS}
        whole = {path for path, page in pages.items() if page.types & _MATTER}
        matter |= set(map(_Target, whole))
        # An empty page stands at the start of the next one's text.
        last_at = {start: target.path for target, start in starts.items()}
        edges = {starts[t] for t in matter if t in starts and last_at[starts[t]] == t.path}
        body = starts.get(self._body, 0) if self._body else 0
        headings = [Heading(start, 0, "", is_apart=True) for start in edges]
        entries = [
            (start, target, level, title)
            for target, level, title in self._entries
            if (start := starts.get(target, starts.get(_Target(target.path)))) is not None
        ]
        ends = [*(start for start, *_ in entries[1:]), len(text)]
        for (start, target, level, title), end in zip(entries, ends, strict=False):
            is_title_page = title.casefold() == book_title.casefold() and end - start < _TITLE_PAGE
            is_named = is_title_page or bool(_MATTER_TITLE.fullmatch(title.rstrip(".:")))
            is_apart = is_named or target in matter or start in edges or start < body
            headings.append(Heading(start, level, title, is_apart))
        headings.sort(key=lambda heading: heading.start)
        return outline(headings, text) or by_headings(pieces, text)


def _starts(pieces: list[str], text: str) -> dict[_Target, int]:
    """Where the text goes on after each page's start and each anchor."""
    starts: dict[_Target, int] = {}
    path = ""
    for part in (part for part in placed(pieces, text) if part.kind == ANCHOR):
        path = part.attributes.get("path", path)
        following = _INK.search(text, part.start)
        start = following.start() if following else len(text)
        starts.setdefault(_Target(path, part.attributes.get("id", "")), start)
    return starts
