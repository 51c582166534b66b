"""Whether a clustering is better than what its method makes of the same words, dealt at random."""

from collections.abc import Iterator
from itertools import count
from typing import NamedTuple, TypedDict

import numpy as np

from explorer.algorithms.arrays import Ints
from explorer.algorithms.clustering.labels import numbered
from explorer.algorithms.counting import SparseCounts
from explorer.analyses.base import Analysis, Context
from explorer.analyses.kept_runs import stored_parameters
from explorer.analyses.results import Column, Result
from explorer.analyses.term_counts import TermCounts
from explorer.corpus.parts.dealing import dealt
from explorer.corpus.parts.wording import UnitText, so_many
from explorer.corpus.subcorpus import Subcorpus
from explorer.errors import ExplorerError
from explorer.features.clusters.partition import Partition
from explorer.features.documents.clusterings import clustering_named
from explorer.features.topics.model import TopicModel
from explorer.parameters import ClusteringName, group, parameter

ABOVE_CHANCE = Column(
    "above_chance",
    "Above chance",
    "Whether the word gain is clearly higher than with the same words dealt out at random.",
)
GAIN = Column(
    "word_gain",
    "Word gain",
    UnitText(
        "Bits per word: how much better the rest of its cluster predicts a {unit}'s words. It is "
        "computed alike for every run, and favours clusters made from words over those by meaning."
    ),
    3,
)
TESTED_GAIN = Column(
    "tested_gain",
    "In the test",
    "The word gain on the test's own sample and terms. Compare it with chance, not between runs.",
    3,
)
CHANCE_GAIN = Column("chance_gain", "By chance", "The word gain that chance gives there.", 3)

# The lead, in standard errors, that settles it after one deal, two, and so on. The first few are
# high because so few deals say little of how much they vary.
_CLEAR_LEADS = (10.0, 7.0, 5.0, 4.0, 3.0)
# The most documents and words that are dealt. Models cost far more for each word.
_FOR_TERMS, _FOR_MODELS, _FOR_FIELDS = (2000, 200_000), (600, 30_000), (20_000, 2_000_000)
_HEAVIEST = 3  # times the median length
_FEWEST_DOCUMENTS, _FEWEST_IN_A_CLUSTER = 40, 8


class Gain(NamedTuple):
    """In bits per word, with its standard error between documents."""

    bits: float
    error: float


class ChanceFacts(TypedDict):
    """All None if there was nothing to test. `is_fitted` is false for a field."""

    is_above: bool | None
    gain: float | None
    by_chance: float | None
    is_fitted: bool


def word_gain(cells: SparseCounts, labels: Ints) -> Gain:
    """How much likelier a document's terms are in the rest of its cluster than in all the rest.

    A term counts once in a document, and no document weighs more than a few of usual length. A
    cluster's rates are smoothed by the corpus's, which weigh as much as a cluster of mean size.
    """
    lengths, terms = np.diff(cells.bounds), cells.items
    if not len(terms):
        return Gain(0.0, 0.0)
    weights = np.minimum(lengths, _HEAVIEST * np.median(lengths[lengths > 0]))
    owners, total = np.repeat(np.arange(len(labels)), lengths), weights.sum()
    own = (weights / lengths.clip(1))[owners]
    pairs = labels[owners].astype(np.int64) * (int(terms.max()) + 1) + terms
    places = np.unique(pairs, return_inverse=True)[1]
    together, elsewhere = (np.bincount(keys, own)[keys] - own for keys in (places, terms))
    rates = elsewhere.clip(1e-9) / (total - weights[owners]).clip(1e-9)
    others = (np.bincount(labels, weights)[labels] - weights)[owners]
    prior = total / len(np.unique(labels))
    bits = np.log2((together / rates + prior) / (others + prior)) * (elsewhere > 1e-9)
    sums = np.bincount(owners, bits * own, len(labels))
    mean = sums.sum() / total
    return Gain(float(mean), float(np.linalg.norm(sums - mean * weights) / total))


def _gain_in(subcorpus: Subcorpus, labels: Ints, terms: TermCounts, context: Context) -> Gain:
    cells = context.result(terms, subcorpus).arrays
    return word_gain(SparseCounts(cells["bounds"], cells["terms"], cells["counts"]), labels)


def comparable_gain(
    subcorpus: Subcorpus, labels: Ints, context: Context
) -> tuple[float | None, list[str]]:
    """The word gain on documents and terms that depend on the scope alone, with any note.

    Documents that are unassigned or not covered count as one cluster.
    """
    if len(np.unique(labels := labels.clip(0))) < 2:
        return None, []
    rows = np.random.default_rng(0).permutation(len(subcorpus))[: _FOR_FIELDS[0]]
    affordable = int(np.searchsorted(np.cumsum(subcorpus.word_counts()[rows]), _FOR_FIELDS[1]))
    rows = np.sort(rows[: max(affordable, _FEWEST_DOCUMENTS)])
    sample = Subcorpus(subcorpus.corpus, subcorpus.documents[rows])
    gain = _gain_in(sample, labels[rows], TermCounts.of({"boilerplate": "drop"}), context)
    note = UnitText(f"Word gain is that of {so_many(len(rows))} drawn at random.")
    return gain.bits, [note] if len(rows) < len(subcorpus) else []


def _compared(own: Gain, deals: Iterator[Gain]) -> tuple[bool, float]:
    """Whether it leads clearly, and the deals' mean. They are drawn only until that is plain."""
    bits: list[float] = []
    for needed, deal in zip(_CLEAR_LEADS, deals, strict=False):
        bits.append(deal.bits)
        between = np.std(bits, ddof=1) * (1 + 1 / len(bits)) ** 0.5 if len(bits) > 1 else 0
        error = max(np.hypot(own.error, deal.error / len(bits) ** 0.5), between, 1e-6)
        if own.bits <= max(bits):
            break
        if own.bits - np.mean(bits) > needed * error:
            return True, float(np.mean(bits))
    return False, float(np.mean(bits))


class Chance(Analysis):
    """Facts: a clustering's word gain, and whether chance gives as much."""

    name = "cluster-chance"

    partition: Partition = group(Partition)
    clustering: str = parameter("", ClusteringName(), "Clustering", "A kept run or field to test.")

    def _maker(self, labels: Ints, subcorpus: Subcorpus) -> Partition | TopicModel | None:
        """What made the clusters. None for a field, unless it holds the clusters of a run."""
        if not self.clustering:
            return self.partition
        corpus, name = subcorpus.corpus, self.clustering
        if corpus.run(name) is None:
            groups = numbered(labels)
            each = ((n, clustering_named(n, subcorpus).labels) for n in corpus.runs())
            alike = (n for n, own in each if (numbered(np.where(own > 0, own, -1)) == groups).all())
            name = next(alike, "")
        if (run := corpus.run(name)) is None:
            return None
        for kind in (Partition, TopicModel):
            if run.analysis == kind.name and run.unit == corpus.units.name:
                return kind.of(stored_parameters(name, kind.name, subcorpus))
        return self.partition

    def _drawn(self, labels: Ints, subcorpus: Subcorpus, limits: tuple[int, int]) -> Ints:
        """The places of the documents to test, which are all of them in a small corpus."""
        rows = np.random.default_rng(self.seed).permutation(np.flatnonzero(labels >= 0))
        affordable = int(np.searchsorted(np.cumsum(subcorpus.word_counts()[rows]), limits[1]))
        needed = max(_FEWEST_DOCUMENTS, _FEWEST_IN_A_CLUSTER * len(np.unique(labels[rows])))
        # In doubling steps, so that clusterings of similar k share their deals.
        size = max(min(affordable, limits[0]), 1)
        return np.sort(rows[: size * 2 ** int(np.ceil(np.log2(max(needed / size, 1))))])

    def _gain(self, subcorpus: Subcorpus, labels: Ints, context: Context) -> Gain:
        return _gain_in(subcorpus, labels, TermCounts.like(self, n=1, characters=0), context)

    def _tested(self, labels: Ints, subcorpus: Subcorpus, context: Context) -> Result:
        maker, k = self._maker(labels, subcorpus), len(np.unique(labels[labels > 0]))
        limits = _FOR_TERMS if maker else _FOR_FIELDS
        if isinstance(maker, Partition) and maker.method.representation.is_by_model:
            limits = _FOR_MODELS
        rows = self._drawn(labels, subcorpus, limits)
        sample, own = Subcorpus(subcorpus.corpus, subcorpus.documents[rows]), labels[rows]
        is_sampled = len(rows) < (labels >= 0).sum()

        def refitted(texts: Subcorpus) -> Gain:
            assert maker is not None
            again = maker.with_at_most(k, texts, context) if isinstance(maker, Partition) else maker
            return self._gain(texts, context.result(again, texts).arrays["labels"].clip(0), context)

        def deal(number: int) -> Gain:
            context.progress("Comparing with chance")
            if maker is not None:
                return refitted(dealt(sample, self.seed + number))
            # Words come in bursts, so against dealt words even a random field would seem real.
            shuffled = np.random.default_rng([self.seed, number]).permutation(own)
            return self._gain(sample, shuffled, context)

        gain = self._gain(sample, own, context)
        is_above, by_chance = _compared(gain, map(deal, count()))
        if maker is not None and is_sampled and not is_above:
            # The deals were fitted to the very documents that they are scored on, which flatters.
            gain = refitted(sample)
            is_above, by_chance = _compared(gain, map(deal, count()))
        note = UnitText(f"Compared with chance on {so_many(len(rows))} drawn at random.")
        facts = ChanceFacts(
            is_above=is_above, gain=gain.bits, by_chance=by_chance, is_fitted=maker is not None
        )
        return Result({}, (note,) if is_sampled else (), facts)

    def compute(self, subcorpus: Subcorpus, context: Context) -> Result:
        if self.clustering:
            labels = clustering_named(self.clustering, subcorpus).labels
        else:
            labels = context.result(self.partition, subcorpus).arrays["labels"]
        untested = ChanceFacts(is_above=None, gain=None, by_chance=None, is_fitted=True)
        if not (labels >= 0).any():
            return Result({}, facts=untested)
        if len(np.unique(labels[labels >= 0])) == 1:
            return Result({}, facts=untested | {"is_above": False})
        try:
            return self._tested(labels, subcorpus, context)
        except ExplorerError as error:  # such as a kept run's model that is not on this computer
            return Result({}, (f"Not compared with chance: {error}",), untested)
