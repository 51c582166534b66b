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
from explorer.algorithms.strings import Strings, cut, encoded, matches, slices
from explorer.corpus.characters import (
    APOSTROPHES,
    DIGIT,
    DIVIDERS,
    HYPHENS,
    LETTER,
    SPACE,
    SYMBOL,
    UNSPACED,
    Characters,
    classify,
)
from explorer.corpus.clitics import clitic_cuts, may_split_pattern
from explorer.corpus.special_words import find_special_words
from explorer.corpus.unspaced import split_words

_JOINER = 0x200D
_FLAG_LETTERS = (0x1F1E6, 0x1F1FF)
# Every address, tag and dotted abbreviation holds one of these.
_HINTS = '.:@#＃&"”״'

# What a mark does between letters or digits.
_APOSTROPHE, _HYPHEN, _CONNECTOR, _SEPARATOR, _DIVIDER = range(1, 6)
_ROLES = np.zeros(0x10000, np.uint8)
for _role, _marks in {
    _APOSTROPHE: APOSTROPHES,
    _HYPHEN: HYPHENS,
    _CONNECTOR: "_·",
    _SEPARATOR: ".,．٫٬",
    _DIVIDER: DIVIDERS,
}.items():
    _ROLES[list(map(ord, _marks))] = _role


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


class _Loose(NamedTuple):
    """The characters that are no part of a run of letters."""

    starts: Ints
    ends: Ints
    codes: Ints

    def where(self, kept: Mask) -> "_Loose":
        return _Loose(self.starts[kept], self.ends[kept], self.codes[kept])


def _loose_characters(data: Bytes, characters: Characters) -> _Loose:
    kinds, starts, lengths, codes, attached = characters
    narrow = np.flatnonzero((kinds == SYMBOL) & (data < 0x80) if len(starts) else kinds == SYMBOL)
    wide = ((kinds[starts] == SYMBOL) & ~attached) | (codes == ord(APOSTROPHES[-1]))
    return _Loose(
        np.concatenate([narrow, starts[wide]]),
        np.concatenate([narrow + 1, starts[wide] + lengths[wide]]),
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


def _split_clitics(data: Bytes, edges: Ints, marks: Ints, language: str) -> Ints:
    """`marks` are the apostrophes and hyphens inside words."""
    holders = distinct(segment_of(edges, marks))
    words = slices(data, edges[holders], edges[holders + 1])
    may_split = matches(words, may_split_pattern(language))
    holders, (ids, words) = holders[may_split], encoded(words.filter(may_split))
    cuts = [clitic_cuts(word, language) for word in words.to_pylist()]
    bounds = bounds_of(np.fromiter(map(len, cuts), np.int64))
    offsets = np.fromiter(chain.from_iterable(cuts), np.int64)
    owners = np.repeat(holders, np.diff(bounds)[ids])
    added = edges[owners] + offsets[positions_in(bounds[ids], bounds[ids + 1])]
    return np.insert(edges, owners + 1, added)


def _is_word(kinds: Bytes) -> Mask:
    return (kinds == LETTER) | (kinds == DIGIT)


def _join_special_words(data: Bytes, characters: Characters, loose: _Loose) -> Ints:
    """Makes letters of addresses and the like. Returns the edges where one touches a word."""
    kinds = characters.kinds
    maybe = loose.where(_one_of(loose.codes, _HINTS))
    before, after = kinds[maybe.starts - 1], kinds[maybe.ends]
    hints = _is_word(before) & _is_word(after) & ((before == LETTER) | (after == LETTER))
    hints |= _one_of(maybe.codes, "@#＃") & (after != SPACE)
    hints = np.where(maybe.codes == ord(":"), data[maybe.ends] == ord("/"), hints)
    starts, ends = find_special_words(data, characters, maybe.starts[hints])
    kinds[positions_in(starts, ends)] = LETTER
    return np.concatenate([starts[_is_word(kinds[starts - 1])], ends[_is_word(kinds[ends])]])


def _tokens_between(data: Bytes, edges: Ints, kinds: Bytes) -> ScannedTokens:
    kept = kinds[edges[:-1]] != SPACE
    ids, vocabulary = encoded(cut(data, edges).filter(kept))
    places = np.flatnonzero(kept)
    return ScannedTokens(edges[places] - 1, edges[1:][places] - 1, ids, vocabulary)


def _changes(kinds: Bytes) -> Mask:
    changes = np.ones(len(kinds) + 1, bool)
    np.not_equal(kinds[1:], kinds[:-1], out=changes[1:-1])
    return changes


def scan_words(text: bytes, language: str = "") -> ScannedTokens:
    """The default tokenizer; docs/words.md gives its rules."""
    padded = b" " + text + b" "
    data = np.frombuffer(padded, np.uint8)
    characters = classify(padded)
    kinds = characters.kinds
    loose = _loose_characters(data, characters)
    around_special = _join_special_words(data, characters, loose)

    starts, ends, codes = loose
    is_free = kinds[starts] == SYMBOL
    before, after = kinds[starts - 1], kinds[ends]
    in_word = _is_word(before) & _is_word(after)
    in_number = (before == DIGIT) & (after == DIGIT)
    roles = _ROLES.take(codes, mode="clip")
    splittable = in_word & ((roles == _HYPHEN) | ((roles == _APOSTROPHE) & ~in_number))
    splittable &= is_free | (roles == _APOSTROPHE)
    dividers = (roles == _DIVIDER) & _is_word(before)
    joins = splittable | dividers | (in_word & (roles == _CONNECTOR))
    joins |= in_number & (roles == _SEPARATOR)
    repeats = _one_of(codes, ".-") & (data[starts - 1] == codes)
    alone = starts[is_free & ~joins & ~repeats]
    continued = _inside_emoji(characters)

    kinds[positions_in(starts[joins], ends[joins])] = LETTER
    kinds -= kinds == DIGIT  # digits and letters make one run
    changes = _changes(kinds)
    for places in (alone, around_special, ends[dividers]):
        changes[places] = True
    changes[continued] = False
    if (kinds[characters.starts] == UNSPACED).any():
        word_starts, wrapped = split_words(data, kinds == UNSPACED)
        changes[wrapped] = changes[wrapped + 1] = False
        changes[word_starts] = True
    edges: Ints = np.flatnonzero(changes)
    if splittable.any():
        edges = _split_clitics(data, edges, starts[splittable], language)
    return _tokens_between(data, edges, kinds)


def scan_whitespace(text: bytes) -> ScannedTokens:
    """The tokens of UTF-8 text split at white space alone, so punctuation stays attached."""
    padded = b" " + text + b" "
    kinds = np.minimum(classify(padded).kinds, LETTER)
    return _tokens_between(np.frombuffer(padded, np.uint8), np.flatnonzero(_changes(kinds)), kinds)
