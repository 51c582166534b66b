"""Finding multiword tokens by their spelling, and widening ranges of words to whole tokens."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from explorer.algorithms.arrays import Ints, Mask, bounds_of, positions_in, segment_sums
from explorer.algorithms.strings import Strings, among, as_numpy, strings
from explorer.corpus.index import Attribute, Index
from explorer.corpus.multiwords import MULTIWORD, UNSPELLED, parts_of


def _paired(edges: Ints, others: Ints, places: Ints) -> tuple[Mask, Ints]:
    rows = np.searchsorted(edges, places)
    found = np.append(edges, -1)[rows] == places
    return found, others[rows[found]]


class Spelled(NamedTuple):
    """Some multiword tokens, as ascending ranges of words."""

    starts: Ints
    ends: Ints

    def from_starts(self, places: Ints) -> tuple[Mask, Ints]:
        """The places at which one starts, and where those end."""
        return _paired(self.starts, self.ends, places)

    def from_ends(self, places: Ints) -> tuple[Mask, Ints]:
        """The places at which one ends, and where those start."""
        return _paired(self.ends, self.starts, places)


class Multiwords(NamedTuple):
    """All of an index's multiword tokens. `codes` are rows of `spellings`."""

    starts: Ints
    ends: Ints
    codes: Ints
    spellings: Strings

    def forms(self, index: Index, attribute: str) -> Attribute:
        """What an attribute of the word alone, such as `norm`, makes of their spellings."""
        values = index.values_of(attribute, self.spellings)
        return Attribute(values, np.arange(len(values)), self.codes)

    def where(self, by_spelling: Mask, by_word: Callable[[Ints], Mask]) -> Spelled:
        """Those that match by their spelling. One whose word matches is found by that already."""
        starts, ends = self.starts[by_spelling], self.ends[by_spelling]
        is_new = segment_sums(by_word(positions_in(starts, ends)), bounds_of(ends - starts)) == 0
        return Spelled(starts[is_new], ends[is_new])


def multiwords_of(index: Index) -> Multiwords | None:
    """None if the source has none. They are found once for an index."""

    def find() -> Multiwords:
        codes, values = index.layers.store.gold[MULTIWORD]
        further, spellings = parts_of(values)
        starts = np.flatnonzero(codes)
        ends = starts + further[codes[starts]] + 1
        is_sound = as_numpy(pc.binary_length(spellings))[codes[starts]] > 0
        is_sound &= ends <= np.append(starts[1:], len(codes))
        return Multiwords(starts[is_sound], ends[is_sound], codes[starts[is_sound]], spellings)

    return index.once("multiwords", find) if MULTIWORD in index.layers.store.gold else None


def is_spelling(index: Index, phrase: str) -> bool:
    """Whether the phrase spells a token whose words are not in it, so that no split finds them."""
    if UNSPELLED not in index.layers.store.gold or (multiwords := multiwords_of(index)) is None:
        return False
    is_unspelled = index.layers.store.gold[UNSPELLED][0][multiwords.starts] > 0
    norms, _, codes = multiwords.forms(index, "norm")
    return bool(among(norms, index.values_of("norm", strings([phrase])))[codes[is_unspelled]].any())


def whole_tokens(index: Index, starts: Ints, ends: Ints) -> tuple[Ints, Ints]:
    """Ranges of words, with any others that share their place in the text."""
    if UNSPELLED not in index.layers.store.gold:
        return starts, ends
    offsets, shifts = index.whole.token_starts, index.positions_in_whole(starts) - starts
    firsts = offsets.searchsorted(offsets[starts + shifts])
    return firsts - shifts, offsets.searchsorted(offsets[ends - 1 + shifts], "right") - shifts
