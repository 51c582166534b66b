"""From a token as written to the forms in which it is counted and sorted."""

import unicodedata

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.algorithms.arrays import Ints
from explorer.algorithms.strings import Strings, as_numpy, encoded, rewrite_non_ascii
from explorer.corpus.characters import APOSTROPHES, HYPHENS

_LIGATURES = [0x132, 0x133, *range(0xFB00, 0xFB07), *range(0xFB13, 0xFB18)]
_PLAIN = str.maketrans(
    {chr(code): unicodedata.normalize("NFKC", chr(code)) for code in _LIGATURES}
    | dict.fromkeys(APOSTROPHES, "'")
    | dict.fromkeys(HYPHENS, "-")
    | dict.fromkeys("\u00ad\u2060", "")
)


def tidy(text: str) -> str:
    """NFC, with ligatures expanded, soft hyphens dropped and apostrophes straightened."""
    return unicodedata.normalize("NFC", text.translate(_PLAIN))


def fold(text: str) -> str:
    """The `norm` of a token."""
    # Python lowers a Turkish İ to i with a second dot, which no lower-case text contains.
    return unicodedata.normalize("NFC", tidy(text).replace("İ", "i").lower())


def tidy_all(values: Strings) -> Strings:
    """Each string in NFC, with plain apostrophes and hyphens and no ligatures; case is kept."""
    return rewrite_non_ascii(values, tidy)


def fold_all(values: Strings) -> Strings:
    """Each string tidied and in lower case, as `fold` does for one."""
    return rewrite_non_ascii(pc.ascii_lower(values), fold)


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
