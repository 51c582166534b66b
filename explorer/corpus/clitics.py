"""Where a word splits: English clitics, Romance elisions, and pronouns joined to a verb."""

import re
from functools import cache, lru_cache
from itertools import accumulate

from explorer.corpus.characters import APOSTROPHES, HYPHENS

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

_HYPHEN = f"[{HYPHENS}]"
_PORTUGUESE = "me|te|se|nos|vos|lhes?|[ln]?[oa]s?"
_PRONOUNS = {
    "fr": f"(?:t{_HYPHEN})?(?:ils?|elles?|on)|je|tu|nous|vous|ce|moi|toi|lui|leur|les?|la|y|en"
    f"|[mtl]{_MARK}(?:en|y)|ci|l\u00e0|la\u0300",
    "pt": _PORTUGUESE,
    "gl": _PORTUGUESE,
    "ca": "me|te|se|nos|vos|us|los?|la|les|li|ho|hi|ne",
}
# French inside another language, as far as it cannot be mistaken: not add-on, or Jong-il.
_ALWAYS_PRONOUNS = f"t{_HYPHEN}(?:il|elle|on)|ils|elles?|je|nous|vous|moi|toi"
_FRENCH_IL = f"(?<=[td]){_HYPHEN}il"
_FIXED = re.compile(
    r"\b(?:rendez-vous|garde-à-vous|(?:chez|sur|entre)-(?:moi|toi|nous|vous)|(?:en-)?dira-t-on"
    "|(?:celui|celles?|ceux|par|de|jusque)-(?:ci|l\u00e0|la\u0300)|(?:add|plug|head)-on)$",
    re.IGNORECASE,
)
_LONGEST_PRONOUNS = 24


def splits_pronouns(language: str) -> bool:
    """Whether the language joins pronouns to a verb by a hyphen."""
    return language in _PRONOUNS


@cache
def _pronoun(language: str) -> str:
    return f"{_HYPHEN}(?:{_PRONOUNS.get(language, _ALWAYS_PRONOUNS)})"


def may_split_pattern(language: str) -> str:
    """For RE2: every word that splits matches, and few others do."""
    return f"(?i){_MARK}|(?:{_pronoun(language)}|{_HYPHEN}il)$"


def _pronouns_start(word: str, language: str) -> int:
    """Where the pronouns at the word's end begin, or its length if it has none."""
    tail = word[-_LONGEST_PRONOUNS:]
    found = re.search(f"(?i)(?<=.)(?:{_pronoun(language)}|{_FRENCH_IL})+$", tail)
    if not found or _FIXED.search(re.sub(_HYPHEN, "-", tail)):
        return len(word)
    return len(word) - len(found[0])


def is_clitic(text: str) -> bool:
    """Whether this is a piece that splits off, such as 's or l', written on its own."""
    return bool(_ALONE.fullmatch(text))


@lru_cache(maxsize=1 << 16)
def clitic_cuts(word: str, language: str) -> tuple[int, ...]:
    """The byte offsets at which the word splits."""
    start, end = 0, _pronouns_start(word, language)
    pronouns = re.findall(f"{_HYPHEN}|[^{HYPHENS}{APOSTROPHES}]+{_MARK}?", word[end:])
    heads: list[str] = []
    tails: list[str] = []
    while clitic := _LAST_CLITIC.search(word, max(end - _LONGEST_CLITIC, 0), end):
        tails.append(clitic[0])
        end = clitic.start()
    while elision := _FIRST_ELISION.match(word, start, end):
        heads.append(elision[0])
        start = elision.end()
    pieces = [*heads, word[start:end], *reversed(tails), *pronouns]
    return tuple(accumulate(len(piece.encode()) for piece in pieces[:-1]))
