"""From a token as written to the forms in which it is counted and sorted."""

import re
import unicodedata
from functools import cache, partial
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.algorithms.arrays import Ints
from explorer.algorithms.strings import Strings, as_numpy, encoded, rewrite_non_ascii
from explorer.corpus.characters import APOSTROPHES, DIVIDERS, HYPHENS, has_unspaced

_LIGATURES = [0x132, 0x133, *range(0xFB00, 0xFB07), *range(0xFB13, 0xFB18)]
_PLAIN = str.maketrans(
    {chr(code): unicodedata.normalize("NFKC", chr(code)) for code in _LIGATURES}
    | dict.fromkeys(APOSTROPHES, "'")
    | dict.fromkeys(HYPHENS, "-")
    | dict.fromkeys("\u00ad\u2060", "")
)
# Arabic and Hebrew letters in the shapes that PDFs hold, and Latin and kana in another width.
_SHAPED_FORMS = (
    range(0xFB1D, 0xFDF0),
    range(0xFE70, 0xFEFD),
    range(0xFF10, 0xFF1A),
    range(0xFF21, 0xFF3B),
    range(0xFF41, 0xFF5B),
    range(0xFF66, 0xFFA0),
)
# Vowels and marks for recitation in Hebrew, Arabic and Syriac. A hamza or madda is a spelling.
_OPTIONAL_MARKS = (
    range(0x591, 0x5BE),
    (0x5BF, 0x5C1, 0x5C2, 0x5C4, 0x5C5, 0x5C7),
    range(0x610, 0x61B),
    range(0x64B, 0x653),
    (0x656, 0x657, 0x670),
    range(0x6D6, 0x6DD),
    range(0x6DF, 0x6E9),
    range(0x6EA, 0x6EE),
    range(0x8F0, 0x8F3),
    range(0x730, 0x74B),
)
_WRITE_THEIR_VOWELS = ("yi", "ks")
_VARIANTS = {"ٱ": "ا", "׳": "'", "״": '"', "ŀ": "l·", "Ŀ": "L·", "＃": "#", "．": "."}
_PERSIAN = {"ي": "ی", "ى": "ی", "ك": "ک"}
# What older keyboards and encodings had in place of a language's own letters.
_OWN_VARIANTS = {
    "fa": _PERSIAN,
    "ur": _PERSIAN,
    "ro": {"ş": "ș", "ţ": "ț", "Ş": "Ș", "Ţ": "Ț"},
    "fr": {"œ": "oe", "Œ": "Oe"},
    "he": {"”": '"'},
}
_CYRILLIC_STRESS = re.compile("(?<=[\u0400-\u04ff])\u0301")
_DOTLESS_I = ("tr", "az", "crh", "gag")


def tidy(text: str) -> str:
    """NFC, with ligatures expanded, soft hyphens dropped and apostrophes straightened."""
    return unicodedata.normalize("NFC", text.translate(_PLAIN))


@cache
def _spelling_table(language: str) -> dict[int, str]:
    plain = {code: unicodedata.normalize("NFKC", chr(code)) for code in chain(*_SHAPED_FORMS)}
    changes = dict.fromkeys(map(ord, "\u0640" + DIVIDERS), "") | str.maketrans(_VARIANTS)
    if language not in _WRITE_THEIR_VOWELS:
        changes |= dict.fromkeys(chain(*_OPTIONAL_MARKS), "")
    changes |= str.maketrans(_OWN_VARIANTS.get(language, {}))
    return {code: letters.translate(changes).strip() for code, letters in plain.items()} | changes


def spelling(text: str, language: str = "") -> str:
    """Tidied, and without the marks and variant letters that writers use as they please."""
    tidied = tidy(text)
    plain = tidied.translate(_spelling_table(language))
    if "\n" in plain and has_unspaced(plain):  # a word that a line's end cuts in two
        plain = plain.replace("\r", "").replace("\n", "")
    if "\u0301" in plain:
        plain = _CYRILLIC_STRESS.sub("", plain)
    if language == "grc":  # an acute accent turns grave before another word
        plain = unicodedata.normalize("NFD", plain).replace("\u0300", "\u0301")
    return unicodedata.normalize("NFC", plain) or tidied


def fold(text: str, language: str = "") -> str:
    """The `norm` of a token."""
    # Python lowers a Turkish İ to i with a second dot, which no lower-case text contains.
    text = spelling(text, language).replace("İ", "i")
    if language in _DOTLESS_I:
        text = text.replace("I", "ı")
    return unicodedata.normalize("NFC", text.lower())


def tidy_all(values: Strings) -> Strings:
    """Each string in NFC, with plain apostrophes and hyphens and no ligatures; case is kept."""
    return rewrite_non_ascii(values, tidy)


def spelling_all(values: Strings, language: str) -> Strings:
    """Each string as `spelling` gives it."""
    return rewrite_non_ascii(values, partial(spelling, language=language))


def fold_all(values: Strings, language: str = "") -> Strings:
    """Each string tidied and in lower case, as `fold` does for one."""
    if language in _DOTLESS_I:  # NFC first, since İ may be written as I and a dot
        values = pc.replace_substring(tidy_all(values), "I", "ı")
    return rewrite_non_ascii(pc.ascii_lower(values), partial(fold, language=language))


def without_accents(text: str) -> str:
    """The text in NFD, less the combining marks from U+0300 to U+036F."""
    decomposed = unicodedata.normalize("NFD", text)
    return "".join(character for character in decomposed if not "\u0300" <= character <= "\u036f")


def alphabetical_order(values: Strings, *, descending: bool = False) -> Ints:
    """Dictionary order: case and accents count only between values that are otherwise equal."""
    primary = rewrite_non_ascii(pc.ascii_lower(values), lambda v: without_accents(v.casefold()))
    direction = "descending" if descending else "ascending"
    keys = pa.table({"primary": primary, "value": values})
    order = pc.sort_indices(keys, [("primary", direction), ("value", direction)])
    return as_numpy(order).astype(np.int64)


def sorted_vocabulary(values: Strings) -> tuple[Ints, Strings]:
    """Each value's number among the distinct values in dictionary order, and those values."""
    ids, vocabulary = encoded(values)
    order = alphabetical_order(vocabulary)
    ranks = np.empty(len(order), np.int32)
    ranks[order] = np.arange(len(order))
    return ranks[ids], vocabulary.take(order)
