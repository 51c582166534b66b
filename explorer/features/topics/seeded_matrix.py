"""A document matrix that keeps the user's seed words, whatever else is left out."""

import numpy as np

from explorer.algorithms.arrays import Ints, joined
from explorer.algorithms.strings import Strings, among
from explorer.analyses.term_counts import TermCounts, Terms
from explorer.corpus.corpus import Snapshot
from explorer.corpus.folding import fold
from explorer.features.search.matrix import DocumentMatrix, Vocabulary
from explorer.features.topics.seeds import entries_of, found_words, seed_words_parameter
from explorer.parameters import group


class SeededTerms(Terms):
    """A stop word is a term if it is a seed by itself, unlike the “of” in “price of oil”."""

    seed_words: tuple[str, ...] = seed_words_parameter()

    def stopped(self, corpus: Snapshot) -> Strings:
        words, language = super().stopped(corpus), corpus.index.language
        own = [fold(entry, language) for line in self.seed_words for entry in entries_of(line)]
        return words.filter(~among(words, own))


class SeededCounts(TermCounts):
    """The counts of `SeededTerms`."""

    name = "seeded-term-counts"

    terms: SeededTerms = group(SeededTerms)


class SeededVocabulary(Vocabulary):
    """The terms that survive pruning, and all that match a seed word."""

    name = "seeded-vocabulary"

    counts: SeededCounts = group(SeededCounts)

    def spared(self, terms: Strings, corpus: Snapshot) -> Ints:
        own = self.counts.terms
        lines = (found_words(line, terms, own, corpus) for line in own.seed_words)
        return np.unique(joined([places for words in lines for places in words.values()]))


class SeededMatrix(DocumentMatrix):
    """The matrix of a `SeededVocabulary`."""

    name = "seeded-matrix"

    terms: SeededTerms = group(SeededTerms)
    counts: SeededCounts = group(SeededCounts)

    @property
    def vocabulary(self) -> Vocabulary:
        return SeededVocabulary.like(self)
