"""How tight and how far apart clusters are. Groups count from 0, and none is empty."""

import math
from collections.abc import Callable
from functools import cached_property

import numpy as np

from explorer.algorithms.arrays import Floats, Ints, ratio
from explorer.algorithms.vectors import (
    Vectors,
    as_array,
    distances,
    group_means,
    in_parallel,
    indicator,
    one_thread,
    row_blocks,
    squared_lengths,
    unit,
)
from explorer.monitor import Monitor

# The Euclidean and Manhattan silhouettes measure every pair, which past this many takes too long.
MOST_PAIRS = 400_000_000
# Davies-Bouldin holds the distance of every two centres, which past this many takes gigabytes.
MOST_CENTRES = 10_000


class Grouped:
    """Vectors with their clusters, giving internal measures such as inertia and silhouettes."""

    def __init__(self, vectors: Vectors, groups: Ints, monitor: Monitor) -> None:
        self._vectors, self._groups, self._monitor = vectors.astype(np.float64), groups, monitor
        self._sizes = np.bincount(groups)
        self._centres = group_means(self._vectors, groups, len(self._sizes))
        self._is_divided = 1 < len(self._sizes) < len(groups)

    @cached_property
    def _residues(self) -> Floats:
        return self.to_own_centre("euclidean")

    def _by_blocks(
        self, measure: Callable[[slice], Floats], rows: int, columns: int, message: str
    ) -> Floats:
        parts = in_parallel(measure, row_blocks(rows, columns), message, self._monitor)
        return np.concatenate([np.zeros(0), *parts])

    def to_own_centre(self, metric: str) -> Floats:
        """Each vector's distance from the centre of its own cluster."""

        def measure(rows: slice) -> Floats:
            apart = distances(self._vectors[rows], self._centres, metric)
            return apart[np.arange(len(apart)), self._groups[rows]]

        found = self._by_blocks(measure, len(self._groups), len(self._sizes), "Finding the centres")
        return found * (found > 1e-6)  # what is left is rounding

    def inertia(self) -> float:
        """The sum of squared distances from the vectors to their clusters' centres."""
        return float((self._residues**2).sum())

    def similarities(self) -> tuple[Floats, float, float]:
        """The mean cosine of pairs inside each group, inside any, and across groups."""
        sizes = self._sizes.astype(np.float64)
        sums = indicator(self._groups, len(sizes)) @ unit(self._vectors)
        squares, total = squared_lengths(sums), sums.sum(axis=0)
        inside, pairs = squares - sizes, sizes * (sizes - 1)
        overall = ratio(
            np.array([inside.sum(), (total**2).sum() - squares.sum()]),
            np.array([pairs.sum(), sizes.sum() ** 2 - (sizes**2).sum()]),
        )
        return ratio(inside, pairs), float(overall[0]), float(overall[1])

    def silhouettes(self, metric: str, seed: int) -> Floats:
        """NaN for the rows that a sample leaves out. Those in it are measured against all."""
        count, sizes = len(self._groups), self._sizes
        values = np.full(count, np.nan)
        if not self._is_divided:
            return values
        rows, members = np.arange(count), indicator(self._groups, len(sizes))
        sums = as_array(members @ self._vectors)
        if metric != "cosine":
            rows = np.sort(np.random.default_rng(seed).permutation(count)[: MOST_PAIRS // count])

        def measure(block: slice) -> Floats:
            points, own = self._vectors[rows[block]], self._groups[rows[block]]
            if metric == "cosine":
                totals = (sizes - points @ sums.T).clip(0)
            else:
                totals = (members @ distances(self._vectors, points, metric)).T
            places = np.arange(len(own)), own
            inside, means = totals[places] / (sizes[own] - 1).clip(1), totals / sizes
            means[places] = np.inf
            outside = means.min(axis=1)
            wider = np.maximum(inside, outside)
            return np.where((sizes[own] > 1) & (wider > 1e-6), ratio(outside - inside, wider), 0)

        columns = len(sizes) if metric == "cosine" else count
        values[rows] = self._by_blocks(measure, len(rows), columns, "Measuring silhouettes")
        return values

    def _mirrored(self) -> tuple[Floats, Ints]:
        """Dense rows in place of ones that may be sparse, which scikit-learn's scores refuse.

        Each row becomes two, either side of its centre on a new axis. That keeps all that the
        scores read: how far the centres are from each other, and each row from its own.
        """
        with one_thread():
            centres = np.linalg.qr(self._centres.T).R.T  # in at most as many axes as groups
        groups = np.tile(self._groups, 2)
        return np.c_[centres[groups], np.r_[self._residues, -self._residues]], groups

    def davies_bouldin(self) -> float:
        """The mean ratio of spread to distance, of each group and the one most like it."""
        from sklearn.metrics import davies_bouldin_score

        if not self._is_divided or len(self._sizes) > MOST_CENTRES:
            return math.nan
        with one_thread():
            return davies_bouldin_score(*self._mirrored())

    def calinski_harabasz(self) -> float:
        """The ratio of the variance between the groups to that within them."""
        from sklearn.metrics import calinski_harabasz_score

        count, k = len(self._groups), len(self._sizes)
        if not self._is_divided or not self.inertia():
            return math.nan
        return calinski_harabasz_score(*self._mirrored()) * (count - k) / (2 * count - k)
