"""The commonest phrase in which a word and a collocate stand."""

import numpy as np
import pyarrow.compute as pc

from explorer.algorithms.arrays import Ints, Mask, order_by, run_bounds, segment_of
from explorer.algorithms.strings import Strings, on_one_line, slices, strings
from explorer.corpus.index import Index
from explorer.corpus.relations.partners import Partners

LONGEST = 8  # tokens from one word of a pair to the other
_MOST_ADDED, _LEAST_TO_ADD = 2, 3  # words on each side, and the lines that must share each
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


def _mixed(hashes: Ints, values: Ints) -> Ints:
    mixed = (hashes.view(np.uint64) + values.astype(np.uint64)) * _MULTIPLIER
    return (mixed ^ (mixed >> np.uint64(29))).view(np.int64)


def _keys(rows: Ints, values: Ints) -> Ints:
    return _mixed(_mixed(np.ones(len(rows), np.int64), rows), values)


def _sharing(keys: Ints) -> Ints:
    """For each key, how many are equal to it."""
    _, places, counts = np.unique(keys, return_inverse=True, return_counts=True)
    return counts[places]


def _firsts(rows: Ints, *ranks: Ints) -> Ints:
    """For each row, the first of its members with the lowest ranks."""
    order = order_by([rows, *ranks])
    return order[run_bounds(rows[order])[:-1]]


def commonest(rows: Ints, values: Ints) -> Ints:
    """For each row, the first of its members with its commonest value."""
    return _firsts(rows, len(rows) - _sharing(_keys(rows, values)))


def _norms(index: Index, positions: Ints) -> Ints:
    return index.attribute("norm").of_code[index.tokens.take(positions, mode="clip")]


def _with_commonest_words(index: Index, rows: Ints, starts: Ints, ends: Ints) -> Ints:
    """The members that have their row's commonest words or, of equals, the fewest."""
    lengths = ends - starts
    is_close = lengths <= LONGEST
    keys = _keys(rows, np.where(is_close, 0, 1 + np.arange(len(rows))))
    for offset in range(LONGEST):
        own = np.flatnonzero(is_close & (lengths > offset))
        keys[own] = _mixed(keys[own], _norms(index, starts[own] + offset) + 1)
    best = _firsts(rows, len(rows) - _sharing(keys), lengths)
    return np.flatnonzero(keys == keys[best][rows])


def _lengthened(index: Index, rows: Ints, starts: Ints, ends: Ints) -> tuple[Mask, Ints, Ints]:
    """With the words beside them that most of a row's members share, and which members do."""
    sentences, sizes = segment_of(index.sentence_bounds, starts), np.bincount(rows)
    low, high = index.sentence_bounds[sentences], index.sentence_bounds[sentences + 1]
    kept, starts, ends = np.ones(len(rows), bool), starts.copy(), ends.copy()
    for edges, step in ((ends, 1), (starts, -1)):
        own = np.flatnonzero(kept & (sizes >= _LEAST_TO_ADD)[rows])
        for _ in range(_MOST_ADDED):
            beside = edges[own] + min(step, 0)
            is_word = index.is_word[index.tokens.take(beside, mode="clip")]
            fits = (beside >= low[own]) & (beside < high[own]) & is_word
            own, beside = own[fits], beside[fits]
            counts = _sharing(_keys(rows[own], _norms(index, beside)))
            own = own[(counts >= _LEAST_TO_ADD) & (2 * counts > sizes[rows[own]])]
            edges[own] += step
            kept &= np.bincount(rows[own], minlength=len(sizes))[rows] == 0
            kept[own] = True
    return kept, starts, ends


def _text(index: Index, starts: Ints, ends: Ints) -> Strings:
    return on_one_line(slices(index.text, index.starts_of(starts), index.ends_of(ends - 1)))


def _abridged(index: Index, pairs: Partners) -> Strings:
    """With the widest gap between the two words and their preposition left out."""
    starts = np.sort([pairs.nodes, pairs.others, pairs.preposition_starts], axis=0)
    ends = np.sort([pairs.nodes + 1, pairs.others + 1, pairs.preposition_ends], axis=0)
    gaps, each = (starts[1:] - ends[:-1]).argmax(axis=0), np.arange(len(pairs.nodes))
    left, right = (starts[0], ends[gaps, each]), (starts[gaps + 1, each], ends[2])
    return pc.binary_join_element_wise(
        _text(index, *left), _text(index, *right), strings([" … "])[0]
    )


def commonest_phrases(index: Index, pairs: Partners, rows: Ints) -> Strings:
    """A phrase for each row, as the text has it. `rows` number the pairs, from 0 and in order."""
    if not len(rows):
        return strings([])
    starts = np.minimum.reduce([pairs.nodes, pairs.others, pairs.preposition_starts])
    ends = np.maximum.reduce([pairs.nodes + 1, pairs.others + 1, pairs.preposition_ends])
    members = _with_commonest_words(index, rows, starts, ends)
    is_far, rows = (ends - starts > LONGEST)[members], rows[members]
    kept, starts, ends = _lengthened(index, rows, starts[members], ends[members])
    # One from inside a sentence has no capital that the phrase itself lacks.
    opens = index.sentence_bounds[segment_of(index.sentence_bounds, starts)] == starts
    best = _firsts(rows, (~kept).astype(np.int64), opens.astype(np.int64))
    abridged = _abridged(index, pairs.take(members[best][is_far[best]]))
    return pc.replace_with_mask(_text(index, starts[best], ends[best]), is_far[best], abridged)
