"""Paragraphs, found from the line breaks between tokens."""

import numpy as np

from explorer.algorithms.arrays import Ints, distinct, even_shards, joined, segment_of
from explorer.corpus.index import Index


def paragraph_bounds(index: Index) -> Ints:
    """Token positions. In a document with no blank line, each line is a paragraph."""
    text, bounds = index.text, index.token_bounds
    shards = even_shards(len(text), 1 << 24)
    breaks = joined([np.flatnonzero(text[shard] == 10) + shard.start for shard in shards])
    following = index.tokens_before(breaks)
    # A line that holds only a label or a direction has no tokens, and is not blank.
    is_blank = (following[1:] == following[:-1]) & ~index.has_asides(breaks[:-1], breaks[1:])
    blank = np.setdiff1d(following[1:][is_blank], bounds)
    has_blank = np.zeros(len(bounds), bool)
    has_blank[segment_of(bounds, blank)] = True
    lines = following[~has_blank[segment_of(bounds, following)]]
    return distinct(np.concatenate([bounds, blank, lines]))
