"""Words in scripts that are written without spaces, by ICU's dictionaries."""

from operator import itemgetter

import numpy as np

from explorer.algorithms.arrays import Bytes, Ints, Mask, positions_in
from explorer.algorithms.strings import character_offsets

_FULL_LINE = 60  # bytes, or twenty characters; a line of verse or of a list is shorter


def _wrapped(data: Bytes, is_unspaced: Mask) -> Ints:
    """The bytes of the line breaks that stand between letters, at the end of a full line."""
    feeds = np.flatnonzero(data == ord("\n"))
    starts = feeds - (data[feeds - 1] == ord("\r"))
    is_full = starts - np.append(0, feeds[:-1]) > _FULL_LINE
    wraps = is_full & is_unspaced[starts - 1] & is_unspaced[feeds + 1]
    return positions_in(starts[wraps], feeds[wraps] + 1)


def split_words(data: Bytes, is_unspaced: Mask) -> tuple[Ints, Ints]:
    """The byte offsets at which words start, and the bytes of the line breaks inside words."""
    from icu4py.breakers import WordBreaker

    # The byte after each run is kept, as a line break.
    kept = is_unspaced.copy()
    kept[1:] |= is_unspaced[:-1]
    kept[breaks := _wrapped(data, is_unspaced)] = False
    positions = np.flatnonzero(kept)
    text = np.where(is_unspaced[positions], data[positions], np.uint8(ord("\n")))
    segments = WordBreaker(text.tobytes().decode(), "").segments()
    starts = np.fromiter(map(itemgetter(0), segments), np.int64)
    # ICU counts in UTF-16, where a character of four bytes is two units.
    offsets = character_offsets(text)[:-1]
    edges = positions[np.repeat(offsets, 1 + (text[offsets] >= 0xF0))[starts]]
    return edges, breaks[~np.isin(positions[np.searchsorted(positions, breaks)], edges)]
