"""The items of numbered, lettered and bulleted lists, each of which starts a sentence."""

from typing import NamedTuple

import numpy as np

from explorer.algorithms.arrays import Ints, Mask
from explorer.algorithms.strings import places_in, strings
from explorer.corpus.neighbours import Neighbours

BULLETS = "•⁃‣◦▪●"
_LETTERS = "abcdefghijklmnopqrstuvwxyz"
# Consecutive labels have consecutive places, and the gap keeps z from following 99.
_LABELS = [*map(str, range(1, 100)), "", *_LETTERS]
_FIRSTS = (0, 100)
# An item is tied to its list's start by at most this much text, which a shard's margin covers.
_REACH = 900


class ListItems(NamedTuple):
    """Token numbers. In German and the like, those `in_line` may be ordinals, as in 2. Mai."""

    starts: Ints
    in_line: Ints
    marks: Ints  # the full stops of labels, which end no sentence


def find_list_items(near: Neighbours, marks: Ints, starts_line: Mask) -> ListItems:
    """`marks` are the full stops, closing brackets and bullets."""
    is_bullet = near.are(marks, BULLETS)
    bullets = marks[is_bullet & ~near.touch_previous(marks)]
    marks = marks[~is_bullet & near.touch_previous(marks) & (marks > 0)]
    marks = marks[near.are_short(2)[near.tokens.ids[marks - 1]]]
    ids, labels = near.types(marks - 1)
    values = places_in(labels, strings(_LABELS))[ids]
    has_bullet = near.are(marks - 2, BULLETS)
    (capital,) = near.match(marks + 1 + near.are(marks + 1, ")"), r"^\p{Lu}")
    kept = (values >= 0) & capital & (has_bullet | ~near.touch_previous(marks - 1))
    marks, values, has_bullet = marks[kept], values[kept], has_bullet[kept]

    label, is_stop = marks - 1, near.are(marks, ".")
    at_start = starts_line[label] | has_bullet
    opens = at_start | (np.isin(values, _FIRSTS) & near.are(label - 1, ".:!?"))
    follows = np.append(False, (np.diff(values) == 1) & (is_stop[1:] == is_stop[:-1]))[: len(marks)]
    rows = np.arange(len(marks))
    heads = np.maximum.accumulate(np.where(opens | ~follows, rows, 0))
    offsets = near.tokens.starts[label]
    is_tied = opens[heads] & (offsets - offsets[heads] <= _REACH)
    is_tied &= opens | follows
    is_next = follows & is_tied & np.roll(is_tied, 1) & (offsets - np.roll(offsets, 1) <= _REACH)
    is_item = is_next | np.roll(is_next, -1)
    is_doubtful = is_item & ~at_start & is_stop & (values < _FIRSTS[1])
    return ListItems(
        np.append(bullets, label[is_item & ~is_doubtful & ~has_bullet]),
        label[is_doubtful],
        marks[(is_item | has_bullet) & is_stop],
    )
