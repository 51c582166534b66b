"""Stretches of tokens that a model can take, complete in themselves so that they can travel."""

from typing import NamedTuple, Self

import numpy as np
import pyarrow as pa

from explorer.algorithms.arrays import (
    Ints,
    Mask,
    bounds_of,
    distinct,
    positions_in,
    run_bounds,
    segment_of,
    segment_shards,
)
from explorer.algorithms.strings import Strings, matches, slices
from explorer.corpus.characters import WORD_PATTERN
from explorer.corpus.index import Index
from explorer.corpus.languages import abbreviations
from explorer.corpus.scanner import scan_words
from explorer.corpus.sentences import find_breaks

# A longer sentence is taken in parts, and a longer document in pieces of whole sentences.
LONGEST_SENTENCE, _PIECE = 200, 2500
_SHARDS, _SHARD_SIZES = 500, (10_000, 100_000)


def cut_sentences(bounds: Ints) -> Ints:
    """Sentence bounds with more added, so that none exceeds `LONGEST_SENTENCE` tokens."""
    parts = (np.diff(bounds) - 1) // LONGEST_SENTENCE
    further = positions_in(np.ones_like(parts), parts + 1) * LONGEST_SENTENCE
    return np.sort(np.append(bounds, np.repeat(bounds[:-1], parts) + further))


def piece_bounds(sentences: Ints, documents: Ints) -> Ints:
    """They depend on the document alone, so that every way of annotating it gives the same."""
    starts = cut_sentences(sentences)
    owners = segment_of(documents, starts)
    return starts[run_bounds(owners << 32 | (starts - documents[owners]) // _PIECE)[:-1]]


class Shard(NamedTuple):
    """Ascending ranges of tokens, each within one document, that are worked on together."""

    starts: Ints
    ends: Ints

    @classmethod
    def between(cls, bounds: Ints) -> Self:
        """The ranges that lie between consecutive bounds."""
        return cls(bounds[:-1], bounds[1:])

    @property
    def size(self) -> int:
        """The number of tokens in all the ranges."""
        return int((self.ends - self.starts).sum())

    @property
    def positions(self) -> Ints:
        """The position in the corpus of every token in the ranges."""
        return positions_in(self.starts, self.ends)

    def where(self, kept: Mask | slice) -> "Shard":
        """A shard of only the ranges that a mask or slice picks."""
        return Shard(self.starts[kept], self.ends[kept])

    def divided(self) -> list["Shard"]:
        """Split into smaller shards of similar size, never cutting a range."""
        size = int(np.clip(self.size // _SHARDS, *_SHARD_SIZES))
        parts = segment_shards(bounds_of(self.ends - self.starts), size)
        return [self.where(part) for part in parts]


def within(bounds: Ints, start: int, end: int) -> Ints:
    """The bounds from start to end, both included."""
    return bounds[np.searchsorted(bounds, start) : np.searchsorted(bounds, end, "right")]


class Passage(NamedTuple):
    """`numbers` count from 1 in each sentence. `pieces` are bounds, each read on its own."""

    words: Strings
    spaced: Mask
    numbers: Ints
    pieces: Ints

    @classmethod
    def of(cls, index: Index, pieces: Shard) -> Self:
        """Read a shard's words from the index, with their spacing and numbers."""
        positions = pieces.positions
        spaced = np.append(index.starts_of(positions[1:]) != index.ends_of(positions[:-1]), True)
        firsts = index.sentence_bounds[segment_of(index.sentence_bounds, positions)]
        numbers = (positions - firsts + 1).astype(np.int32)
        words = index.words.take(index.tokens[positions])
        return cls(words, spaced, numbers, bounds_of(pieces.ends - pieces.starts))

    @classmethod
    def typed(cls, text: str, index: Index) -> Self:
        """Split as the corpus's own text is."""
        data = text.encode(errors="replace")
        breaks = find_breaks(data, scan_words(data), by_lines=index.options.sentences == "lines")
        offsets = breaks.settle(abbreviations(index.language))
        starts, ends, *_ = index.tokenizer.scan(data, np.zeros(0, np.int64), offsets)
        sentences = distinct(np.append(np.searchsorted(starts, offsets), [0, len(starts)]))
        numbers = np.arange(len(starts)) - np.repeat(sentences[:-1], np.diff(sentences)) + 1
        words = slices(np.frombuffer(data, np.uint8), starts, ends)
        spaced = np.append(starts[1:] > ends[:-1], True)[: len(starts)]
        return cls(words, spaced, numbers, piece_bounds(sentences, sentences[[0, -1]]))

    @property
    def opens(self) -> Mask:
        """Which tokens start a sentence, or a part of a long one."""
        return self.numbers % LONGEST_SENTENCE == 1

    @property
    def is_word(self) -> Mask:
        """Which tokens are words rather than punctuation or symbols."""
        return matches(self.words, WORD_PATTERN)

    def part(self, pieces: Ints) -> "Passage":
        """The passage that a run of consecutive piece bounds covers, counted from 0."""
        own = slice(pieces[0], pieces[-1])
        words = pa.concat_arrays([self.words[own]])
        return Passage(words, self.spaced[own], self.numbers[own], pieces - pieces[0])
