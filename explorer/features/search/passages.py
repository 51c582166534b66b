"""Where in a result its closest passage lies, and which sentence of it to show."""

from itertools import pairwise

import numpy as np

from explorer.algorithms.arrays import Floats, Ints, bounds_of
from explorer.corpus.index import Index
from explorer.features.search.meaning import MeaningRanker

# Each costs the embedding of one more passage.
_RESULTS_WITH_A_SENTENCE = 30


def passage_tokens(index: Index, documents: Ints, shares: Floats) -> Ints:
    """The first token and the end of each passage, given as shares of its document's bytes."""
    ranges = np.column_stack([index.token_bounds[documents], index.token_bounds[documents + 1]])
    for place in np.flatnonzero(np.ptp(shares, axis=1) < 1):
        first, last = ranges[place]
        before = bounds_of(index.word_lengths[index.tokens[first:last]])
        start, end = first + np.searchsorted(before, shares[place] * before[-1])
        ranges[place] = min(start, last - 1), max(end, min(start + 1, last))
    return ranges


def closest_sentences(index: Index, passages: Ints, ranker: MeaningRanker, query: Floats) -> Ints:
    """The token at which to start showing each passage: for the first results, that of its
    sentence which is closest to the query, and for the rest its own first."""
    starts, sentences = passages[:, 0].copy(), index.sentence_bounds
    choices = {}
    for place, (first, last) in enumerate(passages[:_RESULTS_WITH_A_SENTENCE]):
        inside = sentences[slice(*np.searchsorted(sentences, [first + 1, last]))]
        if len(inside):
            choices[place] = np.concatenate([[first], inside, [last]])
    texts = [
        index.text[start:end].tobytes().decode(errors="replace")
        for edges in choices.values()
        for start, end in zip(
            index.starts_of(edges[:-1]), index.ends_of(edges[1:] - 1), strict=True
        )
    ]
    closeness = ranker.vectors_of(texts, "document") @ query
    bounds = bounds_of(np.array([len(edges) - 1 for edges in choices.values()], np.int64))
    for (place, edges), (low, high) in zip(choices.items(), pairwise(bounds), strict=True):
        starts[place] = edges[closeness[low:high].argmax()]
    return starts
