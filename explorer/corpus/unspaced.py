"""Words in scripts that are written without spaces, by ICU's dictionaries."""

from operator import itemgetter

import numpy as np

from explorer.algorithms.arrays import Bytes, Ints, Mask
from explorer.algorithms.strings import character_offsets


def word_edges(data: Bytes, is_unspaced: Mask) -> Ints:
    """The byte offsets between words, in each run of such letters on its own."""
    from icu4py.breakers import WordBreaker

    # The byte after each run is kept, as a line break.
    kept = is_unspaced.copy()
    kept[1:] |= is_unspaced[:-1]
    positions = np.flatnonzero(kept)
    text = np.where(is_unspaced[positions], data[positions], np.uint8(ord("\n")))
    segments = WordBreaker(text.tobytes().decode(), "").segments()
    starts = np.fromiter(map(itemgetter(0), segments), np.int64)
    # ICU counts in UTF-16, where a character of four bytes is two units.
    offsets = character_offsets(text)[:-1]
    return positions[np.repeat(offsets, 1 + (text[offsets] >= 0xF0))[starts]]
