"""Where sentences start, as byte offsets, so that every tokenizer gets the same sentences."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import pyarrow.compute as pc

from explorer.algorithms.arrays import Ints, Mask, distinct
from explorer.algorithms.strings import Strings, among, as_numpy
from explorer.corpus.languages import Abbreviations
from explorer.corpus.list_items import BULLETS, find_list_items
from explorer.corpus.neighbours import Neighbours
from explorer.corpus.scanner import ScannedTokens

_UNSPACED_STOPS = "。！？｡"
_ELLIPSES = ["…", "..", "...", "....", "....."]
_STOPS = [*".!?‼⁇⁈⁉।॥؟۔።։།༎។៕။\u037e", *_UNSPACED_STOPS, *_ELLIPSES]
_CLOSERS = "\"'”’“‘»«›‹)]}」』）】》_*"
_SPACED_CLOSERS = "»”)]"
_OPENERS = "\"'“‘„‚«»‹([{¿¡`_*"
_LONGEST_CLOSING = 4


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

    The first three are byte offsets. A doubtful one follows a full stop that may belong
    to an abbreviation, and the other fields have an entry for each of those.
    """

    certain: Ints
    unless_ordinal: Ints  # before a number with a full stop that goes on with a list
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
        items = self.unless_ordinal[:0] if known.ordinals else self.unless_ordinal
        return distinct(np.concatenate([self.certain, items, self.doubtful[~goes_on]]))

    def moved(self, place: Callable[[Ints], Ints]) -> "Breaks":
        """A copy with every offset mapped through `place`."""
        return replace(
            self,
            certain=place(self.certain),
            unless_ordinal=place(self.unless_ordinal),
            doubtful=place(self.doubtful),
        )


def _past_closers(near: Neighbours, stops: Ints) -> Ints:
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


def _are_ellipses(near: Neighbours, stops: Ints) -> Mask:
    """With the last of three spaced dots, but not of four, which include a full stop."""
    dots = [near.are(stops - back, ".") for back in range(4)]
    spaced = dots[0] & dots[1] & dots[2] & ~dots[3]
    return near.are(stops, _ELLIPSES) | spaced


def _end_names(near: Neighbours, stops: Ints) -> Mask:
    """An exclamation mark that touches a capitalised word in the middle of a sentence."""
    found = near.are(stops, "!") & near.touch_previous(stops)
    (is_name,) = near.match(stops[found] - 1, r"^\p{Lu}")
    (is_inside,) = near.match(stops[found] - 2, r"^\p{Ll}")
    found[found] = is_name & is_inside
    return found


def _sentence_ends(near: Neighbours, stops: Ints) -> tuple[Ints, Ints]:
    """The stops that can end a sentence, and the token that would start the next."""
    following = _past_closers(near, stops)
    first = following + near.are(following, _OPENERS)
    # The capital of the English I says nothing.
    lower, upper, is_i = near.match(first, r"^\p{Ll}", r"^\p{Lu}", "^I$")
    ends = ~near.touch_previous(following) | near.are(stops, _UNSPACED_STOPS)
    ends &= ~near.are(following, [*_STOPS, ",", ";", ":"])
    ends &= ~(lower & ((following > stops + 1) | _end_names(near, stops)))  # "Stop!" he said.
    is_omission = near.are(stops - 1, "[(") & near.are(stops + 1, "])")
    ends &= ~_are_ellipses(near, stops) | (upper & ~is_i & ~is_omission)
    return stops[ends], following[ends]


def find_breaks(text: bytes, tokens: ScannedTokens, *, by_lines: bool = False) -> Breaks:
    """`tokens` are the default tokenizer's. A blank line always ends a sentence."""
    near, count = Neighbours(tokens), len(tokens.ids)
    lines = _after_line_breaks(text, tokens.starts)
    paragraphs = lines if by_lines else lines[1:][lines[1:] == lines[:-1]]
    starts_line = np.zeros(count + 1, bool)
    starts_line[lines] = starts_line[0] = True
    # A dotted abbreviation, such as U.S., holds its own full stop.
    is_mark = near.listed([*_STOPS, ")", *BULLETS])
    is_mark |= as_numpy(pc.ends_with(tokens.vocabulary, "."))
    marks: Ints = np.flatnonzero((is_mark & (not by_lines)).take(tokens.ids))
    items = find_list_items(near, marks[near.are(marks, ".)" + BULLETS)], starts_line)
    stops = marks[~near.are(marks, ")" + BULLETS) & ~np.isin(marks, items.marks)]
    stops, following = _sentence_ends(near, stops)
    stops, following = stops[following < count], following[following < count]
    dotted = ~near.are(stops, _STOPS)
    period = dotted | (near.are(stops, ".") & near.touch_previous(stops))
    certain = np.concatenate([[0], paragraphs, items.starts, following[~period]])

    word, following, dotted = (stops - ~dotted)[period], following[period], dotted[period]
    letter, ordinal, is_dots = near.match(word, r"^[\p{Lu}\p{Ll}]\pM*$", r"^\d{1,3}$", r"^\.+$")
    kept = ~(ordinal & starts_line[word])  # the number of an item in a list
    word, following = word[kept], following[kept]
    first = following + near.are(following, _OPENERS)
    upper, number = near.match(first, r"^\p{Lu}", r"^\pN")
    another_initial = near.are(first + 1, ".") & near.touch_previous(first + 1)
    return Breaks(
        tokens.starts[certain[certain < count]],
        tokens.starts[items.in_line],
        tokens.starts[following],
        near.lowered(word),
        near.lowered(first),
        (letter | (dotted & ~is_dots))[kept],
        ordinal[kept],
        number,
        upper & ~another_initial,
    )
