"""Which results of a search by meaning are close. The corpus sets the bar, and not the scope."""

from typing import NamedTuple, Self

import numpy as np

from explorer.algorithms.arrays import Floats, Ints, Mask
from explorer.corpus.parts.wording import UnitText, so_many
from explorer.corpus.subcorpus import Subcorpus

# A narrow scope of a large corpus should not have to wait until all the rest is embedded.
_MOST_WORDS, _FEWEST_UNITS, _SEED = 200_000, 30, 1


class Yardstick(NamedTuple):
    """The `pool` has the scope's units and the `usual` ones: all, or always the same part."""

    everything: Subcorpus
    usual: Ints
    pool: Subcorpus

    @classmethod
    def of(cls, subcorpus: Subcorpus) -> Self:
        """What the results within a scope are judged against."""
        everything = Subcorpus.everything(subcorpus.corpus)
        order = np.random.default_rng(_SEED).permutation(len(everything))
        fitting = int((everything.word_counts()[order].cumsum() <= _MOST_WORDS).sum())
        usual = everything.documents[order[: max(fitting, _FEWEST_UNITS)]]
        pool = Subcorpus(everything.corpus, np.union1d(usual, subcorpus.documents))
        return cls(everything, usual, pool)

    def bar(self, scores: Floats, matching: Mask) -> float:
        """Halfway from the median to the best, given the pool's scores."""
        usual = scores[matching & np.isin(self.pool.documents, self.usual)]
        return float(scores[matching].max() + np.median(usual)) / 2 if len(usual) else np.inf

    @property
    def notes(self) -> list[str]:
        """Says so if the median is that of a part."""
        if len(self.usual) == len(self.everything):
            return []
        some = so_many(len(self.usual))
        return [UnitText(f"What is close is judged against {some} drawn from the whole corpus.")]
