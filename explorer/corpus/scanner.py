"""The default and the whitespace tokenizer, as array operations over UTF-8 bytes."""

from itertools import chain
from typing import NamedTuple

import numpy as np

from explorer.algorithms.arrays import (
    Bytes,
    Ints,
    Mask,
    bounds_of,
    distinct,
    positions_in,
    run_bounds,
    segment_of,
)
from explorer.algorithms.strings import Strings, cut, encoded, slices
from explorer.corpus.characters import (
    APOSTROPHES,
    DIGIT,
    HYPHENS,
    LETTER,
    SPACE,
    SYMBOL,
    Characters,
    classify,
)
from explorer.corpus.clitics import clitic_cuts

_JOINER = 0x200D
_FLAG_LETTERS = (0x1F1E6, 0x1F1FF)


class ScannedTokens(NamedTuple):
    """Byte ranges of a text, with each token's number in a vocabulary of that text alone."""

    starts: Ints
    ends: Ints
    ids: Ints
    vocabulary: Strings

    @classmethod
    def at(cls, text: bytes, starts: Ints, ends: Ints) -> "ScannedTokens":
        """Make the tokens at given byte ranges of a text, numbering their distinct forms."""
        return cls(starts, ends, *encoded(slices(np.frombuffer(text, np.uint8), starts, ends)))

    def words(self) -> list[str]:
        """The tokens as Python strings, in order."""
        return list(self.vocabulary.take(self.ids).to_pylist())


def _one_of(codes: Ints, characters: str) -> Mask:
    found = np.zeros(len(codes), bool)
    for character in characters:
        found |= codes == ord(character)
    return found


def _loose_characters(data: Bytes, characters: Characters) -> tuple[Ints, Ints, Ints]:
    """Start, length and code of each character that is no part of a run of letters."""
    kinds, starts, lengths, codes, attached = characters
    narrow = np.flatnonzero((kinds == SYMBOL) & (data < 0x80) if len(starts) else kinds == SYMBOL)
    wide = ((kinds[starts] >= SYMBOL) & ~attached) | (codes == ord(APOSTROPHES[-1]))
    return (
        np.concatenate([narrow, starts[wide]]),
        np.concatenate([np.ones(len(narrow), np.int64), lengths[wide]]),
        np.concatenate([data[narrow], codes[wide]]).astype(np.int32),
    )


def _inside_emoji(characters: Characters) -> Ints:
    """Symbols that continue the one before: after a joiner, or as the second half of a flag."""
    kinds, starts, lengths, codes, _ = characters
    joined = (starts + lengths)[(codes == _JOINER) & (kinds[starts] == SYMBOL)]
    flags = starts[(codes >= _FLAG_LETTERS[0]) & (codes <= _FLAG_LETTERS[1])]
    runs = run_bounds(flags - 4 * np.arange(len(flags)))
    place_in_run = np.arange(len(flags)) - np.repeat(runs[:-1], np.diff(runs))
    return np.concatenate([joined[kinds[joined] == SYMBOL], flags[place_in_run % 2 == 1]])


def _split_clitics(data: Bytes, edges: Ints, apostrophes: Ints) -> Ints:
    holders = distinct(segment_of(edges, apostrophes))
    ids, words = encoded(slices(data, edges[holders], edges[holders + 1]))
    cuts = [clitic_cuts(word) for word in words.to_pylist()]
    bounds = bounds_of(np.fromiter(map(len, cuts), np.int64))
    offsets = np.fromiter(chain.from_iterable(cuts), np.int64)
    owners = np.repeat(holders, np.diff(bounds)[ids])
    added = edges[owners] + offsets[positions_in(bounds[ids], bounds[ids + 1])]
    return np.insert(edges, owners + 1, added)


def _tokens_between(data: Bytes, edges: Ints, kinds: Bytes) -> ScannedTokens:
    kept = kinds[edges[:-1]] != SPACE
    ids, vocabulary = encoded(cut(data, edges).filter(kept))
    places = np.flatnonzero(kept)
    return ScannedTokens(edges[places] - 1, edges[1:][places] - 1, ids, vocabulary)


def _changes(kinds: Bytes) -> Mask:
    changes = np.ones(len(kinds) + 1, bool)
    np.not_equal(kinds[1:], kinds[:-1], out=changes[1:-1])
    return changes


def scan_words(text: bytes) -> ScannedTokens:
    """The default tokenizer; docs/measures.md gives its rules."""
    padded = b" " + text + b" "
    data = np.frombuffer(padded, np.uint8)
    characters = classify(padded)
    kinds = characters.kinds
    starts, lengths, codes = _loose_characters(data, characters)
    before, after = kinds[starts - 1], kinds[starts + lengths]
    in_word = ((before == LETTER) | (before == DIGIT)) & ((after == LETTER) | (after == DIGIT))
    in_number = (before == DIGIT) & (after == DIGIT)
    apostrophe = _one_of(codes, APOSTROPHES) & in_word & ~in_number
    joins = apostrophe | (in_word & _one_of(codes, HYPHENS)) | (in_number & _one_of(codes, ".,"))
    repeats = _one_of(codes, ".-") & (data[starts - 1] == codes)
    alone = starts[~joins & ~repeats & (kinds[starts] >= SYMBOL)]
    continued = _inside_emoji(characters)

    kinds[positions_in(starts[joins], (starts + lengths)[joins])] = LETTER
    kinds -= kinds == DIGIT  # digits and letters make one run
    changes = _changes(kinds)
    changes[alone] = True
    changes[continued] = False
    edges: Ints = np.flatnonzero(changes)
    if apostrophe.any():
        edges = _split_clitics(data, edges, starts[apostrophe])
    return _tokens_between(data, edges, kinds)


def scan_whitespace(text: bytes) -> ScannedTokens:
    """The tokens of UTF-8 text split at white space alone, so punctuation stays attached."""
    padded = b" " + text + b" "
    kinds = np.minimum(classify(padded).kinds, LETTER)
    return _tokens_between(np.frombuffer(padded, np.uint8), np.flatnonzero(_changes(kinds)), kinds)
