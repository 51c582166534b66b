"""An index's text, cut finely enough that each piece is in a scope or out of it."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from explorer.algorithms.arrays import Ints, Mask
from explorer.checksums import checksum
from explorer.corpus.index import Index
from explorer.corpus.parts.stretches import Stretches
from explorer.corpus.parts.view import stretches_in


class Taken(NamedTuple):
    """Units; and unless each is taken whole, the stretches of them with a name for those."""

    units: Ints
    stretches: Stretches | None = None
    name: str = ""


class Pieces:
    """Text without tokens, such as a speaker's label, is a piece only in a unit with no other."""

    def __init__(self, index: Index, by: list[Stretches]) -> None:
        own, self._count = stretches_in(index), len(index)
        pieces, owners = own.cut(index.whole, by) if by else (own, np.arange(own.size))
        is_empty = np.bincount(pieces.units, pieces.has_tokens, self._count) == 0
        kept = pieces.has_tokens | is_empty[pieces.units]
        self.stretches, self._owners = pieces.take(kept), owners[kept]
        self._are_units = np.array_equal(self.stretches.units, np.arange(self._count))
        # Every panel asks about the same scope, and about its rest.
        self._taken = lru_cache(maxsize=4)(self._take)

    def _take(self, packed: bytes) -> Taken:
        pieces = self.stretches
        picked = np.unpackbits(np.frombuffer(packed, np.uint8), count=pieces.size).view(bool)
        rows, is_kept = np.flatnonzero(picked), np.zeros(self._count, bool)
        is_kept[pieces.units[rows]] = True
        if not (is_kept[pieces.units] & pieces.has_tokens & ~picked).any():
            return Taken(np.flatnonzero(is_kept))
        kept = pieces.take(rows).joined_up(self._owners[rows])
        name = " ".join(checksum(np.ascontiguousarray(each).data) for each in kept[:3])
        return Taken(np.flatnonzero(is_kept), kept, name)

    def taken(self, picked: Mask) -> Taken:
        """What a choice of pieces comes to."""
        if self._are_units:
            return Taken(np.flatnonzero(picked))
        return self._taken(np.packbits(picked).tobytes())
