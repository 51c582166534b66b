"""Size and diversity of runs of documents: a scope, each group, or each document."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from explorer.algorithms.arrays import Floats, Ints, ratio, segment_sums
from explorer.algorithms.counting import SparseCounts, count_segments
from explorer.analyses import columns
from explorer.analyses.results import Column
from explorer.analyses.units import Unit
from explorer.corpus.subcorpus import Subcorpus
from explorer.features.documents import diversity
from explorer.features.documents.diversity import HDD_SAMPLE, MATTR_WINDOW, MTLD_THRESHOLD
from explorer.monitor import Monitor

TTR = Column(
    "ttr",
    "TTR",
    "Type-token ratio: types divided by words. It falls as a text grows, so compare texts of "
    "unequal length by MATTR, MTLD or HD-D.",
    4,
)
MATTR = Column(
    "mattr",
    "MATTR",
    f"Moving-average TTR: the mean TTR of every run of {MATTR_WINDOW} words. Blank for fewer.",
    3,
)
MTLD = Column(
    "mtld",
    "MTLD",
    f"The mean number of words that it takes for TTR to fall to {MTLD_THRESHOLD}, read forwards "
    "and backwards. Blank if no word repeats.",
    1,
)
HDD = Column(
    "hdd",
    "HD-D",
    f"The expected TTR of {HDD_SAMPLE} words drawn at random. Blank for fewer.",
    3,
)
SENTENCE_LENGTH = Column(
    "words_per_sentence", "Sentence length", "The mean number of words in a sentence.", 1
)
MEASURES = (
    *(columns.DOCUMENTS, columns.SENTENCES, columns.TOKENS, columns.WORDS, columns.TYPES),
    *(TTR, columns.HAPAXES, MATTR, MTLD, HDD, SENTENCE_LENGTH),
)
Measures = dict[Column, Ints | Floats]


class Measurer:
    """`runs` are bounds over the subcorpus's documents, whose words are joined in order."""

    def __init__(self, subcorpus: Subcorpus, runs: Ints, unit: Unit, monitor: Monitor) -> None:
        self._subcorpus, self._runs, self._unit, self._monitor = subcorpus, runs, unit, monitor
        self._sizes = segment_sums(unit.sizes(subcorpus), runs)
        if unit.form in subcorpus.index.layers:
            self._sizes = np.diff(self._words[1])  # some tokens may have no value

    @cached_property
    def _words(self) -> tuple[Ints, Ints]:
        reading = self._unit.reading(self._subcorpus.index)
        ids, bounds = self._subcorpus.ids(reading, self._monitor, drop_negative=True)
        return ids, bounds[self._runs]

    @cached_property
    def cells(self) -> SparseCounts:
        """Sparse counts of each type in each run, from the index where possible."""
        if self._unit.is_indexed and np.array_equal(
            self._runs, np.arange(len(self._subcorpus) + 1)
        ):
            return self._subcorpus.document_counts()
        return count_segments(*self._words, self._monitor)

    @cached_property
    def previous(self) -> Ints:
        """For each word, the position where its type last occurred, or -1."""
        return diversity.previous_occurrences(self._words[0], self._monitor)

    def counts(self) -> Measures:
        """Each run's sizes, types, hapaxes, type-token ratio and mean sentence length."""
        sentences = segment_sums(self._subcorpus.sentence_counts(), self._runs)
        types = np.diff(self.cells.bounds)
        return {
            columns.DOCUMENTS: np.diff(self._runs),
            columns.SENTENCES: sentences,
            columns.TOKENS: segment_sums(self._subcorpus.token_counts(), self._runs),
            columns.WORDS: self._sizes,
            columns.TYPES: types,
            TTR: ratio(types, self._sizes),
            columns.HAPAXES: segment_sums(self.cells.counts == 1, self.cells.bounds),
            SENTENCE_LENGTH: ratio(self._sizes, sentences),
        }

    def _mtld_both_ways(self) -> Iterator[Floats]:
        ids, bounds = self._words
        yield diversity.mtld_one_way(self.previous, bounds, self._monitor)
        del self.previous
        backwards = diversity.previous_occurrences(ids[::-1], self._monitor)
        yield diversity.mtld_one_way(backwards, len(ids) - bounds[::-1], self._monitor)[::-1]

    def diversity(self) -> Measures:
        """Each run's MATTR, HD-D and MTLD, the last averaged over both directions."""
        mattr = diversity.mattr(self.previous, self._words[1], self._monitor)
        forwards, backwards = self._mtld_both_ways()
        return {
            MATTR: mattr,
            MTLD: (forwards + backwards) / 2,
            HDD: diversity.hdd(self.cells, self._sizes, self._monitor),
        }
