"""A scope's sentences as a model's text, and fair ways of dividing them."""

from typing import NamedTuple, Self

import numpy as np
import pyarrow as pa

from explorer.algorithms.arrays import Ints, Mask, bounds_of, segment_of
from explorer.algorithms.language.text import Text
from explorer.algorithms.strings import Strings, encoded
from explorer.corpus.query import item_labels
from explorer.corpus.subcorpus import Subcorpus, TokenReading
from explorer.monitor import Monitor

FOLDS = 5


class Sentences(NamedTuple):
    """`text` holds rows of `norms`, and `documents` are bounds over its sentences."""

    text: Text
    norms: Strings
    documents: Ints

    @classmethod
    def of(cls, subcorpus: Subcorpus, monitor: Monitor) -> Self:
        """Read a subcorpus's lower-cased words, sentence by sentence."""
        norms, of_code, codes = subcorpus.index.attribute("norm")
        ids, _ = subcorpus.ids(TokenReading(codes, of_code), monitor, drop_negative=False)
        text = Text(ids, np.append(subcorpus.sentence_starts(), len(ids)))
        return cls(text, item_labels(norms), bounds_of(subcorpus.sentence_counts()))

    @property
    def owners(self) -> Ints:
        """Each sentence's document, as a place in the subcorpus."""
        return segment_of(self.documents, np.arange(self.text.sentences))

    def document_prints(self, renumbering: Ints | None = None) -> Ints:
        """A hash of each document's words, after any renumbering, to find equal ones."""
        ids = self.text.ids if renumbering is None else renumbering[self.text.ids]
        return Text(ids, self.text.bounds[self.documents]).fingerprints()

    def units(self, least: int) -> tuple[Ints, str]:
        """For each sentence, a number from 0 for what it must stay with; and the name of that.

        That is a document with its copies or, where too few differ, a sentence with its copies.
        """
        # In order of appearance, since the prints depend on words outside the scope too.
        units, _ = encoded(pa.array(self.document_prints()[self.owners]))
        if units.max(initial=-1) + 1 >= least:
            return units, "documents"
        return encoded(pa.array(self.text.fingerprints()))[0], "sentences"

    def folds(self, seed: int) -> tuple[Ints, str]:
        """From 1."""
        units, name = self.units(FOLDS)
        return np.random.default_rng(seed).permutation(units.max(initial=-1) + 1)[
            units
        ] % FOLDS + 1, name

    def held_out(self, share: float, seed: int) -> tuple[Mask, str]:
        """At least one unit on each side, if there are two."""
        units, name = self.units(FOLDS)
        count = int(units.max(initial=-1)) + 1
        drawn = min(max(round(share * count), 1), count - 1)
        return np.random.default_rng(seed).permutation(count)[units] < drawn, name
