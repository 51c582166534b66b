"""Keeping a document's parts in place while its text is cut or rewritten."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import accumulate, pairwise

from explorer.corpus.parts.stored import ASIDE, Part

Span = tuple[int, int]

_MARK = re.compile("\ue000([0-9]+)\ue001")  # private-use characters
_VISIBLE = re.compile(r"\S")


def without_spans(text: str, spans: Sequence[Span]) -> str:
    """The text without these ranges, which are in order and do not overlap."""
    if not spans:
        return text
    return "".join(text[a:b] for (_, a), (b, _) in pairwise([(0, 0), *spans, (len(text), 0)]))


def _moved(
    parts: Sequence[Part], start: Callable[[int], int], end: Callable[[int], int]
) -> list[Part]:
    """A part whose text is all gone goes with it."""
    moved = ((p, start(p.start), end(p.end)) for p in parts)
    return [
        part._replace(start=low, end=max(low, high))
        for part, low, high in moved
        if high > low or part.start == part.end
    ]


def parts_without_spans(parts: Sequence[Part], spans: Sequence[Span]) -> Sequence[Part]:
    """The parts as they lie in what `without_spans` leaves."""
    if not parts or not spans:
        return parts
    starts = [start for start, _ in spans]
    removed = list(accumulate((end - start for start, end in spans), initial=0))

    def place(offset: int) -> int:
        before = bisect_left(starts, offset)
        return offset - removed[before] + (max(spans[before - 1][1] - offset, 0) if before else 0)

    return _moved(parts, place, place)


def parts_rewritten(parts: Sequence[Part], text: str, rewrite: Callable[[str], str]) -> list[Part]:
    """The parts as they lie in `rewrite(text)`, found by rewriting it with marks at their edges.

    Marks can change the spacing, so places are counted in the characters that are not space.
    """
    edges = sorted({edge for part in parts for edge in (part.start, part.end)})
    marked = "".join(f"{text[a:b]}\ue000{b}\ue001" for a, b in pairwise([0, *edges]))
    pieces = _MARK.split(rewrite(marked + text[edges[-1] :]))
    kept = list(map(int, pieces[1::2]))  # a mark inside a tag is lost, and the next stands for it
    counts = list(accumulate(len("".join(piece.split())) for piece in pieces[::2]))
    rewritten = rewrite(text)
    visible = [*(found.start() for found in _VISIBLE.finditer(rewritten)), len(rewritten)]

    def count(offset: int) -> int:
        return min(counts[bisect_left(kept, offset)], len(visible) - 1)

    return _moved(
        parts, lambda at: visible[count(at)], lambda at: count(at) and visible[count(at) - 1] + 1
    )


def _numbered(parts: Sequence[Part]) -> list[Part]:
    """With the numbers that they would be given in the whole document."""
    given = {ASIDE, *(part.kind for part in parts if "number" in part.attributes)}
    counts, numbered = Counter[str](), []
    for part in sorted(parts, key=lambda part: part.start):
        if part.kind not in given:
            counts[part.kind] += 1
            part = part._replace(attributes={**part.attributes, "number": str(counts[part.kind])})
        numbered.append(part)
    return numbered


def parts_of_pieces(parts: Sequence[Part], pieces: Sequence[Span]) -> list[list[Part]]:
    """For each piece of a text, in order, what it has of the parts, with offsets of its own."""
    clipped: list[list[Part]] = [[] for _ in pieces]
    starts, ends = zip(*pieces, strict=True)
    for kind, start, end, attributes in _numbered(parts):
        first = bisect_right(ends, start)
        if start == end:
            first = min(bisect_left(ends, start), len(pieces) - 1)
        for place in range(first, first + 1 if start == end else bisect_left(starts, end)):
            low, high = pieces[place]
            inside = (min(max(edge, low), high) - low for edge in (start, end))
            clipped[place].append(Part(kind, next(inside), next(inside), attributes))
    return clipped
