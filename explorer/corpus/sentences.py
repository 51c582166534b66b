"""Where sentences start, as byte offsets, so that every tokenizer gets the same sentences."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.algorithms.arrays import Ints, Mask, distinct
from explorer.algorithms.strings import Strings, among, encoded, matches
from explorer.corpus.languages import Abbreviations
from explorer.corpus.scanner import ScannedTokens

_UNSPACED_STOPS = "。！？｡"
_ELLIPSES = ["…", "..", "...", "....", "....."]
_STOPS = [*".!?‼⁇⁈⁉।॥؟۔።։\u037e", *_UNSPACED_STOPS, *_ELLIPSES]
_CLOSERS = "\"'”’“‘»«›‹)]}」』）】》_*"
_SPACED_CLOSERS = "»”)]"
_OPENERS = "\"'“‘„‚«»‹([{¿¡`_*"
_LONGEST_CLOSING = 4


class _Neighbours:
    """Tests on the tokens at given places, each run once per distinct token."""

    def __init__(self, tokens: ScannedTokens) -> None:
        self._tokens = tokens
        self._listed: dict[tuple[str, ...], Mask] = {}

    def lowered(self, places: Ints) -> tuple[Ints, Strings]:
        ids, types = self._types(places)
        return ids, pc.utf8_lower(types)

    def _types(self, places: Ints) -> tuple[Ints, Strings]:
        ids, used = encoded(pa.array(self._tokens.ids.take(places, mode="clip")))
        return ids, self._tokens.vocabulary.take(used)

    def are(self, places: Ints, words: str | list[str]) -> Mask:
        key = tuple(words)
        if key not in self._listed:
            self._listed[key] = among(self._tokens.vocabulary, key)
        return self._listed[key][self._tokens.ids.take(places, mode="clip")]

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


@dataclass(frozen=True)
class Breaks:
    """Where sentences may start, found before the language is known.

    `certain` and `doubtful` are byte offsets. A doubtful one follows a full stop that may belong
    to an abbreviation, and the other fields have an entry for each of those.
    """

    certain: Ints
    doubtful: Ints
    before: tuple[Ints, Strings]
    after: tuple[Ints, Strings]
    is_initial: Mask
    is_ordinal: Mask
    number_follows: Mask
    capital_follows: Mask

    def settle(self, known: Abbreviations) -> Ints:
        """The sorted offsets of sentence starts, with abbreviations deciding doubtful ones."""

        def listed(neighbour: tuple[Ints, Strings], words: frozenset[str]) -> Mask:
            return among(neighbour[1], words)[neighbour[0]]

        short = listed(self.before, known.short) | self.is_initial
        short |= self.is_ordinal & known.ordinals
        opener = listed(self.after, known.openers) & self.capital_follows
        goes_on = listed(self.before, known.titles) | (short & ~opener)
        goes_on |= listed(self.before, known.numbering) & self.number_follows
        return distinct(np.concatenate([self.certain, self.doubtful[~goes_on]]))

    def moved(self, place: Callable[[Ints], Ints]) -> "Breaks":
        """A copy with every offset mapped through `place`."""
        return replace(self, certain=place(self.certain), doubtful=place(self.doubtful))


def _past_closers(near: _Neighbours, stops: Ints) -> Ints:
    """The first token after each stop and the quotes and brackets that close with it."""
    following = stops + 1
    open_rows = np.arange(len(stops))
    for _ in range(_LONGEST_CLOSING):
        places = following[open_rows]
        closes = near.are(places, _CLOSERS) & near.touch_previous(places)
        closes |= near.are(places, _SPACED_CLOSERS) & ~near.touch_previous(places + 1)
        # These close a German quotation, and open a Chinese one.
        closes &= ~(near.are(places, "“‘") & near.are(stops[open_rows], _UNSPACED_STOPS))
        open_rows = open_rows[closes]
        following[open_rows] += 1
    return following


def _sentence_ends(near: _Neighbours, stops: Ints) -> tuple[Ints, Ints]:
    """The stops that can end a sentence, and the token that would start the next."""
    following = _past_closers(near, stops)
    lower, upper = near.match(following + near.are(following, _OPENERS), r"^\p{Ll}", r"^\p{Lu}")
    ends = ~near.touch_previous(following) | near.are(stops, _UNSPACED_STOPS)
    ends &= ~near.are(following, [*_STOPS, ",", ";", ":"])
    ends &= ~(lower & (following > stops + 1))  # "Stop!" he said.
    ends &= ~near.are(stops, _ELLIPSES) | upper
    return stops[ends], following[ends]


def find_breaks(text: bytes, tokens: ScannedTokens, *, by_lines: bool = False) -> Breaks:
    """`tokens` are the default tokenizer's. A blank line always ends a sentence."""
    near, count = _Neighbours(tokens), len(tokens.ids)
    lines = _after_line_breaks(text, tokens.starts)
    paragraphs = lines if by_lines else lines[1:][lines[1:] == lines[:-1]]
    stops: Ints = np.flatnonzero(
        among(tokens.vocabulary, [] if by_lines else _STOPS).take(tokens.ids)
    )
    stops, following = _sentence_ends(near, stops)
    stops, following = stops[following < count], following[following < count]
    period = near.are(stops, ".") & near.touch_previous(stops)
    certain = np.concatenate([[0], paragraphs, following[~period]])

    word, following = stops[period] - 1, following[period]
    starts_line = np.zeros(count + 1, bool)
    starts_line[lines] = starts_line[0] = True
    letter, two_letters, ordinal = near.match(
        word, r"^[\p{Lu}\p{Ll}]\pM*$", r"^\pL\pL$", r"^\d{1,3}$"
    )
    kept = ~(ordinal & starts_line[word])  # the number of an item in a list
    dotted = near.touch_previous(word) & near.are(word - 1, ".") & two_letters  # as in B.Sc.
    word, following = word[kept], following[kept]
    first = following + near.are(following, _OPENERS)
    upper, number = near.match(first, r"^\p{Lu}", r"^\pN")
    another_initial = near.are(first + 1, ".") & near.touch_previous(first + 1)
    return Breaks(
        tokens.starts[certain[certain < count]],
        tokens.starts[following],
        near.lowered(word),
        near.lowered(first),
        (letter | dotted)[kept],
        ordinal[kept],
        number,
        upper & ~another_initial,
    )
