"""The words that set each cluster apart, and the names made of them."""

from typing import NamedTuple, Self

import numpy as np

from explorer.algorithms.arrays import Floats, Ints, Mask, bounds_of, index_type
from explorer.algorithms.association import Contingency
from explorer.algorithms.strings import Strings, among, encoded, matches
from explorer.algorithms.vectors import Vectors, indicator
from explorer.analyses.base import Context
from explorer.analyses.boilerplate import Boilerplate
from explorer.analyses.running_text import as_running_text
from explorer.analyses.stop_lists import are_fillers
from explorer.analyses.term_counts import Terms
from explorer.corpus.query import item_labels
from explorer.corpus.subcorpus import Subcorpus
from explorer.features.clusters.phrases import Phrases
from explorer.features.clusters.weak_words import stems_of, subject_stems

KEYWORDS, _IN_A_NAME = 20, 3
# A word of a name is in at least this share of its cluster's documents.
_LEAST_COVERAGE = 0.1
MIXED = "mixed: "
# A cluster is mixed unless this share of it holds one of its common, telling words.
_LEAST_TOLD = 0.25
# A word in more than this share of the other documents adds nothing to a name that tells.
_MOST_OUTSIDE = 0.8
_NAMING_WORD = r"\pL.|.\pL|\p{Lo}"  # not a number, nor a lone letter of an alphabet


class ClusterWords(NamedTuple):
    """The best first within each cluster. `names` and `coverage` are those of clusters 1, 2, …

    A name's coverage is the share of its cluster that holds its rarest word.
    """

    clusters: Ints
    words: Strings
    counts: Ints
    documents: Ints
    scores: Floats
    is_filler: Mask
    names: list[str]
    coverage: Floats


class _Candidates(NamedTuple):
    """The words that may name each cluster, the best first. `is_common` ones cover enough of it."""

    clusters: Ints
    words: Strings
    shares: Floats
    is_common: Mask
    is_telling: Mask
    is_everywhere: Mask
    is_filler: Mask
    norms: Ints


def _told_shares(norms: Ints, clusters: Ints, cells: Vectors, labels: Ints) -> Floats:
    """For each cluster, the share of its documents that hold any of the norms paired with it."""
    held, sizes = cells.tocoo(), np.bincount(labels[labels >= 0])
    wanted = np.zeros(cells.shape[1], bool)
    wanted[norms] = True
    near = wanted[held.col] & (held.data > 0)
    rows, width = held.row[near], np.int64(cells.shape[1])
    is_told = np.isin(labels[rows] * width + held.col[near], clusters * width + norms)
    return np.bincount(labels[np.unique(rows[is_told])], minlength=len(sizes)) / sizes.clip(1)


def _names(
    found: _Candidates,
    subject: list[str],
    cells: Vectors,
    subcorpus: Subcorpus,
    labels: Ints,
    context: Context,
) -> tuple[list[str], Floats]:
    """Up to three words or phrases each, passing over a word if an earlier one has its stem.

    A word with a stem of the scope's `subject` stands in a phrase, or comes third.
    """
    (ids, words), language = encoded(found.words), subcorpus.index.language
    stems = stems_of(words, language)
    phrases, texts = Phrases(subcorpus, labels, words, context), words.to_pylist()
    stem_of, count = encoded(stems)[0][ids], int(labels.max(initial=0))
    is_given = among(stems, subject)[ids]
    for place in np.flatnonzero(is_given & found.is_common).tolist():
        beside = ids[(found.clusters == found.clusters[place]) & found.is_common]
        is_given[place] = len(phrases.around(ids[place], found.clusters[place], beside)) == 1
    tells = found.is_telling & found.is_common & ~is_given & ~found.is_filler
    told = _told_shares(found.norms[tells], found.clusters[tells], cells, labels)
    names: dict[str, None] = {}
    coverage = np.full(count, np.nan)
    for number in range(1, count + 1):
        context.check()
        own = np.arange(*np.searchsorted(found.clusters, [number, number + 1]))
        is_mixed = float(told[number]) < _LEAST_TOLD
        if found.is_filler[own].any():
            own = own[found.is_filler[own]]
        elif tells[own].any():
            own = own[(found.is_common & (found.is_telling | (not is_mixed)))[own]]
            own = own[~found.is_everywhere[own]]
        elif (found.is_telling & ~is_given)[own].any():
            own = own[found.is_telling[own]]
        left = own
        parts, has_phrase = list[str](), False
        while len(parts) < _IN_A_NAME:
            if not len(leading := left if len(parts) == _IN_A_NAME - 1 else left[~is_given[left]]):
                break
            # One phrase may repeat an earlier word: “new, new york”.
            partners = left if has_phrase else own
            phrase = phrases.around(ids[leading[0]], number, ids[partners])
            has_phrase |= len(phrase) > 1
            used = own[np.isin(ids[own], phrase)]
            parts.append(as_running_text(texts[word] for word in phrase))
            coverage[number - 1] = np.fmin(coverage[number - 1], found.shares[used].min())
            left = left[~np.isin(stem_of[left], stem_of[used])]
        name = MIXED * is_mixed + ", ".join(parts) if parts else f"cluster {number}"
        names[f"{name} ({number})" if name in names else name] = None
    return list(names), coverage


def _class_names(
    clusters: Ints, words: Strings, shares: Floats, count: int, language: str
) -> tuple[list[str], Floats]:
    """Each one's first words with different stems. No word need be in much of a class, since
    Reinert's segments are short."""
    stems, texts = encoded(stems_of(words, language))[0], words.to_pylist()
    names, coverage = dict[str, None](), np.full(count, np.nan)
    for number in range(1, count + 1):
        own = np.flatnonzero(clusters == number)
        own = own[np.sort(np.unique(stems[own], return_index=True)[1])[:_IN_A_NAME]]
        name = ", ".join(texts[place] for place in own) or f"cluster {number}"
        names[f"{name} ({number})" if name in names else name] = None
        coverage[number - 1] = shares[own].min() if len(own) else np.nan
    return list(names), coverage


def _firsts(order: Ints, clusters: Ints, most: int = KEYWORDS) -> Ints:
    """The first few of each cluster, in an order that keeps the clusters together."""
    own = clusters[order]
    return order[np.arange(len(order)) - bounds_of(np.bincount(own))[own] < most]


def _counts(subcorpus: Subcorpus, terms: Terms, context: Context) -> Vectors:
    """Each document's count of each `norm`, less any boilerplate that the terms leave out."""
    from scipy.sparse import csr_array

    cells = subcorpus.document_counts()
    shape = len(subcorpus), len(subcorpus.index.attribute("norm").vocabulary)
    counts = csr_array(
        (cells.counts, cells.items, cells.bounds.astype(index_type(len(cells.items)))), shape
    )
    if terms.boilerplate == "keep":
        return counts
    found = context.result(Boilerplate(), subcorpus).arrays
    places = tuple(found[name].astype(np.int32) for name in ("rows", "norms"))
    return counts - csr_array((np.ones(len(places[0]), np.int32), places), shape)


class ScopeWords(NamedTuple):
    """What does not depend on the clusters: documents' counts and presences, and kinds of norm."""

    cells: Vectors
    presences: Vectors
    is_word: Mask
    is_filler: Mask

    @classmethod
    def of(cls, subcorpus: Subcorpus, terms: Terms, context: Context) -> Self:
        """Only words that `terms` would keep may name a cluster."""
        context.progress("Naming the clusters")
        norms = subcorpus.index.attribute("norm").vocabulary
        cells, stopped = _counts(subcorpus, terms, context), terms.stopped(subcorpus.corpus)
        is_word = matches(norms, _NAMING_WORD) & ~among(norms, stopped) & ~terms.are_dropped(norms)
        # Whoever keeps the stop words is after such words too.
        return cls(cells, cells.sign(), is_word, are_fillers(norms, subcorpus) & (len(stopped) > 0))


def cluster_words(
    subcorpus: Subcorpus,
    labels: Ints,
    terms: Terms,
    context: Context,
    *,
    known: ScopeWords | None = None,
    named: bool = True,
    by_chi_square: int = 0,
) -> ClusterWords:
    """By log-likelihood over documents, so that no single long one names a cluster.

    A name prefers the words that are at least twice as common inside as outside. With
    `by_chi_square`, so many keywords are listed by that score, and the first of them are the name.
    """
    cells, presences, is_word, is_filler = known or ScopeWords.of(subcorpus, terms, context)
    members = indicator(labels, int(labels.max(initial=0)) + 1).astype(np.int32)
    held, used = ((members @ each).sorted_indices().tocoo() for each in (presences, cells))
    vocabulary = item_labels(subcorpus.index.attribute("norm").vocabulary)
    sizes, totals = members.sum(axis=1), np.bincount(held.col, held.data, len(vocabulary))
    is_raised = held.data * float(sizes.sum()) >= sizes[held.row] * totals[held.col]
    cell = np.flatnonzero(is_word[held.col] & is_raised)
    clusters, words, inside, counts = (a[cell] for a in (held.row, held.col, held.data, used.data))
    size, everywhere = sizes[clusters], float(sizes.sum())
    tables = Contingency.of(inside, size, totals[words], everywhere)
    scores = tables.log_likelihood()
    order = np.lexsort([-counts, -scores.round(9), clusters])
    is_telling = inside * (everywhere - size) >= 2.0 * (totals[words] - inside) * size
    is_everywhere = totals[words] - inside > _MOST_OUTSIDE * (everywhere - size)
    is_common = inside / size >= _LEAST_COVERAGE
    naming: Ints = order[np.lexsort([~is_telling[order], ~is_common[order], clusters[order]])]
    is_filler = is_filler[words]
    # A ragbag that only a filler holds together is best explained by that filler.
    bound = clusters[is_common & is_telling & ~is_filler]
    explains = is_telling & (inside / size >= _LEAST_TOLD)
    may_name = ~is_filler | (explains & ~np.isin(clusters, bound))
    naming, best = _firsts(naming[may_name[naming]], clusters), _firsts(order, clusters)
    if by_chi_square:
        scores = tables.chi_square()
        order = np.lexsort([-counts, -scores.round(9), clusters])
        naming = _firsts(order[~is_filler[order]], clusters)
        best = _firsts(order, clusters, by_chi_square)
    found = _Candidates(
        clusters[naming],
        vocabulary.take(words[naming]),
        (inside / size)[naming],
        *(each[naming] for each in (is_common, is_telling, is_everywhere, is_filler, words)),
    )
    keywords = (
        clusters[best],
        vocabulary.take(words[best]),
        counts[best],
        inside[best],
        scores[best],
        is_filler[best],
    )
    if not named:
        return ClusterWords(*keywords, [], np.zeros(0))
    if by_chi_square:
        count, language = int(labels.max(initial=0)), subcorpus.index.language
        return ClusterWords(*keywords, *_class_names(*found[:3], count, language))
    subject = subject_stems(vocabulary, totals.astype(np.int64) * is_word, subcorpus)
    return ClusterWords(*keywords, *_names(found, subject, cells, subcorpus, labels, context))
