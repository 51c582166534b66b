"""Where a word with an apostrophe splits: English clitics and Romance elisions."""

import re
from functools import lru_cache
from itertools import accumulate

from explorer.corpus.characters import APOSTROPHES

_MARK = f"[{APOSTROPHES}]"
_CLITIC = rf"n{_MARK}t|{_MARK}(?:s|re|ve|ll|d|m)"
_ELIDED = (
    "[cçdjlmnstv]|qu|jusqu|lorsqu|puisqu|quoiqu"  # French and Catalan
    "|(?:de|da|a|ne|su|co|que|be)ll|(?:de|da|a|ne|su)?gl|un|quest|nessun|ciascun|qualcun"  # Italian
    "|ch|anch|com|cos|dov|quand|senz|tutt|mezz|sant"
)
_LAST_CLITIC = re.compile(rf"(?<=.)(?:{_CLITIC})$", re.IGNORECASE)
# A word is elided only before a vowel or a mute h, which keeps c'mon whole.
_FIRST_ELISION = re.compile(
    rf"(?:{_ELIDED}){_MARK}(?=[aeiouyhàáâäæèéêëìíîïòóôöœùúûü\d])", re.IGNORECASE
)
_ALONE = re.compile(rf"{_CLITIC}|(?:{_ELIDED}){_MARK}", re.IGNORECASE)
_LONGEST_CLITIC = 3


def is_clitic(text: str) -> bool:
    """Whether this is a piece that splits off, such as 's or l', written on its own."""
    return bool(_ALONE.fullmatch(text))


@lru_cache(maxsize=1 << 16)
def clitic_cuts(word: str) -> tuple[int, ...]:
    """The byte offsets at which the word splits."""
    start, end = 0, len(word)
    heads: list[str] = []
    tails: list[str] = []
    while clitic := _LAST_CLITIC.search(word, max(end - _LONGEST_CLITIC, 0), end):
        tails.append(clitic[0])
        end = clitic.start()
    while elision := _FIRST_ELISION.match(word, start, end):
        heads.append(elision[0])
        start = elision.end()
    pieces = [*heads, word[start:end], *reversed(tails)]
    return tuple(accumulate(len(piece.encode()) for piece in pieces[:-1]))
