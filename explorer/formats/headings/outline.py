"""Choosing the headings that divide a book, as opposed to those that list or mention its parts."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from itertools import groupby, islice, pairwise, takewhile
from statistics import median

from explorer.corpus.parts.stored import Part
from explorer.formats.headings.lines import (
    BARE,
    LAST,
    UNNUMBERED,
    Heading,
    headings_in,
    with_titles,
)

Run = list[Heading]  # numbers that go up

_LONG_CHAPTER = 2000  # characters. Bare numbers closer than this count verses, items or pages.
_WIDEST_GAP = 30  # between two numbers, unless the next shows a misprint or a missing volume
_ENDED = re.compile(r"""(?:[.!?…"”’'»«*_)\]。」—-]|[A-Z]{2})\s*\Z""")
_BLANK_LINE = re.compile(r"\n[ \t\r]*\n")
_PAGE_NUMBER = re.compile(r"(?:\.\s?\.|\s\s|\t|…)\s*\d+\s*\Z")


def _runs(headings: Sequence[Heading]) -> list[Run]:
    """A number that repeats is a running head. One that falls is a new start or a misprint."""
    runs: list[Run] = []
    for place, heading in enumerate(headings):
        last = runs[-1][-1].number if runs else 0
        heading = heading._replace(number=last + 1) if heading.number == LAST else heading
        following = [each.number for each in headings[place + 1 : place + 2]]
        if runs and heading.number != last + 1 and following == [last + 1] != [heading.number + 1]:
            continue  # a mention
        if runs and heading.number == last > 1 and following != [last + 2]:
            continue
        if (
            runs
            and heading.number > last + _WIDEST_GAP
            and not {heading.number + 1, last + 2} & set(following)
        ):
            continue
        is_misprint = following == [last + 2] and heading.number > 1
        if not runs or (heading.number <= last and not is_misprint):
            runs.append([])
        runs[-1].append(heading)
    return runs


class _Outline:
    def __init__(self, text: str, end: int, headings: Sequence[Heading]) -> None:
        self._text, self._end = text, end
        self._by_kind: dict[str, list[Heading]] = {}
        has_blank_lines = len(list(islice(_BLANK_LINE.finditer(text), len(headings)))) == len(
            headings
        )
        for each in takewhile(lambda each: each.start < end, headings):
            is_listed = _PAGE_NUMBER.search(text[each.start : each.end]) and each.title
            is_alone = not each.title and each.kind != BARE
            if (each.is_apart or is_alone or not has_blank_lines) and not is_listed:
                self._by_kind.setdefault(each.kind, []).append(each)

    def of_kind(self, kind: str) -> list[Heading]:
        return self._by_kind.get(kind, [])

    def _lengths(self, runs: Sequence[Run]) -> list[float]:
        """The usual length of the text under each run's headings."""
        starts = [*(each.start for run in runs for each in run), self._end]
        bodies = [[starts[bisect_right(starts, h.start)] - h.end for h in run] for run in runs]
        # The last entry of a table of contents has the whole preface under it.
        return [median(each[:-1] or each) for each in bodies]

    def divisions(self, headings: Sequence[Heading], shortest: int = 8) -> list[Run]:
        """Without tables of contents, and nothing if the numbers do not mostly count up."""
        runs = _runs(list({each.start: each for each in headings}.values()))
        lengths = self._lengths(runs)
        longest = max((n for n, run in zip(lengths, runs, strict=True) if len(run) > 1), default=0)
        least = max(shortest, min(longest / 8, 1500))
        runs = [run for run, length in zip(runs, lengths, strict=True) if length >= least]
        steps = [b.number - a.number for run in runs for a, b in pairwise(run)]
        is_counting = steps and 3 * steps.count(1) >= 2 * len(steps) and len(steps) >= len(runs)
        return runs if is_counting else []

    def bare_chapters(self) -> list[Run]:
        """Numbers alone, in one kind of figure. A page's number often interrupts a sentence."""
        bare = [
            each
            for each in self.of_kind(BARE)
            if each.is_apart and (not each.title or _BLANK_LINE.match(self._text, each.end))
        ]

        def shape(heading: Heading) -> tuple[bool, bool]:
            figures = self._text[heading.start : heading.end].strip("-—–*_#=[ ")
            return figures[0].isdigit(), bool(heading.title)

        for _, alike in groupby(sorted(bare, key=shape), shape):
            runs = self.divisions(list(alike), _LONG_CHAPTER)
            later = [each for run in runs for each in run[1:]]
            ended = sum(
                bool(_ENDED.search(self._text[max(h.start - 80, 0) : h.start])) for h in later
            )
            is_book = len(later) > 1 and runs[0][0].number == 1 and ended >= 0.8 * len(later)
            is_listing = any(h.title[:1].islower() or len(h.title.split()) > 12 for h in later)
            is_long = self._end > 10 * _LONG_CHAPTER
            if is_book and is_long and not is_listing and runs[0][0].start < self._end / 3:
                return runs
        return []

    def parts(self, kind: str, runs: Sequence[Run], breaks: Sequence[Heading]) -> list[Part]:
        """Each ends where the next starts, or one of the `breaks`."""
        headings = [(volume, each) for volume, run in enumerate(runs, 1) for each in run]
        edges = sorted({*(h.start for _, h in headings), *(h.start for h in breaks), self._end})
        parts = []
        for volume, heading in headings:
            end = edges[bisect_right(edges, heading.start)]
            end = heading.start + len(self._text[heading.start : end].rstrip())
            attributes = {"number": str(heading.number), "title": heading.title}
            if kind == "chapter":
                attributes["volume"] = str(volume) if len(runs) > 1 else ""
            if heading.kind == UNNUMBERED:
                del attributes["number"]
            parts.append(Part(kind, heading.start, end, {n: v for n, v in attributes.items() if v}))
        return parts

    def _volumes_before(self, runs: Sequence[Run]) -> list[Heading]:
        """The headings of volumes that stand just above a chapter's."""
        starts = [*(each.start for run in runs for each in run), self._end + _LONG_CHAPTER]
        return [
            each
            for each in self.of_kind("volume")
            if starts[bisect_left(starts, each.start)] - each.end < _LONG_CHAPTER / 4
        ]

    def chapters(self) -> list[Part]:
        runs = (
            self.divisions(self.of_kind("chapter"))
            or self.bare_chapters()
            or self.divisions(self.of_kind("volume"), _LONG_CHAPTER)
        )
        if not runs:
            return []
        others, first, last = self.of_kind(UNNUMBERED), runs[0][0], runs[-1][-1]
        before = [each for each in others if each.end < first.start - _LONG_CHAPTER / 4][-1:]
        after = [each for each in others if each.start > last.end + 200][:1]
        is_prologue = before and before[0].title[0] in "PП"
        listed = [h for h in self.of_kind(first.kind) if before and before[0].start < h.start]
        runs[0][:0] = before if is_prologue and listed[0].start == first.start else []
        runs[-1] += after
        runs = [with_titles(self._text, run) for run in runs]
        return self.parts("chapter", runs, self._volumes_before(runs))

    def acts_and_scenes(self) -> list[Part]:
        acts = self.divisions(self.of_kind("act"))
        # Some editions name the act again with each scene.
        acts = acts or self.divisions(
            [next(same) for _, same in groupby(self.of_kind("act"), lambda each: each.number)]
        )
        if acts:
            scenes = _runs(
                [each for each in self.of_kind("scene") if each.start >= acts[0][0].start]
            )
        else:
            scenes = self.divisions(self.of_kind("scene"))
        breaks = [each for run in acts for each in run]
        parts = self.parts("act", acts, []) + self.parts("scene", scenes, breaks)
        # In a collection of stories, a play's last scene would take in all that follows.
        is_whole = parts and min(part.start for part in parts) <= max(self._end / 3, _LONG_CHAPTER)
        return parts if is_whole else []


def find_divisions(text: str, end_of: Callable[[str], int] = len) -> list[Part]:
    """The chapters, acts and scenes of a text, of which the last stops at `end_of` the text."""
    if len(headings := list(headings_in(text, fewest=2))) < 2:
        return []
    outline = _Outline(text, end_of(text), headings)
    play = outline.acts_and_scenes()
    return play + (outline.chapters() if not play or outline.of_kind("chapter") else [])
