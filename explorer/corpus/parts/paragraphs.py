"""Paragraphs, found from the line breaks between tokens."""

import numpy as np

from explorer.algorithms.arrays import Ints, distinct, even_shards, joined, segment_of
from explorer.corpus.index import Index

_LONGEST_WRAPPED = 200  # bytes in a line


def _line_breaks(index: Index) -> Ints:
    shards = even_shards(len(index.text), 1 << 24)
    return joined([np.flatnonzero(index.text[shard] == 10) + shard.start for shard in shards])


def unwrapped_line_bounds(index: Index) -> Ints:
    """Token positions at which lines start, in documents whose text is mostly in long lines."""
    breaks = _line_breaks(index)
    lengths, owners = np.diff(breaks, prepend=0), segment_of(index.text_bounds, breaks)
    in_long = np.bincount(owners, lengths * (lengths > _LONGEST_WRAPPED), len(index))
    return index.tokens_before(breaks[(2 * in_long > np.diff(index.text_bounds))[owners]])


def paragraph_bounds(index: Index) -> Ints:
    """Token positions. In a document with no blank line, each line is a paragraph."""
    bounds, breaks = index.token_bounds, _line_breaks(index)
    following = index.tokens_before(breaks)
    # A line that holds only a label or a direction has no tokens, and is not blank.
    is_blank = (following[1:] == following[:-1]) & ~index.has_asides(breaks[:-1], breaks[1:])
    blank = np.setdiff1d(following[1:][is_blank], bounds)
    has_blank = np.zeros(len(bounds), bool)
    has_blank[segment_of(bounds, blank)] = True
    lines = following[~has_blank[segment_of(bounds, following)]]
    return distinct(np.concatenate([bounds, blank, lines]))
