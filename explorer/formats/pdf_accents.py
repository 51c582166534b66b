"""Accents that TeX sets as glyphs of their own, joined to the letters that they stand on.

PDFium gives the accent of a capital some words away from it, so only its place on the page tells.
"""

import re
import unicodedata
from collections.abc import Callable
from typing import NamedTuple

_ABOVE = dict(
    zip(
        "`´ˆ^˜~¯ˉ˘˙¨˚˝ˇ",
        "\u0300\u0301\u0302\u0302\u0303\u0303\u0304\u0304\u0306\u0307\u0308\u030a\u030b\u030c",
        strict=True,
    )
)
_BELOW = {"¸": "\u0327", "˛": "\u0328", ".": "\u0323", "¯": "\u0331", "ˉ": "\u0331"}
# A full stop that is set under a letter comes on a line of its own.
_ACCENT = re.compile(rf"[{''.join(_ABOVE)}¸˛]|(?<=\n)\.")
_STROKE = re.compile(" (?=[lL])")  # the stroke of ł has the code of a space
_DOTTED = {"ı": "i", "ȷ": "j"}
_REACH = 200  # characters, which is more than a line has
_NEAREST_FIRST = [side * step for step in range(1, _REACH) for side in (1, -1)]
_TAKEN = "\uffff"
_GAP = re.compile(rf"(?<![\s{_TAKEN}])\s*+{_TAKEN}[\s{_TAKEN}]*+")
_WORD_SPACE = 0.14  # of a line's height


class Box(NamedTuple):
    """A glyph's extent on the page."""

    left: float
    bottom: float
    right: float
    top: float


Boxes = Callable[[int], Box]  # by place in the text


def _mark(accent: str, own: Box, letter: Box) -> str:
    """The combining mark that the accent is on this letter, if it is on it."""
    overlap = min(own.right, letter.right) - max(own.left, letter.left)
    if overlap <= 0.4 * min(own.right - own.left, letter.right - letter.left):
        return ""
    height = letter.top - letter.bottom
    if -0.1 * height < own.bottom - letter.top < 0.6 * height:
        return _ABOVE.get(accent, "")
    is_below = own.bottom < letter.bottom and letter.bottom - own.top < 0.6 * height
    return _BELOW.get(accent, "") if is_below else ""


def _spacing(written: str, before: Box, after: Box) -> str:
    """What stands between two glyphs, now that the accent between them has gone."""
    height = max(before.top - before.bottom, after.top - after.bottom)
    if abs(before.bottom - after.bottom) > height / 2:
        return "\n" if "\n" in written else " "
    return " " if after.left - before.right > _WORD_SPACE * height else ""


def accent_edits(text: str, ink: Boxes, cell: Boxes) -> dict[int, str]:
    """What to put at some places of a page's text. A `cell` is the room that a glyph takes."""
    edits: dict[int, str] = {}
    for found in _ACCENT.finditer(text):
        own = ink(found.start())
        for place in (found.start() + step for step in _NEAREST_FIRST):
            if not 0 <= place < len(text) or not text[place].isalpha() or text[place] in _ABOVE:
                continue
            if mark := _mark(found[0], own, ink(place)):
                base = edits.get(place) or _DOTTED.get(text[place], text[place])
                edits[place] = unicodedata.normalize("NFC", base + mark)
                edits[found.start()] = ""
                break
    for found in _STROKE.finditer(text):
        own, letter = ink(found.start()), ink(found.end())
        is_across = own.left < (letter.left + letter.right) / 2 < own.right
        if is_across and letter.bottom < own.bottom < own.top < letter.top:
            edits |= {found.start(): "", found.end(): "ł" if text[found.end()] == "l" else "Ł"}
    if edits:
        left = "".join(
            _TAKEN if edits.get(place) == "" else each for place, each in enumerate(text)
        )
        for gap in _GAP.finditer(left):
            start, end = gap.span()
            edits |= dict.fromkeys(range(start, end), "")
            if start and end < len(text) and gap[0].strip(_TAKEN):
                edits[start] = _spacing(gap[0], cell(start - 1), cell(end))
    return edits
