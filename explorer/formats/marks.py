"""Marking parts while a text is assembled, and finding them in the finished text.

Assembly changes only white space and hyphens, so a place is known by the characters before it.
"""

from collections.abc import Sequence
from functools import cache
from itertools import accumulate

import numpy as np

from explorer.algorithms.arrays import Ints, Mask
from explorer.corpus.parts.stored import ASIDE, Part

_LAST_SPACE = 0x3000
_HYPHENS = [ord(character) for character in "-‐¬⸗\ufffe"]


class Mark(str):
    """An empty piece of text, which stands at the start of a part and again at its end.

    A milestone, such as a page, stands only once, and lasts until the next of its kind.
    """

    kind: str
    attributes: dict[str, str]
    is_milestone: bool

    def __new__(
        cls, kind: str, attributes: dict[str, str], *, is_milestone: bool = False
    ) -> "Mark":
        """The attributes may be filled in until the parts are placed."""
        mark = super().__new__(cls)
        mark.kind, mark.attributes, mark.is_milestone = kind, attributes, is_milestone
        return mark


def own_kind(name: str) -> str:
    """The kind for a file's own structure. A dot would start an attribute's name."""
    kind = name.replace(".", "_")
    return f"{kind}_" if kind == ASIDE else kind


@cache
def _printed() -> Mask:
    return np.array([c > 8 and c != 0xAD and not chr(c).isspace() for c in range(_LAST_SPACE + 2)])


def _ink(text: str) -> tuple[Ints, Ints]:
    """The places and the codes of the characters that are neither space nor a mark for a break."""
    codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
    places = np.flatnonzero(_printed().take(codes, mode="clip"))
    return places, codes[places]


def _after_mending(counts: Ints, before: Ints, after: Ints) -> Ints:
    """Numbers of characters, as they are once some hyphens have gone."""
    old, new = (np.flatnonzero(~np.isin(codes, _HYPHENS)) for codes in (before, after))
    others = np.searchsorted(old, counts)
    hyphens = counts - np.append(0, old + 1)[others]
    return np.minimum(np.append(0, new + 1)[others] + hyphens, np.append(new, len(after))[others])


def placed(pieces: Sequence[str], text: str) -> list[Part]:
    """The parts that are marked among the pieces of a text, without the space around them."""
    edges = [
        (piece, end)
        for piece, end in zip(pieces, accumulate(map(len, pieces)), strict=True)
        if type(piece) is Mark
    ]
    if not edges:
        return []
    (written, before), (places, after) = _ink("".join(pieces)), _ink(text)
    counts = np.searchsorted(written, [end for _, end in edges])
    if len(before) != len(after):
        counts = _after_mending(counts, before, after)
    counts = np.append(counts, len(places))
    starts = np.append(places, len(text))[counts].tolist()
    ends = np.append(0, places + 1)[counts].tolist()
    parts, outer_start = [], -1
    for mark, first, last in _pairs([mark for mark, _ in edges]):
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
