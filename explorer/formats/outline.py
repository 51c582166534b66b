"""Chapters and sections, from headings of several levels."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from explorer.corpus.parts.stored import Part
from explorer.formats.marks import Mark

CHAPTER, SECTION = "chapter", "section"
CHAPTER_WORDS = (
    "chapter chap chapitre kapitel capitel capítulo capitulo capitolo capítol capitolul hoofdstuk "
    "kapitola rozdział fejezet luku poglavje глава розділ κεφάλαιο"
)
_NAMED = re.compile(rf"(?:\d+\.? )?(?:{'|'.join(CHAPTER_WORDS.split())})\b\.?", re.IGNORECASE)
_NUMBER = re.compile(r"\s*(?:(\d{1,4})\b(?![.,]\d)|([IVXLC]+)(?:\s*$|\s*[.:)—–-]))")
_AFTER_NAME = re.compile(r"\s*(?:(\d{1,4})|([IVXLC]+))\b", re.IGNORECASE)
_ROMAN = {"I": 1, "V": 5, "X": 10, "L": 50, "C": 100}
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


def _number_in(title: str) -> int | None:
    named = _NAMED.match(title)
    found = (named and _AFTER_NAME.match(title, named.end())) or _NUMBER.match(title)
    if not found or found[1]:
        return found and int(found[1])
    values = [_ROMAN[letter] for letter in found[2].upper()]
    return sum(-a if a < b else a for a, b in pairwise([*values, 0]))


def chapter_numbers(titles: Sequence[str]) -> list[str]:
    """The book's own numbers, with none for a preface or an epilogue.

    Where they start again in each volume, or are spelled out, the chapters are counted through.
    """
    numbers = list(map(_number_in, titles))
    given = [number for number in numbers if number is not None]
    are_numbered = [
        n is not None or bool(_NAMED.search(t)) for n, t in zip(numbers, titles, strict=True)
    ]
    if 2 * sum(are_numbered) < len(titles):
        are_numbered = [True] * len(titles)
    elif len(given) == sum(are_numbered) and all(a < b for a, b in pairwise(given)):
        return ["" if number is None else str(number) for number in numbers]
    counted = iter(range(1, len(titles) + 1))
    return [str(next(counted)) if is_numbered else "" for is_numbered in are_numbered]


def _chapter_level(headings: list[Heading]) -> int | None:
    """The level whose headings say “chapter”, or else the highest that occurs more than once."""
    counts = Counter(each.level for each in headings)
    named = Counter(each.level for each in headings if _NAMED.match(each.title))
    repeated = sorted(level for level, count in counts.items() if count > 1)
    return next(iter([n for n in repeated if 2 * named[n] > counts[n]] or repeated), None)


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
    chapters = [(each, end) for each, end in extents(high) if each.level == top]
    numbers = chapter_numbers([each.title for each, _ in chapters])
    return [
        Part(CHAPTER, each.start, end, {"number": number, "title": each.title})
        for (each, end), number in zip(chapters, numbers, strict=True)
    ] + [
        Part(SECTION, each.start, end, {"title": each.title, "level": str(each.level - top)})
        for each, end in extents(headings)
        if each.level > top
    ]


def headings_among(parts: Iterable[Part], text: str) -> list[Heading]:
    """The marked headings that have some text."""
    return [
        Heading(start, int(attributes["level"]), " ".join(text[start:end].split()))
        for kind, start, end, attributes in parts
        if kind == _HEADING and start < end
    ]
