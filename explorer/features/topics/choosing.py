"""Choosing the number of topics by how well they predict words that were hidden from them."""

from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from explorer.algorithms.arrays import Floats, Mask, segment_numbers
from explorer.algorithms.vectors import Vectors
from explorer.features.topics import cvb0, starting
from explorer.features.topics.topic_models import coherence
from explorer.monitor import Monitor

_ROUGH = cvb0.Fitting(rounds=12, settled=0.02)
_FOLDS, _ENOUGH_HIDDEN = 6, 6000
_TRUST = 0.8  # in the topics, beside the words' plain rates, so that no one word decides
_PRICE_OF_DOUBLING = 0.06  # as a share of the best gain
_PATIENCE = 2  # how many times the best number so far is tried
_CLEAR = 3  # standard errors
_SEED = 1  # the number belongs to the texts, and every seed gets the same


class Trial(NamedTuple):
    """`gain` is in log likelihood per hidden word, over that of the words' plain rates.

    `error` is its standard error. `weakness` is the mean over the topics of how far their
    coherence is below 0.
    """

    gain: float
    error: float
    weakness: float

    @property
    def is_gain(self) -> bool:
        """Whether the gain is more than chance would give."""
        return self.gain > _CLEAR * self.error


def _without(matrix: Vectors, hidden: Mask) -> Vectors:
    rest = matrix.copy()
    rest.data[hidden] = 0
    rest.eliminate_zeros()
    return rest


def _fold(
    counts: Vectors, weights: Vectors, hidden: Mask, monitor: Monitor
) -> Callable[[int], Trial]:
    """Whole cells are hidden, or topics would gain by the mere repeating of a word in its text."""
    seen, holding = _without(counts, hidden), counts > 0
    rows, terms = segment_numbers(counts.indptr, 0, counts.nnz)[hidden], counts.indices[hidden]
    rates = seen.sum(axis=0) + _ROUGH.beta
    rates /= rates.sum()

    @cache
    def places(dimensions: int) -> Floats:
        return starting.latent_places(_without(weights, hidden), dimensions, _SEED)

    def trial(k: int) -> Trial:
        wanted = starting.dimensions_for(k)
        near = places(starting.dimensions_for(32) if k <= 32 else wanted)[:, :wanted]
        groups = starting.first_topics(near, k, 2, _SEED, monitor)
        prior = np.full((counts.shape[1], k), _ROUGH.beta, np.float32)
        topics = cvb0.swept(seen, groups, prior, _ROUGH, monitor).topics(_ROUGH.beta)
        chances = (topics.mixtures[rows] * topics.words.T[terms]).sum(axis=1, dtype=np.float64)
        gains = np.log(_TRUST * chances / rates[terms] + 1 - _TRUST)
        error = gains.std() / len(gains) ** 0.5
        return Trial(gains.mean(), error, -np.fmin(coherence(topics.words, holding), 0).mean())

    return trial


def best_of(trials: dict[int, Trial]) -> int:
    """The number with the most gain, after a price for its size and for its weak topics.

    If none has a clear gain, it is the smallest.
    """
    price = _PRICE_OF_DOUBLING * max(trial.gain for trial in trials.values())
    merits = {
        k: trial.gain - trial.weakness - price * np.log2(k)
        for k, trial in sorted(trials.items())
        if trial.is_gain
    }
    return max(merits, key=merits.__getitem__, default=min(trials))


def _ladder(most: int) -> Iterator[int]:
    """2, 3, 4, 6, 8, 11, 16…"""
    k, step = 0, 2
    while k < most:
        yield (k := min(round(2 ** (step / 2)), most))
        step += 1


def tried(counts: Vectors, weights: Vectors, most: int, monitor: Monitor) -> dict[int, Trial]:
    """More and more topics until that has long stopped paying, and then some beside the best."""
    folds = np.random.default_rng(_SEED).permutation(counts.nnz) % _FOLDS
    # Few words give a noisy score, so then more of them take turns.
    turns = min(-(-_ENOUGH_HIDDEN * _FOLDS // counts.nnz), _FOLDS, counts.nnz)
    judges = [_fold(counts, weights, folds == turn, monitor) for turn in range(turns)]
    trials: dict[int, Trial] = {}

    def attempt(k: int) -> None:
        if k not in trials:
            gain, error, weakness = np.mean([judge(k) for judge in judges], axis=0).tolist()
            trials[k] = Trial(gain, error / turns**0.5, weakness)

    for k in _ladder(most):
        attempt(k)
        if k >= max(_PATIENCE * best_of(trials), 16):
            break
    for _ in range(2):
        ks, best = sorted(trials), best_of(trials)
        for beside in ks[max(ks.index(best) - 1, 0) : ks.index(best) + 2]:
            attempt(round((best * beside) ** 0.5))
    return trials
