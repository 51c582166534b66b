"""Algorithms that find dense regions, with settings derived from the data where none is given.

Each returns groups, -1 being noise, and the settings that it used.
"""

from typing import Any

import numpy as np

from explorer.algorithms.arrays import Floats, Ints
from explorer.algorithms.vectors import (
    Vectors,
    distances,
    distinct_rows,
    indicator,
    latent_axes,
    one_thread,
    row_blocks,
    searching_metric,
    unit,
)
from explorer.features.clusters.neighbourhoods import neighbour_graph, smoothed
from explorer.memory import require_memory
from explorer.monitor import Monitor

Found = tuple[Ints, dict[str, float]]

# In more dimensions than this, text is about equally thin everywhere.
DIMENSIONS = 10
_PROBES, _MEAN_SHIFT_STARTS = 2000, 200
# The knee of the neighbour distances finds nothing on text, where density falls off smoothly.
_CORE_SHARE = 0.4
_SHARE_IN_A_KERNEL = 0.04
_GATHERED_DIMENSIONS, _JOINING_ROUNDS, _ROWS_FOR_A_ROUND = 20, 20, 100
_LEAST_RADIUS = 1e-4  # equal rows differ by rounding


def _some_rows(vectors: Vectors, count: int, seed: int) -> Vectors:
    rows = vectors.shape[0]
    return vectors[np.sort(np.random.default_rng(seed).permutation(rows)[:count])]


def _probed(vectors: Vectors, metric: str, seed: int, summary: Any, monitor: Monitor) -> Floats:
    """A summary of the distances to all rows, for each of a spread of rows."""
    probes = _some_rows(vectors, _PROBES, seed)
    parts = []
    for block in row_blocks(probes.shape[0], vectors.shape[0]):
        monitor.progress("Measuring the density", block.start, probes.shape[0])
        parts.append(summary(distances(probes[block], vectors, metric)))
    return np.concatenate(parts)


def _reach(vectors: Vectors, neighbours: int, metric: str, seed: int, monitor: Monitor) -> Floats:
    """The radius within which rows have so many neighbours, themselves included."""
    place = min(neighbours, vectors.shape[0]) - 1
    return _probed(vectors, metric, seed, lambda d: np.partition(d, place)[:, place], monitor)


def dbscan(
    vectors: Vectors, eps: float, min_points: int, metric: str, seed: int, monitor: Monitor
) -> Found:
    """DBSCAN's groups and the settings used; an `eps` or `min_points` of 0 is derived."""
    from sklearn.cluster import DBSCAN

    min_points = min_points or max(round(vectors.shape[0] ** 0.5 / 4), 2)
    with one_thread():
        if not eps:
            reach = _reach(vectors, min_points, metric, seed, monitor)
            eps = max(float(f"{np.quantile(reach, _CORE_SHARE):.3g}"), _LEAST_RADIUS)
        firsts, sets = distinct_rows(vectors)
        firsts, sets = np.sort(firsts), np.argsort(np.argsort(firsts))[sets]
        points = vectors[firsts].astype(np.float64)
        near = _probed(points, metric, seed, lambda d: (d <= eps).sum(axis=1), monitor)
        work = f"DBSCAN with a radius of {eps:g}"
        require_memory(16 * near.mean() * len(firsts), work, "Lower it, or use HDBSCAN.")
        monitor.progress("DBSCAN")
        radius = (2 * eps) ** 0.5 if metric == "cosine" else eps
        model = DBSCAN(radius, min_samples=min_points, metric=searching_metric(metric))
        groups = model.fit_predict(points, sample_weight=np.bincount(sets))
    return groups[sets], {"eps": eps, "min_points": min_points}


def hdbscan(vectors: Floats, min_points: int, metric: str, monitor: Monitor) -> Found:
    """HDBSCAN's groups and the least cluster size used, which is derived if given as 0."""
    from sklearn.cluster import HDBSCAN

    min_points = max(min_points or max(len(vectors) // 100, min(len(vectors) // 10, 5)), 2)
    if len(vectors) < min_points:
        return np.full(len(vectors), -1), {"min_points": min_points}
    if len(distinct_rows(vectors)[0]) == 1:  # HDBSCAN never takes the whole for a cluster
        return np.zeros(len(vectors), np.int32), {"min_points": min_points}
    monitor.progress("HDBSCAN")
    # With fewer, noise in the density joins most of a large corpus into one cluster.
    neighbours = max(min_points // 2, min(min_points, 5))
    model = HDBSCAN(min_points, neighbours, metric=searching_metric(metric), copy=True)
    with one_thread():
        return model.fit_predict(vectors), {"min_points": min_points}


def gathered_hdbscan(vectors: Floats, min_points: int, seed: int, monitor: Monitor) -> Found:
    """HDBSCAN on unit vectors that are first drawn towards their neighbours.

    Text thins out so gradually that HDBSCAN takes only a theme's core. So a row that it calls
    noise then joins the cluster that has most of its neighbours, and is noise only if none has.
    """
    firsts, sets = distinct_rows(vectors)
    graph = neighbour_graph(vectors[firsts], seed, monitor)
    points = smoothed(vectors[firsts], graph, _ROWS_FOR_A_ROUND, monitor)
    if points.shape[1] > _GATHERED_DIMENSIONS:
        with one_thread():
            points = unit(points @ latent_axes(points, _GATHERED_DIMENSIONS, 4, seed))
    found, settings = hdbscan(points[sets], min_points, "cosine", monitor)
    groups, needed = found[firsts], graph.sum(axis=1) / 2
    for _ in range(_JOINING_ROUNDS if groups.max() >= 0 else 0):
        noise = np.flatnonzero(groups < 0)
        votes = graph[noise] @ indicator(groups, groups.max() + 1).T
        joins = votes.max(axis=1).toarray().ravel() > needed[noise] if len(noise) else noise
        if not joins.any():
            break
        groups[noise[joins]] = np.ravel(votes.argmax(axis=1))[joins]
    return groups[sets], settings


def mean_shift(vectors: Floats, bandwidth: float, seed: int, monitor: Monitor) -> Found:
    """Mean shift's groups and the bandwidth used, which is estimated if given as 0."""
    from sklearn.cluster import MeanShift

    with one_thread():
        if not bandwidth:
            neighbours = max(round(_SHARE_IN_A_KERNEL * len(vectors)), min(len(vectors) // 5, 8), 2)
            reach = _reach(vectors, neighbours, "euclidean", seed, monitor)
            bandwidth = max(float(f"{reach.mean():.3g}"), _LEAST_RADIUS)
        monitor.progress("Shifting towards the modes")
        model = MeanShift(bandwidth=bandwidth, seeds=_some_rows(vectors, _MEAN_SHIFT_STARTS, seed))
        return model.fit_predict(vectors), {"bandwidth": bandwidth}
