"""A smooth curve through units that lie on a scale, with its 95% band."""

import numpy as np

from explorer.algorithms.arrays import Floats, Ints, ratio, run_bounds
from explorer.algorithms.inference.intervals import (
    BORROWED,
    Estimate,
    Quantity,
    interval,
    plain_variance,
)
from explorer.algorithms.inference.sums import Sums

SPANS = (0.5, 0.25, 0.125)  # the shares of the places that a point of the curve may rest on
_CLEAR_GAIN = 0.85  # the most of a wider span's error that a narrower one may leave
FEWEST_PLACES = 5
_FEWEST_NEIGHBOURS, _MOST_CELLS, _POINTS = 4, 400, 100


class Smoother:
    """Local linear regression with tricube weights, as in LOESS. A unit counts by its size."""

    def __init__(self, places: Floats, sizes: Floats | Ints) -> None:
        """Units without a place or a size are left out."""
        known = np.flatnonzero(np.isfinite(places) & (sizes > 0))
        self._order = known[np.argsort(places[known], kind="stable")]
        places, self._sizes = places[self._order], sizes[self._order]
        runs = run_bounds(places)
        # Near places are pooled, so that the cost does not grow with their number.
        self._bounds = np.append(runs[: -1 : max(-(-len(runs) // _MOST_CELLS), 1)], len(places))
        self.points: Floats = np.zeros(0)
        if len(self._bounds) > FEWEST_PLACES:
            cells = Sums.of(places * self._sizes, self._sizes, self._bounds)
            self._cells, self._cell_sizes = cells.value, cells.size
            steps = np.linspace(0, len(self._cells) - 1, _POINTS)
            self.points = np.interp(steps, np.arange(len(self._cells)), self._cells)
            counts = {max(round(span * len(self._cells)), _FEWEST_NEIGHBOURS) for span in SPANS}
            self._spans = [
                (self._weights(self.points, count), self._weights(self._cells, count))
                for count in sorted(counts, reverse=True)
            ]

    def _weights(self, points: Floats, neighbours: int) -> Floats:
        """A row for each point: what each cell's total is multiplied by."""
        apart = self._cells - points[:, None]
        reach = np.sort(np.abs(apart), axis=1)[:, neighbours, None]
        apart /= reach
        near = np.maximum(1 - np.abs(apart) ** 3, 0) ** 3
        mass = near * self._cell_sizes
        total = mass.sum(axis=1, keepdims=True)
        middle = (mass * apart).sum(axis=1, keepdims=True) / total
        spread = (mass * (apart - middle) ** 2).sum(axis=1, keepdims=True)
        return near * (1 / total - middle * np.nan_to_num(ratio(apart - middle, spread)))

    def _fitting_span(self, cells: Sums) -> tuple[Floats, Floats]:
        """The widest, unless a narrower one clearly predicts a cell better from the others."""
        best, least = self._spans[0], np.inf
        for span in self._spans:
            own = np.diag(span[1]) * cells.size
            missed = (cells.value - span[1] @ cells.total) / np.maximum(1 - own, 1e-6)
            if (error := cells.size @ missed**2) < _CLEAR_GAIN * least:
                best, least = span, error
        return best

    def curve(self, quantity: Quantity, amounts: Floats | Ints) -> Estimate:
        """The ratio of amount to size at each of `points`."""
        if not len(self.points):
            return Estimate(*np.zeros((3, 0)))
        cells = Sums.of(amounts[self._order], self._sizes, self._bounds)
        ends = {"rate": (0, np.inf), "share": (0, 1), "mean": (-np.inf, np.inf)}[quantity]
        at_points, at_cells = self._fitting_span(cells)
        fitted = (at_cells @ cells.total).clip(*ends)
        leverage = np.diag(at_cells) * cells.size_squares / cells.size
        residuals = cells.residuals(fitted) / np.maximum(1 - leverage, 0.05)
        expected = plain_variance(quantity, fitted * cells.size, cells.size)
        pooled = residuals.sum() / expected.sum() if expected.any() else 1.0

        squared = at_points**2
        size = 1 / (squared @ cells.size)  # of a plain sample that would be as exact
        total = (at_points @ cells.total).clip(*ends) * size
        own = ratio(squared @ residuals, squared @ expected)
        # Satterthwaite's freedom, for units whose variance goes by their size.
        freedom = np.maximum(size**-2 / (squared**2 @ cells.size_squares) - 1, 0)
        borrowed = np.minimum(np.maximum(cells.units.sum() - 2 - freedom, 0), BORROWED)
        dispersion = ratio(
            np.nan_to_num(own, nan=pooled) * freedom + pooled * borrowed, freedom + borrowed
        )
        burst = cells.size_squares.sum() / cells.size.sum() if quantity == "share" else pooled
        return interval(quantity, total, size, dispersion, freedom + borrowed, burst)
