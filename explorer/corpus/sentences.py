"""Where sentences start, as byte offsets, so that every tokenizer gets the same sentences."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.algorithms.arrays import Ints, Mask, distinct
from explorer.algorithms.strings import Strings, among, encoded, matches
from explorer.corpus.languages import Abbreviations
from explorer.corpus.scanner import Tokens

_UNSPACED_STOPS = "。！？｡"
_STOPS = [*".!?…‼⁇⁈⁉।॥؟۔።։\u037e", *_UNSPACED_STOPS, "..", "...", "....", "....."]
_CLOSERS = "\"'”’“‘»«›‹)]}」』）】》_*"
_SPACED_CLOSERS = "»”)]"
_OPENERS = "\"'“‘„‚«»‹([{¿¡`_*"
_LONGEST_CLOSING = 4


class _Neighbours:
    """Tests on the tokens at given places, each run once per distinct token."""

    def __init__(self, tokens: Tokens) -> None:
        self._tokens = tokens

    def _types(self, places: Ints) -> tuple[Ints, Strings]:
        ids, used = encoded(pa.array(self._tokens.ids.take(places, mode="clip")))
        return ids, self._tokens.vocabulary.take(used)

    def are(self, places: Ints, words: str | list[str] | frozenset[str]) -> Mask:
        return among(self._tokens.vocabulary, words)[self._tokens.ids.take(places, mode="clip")]

    def are_in_any_case(self, places: Ints, *lists: frozenset[str]) -> list[Mask]:
        ids, types = self._types(places)
        lowered = pc.utf8_lower(types)
        return [among(lowered, words)[ids] for words in lists]

    def match(self, places: Ints, *patterns: str) -> list[Mask]:
        ids, types = self._types(places)
        return [matches(types, pattern)[ids] for pattern in patterns]

    def touch_previous(self, places: Ints) -> Mask:
        starts, ends = self._tokens.starts, self._tokens.ends
        touch: Mask = starts.take(places, mode="clip") == ends.take(places - 1, mode="clip")
        return touch


def _after_line_breaks(text: bytes, starts: Ints) -> Ints:
    """For each line break, the number of the token that follows it."""
    data = np.frombuffer(text, np.uint8)
    breaks = data == 10
    if b"\r" in text:
        breaks[:-1] |= (data[:-1] == 13) & ~breaks[1:]
    return np.searchsorted(starts, np.flatnonzero(breaks))


def _offsets(tokens: Tokens, *places: Ints) -> Ints:
    every = distinct(np.concatenate([[0], *places]))
    return tokens.starts[every[every < len(tokens.starts)]]


def line_starts(text: bytes, tokens: Tokens) -> Ints:
    return _offsets(tokens, _after_line_breaks(text, tokens.starts))


def _past_closers(near: _Neighbours, stops: Ints) -> Ints:
    """The first token after each stop and the quotes and brackets that close with it."""
    following = stops + 1
    open_rows = np.arange(len(stops))
    for _ in range(_LONGEST_CLOSING):
        places = following[open_rows]
        closes = near.are(places, _CLOSERS) & near.touch_previous(places)
        closes |= near.are(places, _SPACED_CLOSERS) & ~near.touch_previous(places + 1)
        open_rows = open_rows[closes]
        following[open_rows] += 1
    return following


def sentence_starts(text: bytes, tokens: Tokens, known: Abbreviations) -> Ints:
    """`tokens` are the default tokenizer's. A blank line always ends a sentence."""
    lines = _after_line_breaks(text, tokens.starts)
    paragraphs = lines[1:][lines[1:] == lines[:-1]]
    stops = np.flatnonzero(among(tokens.vocabulary, _STOPS)[tokens.ids])
    if not len(stops):
        return _offsets(tokens, paragraphs)
    near = _Neighbours(tokens)
    following = _past_closers(near, stops)
    first_word = following + near.are(following, _OPENERS)
    lower, upper, number = near.match(first_word, r"^\p{Ll}", r"^\p{Lu}", r"^\pN")
    (opener,) = near.are_in_any_case(first_word, known.openers)
    is_initial = near.are(first_word + 1, ".") & near.touch_previous(first_word + 1)
    opener &= upper & ~is_initial

    ends = ~near.touch_previous(following) | near.are(stops, _UNSPACED_STOPS)
    ends &= ~near.are(following, [*_STOPS, ",", ";", ":"])
    ends &= ~(lower & (following > stops + 1))  # "Stop!" he said.
    (ellipsis,) = near.match(stops, r"^(\.\.|…)")
    ends &= ~ellipsis | upper

    word = stops - 1
    period = near.are(stops, ".") & near.touch_previous(stops)
    title, short, numbering = near.are_in_any_case(word, known.titles, known.short, known.numbering)
    letter, ordinal = near.match(word, r"^[\p{Lu}\p{Ll}]\pM*$", r"^\d{1,3}$")
    dotted = near.touch_previous(word) & near.are(word - 1, ".")  # the D of Ph.D.
    short |= letter | (ordinal & known.ordinals) | (dotted & near.match(word, r"^\pL\pL?$")[0])
    list_number = ordinal & (np.isin(word, lines, kind="table") | (word == 0))
    ends &= ~(period & (title | list_number | (short & ~opener) | (numbering & number)))
    return _offsets(tokens, paragraphs, following[ends])
