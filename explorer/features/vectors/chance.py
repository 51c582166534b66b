"""Whether a map of words shows more than the same words dealt out at random would."""

from typing import TypedDict

import numpy as np
import pyarrow as pa

from explorer.algorithms.arrays import Floats, Ints
from explorer.algorithms.vectors import unit
from explorer.analyses.base import Context
from explorer.analyses.results import Column, Result, Table
from explorer.corpus.parts.dealing import dealt
from explorer.corpus.subcorpus import Subcorpus
from explorer.errors import ExplorerError
from explorer.features.vectors.model import VectorAnalysis
from explorer.features.vectors.words import TrainedVectors

ABOVE_CHANCE = Column(
    "above_chance", "Above chance", "Blank for a large scope, and for vectors from a file."
)
CLOSENESS = Column("closeness", "Closeness", "The mean cosine of a word and its 5 nearest.", 3)
BY_CHANCE = Column("by_chance", "By chance", "The same, for the words dealt out at random.", 3)
CAUTION = (
    "No better than chance: the same words dealt out at random lie as close together. "
    "It needs more text, or another model."
)
_MOST_WORDS = 100_000  # in the scope
_JUDGED, _NEIGHBOURS, _FEWEST = 300, 5, 12
# The lead, in standard errors, that settles it after one deal, two and three.
_CLEAR_LEADS = (10.0, 6.0, 3.0)


class MapChanceFacts(TypedDict):
    """None where nothing was tested."""

    is_above: bool | None


def closeness(vectors: Floats, counts: Ints) -> Floats:
    """Each word's mean cosine with its nearest others, apart from what frequency accounts for."""
    basis = np.vander(np.log(counts) - np.log(counts).mean(), 3)
    vectors = unit(vectors).astype(np.float64)
    vectors = unit(vectors - basis @ np.linalg.lstsq(basis, vectors)[0])
    return np.sort(vectors @ vectors.T, axis=1)[:, -_NEIGHBOURS - 1 : -1].mean(axis=1)


class MapChance(VectorAnalysis):
    """How close the commonest words lie, beside the same model of the words dealt at random."""

    name = "word-map-chance"
    is_quick = False

    def _closeness(self, text: Subcorpus, context: Context) -> Floats:
        trained = TrainedVectors(context.result(self.training(), text), text.index.language)
        rows = trained.content_rows(text)[:_JUDGED]
        if len(rows) < _FEWEST:
            return np.zeros(0)
        return closeness(trained.vectors[rows], trained.counts[rows])

    def _judged(self, subcorpus: Subcorpus, context: Context) -> tuple[bool, float, float]:
        if not len(own := self._closeness(subcorpus, context)):
            return False, np.nan, np.nan
        error, deals = own.var() / len(own), []
        for number, needed in enumerate(_CLEAR_LEADS):
            try:
                deals.append(self._closeness(dealt(subcorpus, self.seed + number), context).mean())
            except ExplorerError:  # no two words are near each other more than by chance
                deals.append(0.0)
            between = max(np.var(deals, ddof=1) if number else 0, error) * (1 + 1 / len(deals))
            if own.mean() - np.mean(deals) > needed * np.sqrt(error + between):
                return True, own.mean(), float(np.mean(deals))
        return False, own.mean(), float(np.mean(deals))

    def compute(self, subcorpus: Subcorpus, context: Context) -> Result:
        is_above, own, by_chance = None, np.nan, np.nan
        if 0 < subcorpus.word_counts().sum() <= _MOST_WORDS and not self.embedding.vectors:
            is_above, own, by_chance = self._judged(subcorpus, context)
        summary = Table(
            {
                ABOVE_CHANCE: pa.array([is_above], pa.bool_()),
                CLOSENESS: [own],
                BY_CHANCE: [by_chance],
            }
        )
        notes = (CAUTION,) if is_above is False else ()
        return Result({"summary": summary}, notes, MapChanceFacts(is_above=is_above))
