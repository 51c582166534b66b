"""The default vector of a document: its terms at two grains, beside what its words mean."""

from collections.abc import Callable
from functools import partial

import numpy as np

from explorer.algorithms.arrays import Floats, Mask, segment_shards
from explorer.algorithms.vectors import (
    Vectors,
    in_parallel,
    latent_axes,
    one_thread,
    principal_components,
    unit,
)
from explorer.monitor import Monitor

LSA_DIMENSIONS, _COARSE_DIMENSIONS = 60, 20
_ASSOCIATION_DIMENSIONS, _MODEL_DIMENSIONS, _DIMENSIONS = 40, 64, 80
# The weights of LSA against 1 for the other part, and of its fine grain against its coarse one.
_BESIDE_ASSOCIATIONS, _BESIDE_A_MODEL, _FINE_WEIGHT = 0.8, 0.62, 0.7
# Texts with more terms than this share enough of them, and associations then only blur.
_SHORT_TEXT, _LEAST_WEIGHT = 22, 0.15
_MOST_TERMS, _FEWEST_TERMS, _MOST_PAIRS = 40, 8, 30_000_000


def _side_by_side(*parts: tuple[Floats, float]) -> Floats:
    return unit(np.hstack([unit(vectors) * np.float32(weight) for vectors, weight in parts]))


def _heaviest(matrix: Vectors, most: int, monitor: Monitor) -> Mask:
    """Which cells are among the so many heaviest of their rows."""

    def choose(shard: slice) -> Mask:
        bounds = matrix.indptr[shard.start : shard.stop + 1]
        weights, firsts = matrix.data[bounds[0] : bounds[-1]], bounds[:-1] - bounds[0]
        starts = np.repeat(firsts, np.diff(bounds))
        chosen = np.zeros(len(weights), bool)
        order = np.argsort(2.0 * starts - weights, kind="stable")  # no weight exceeds 1
        chosen[order] = np.arange(len(weights)) - starts < most
        return chosen

    shards = segment_shards(matrix.indptr)
    return np.concatenate(list(monitor.map(choose, shards, "Choosing the telling terms")))


def associations(matrix: Vectors, seed: int, monitor: Monitor) -> Floats:
    """Each row as the weighted mean of its terms' vectors, which come from the rows they share.

    Two short texts on one theme often have no word in common, but their words keep like company.
    """
    most = int(np.clip((_MOST_PAIRS / matrix.shape[0]) ** 0.5, _FEWEST_TERMS, _MOST_TERMS))
    held = matrix.copy()
    held.data = _heaviest(matrix, most, monitor).astype(np.float32)
    held.eliminate_zeros()
    pairs = (held.T @ held).tocsr()
    totals = pairs.sum(axis=1, dtype=np.float64)
    expected = np.repeat(totals / totals.sum(), np.diff(pairs.indptr)) * totals[pairs.indices]
    pairs.data = np.log(pairs.data / expected).clip(0).astype(np.float32)  # positive PMI
    pairs.eliminate_zeros()
    if not pairs.nnz:
        return np.zeros((matrix.shape[0], 0), np.float32)
    terms = pairs @ latent_axes(pairs, _ASSOCIATION_DIMENSIONS, 3, seed)
    terms /= np.linalg.norm(terms, axis=0) ** 0.5  # by the roots of the singular values
    means = unit(matrix @ unit(terms))
    filled = means.any(axis=1)
    means[filled] -= means[filled].mean(axis=0)
    return means * (np.abs(means).max(axis=1, keepdims=True) > 1e-5)


def _compact(vectors: Floats) -> Floats:
    """The parts overlap, so fewer dimensions hold nearly all of them."""
    with one_thread():
        strengths, axes = np.linalg.eigh((vectors.T @ vectors).astype(np.float64))
        kept = np.flatnonzero(strengths > 1e-6 * strengths[-1])[::-1][:_DIMENSIONS]
        return vectors @ axes[:, kept].astype(np.float32)


def _two_grains(latent: Floats) -> Floats:
    coarse = min(_COARSE_DIMENSIONS, max(int(0.6 * len(latent) ** 0.5), 4))  # few rows, few themes
    return _side_by_side((latent[:, :coarse], 1), (latent, _FINE_WEIGHT))


def with_associations(
    lsa: Callable[[Monitor], Floats], matrix: Vectors, seed: int, monitor: Monitor
) -> tuple[Floats, bool]:
    """For a matrix, whose rows `lsa` reduces; and whether the texts are short enough for them."""
    lengths = np.diff(matrix.indptr)
    weight = min(_SHORT_TEXT / lengths[lengths > 0].mean(), 1)
    if weight < _LEAST_WEIGHT:
        return _compact(_two_grains(lsa(monitor))), False
    parts: list[Callable[[Monitor], Floats]] = [lsa, partial(associations, matrix, seed)]
    latent, own = in_parallel(
        lambda part: part(monitor.quiet()), parts, "Finding the latent dimensions", monitor
    )
    return _compact(_side_by_side((_two_grains(latent), _BESIDE_ASSOCIATIONS), (own, weight))), True


def with_embeddings(latent: Floats, embeddings: Floats, seed: int) -> Floats:
    """A model knows what words mean, and LSA which of them matter in this corpus."""
    filled = embeddings.any(axis=1)
    own = np.zeros((len(embeddings), _MODEL_DIMENSIONS), np.float32)
    own[filled] = principal_components(unit(embeddings[filled]), _MODEL_DIMENSIONS, seed)[0]
    if not own.any():  # all the texts are the same
        return embeddings
    return _compact(_side_by_side((_two_grains(latent), _BESIDE_A_MODEL), (own, 1)))
