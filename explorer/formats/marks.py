"""Marking parts while a text is assembled, and finding them in the finished text.

Assembly changes only white space and hyphens, so a place is known by the characters before it.
"""

from collections.abc import Sequence
from functools import cache
from itertools import accumulate, compress, repeat

import numpy as np

from explorer.algorithms.arrays import Ints, Mask
from explorer.corpus.parts.stored import ASIDE, Part

_LAST_SPACE = 0x3000
_HYPHENS = [ord(character) for character in "-‐¬⸗\ufffe"]


class Mark(str):
    """An empty piece of text, which stands at the start of a part and again at its end.

    A milestone, such as a page, stands only once, and lasts until the next of its kind.
    """

    __slots__ = ("attributes", "is_milestone", "kind")
    kind: str
    attributes: dict[str, str]
    is_milestone: bool

    def __new__(
        cls, kind: str, attributes: dict[str, str], *, is_milestone: bool = False
    ) -> "Mark":
        """The attributes may be filled in until the parts are placed."""
        mark = str.__new__(cls)
        mark.kind, mark.attributes, mark.is_milestone = kind, attributes, is_milestone
        return mark


@cache
def _printed() -> Mask:
    return np.array([c > 8 and c != 0xAD and not chr(c).isspace() for c in range(_LAST_SPACE + 2)])


def _ink(text: str) -> tuple[Ints, Ints]:
    """The places and the codes of the characters that are neither space nor a mark for a break."""
    codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
    is_ink = _printed()[np.minimum(codes, _LAST_SPACE + 1).astype(np.uint16)]
    return np.flatnonzero(is_ink), codes[is_ink]


def _after_mending(counts: Ints, before: Ints, after: Ints) -> Ints:
    """Numbers of characters, as they are once some hyphens have gone."""
    old, new = (np.flatnonzero(~np.isin(codes, _HYPHENS)) for codes in (before, after))
    others = np.searchsorted(old, counts)
    hyphens = counts - np.append(0, old + 1)[others]
    return np.minimum(np.append(0, new + 1)[others] + hyphens, np.append(new, len(after))[others])


def placed(pieces: Sequence[str], text: str) -> list[Part]:
    """The parts that are marked among the pieces of a text, without the space around them."""
    if not (marks := [piece for piece in pieces if type(piece) is Mark]):
        return []
    offsets = compress(accumulate(map(len, pieces)), map(isinstance, pieces, repeat(Mark)))
    (written, before), (places, after) = _ink("".join(pieces)), _ink(text)
    counts: Ints = np.searchsorted(written, list(offsets))
    if len(before) != len(after):
        counts = _after_mending(counts, before, after)
    counts = np.append(counts, len(places))
    padded = np.concatenate([[-1], places, [len(text)]])
    starts, ends = padded[counts + 1].tolist(), (padded[counts] + 1).tolist()
    parts, outer_start = [], -1
    for mark, first, last in _pairs(marks):
        start, end = starts[first], ends[last]
        if start < end:
            outer_start = start
        elif mark.kind == ASIDE:
            continue
        else:  # with no text, it keeps to the parts that it stands in
            start = end = start if start == outer_start else ends[first]
        parts.append(Part(mark.kind, start, end, mark.attributes))
    return parts


def _pairs(marks: list[Mark]) -> list[tuple[Mark, int, int]]:
    """Each mark with the numbers of its two edges, in the order of their starts."""
    waiting: dict[int | str, int] = {}
    lasts: dict[int, int] = {}
    for place, mark in enumerate(marks):
        key = mark.kind if mark.is_milestone else id(mark)
        if (first := waiting.pop(key, None)) is not None:
            lasts[first] = place
        if first is None or mark.is_milestone:
            waiting[key], lasts[place] = place, len(marks)
    return [(marks[first], first, last) for first, last in lasts.items()]
