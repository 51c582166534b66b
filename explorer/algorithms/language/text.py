"""Sentences as a stream of symbols, which is what a model counts and scores."""

from typing import NamedTuple, Self

import numpy as np

from explorer.algorithms.arrays import Ints, Mask, bounds_of, segment_shards, segment_sums

UNKNOWN, START, END = range(3)
SYMBOLS = ("<unk>", "<s>", "</s>")


class Text(NamedTuple):
    """`bounds` cut `ids` into sentences."""

    ids: Ints
    bounds: Ints

    @classmethod
    def of(cls, sentences: list[Ints]) -> Self:
        """Join sentences, each an array of ids, into one text."""
        lengths = np.array(list(map(len, sentences)), np.int64)
        return cls(np.concatenate([np.zeros(0), *sentences]).astype(np.int32), bounds_of(lengths))

    @property
    def sentences(self) -> int:
        """The number of sentences."""
        return len(self.bounds) - 1

    def where(self, kept: Mask) -> "Text":
        """A text of only the sentences that the mask keeps."""
        lengths = np.diff(self.bounds)
        return Text(self.ids[np.repeat(kept, lengths)], bounds_of(lengths[kept]))

    def framed(self) -> "Text":
        """With the start and end symbols around each sentence."""
        bounds = self.bounds + 2 * np.arange(len(self.bounds))
        ids, is_word = np.empty(bounds[-1], np.int32), np.ones(bounds[-1], bool)
        is_word[bounds[:-1]] = is_word[bounds[1:] - 1] = False
        ids[is_word], ids[bounds[:-1]], ids[bounds[1:] - 1] = self.ids, START, END
        return Text(ids, bounds)

    def shards(self) -> list[slice]:
        """Slices of whole sentences, to be worked on one at a time."""
        return segment_shards(self.bounds)

    def part(self, sentences: slice) -> "Text":
        """A run of sentences as a text of its own, with bounds from 0."""
        bounds = self.bounds[sentences.start : sentences.stop + 1]
        return Text(self.ids[bounds[0] : bounds[-1]], bounds - bounds[0])

    def places(self) -> Ints:
        """How many symbols precede each one in its sentence."""
        return np.arange(len(self.ids)) - np.repeat(self.bounds[:-1], np.diff(self.bounds))

    def fingerprints(self) -> Ints:
        """The same for equal sentences, and all but surely different for others."""

        def own(part: Text) -> Ints:
            mixed = (part.ids.astype(np.uint64) + (part.places().astype(np.uint64) << 32)) + 1
            for factor in (0xBF58476D1CE4E5B9, 0x94D049BB133111EB):
                mixed *= np.uint64(factor)
                mixed ^= mixed >> 31
            return segment_sums(mixed.view(np.int64), part.bounds)

        return np.concatenate([np.zeros(0, np.int64), *(own(self.part(s)) for s in self.shards())])
