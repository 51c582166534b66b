"""The user's categories for concordance lines, placed in one index."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa

from explorer.algorithms.arrays import Ints, Mask
from explorer.algorithms.strings import Strings, strings
from explorer.corpus.query import Hits


@dataclass(frozen=True)
class LineCodes:
    """`ranges` are sorted token ranges, as `Hits.packed` gives them."""

    version: str = ""
    ranges: Ints = field(default_factory=lambda: np.zeros(0, np.int64))
    codes: Strings = field(default_factory=lambda: strings([]))
    struck: Mask = field(default_factory=lambda: np.zeros(0, bool))
    lost: int = 0  # stored lines that are no longer in the text
    placing: Callable[[Ints], Ints] = np.asarray  # from a view's tokens to the whole index's
    # The words of "du" have one place in the text, and so one code.
    widen: Callable[[Ints, Ints], tuple[Ints, Ints]] = field(default=Hits, compare=False)

    def of(self, hits: Hits) -> tuple[Strings, Mask]:
        """Each hit's code, or null, and whether it is struck out."""
        if not len(self.ranges):
            return pa.nulls(len(hits.starts), pa.large_string()), np.zeros(len(hits.starts), bool)
        starts = self.placing(hits.starts)
        packed = Hits(*self.widen(starts, starts + hits.ends - hits.starts)).packed()
        places = np.searchsorted(self.ranges, packed).clip(max=len(self.ranges) - 1)
        found = self.ranges[places] == packed
        return self.codes.take(pa.array(places, mask=~found)), self.struck[places] & found
