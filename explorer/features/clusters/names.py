"""The words that set each cluster apart, and the names made of them."""

from typing import NamedTuple

import numpy as np

from explorer.algorithms.arrays import Floats, Ints, index_type
from explorer.algorithms.association import Contingency
from explorer.algorithms.strings import Strings, among, matches
from explorer.algorithms.vectors import indicator
from explorer.analyses.term_counts import Terms
from explorer.corpus.query import item_labels
from explorer.corpus.stemmers import has_stemmer, stem_all
from explorer.corpus.subcorpus import Subcorpus
from explorer.monitor import Monitor

KEYWORDS, _IN_A_NAME = 20, 3
_NAMING_WORD = r"\pL.|.\pL|\p{Lo}"  # not a number, nor a lone letter of an alphabet


class ClusterWords(NamedTuple):
    """The best first within each cluster. `names` are those of clusters 1, 2, …"""

    clusters: Ints
    words: Strings
    counts: Ints
    documents: Ints
    scores: Floats
    names: list[str]


def _names(clusters: Ints, words: Strings, count: int, language: str) -> list[str]:
    """A word is passed over if an earlier one has its stem."""
    stems = stem_all(words, "snowball", language) if has_stemmer("snowball", language) else words
    chosen: list[dict[str, str]] = [{} for _ in range(count + 1)]
    for cluster, word, stem in zip(clusters, words.to_pylist(), stems.to_pylist(), strict=True):
        chosen[cluster].setdefault(stem, word)
    names: dict[str, None] = {}
    for number, own in enumerate(chosen[1:], start=1):
        name = ", ".join(list(own.values())[:_IN_A_NAME]) or f"cluster {number}"
        names[f"{name} ({number})" if name in names else name] = None
    return list(names)


def cluster_words(
    subcorpus: Subcorpus, labels: Ints, terms: Terms, monitor: Monitor
) -> ClusterWords:
    """By log-likelihood over documents, so that no single long one names a cluster.

    A name prefers the words that are at least twice as common inside as outside.
    """
    from scipy.sparse import csr_array

    monitor.progress("Naming the clusters")
    vocabulary, cells = subcorpus.index.attribute("norm").vocabulary, subcorpus.document_counts()
    count, shape = int(labels.max(initial=0)), (len(subcorpus), len(vocabulary))
    members = indicator(labels, count + 1).astype(np.int32)
    bounds = cells.bounds.astype(index_type(len(cells.items)))
    held, used = (
        (members @ csr_array((values, cells.items, bounds), shape)).sorted_indices().tocoo()
        for values in (np.ones(len(cells.items), np.int32), cells.counts)
    )
    sizes, totals = members.sum(axis=1), np.bincount(held.col, held.data, len(vocabulary))
    is_word = matches(vocabulary, _NAMING_WORD) & ~among(
        vocabulary, terms.stopped(subcorpus.corpus)
    )
    is_word &= ~terms.are_dropped(vocabulary)
    is_common = held.data * float(sizes.sum()) >= sizes[held.row] * totals[held.col]
    cell = np.flatnonzero(is_word[held.col] & is_common)
    scores = Contingency.of(
        held.data[cell], sizes[held.row[cell]], totals[held.col[cell]], float(sizes.sum())
    ).log_likelihood()
    order = np.lexsort([-used.data[cell], -scores.round(9), held.row[cell]])
    clusters = held.row[cell[order]]
    order = order[np.arange(len(order)) - np.searchsorted(clusters, clusters) < KEYWORDS]
    cell = cell[order]
    clusters, words = held.row[cell], item_labels(vocabulary.take(held.col[cell]))
    inside, outside = held.data[cell], totals[held.col[cell]] - held.data[cell]
    is_telling = inside * (sizes.sum() - sizes[clusters]) >= 2.0 * outside * sizes[clusters]
    first = np.argsort(~is_telling, kind="stable")
    names = _names(clusters[first], words.take(first), count, subcorpus.index.language)
    return ClusterWords(clusters, words, used.data[cell], held.data[cell], scores[order], names)
