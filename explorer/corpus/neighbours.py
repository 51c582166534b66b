"""Questions about the tokens around a possible end of a sentence."""

from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.algorithms.arrays import Ints, Mask
from explorer.algorithms.strings import Strings, as_numpy, encoded, matches
from explorer.corpus.scanner import ScannedTokens


class Neighbours:
    """Tests on the tokens at given places, each run once per distinct token."""

    def __init__(self, tokens: ScannedTokens) -> None:
        self.tokens = tokens
        marks = np.flatnonzero(~as_numpy(pc.utf8_is_alnum(tokens.vocabulary)) & self.are_short(5))
        self._marks = dict(zip(tokens.vocabulary.take(marks).to_pylist(), marks, strict=True))

    def are_short(self, most: int) -> Mask:
        """Which entries of the vocabulary have at most so many bytes."""
        return as_numpy(pc.binary_length(self.tokens.vocabulary)) <= most

    def listed(self, marks: Iterable[str]) -> Mask:
        """Which entries of the vocabulary are among these punctuation marks."""
        found = np.zeros(len(self.tokens.vocabulary), bool)
        found[[self._marks[mark] for mark in marks if mark in self._marks]] = True
        return found

    def lowered(self, places: Ints) -> tuple[Ints, Strings]:
        """The tokens in lower case, as numbers and the distinct values."""
        ids, types = self.types(places)
        return ids, pc.utf8_lower(types)

    def types(self, places: Ints) -> tuple[Ints, Strings]:
        """The tokens as written, as numbers and the distinct values."""
        ids, used = encoded(pa.array(self.tokens.ids.take(places, mode="clip")))
        return ids, self.tokens.vocabulary.take(used)

    def are(self, places: Ints, marks: Iterable[str]) -> Mask:
        """Which are among these punctuation marks."""
        return self.listed(marks)[self.tokens.ids.take(places, mode="clip")]

    def match(self, places: Ints, *patterns: str) -> list[Mask]:
        """For each RE2 pattern, which contain a match."""
        ids, types = self.types(places)
        return [matches(types, pattern)[ids] for pattern in patterns]

    def touch_previous(self, places: Ints) -> Mask:
        """Which follow the token before with no space."""
        starts, ends = self.tokens.starts, self.tokens.ends
        touch: Mask = starts.take(places, mode="clip") == ends.take(places - 1, mode="clip")
        return touch
