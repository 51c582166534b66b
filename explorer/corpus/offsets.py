"""Ascending byte offsets in two bytes each, however long the text is."""

from itertools import pairwise
from pathlib import Path
from typing import Any, Literal

import numpy as np

from explorer.algorithms.arrays import Ints, run_bounds, segment_numbers, segment_of
from explorer.corpus.storage import map_array

LOWS, PAGES = "start-lows.bin", "start-pages.bin"
_PAGE_BITS = 16
_FEW_RUNS, _LONG_RUN = 20, 100  # with which a search for each page beats bisecting all at once


def page_edges(text_size: int) -> Ints:
    """The offsets at which a text's pages of 64 KiB start, and one beyond its end."""
    return np.arange((text_size >> _PAGE_BITS) + 2) << _PAGE_BITS


def low_bits(offsets: Ints) -> Ints:
    """Each offset within its page."""
    return offsets.astype("<u2")


class Offsets:
    """Reads as an array of int64. `pages` has the number of offsets before each page's edge."""

    def __init__(self, lows: Ints, pages: Ints) -> None:
        self.lows, self.pages = lows, pages

    @classmethod
    def of(cls, offsets: Ints, text_size: int) -> "Offsets":
        """From a plain array."""
        return cls(low_bits(offsets), np.searchsorted(offsets, page_edges(text_size)))

    def __len__(self) -> int:
        return len(self.lows)

    def __getitem__(self, places: Any) -> Ints:
        lows = self.lows[places]
        if isinstance(places, slice):
            start, stop, step = places.indices(len(self))
            if step == 1 and start < stop:
                return segment_numbers(self.pages, start, stop) << _PAGE_BITS | lows
            places = np.arange(start, stop, step)
        if np.min(places, initial=0) < 0:
            places = np.mod(places, len(self))
        return segment_of(self.pages, places) << _PAGE_BITS | lows

    def searchsorted(self, offsets: Ints, side: Literal["left", "right"] = "left") -> Ints:
        """How many are lower than each of these, or on the `right` side no higher."""
        offsets = np.asarray(offsets, np.int64) + (side == "right")
        offsets = offsets.clip(0, (len(self.pages) - 1) << _PAGE_BITS)
        pages, lows = offsets >> _PAGE_BITS, low_bits(offsets)
        found, ends = self.pages[pages], self.pages.take(pages + 1, mode="clip")
        if len(runs := run_bounds(pages)) <= _FEW_RUNS + len(offsets) // _LONG_RUN:
            for start, stop in pairwise(runs.tolist()):
                page = self.lows[found[start] : ends[start]]
                found[start:stop] += np.searchsorted(page, lows[start:stop])
            return found
        for bit in reversed(range(int((ends - found).max()).bit_length())):
            probes = found + ((1 << bit) - 1)
            found += ((probes < ends) & (self.lows.take(probes, mode="clip") < lows)) << bit
        return found


def read_token_starts(index: Path, text_size: int, tokens: int) -> Offsets:
    """Raises ValueError if the files are cut short."""
    # A source's own tokens are stored nowhere else, so rebuilding an older index needs these.
    if (plain := index / "token-starts.bin").exists():
        return Offsets.of(
            map_array(plain, "<u4" if text_size < 2**32 else "<i8", tokens), text_size
        )
    pages = map_array(index / PAGES, "<i8", len(page_edges(text_size)))
    return Offsets(map_array(index / LOWS, "<u2", tokens), pages)
