"""The same words dealt out at random, to see what a method finds where there is nothing to find."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.algorithms.arrays import Ints, bounds_of, gather
from explorer.algorithms.strings import Strings, strings
from explorer.checksums import checksum
from explorer.corpus.index import Index
from explorer.corpus.parts.view import View, stretches_in, units_in
from explorer.corpus.subcorpus import Subcorpus


class DealtView(View):
    """An index of some units, whose words have changed places. Punctuation stays where it was.

    A word takes its lemma and tags along. Nothing in it leads back to the text.
    """

    def __init__(self, index: Index, units: Ints, seed: int) -> None:
        stretches = stretches_in(index)
        stretches = stretches.take(np.isin(stretches.units, units))
        name = f"{index.id}-dealt-{seed}-{checksum(units.tobytes())[:16]}"
        super().__init__(index.whole, units_in(index), stretches, name)
        tokens = super()._gathered(self.whole.tokens)
        words = np.flatnonzero(self.are_words(tokens))
        self._order = np.arange(len(tokens))
        self._order[words] = np.random.default_rng(seed).permutation(words)

    def _gathered(self, values: Ints) -> Ints:
        return super()._gathered(values)[self._order]

    def counted_texts(self, documents: Ints) -> Strings:
        """The tokens with spaces between them."""
        starts, ends = self.token_bounds[documents], self.token_bounds[documents + 1]
        tokens = self.words.take(gather(self.tokens, starts, ends))
        lists = pa.LargeListArray.from_arrays(bounds_of(ends - starts), tokens)
        return pc.binary_join(lists, strings([" "])[0])


def dealt(subcorpus: Subcorpus, seed: int) -> Subcorpus:
    """The same units with the same lengths, and their words dealt out among them at random."""
    index = DealtView(subcorpus.index, subcorpus.documents, seed)
    return Subcorpus(replace(subcorpus.corpus, index=index), subcorpus.documents)
