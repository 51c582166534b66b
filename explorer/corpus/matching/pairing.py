"""Pairing the rows of two lists by signatures, which are numbers that stand for their content."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from explorer.algorithms.arrays import Ints, Mask, bounds_of, positions_in
from explorer.algorithms.strings import Strings, encoded

Signatures = tuple[Ints, Ints]  # of the old rows and of the new
_MIX = np.uint64(0x9E3779B97F4A7C15)


class Pairs(NamedTuple):
    """Matched documents, as parallel arrays of their old rows and their new rows."""

    old: Ints
    new: Ints

    def where(self, kept: Mask | Ints) -> "Pairs":
        """Only the pairs that a mask or a list of places picks."""
        return Pairs(self.old[kept], self.new[kept])

    def among(self, others: "Pairs") -> Mask:
        """Which of these pairs are also in `others`."""
        return np.isin(self.old << 32 | self.new, others.old << 32 | others.new)


def codes_of(old: Strings, new: Strings) -> Signatures:
    """Equal strings get equal numbers, and null counts as the empty string."""
    codes, _ = encoded(pa.concat_arrays([old, new]).fill_null(""))
    return codes[: len(old)], codes[len(old) :]


def combined(*signatures: Signatures) -> Signatures:
    """Several signatures hashed into one for each row, on the old side and on the new."""

    def mixed(parts: tuple[Ints, ...]) -> Ints:
        total = np.zeros(len(parts[0]), np.uint64)
        for part in parts:
            total = (total + part.astype(np.uint64)) * _MIX
            total ^= total >> np.uint64(29)
        return total

    old, new = map(mixed, zip(*signatures, strict=True))
    return old, new


class SignatureGroups:
    """Some old and some new rows, grouped by signature. Each array has a value for each row."""

    def __init__(self, signatures: Signatures, old: Ints, new: Ints) -> None:
        self.old, self.new = old, new
        both = np.concatenate([signatures[0][old], signatures[1][new]])
        numbers, distinct = encoded(pa.array(both))
        self.old_group, self.new_group = numbers[: len(old)], numbers[len(old) :]
        self.old_sizes = np.bincount(self.old_group, minlength=len(distinct))
        self.new_sizes = np.bincount(self.new_group, minlength=len(distinct))

    def _members(self, wanted: Mask) -> tuple[Ints, Ints, Ints]:
        """The wanted groups' old rows, their new rows, and the group of each of those."""
        old, new = np.flatnonzero(wanted[self.old_group]), np.flatnonzero(wanted[self.new_group])
        old = old[np.argsort(self.old_group[old], kind="stable")]
        new = new[np.argsort(self.new_group[new], kind="stable")]
        return self.old[old], self.new[new], self.new_group[new]

    def in_order(self, wanted: Mask) -> Pairs:
        """In each wanted group, the first old row with the first new one, and so on."""
        old, new, groups = self._members(wanted)
        ranks = np.arange(len(new)) - bounds_of(self.new_sizes * wanted)[groups]
        has_old = ranks < self.old_sizes[groups]
        places = bounds_of(self.old_sizes * wanted)[groups] + ranks
        return Pairs(old[places[has_old]], new[has_old])

    def unique(self) -> Pairs:
        """The pairs whose signature belongs to just one old row and one new row."""
        return self.in_order((self.old_sizes == 1) & (self.new_sizes == 1))

    def every_pair(self, most: int) -> Pairs:
        """Each new row with the old rows of its group, or with the first `most` of them."""
        wanted = (self.old_sizes > 0) & (self.new_sizes > 0)
        old, new, groups = self._members(wanted)
        firsts, sizes = bounds_of(self.old_sizes * wanted)[groups], self.old_sizes[groups]
        sizes = sizes.clip(max=most)
        return Pairs(old[positions_in(firsts, firsts + sizes)], np.repeat(new, sizes))


def joined_pairs(*every: Pairs) -> Pairs:
    """Each pair once."""
    packed = np.unique(np.concatenate([p.old.astype(np.int64) << 32 | p.new for p in every]))
    return Pairs(packed >> 32, packed & 0xFFFFFFFF)


def are_clearly_best(pairs: Pairs, scores: np.ndarray, margin: float) -> Mask:
    """Which pairs beat, by a margin, every other pair that has one of their rows."""
    clear = np.ones(len(scores), bool)
    for rows in pairs:
        order = np.lexsort([-scores, rows])
        follows = np.append(rows[order][1:] == rows[order][:-1], False)[: len(order)]
        is_close = follows & (scores[order] - np.roll(scores[order], -1) < margin)
        clear[order[np.roll(follows, 1) | is_close]] = False
    return clear
