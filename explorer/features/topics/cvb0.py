"""LDA by collapsed variational Bayes of order zero (Asuncion and others, 2009).

It holds a number for each cell and topic. Where those are too many, it is fitted to a random part
of the rows, and then goes over all of them in batches, as in Foulds and others (2013).
"""

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from explorer.algorithms.arrays import Floats, Ints, segment_shards
from explorer.algorithms.vectors import Vectors
from explorer.features.topics import starting
from explorer.features.topics.topic_models import FittedTopics, shares_of
from explorer.monitor import Monitor

MOST_BELIEFS = 60_000_000
_MOST_CELLS, _MOST_ROWS = 1_500_000, 40_000
_STARTS, _LEAST_SEEDED_ROWS = 6, 20
_FIRST_ALPHA, _LEAST_ALPHA, _ALPHA_EVERY, _ALPHA_ROWS = 0.1, 1e-3, 4, 2000
_PASSES, _BATCHES, _SHARDS, _ROUNDS_OF_A_ROW = 4, 6, 4, 2
_INFERRING_ROUNDS = 12


@dataclass(frozen=True)
class Fitting:
    """An `alpha` of 0 is learnt. It ends when a sweep moves under `settled` of the words."""

    alpha: float = 0.0
    beta: float = 0.01
    rounds: int = 200
    settled: float = 0.01


class Counts(NamedTuple):
    """The expected counts of each topic in each row and for each term, with no prior in them."""

    own: Floats
    by_term: Floats
    alpha: Floats

    def topics(self, beta: float) -> FittedTopics:
        """The means of the posterior."""
        words = shares_of(self.by_term.T.clip(0) + np.float32(beta))
        return FittedTopics(words, shares_of(self.own.clip(0) + self.alpha), self.alpha)


def _cells(counts: Vectors) -> tuple[Ints, Ints, Floats]:
    """Always of the same types, so that each loop is compiled once."""
    parts = (counts.indptr, np.int64), (counts.indices, np.int32), (counts.data, np.float32)
    bounds, terms, values = (np.require(part, kind, ["C", "W"]) for part, kind in parts)
    return bounds, terms, values


def _learnt_alpha(alpha: Floats, own: Floats, present: Floats) -> Floats:
    """Minka's fixed point. As in Teh and others (2007), it takes a topic's count where it is
    present, since the many fractions of a word would each count as a presence and inflate α."""
    from scipy.special import digamma

    lengths, where_present = own.sum(axis=1), (own / present.clip(1e-6)).clip(1)
    for _ in range(3):
        used = (present * (digamma(where_present + alpha) - digamma(alpha))).sum(axis=0)
        spent = (digamma(lengths + alpha.sum()) - digamma(alpha.sum())).sum()
        alpha = (alpha * used / max(spent, 1e-6)).clip(_LEAST_ALPHA).astype(np.float32)
    return alpha


def _led(own: Floats, leads: Floats) -> Floats:
    """Adds to the counts, in place, what the rows' priors gain for the first topics."""
    own[:, : leads.shape[1]] += leads
    return own


def swept(
    counts: Vectors,
    groups: Ints,
    prior: Floats,
    fitting: Fitting,
    monitor: Monitor,
    leads: Floats | None = None,
) -> Counts:
    """Sweep all cells until they settle. `prior` has a row for each term and a column for each
    topic, and each row of `counts` starts with half its weight in its group's topic, if it
    has one. `leads` has what each row adds to α, for the first topics."""
    from explorer.features.topics import cvb0_kernels as kernels

    (bounds, terms, values), k = _cells(counts), prior.shape[1]
    own = shares_of((groups[:, None] == np.arange(k)) + np.float32(1 / k))
    beliefs, by_term = np.repeat(own, np.diff(bounds), axis=0), prior + counts.T @ own
    own *= counts.sum(axis=1)[:, None]
    leads = starting.seed_leads(counts, []) if leads is None else leads
    _led(own, leads)
    alpha, beta = np.full(k, fitting.alpha or _FIRST_ALPHA, np.float32), np.float32(fitting.beta)
    some = np.arange(0, len(own), len(own) // _ALPHA_ROWS + 1)
    few = fitting.settled * values.sum(dtype=np.float64)
    for done in range(1, fitting.rounds + 1):
        monitor.progress(f"{k} topics, iteration {done}")
        totals = by_term.sum(axis=0)
        moved = kernels.sweep(bounds, terms, values, beliefs, own, by_term, totals, alpha, beta)
        if moved < few and done > _ALPHA_EVERY:
            break
        if not fitting.alpha and not done % _ALPHA_EVERY:
            found = _led(own[some], -leads[some])
            alpha = _learnt_alpha(alpha, found, kernels.presence(bounds, values, beliefs, some))
    return Counts(_led(own, -leads), by_term - prior, alpha)


def _folded_in(
    cells: tuple[Ints, Ints, Floats],
    own: Floats,
    words: Floats,
    alpha: Floats,
    leads: Floats,
    rounds: int,
    rows: Ints,
) -> Floats:
    """Updates these rows of `own`, and returns what they add to each term's counts."""
    from explorer.features.topics.cvb0_kernels import fold_in

    fold_in(*cells, rows, own, words, alpha, leads, rounds, gathered := np.zeros_like(words))
    return gathered


def _in_batches(
    counts: Vectors,
    start: Counts,
    prior: Floats,
    leads: Floats,
    passes: int,
    seed: int,
    monitor: Monitor,
) -> Counts:
    """Each batch's counts replace as large a part of those of the pass before."""
    cells, rows = _cells(counts), counts.shape[0]
    own = np.zeros((rows, len(start.alpha)), np.float32)
    earlier = start.by_term.clip(0) * np.float32(counts.sum() / start.own.sum())
    batches = np.array_split(np.random.default_rng(seed).permutation(rows), _BATCHES)
    for done in range(passes):
        gathered = np.zeros_like(earlier)
        for number, batch in enumerate(batches):
            monitor.progress(
                f"Pass {done + 1} of {passes}", done * _BATCHES + number, passes * _BATCHES
            )
            words = prior + gathered + earlier * np.float32(1 - number / _BATCHES)
            words /= words.sum(axis=0, dtype=np.float64).astype(np.float32)
            rounds = _ROUNDS_OF_A_ROW * (1 if done else 2)  # at first a row knows no topics
            fold = partial(_folded_in, cells, own, words, start.alpha, leads, rounds)
            shards = np.array_split(np.sort(batch), _SHARDS)
            for part in monitor.quiet().map(fold, shards):
                gathered += part
        earlier = gathered
    return Counts(own, earlier, start.alpha)


def some_rows(counts: Vectors, most_cells: float, most_rows: int, seed: int) -> Ints:
    """All rows in order or, if they are too many, a random part of about the size allowed."""
    rows = counts.shape[0]
    wanted = int(np.ceil(min(rows * most_cells / max(counts.nnz, 1), most_rows, rows)))
    return np.sort(np.random.default_rng(seed).permutation(rows)[:wanted])


def lda(
    counts: Vectors,
    weights: Vectors,
    k: int,
    seeded: list[Ints],
    fitting: Fitting,
    seed: int,
    monitor: Monitor,
) -> FittedTopics:
    """`weights` serve the start. `seeded` has the terms of each of the first topics.

    Their priors on words steer the fit, and are left out of the result. The rows' priors stay in.
    """
    prior = np.full((counts.shape[1], k), fitting.beta, np.float32)
    rows = some_rows(counts, min(_MOST_CELLS, MOST_BELIEFS / k), _MOST_ROWS, seed)
    leads = starting.seed_leads(counts, seeded)
    for topic, terms in enumerate(seeded):
        prior[:, topic] += starting.seed_prior(counts, terms, k)
        # The words of a small theme may be in none of the rows that were drawn.
        rows = np.union1d(rows, np.argsort(-leads[:, topic], kind="stable")[:_LEAST_SEEDED_ROWS])
    monitor.progress("Finding a start")
    places = starting.latent_places(weights[rows], starting.dimensions_for(k), seed)
    groups = starting.seeded_start(places, leads[rows], k, _STARTS, seed, monitor)
    found = swept(counts[rows], groups, prior, fitting, monitor, leads[rows])
    if len(rows) < counts.shape[0]:
        found = _in_batches(
            counts, found, prior, leads, min(_PASSES, fitting.rounds), seed, monitor
        )
    _led(found.own, leads)
    return found.topics(fitting.beta)


def inferred(
    counts: Vectors, words: Floats, alpha: Floats, monitor: Monitor, leads: Floats | None = None
) -> Floats:
    """The mixtures of new rows, with the topics held fixed."""
    own, alpha = np.zeros((counts.shape[0], len(words)), np.float32), np.array(alpha, np.float32)
    leads = starting.seed_leads(counts, []) if leads is None else leads
    by_term = np.array(words.T, np.float32, order="C")
    fold = partial(_folded_in, _cells(counts), own, by_term, alpha, leads, _INFERRING_ROUNDS)
    shards = [np.arange(part.start, part.stop) for part in segment_shards(counts.indptr, 200_000)]
    monitor.each(fold, shards, "Inferring topics")
    return shares_of(_led(own.clip(0), leads) + alpha)
