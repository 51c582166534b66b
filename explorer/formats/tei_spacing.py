"""Where TEI's tokens have a space between them, which each corpus marks in its own way."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import regex

from explorer.formats.flow import Element

# More marks for the running text: a space that the file spells out, and a break that ends no word.
SPACE, GLUE = "\x05", "\x06"
_CLOSING = regex.compile(r"[,.;:!?…%\p{Pe}’”]+$|['’](?:s|d|m|ll|re|ve)$|n['’]t$", regex.I)
_OPENING = regex.compile(r"[(\[{‘“„¿¡]$")
_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\u3000-\u303f\uff00-\uffef]")


@dataclass
class Token:
    """A token as it is spelled, with the text up to the next. Most are one word."""

    text: str
    elements: list[Element] = field(default_factory=list)  # of its words
    sentence: Element = None
    join: str = ""
    after: str = ""

    @property
    def is_continued(self) -> bool:
        """Whether it is a later part of the word before it."""
        return self.elements[0].get("part") in ("M", "F")


Pair = tuple[Token, Token]


def _mostly(cases: Iterable[object]) -> bool:
    every = list(map(bool, cases))
    return 2 * sum(every) > len(every)


def _are_words(a: Token, b: Token) -> bool:
    return a.text[-1].isalnum() and b.text[0].isalnum()


def _are_joined(a: Token, b: Token) -> bool:
    return a.join in ("right", "both") or b.join in ("left", "both")


def _as_marked(pairs: list[Pair], *, is_prose: bool) -> list[bool]:
    """By join, by spaces inside tokens or as tokens, or by the white space between elements."""
    gaps = [a.after for a, b in pairs if a.sentence is b.sentence and _are_words(a, b)]
    is_spelled = _mostly(SPACE in gap for gap in gaps)
    is_literal = is_prose or _mostly(gaps)

    def is_spaced(a: Token, b: Token) -> bool:
        if _are_joined(a, b) or GLUE in a.after:
            return False
        if SPACE in a.after or a.sentence is not b.sentence:
            return True
        if is_spelled:
            return bool(a.after) and _are_words(a, b)
        return bool(a.after) or not is_literal

    return [is_spaced(a, b) for a, b in pairs]


def _is_usually_spaced(a: Token, b: Token) -> bool:
    is_unspaced = _UNSPACED.match(a.text[-1]) and _UNSPACED.match(b.text[0])
    return not (is_unspaced or _CLOSING.match(b.text) or _OPENING.match(a.text))


def spaces_between(pairs: list[Pair], *, is_prose: bool) -> list[bool]:
    """For neighbouring tokens. `is_prose` says that most of the text is in no token.

    A file that would have spaces before its commas marks none, and is spaced as is usual.
    """
    marked = _as_marked(pairs, is_prose=is_prose)
    stops = [own for own, (_, b) in zip(marked, pairs, strict=True) if b.text in ",.，。、"]
    if stops and not _mostly(stops):
        return marked
    return [
        own and (SPACE in a.after or _is_usually_spaced(a, b))
        for own, (a, b) in zip(marked, pairs, strict=True)
    ]
