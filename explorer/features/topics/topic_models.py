"""Topic models of a matrix of rows by terms, and measures of them."""

from itertools import combinations, pairwise
from typing import NamedTuple

import numpy as np

from explorer.algorithms.arrays import Floats, best_columns, segment_shards
from explorer.algorithms.vectors import Vectors, latent_axes, principal_components, unit
from explorer.monitor import Monitor

COHERENT_WORDS = 10
_STEP, _INFERRING_ROUNDS = 10, 60
_PLSA_PRIOR = 0.01  # keeps every probability above zero


class FittedTopics(NamedTuple):
    """`words` has a row for each topic, and `mixtures` one for each row of the matrix.

    Both add up to 1, but in LSA they are axes and coordinates. `priors` serve inference.
    """

    words: Floats
    mixtures: Floats
    priors: Floats


def shares_of(values: Floats) -> Floats:
    """Each row scaled to add up to 1; a row of zeros is shared evenly."""
    totals = values.sum(axis=1, keepdims=True)
    return np.divide(
        values, totals, out=np.full_like(values, 1 / values.shape[1]), where=totals > 0
    )


def gibbs(
    counts: Vectors, k: int, alpha: float, beta: float, rounds: int, seed: int, monitor: Monitor
) -> FittedTopics:
    """LDA by collapsed sampling, on one worker so that a seed repeats. With no α, it is learnt."""
    import tomotopy

    model = tomotopy.LDAModel(k=k, alpha=alpha or 0.1, eta=beta, seed=seed)
    model.optim_interval = 0 if alpha else _STEP
    names = np.array(list(map(str, range(counts.shape[1]))), object)
    for row, (start, end) in enumerate(pairwise(counts.indptr.tolist())):
        if not row % 1000:
            monitor.progress("Reading the rows", row, counts.shape[0])
        model.add_doc(
            np.repeat(names[counts.indices[start:end]], counts.data[start:end].astype(int)).tolist()
        )
    for done in range(0, rounds, _STEP):
        monitor.progress(f"Iteration {done} of {rounds}", done, rounds)
        model.train(min(_STEP, rounds - done), workers=1)
    words = np.full((k, counts.shape[1]), beta, np.float32)
    words[:, np.array(list(model.used_vocabs), int)] = [
        model.get_topic_word_dist(t, normalize=False) for t in range(k)
    ]
    mixtures = np.array([row.get_topic_dist() for row in model.docs], np.float32)
    return FittedTopics(shares_of(words), mixtures, np.array(model.alpha, np.float32))


def _em_round(
    counts: Vectors, mixtures: Floats, by_term: Floats, priors: Floats, monitor: Monitor
) -> Floats:
    """Updates the mixtures, and returns each term's expected count in each topic."""
    from explorer.features.topics.kernels import plsa_step

    def step(rows: slice) -> Floats:
        bounds, gathered = counts.indptr[rows.start : rows.stop + 1], np.zeros_like(by_term)
        plsa_step(bounds, counts.indices, counts.data, mixtures[rows], by_term, gathered, priors)
        return gathered

    shards = segment_shards(counts.indptr, max(counts.nnz // 8, 200_000))
    return sum(monitor.quiet().map(step, shards), np.zeros_like(by_term))


def plsa(counts: Vectors, k: int, rounds: int, seed: int, monitor: Monitor) -> FittedTopics:
    """By EM, which is also NMF under the Kullback-Leibler divergence."""
    random, priors = np.random.default_rng(seed), np.full(k, _PLSA_PRIOR, np.float32)
    mixtures = shares_of(random.random((counts.shape[0], k), np.float32))
    by_term = np.ascontiguousarray(shares_of(random.random((k, counts.shape[1]), np.float32)).T)
    for done in range(rounds):
        monitor.progress(f"Iteration {done} of {rounds}", done, rounds)
        by_term = _em_round(counts, mixtures, by_term, priors, monitor) + np.float32(_PLSA_PRIOR)
        by_term /= by_term.sum(axis=0)
    return FittedTopics(by_term.T, mixtures, priors)


def inferred(counts: Vectors, words: Floats, priors: Floats, monitor: Monitor) -> Floats:
    """The mixtures of new rows, with the topics held fixed."""
    mixtures = np.full((counts.shape[0], len(words)), 1 / len(words), np.float32)
    by_term = np.array(words.T, np.float32, order="C")
    for _ in range(_INFERRING_ROUNDS):
        monitor.check()
        _em_round(counts, mixtures, by_term, np.array(priors), monitor)
    return mixtures


def lsa(weights: Vectors, k: int, seed: int) -> FittedTopics:
    """Each axis points to its weightiest word. The priors are the singular values."""
    axes = latent_axes(weights, k, 7, seed).T
    axes = axes * np.sign(np.take_along_axis(axes, np.abs(axes).argmax(axis=1)[:, None], 1))
    places = weights @ axes.T
    return FittedTopics(axes, places, np.linalg.norm(places.astype(np.float64), axis=0))


def relevance(words: Floats, overall: Floats, weight: float) -> Floats:
    """Sievert and Shirley's: 1 ranks by probability, and 0 by its ratio to the corpus's."""
    with np.errstate(divide="ignore"):
        return np.log(words) - (1 - weight) * np.log(overall)


def coherence(words: Floats, holding: Vectors) -> Floats:
    """Each topic's mean NPMI over pairs of its top words. `holding` is 0 or 1 by document."""
    top = best_columns(words, COHERENT_WORDS)
    used, places = np.unique(top, return_inverse=True)
    columns = holding[:, used].astype(np.float64)
    joint = (columns.T @ columns).toarray() / holding.shape[0]
    with np.errstate(divide="ignore", invalid="ignore"):
        npmi = np.log(joint / np.outer(joint.diagonal(), joint.diagonal())) / -np.log(joint)
    npmi = np.where(joint == 0, -1, np.where(joint == 1, 1, npmi))
    pairs = np.array(list(combinations(range(top.shape[1]), 2)), int).reshape(-1, 2)
    scores = npmi[places[:, pairs[:, 0]], places[:, pairs[:, 1]]]
    return scores.mean(axis=1) if len(pairs) else np.full(len(words), np.nan)


def completion_perplexity(
    counts: Vectors, topics: FittedTopics, seed: int, monitor: Monitor
) -> float:
    """Of a random half of each new row's words, given the mixture inferred from the other half."""
    seen = counts.copy()
    seen.data = (
        np.random.default_rng(seed).binomial(counts.data.astype(int), 0.5).astype(np.float32)
    )
    hidden, mixtures = (counts - seen).tocoo(), inferred(seen, topics.words, topics.priors, monitor)
    shares = sum(
        mixtures[hidden.row, t] * words[hidden.col] for t, words in enumerate(topics.words)
    )
    total = hidden.data.sum(dtype=np.float64)
    return (
        float(np.exp(-(hidden.data * np.log(shares, dtype=np.float64)).sum() / total))
        if total
        else np.nan
    )


def topic_places(words: Floats) -> Floats:
    """On a plane, by the principal coordinates of their Hellinger distances."""
    return principal_components(unit(np.sqrt(np.abs(words))), 2, 1)[0]
