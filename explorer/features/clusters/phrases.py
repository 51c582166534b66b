"""Growing a word of a cluster's name into the phrase in which its documents mostly have it."""

import numpy as np

from explorer.algorithms.arrays import Ints, bounds_of, segment_numbers
from explorer.algorithms.strings import Strings, places_in
from explorer.corpus.subcorpus import Subcorpus, TokenReading
from explorer.monitor import Monitor

_LONGEST, _FEWEST_HOLDING = 3, 3
# Of the documents that hold the word, this share must hold the phrase.
_USUAL_SHARE = 0.5
# So many of each cluster's documents show which phrases are usual in it.
_DOCUMENTS_READ, _TOKENS_READ, _FEWEST_READ = 200, 2_000_000, 10


class Phrases:
    """The text of some documents of each cluster, as places in a list of words."""

    def __init__(
        self, subcorpus: Subcorpus, labels: Ints, words: Strings, monitor: Monitor
    ) -> None:
        count, index = int(labels.max(initial=0)) + 1, subcorpus.index
        length = subcorpus.token_counts().sum() / max(len(subcorpus), 1)
        most = np.clip(_TOKENS_READ / max(count * length, 1), _FEWEST_READ, _DOCUMENTS_READ)
        rows = np.random.default_rng(0).permutation(np.flatnonzero(labels > 0))
        rows = rows[np.argsort(labels[rows], kind="stable")]
        rows = rows[np.arange(len(rows)) - np.searchsorted(labels[rows], labels[rows]) < most]
        vocabulary, of_code, codes = index.attribute("norm")
        reading = TokenReading(codes, places_in(vocabulary, words)[of_code], index.is_word)
        read = Subcorpus(subcorpus.corpus, subcorpus.documents[rows])
        ids, bounds = read.ids(reading, monitor, drop_negative=False)
        # With a gap before each sentence and at the very end, no phrase leaves its sentence.
        breaks = np.append(read.sentence_starts(), len(ids))
        self._ids = np.insert(ids, breaks, -1)
        bounds = bounds + np.searchsorted(breaks, bounds)
        self._owners = segment_numbers(bounds, 0, int(bounds[-1])) if len(rows) else bounds[:0]
        self._bounds = bounds[bounds_of(np.bincount(labels[rows], minlength=count))]

    def around(self, word: int, cluster: int, partners: Ints) -> list[int]:
        """The word, with those of the partners that usually stand before or after it."""
        first, end = self._bounds[cluster : cluster + 2]
        starts, phrase = first + np.flatnonzero(self._ids[first:end] == word), [word]
        needed = max(_USUAL_SHARE * len(np.unique(self._owners[starts])), _FEWEST_HOLDING)
        while len(phrase) < _LONGEST:
            options = [
                (len(np.unique(self._owners[starts[beside == partner]])), offset, partner)
                for offset in (-1, len(phrase))
                for beside in [self._ids[starts + offset]]
                for partner in np.intersect1d(beside, partners).tolist()
                if partner not in phrase
            ]
            holding, offset, partner = max(options, default=(0, 0, 0))
            if holding < needed:
                break
            starts = starts[self._ids[starts + offset] == partner] + min(offset, 0)
            phrase.insert(max(offset, 0), partner)
        return phrase
