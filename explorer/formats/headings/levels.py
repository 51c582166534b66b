"""Chapters and sections, from the headings that a file marks."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from explorer.corpus.parts.stored import Part
from explorer.formats.headings.lines import LAST, UNNUMBERED, headings_in
from explorer.formats.headings.numbers import figure
from explorer.formats.marks import Mark, placed

CHAPTER, SECTION = "chapter", "section"
_BARE_NUMBER = re.compile(r"\d{1,3}(?:(?=[ )])|(?=[.:]\D))|[IVXLC]+(?=\s*[-–—.:)])")
_UNNUMBERED = re.compile(
    r"(?:pr[eé]fa[cz]|pr[oó]log|[eé]p[ií]log|foreword|afterword|vorwort|vorrede|nachwort)\w{0,4}\b",
    re.IGNORECASE,
)
_HEADING = "heading"


class Heading(NamedTuple):
    """Where a division starts. One that is `apart`, such as a licence, only ends the one before."""

    start: int
    level: int
    title: str
    is_apart: bool = False


def heading_mark(level: int) -> Mark:
    """To stand around a heading's text. Level 1 is the highest."""
    return Mark(_HEADING, {"level": str(level)})


def _said_by(title: str) -> tuple[str, int | None]:
    """The kind of division that a title names, such as chapter or act, and its number."""
    found = next(headings_in(title), None)
    if found and found.kind != UNNUMBERED:
        return found.kind, found.number
    bare = _BARE_NUMBER.match(title)
    return "", figure(bare[0]) if bare else None


def chapter_numbers(titles: Sequence[str]) -> list[str]:
    """The book's own numbers, with none for a preface or an epilogue.

    Where they start again in each volume, the chapters are counted through.
    """
    numbers = [_said_by(title)[1] for title in titles]
    given = [number for number in numbers if number is not None]
    are_numbered = [number is not None for number in numbers]
    if 2 * len(given) < len(titles):
        are_numbered = [not _UNNUMBERED.match(title) for title in titles]
    elif all(a < b for a, b in pairwise([LAST, *given])):
        return ["" if number is None else str(number) for number in numbers]
    counted = iter(range(1, len(titles) + 1))
    return [str(next(counted)) if is_numbered else "" for is_numbered in are_numbered]


def _chapter_level(headings: list[Heading]) -> int | None:
    """The level whose headings say “chapter”, or else the highest that occurs more than once.

    A play has none, and leaves its acts and scenes to be found by their words.
    """
    counts = Counter(each.level for each in headings)
    said = Counter((each.level, _said_by(each.title)[0]) for each in headings)
    repeated = sorted(level for level, count in counts.items() if count > 1)
    if named := [level for level in repeated if 2 * said[level, CHAPTER] > counts[level]]:
        return named[0]
    is_play = any(2 * (said[n, "act"] + said[n, "scene"]) > counts[n] for n in repeated)
    return None if is_play or not repeated else repeated[0]


def _end_before(text: str, start: int, end: int) -> int:
    while end > start and text[end - 1].isspace():
        end -= 1
    return end


def outline(headings: list[Heading], text: str) -> list[Part]:
    """A chapter lasts until a heading as high as its own, and a section until any heading."""
    top = _chapter_level([each for each in headings if not each.is_apart])
    if top is None:
        return []

    def extents(among: list[Heading]) -> Iterable[tuple[Heading, int]]:
        ends = [*(each.start for each in among[1:]), len(text)]
        pairs = zip(among, ends, strict=True)
        return ((h, _end_before(text, h.start, end)) for h, end in pairs if not h.is_apart)

    high = [each for each in headings if each.level <= top]
    chapters = [
        (each, end) for each, end in extents(high) if each.level == top and end > each.start
    ]
    numbers = chapter_numbers([each.title for each, _ in chapters])
    return [
        Part(CHAPTER, each.start, end, {"number": number, "title": each.title})
        for (each, end), number in zip(chapters, numbers, strict=True)
    ] + [
        Part(SECTION, each.start, end, {"title": each.title, "level": str(each.level - top)})
        for each, end in extents(headings)
        if each.level > top
    ]


def by_headings(pieces: Sequence[str], text: str) -> list[Part]:
    """The chapters and sections of a text, from the headings marked among its pieces."""
    headings = [
        Heading(start, int(attributes["level"]), " ".join(text[start:end].split()))
        for kind, start, end, attributes in placed(pieces, text)
        if kind == _HEADING and start < end
    ]
    return outline(headings, text)
