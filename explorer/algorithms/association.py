"""Scores of a 2 × 2 table, given one cell and the totals of its row, its column and the whole."""

from typing import Any, NamedTuple

import numpy as np

from explorer.algorithms.arrays import Floats

ZERO_COUNT = 0.5  # stands in for no occurrence in a log ratio


def _quotient(top: Any, bottom: Any) -> Floats:
    """Zero where a row or a column is empty, which leaves nothing to tell apart."""
    return np.divide(top, bottom, out=np.zeros(np.broadcast(top, bottom).shape), where=bottom > 0)


class Contingency(NamedTuple):
    """Many 2 × 2 tables held as arrays, with association and keyness measures as methods."""

    observed: Floats
    row: Floats
    column: Floats
    total: Floats

    @classmethod
    def of(cls, observed: Any, row: Any, column: Any, total: Any) -> "Contingency":
        """Totals are raised where they would leave a cell negative."""
        observed = np.asarray(observed, np.float64)
        row, column = np.maximum(row, observed), np.maximum(column, observed)
        return cls(observed, row, column, np.maximum(total, row + column - observed))

    def cells(self) -> list[Floats]:
        """The four observed counts of each table, row by row."""
        o, r, c, n = self
        return [o, r - o, c - o, n - r - c + o]

    def expected(self) -> list[Floats]:
        """The four counts expected under independence, in the order of `cells`."""
        _, r, c, n = self
        return [_quotient(rows * columns, n) for rows in (r, n - r) for columns in (c, n - c)]

    def excess(self) -> Floats:
        """The observed count less the count expected by chance."""
        return self.observed - _quotient(self.row * self.column, self.total)

    def log_likelihood(self) -> Floats:
        """The log-likelihood ratio G² over all four cells, never negative."""
        total = np.zeros(self.observed.shape)
        for observed, expected in zip(self.cells(), self.expected(), strict=True):
            # log1p keeps its digits in the large cell, where O and E all but cancel.
            total += observed * np.log1p(
                np.where(observed > 0, _quotient(observed - expected, expected), 0)
            )
        return np.maximum(2 * total, 0)

    def chi_square(self) -> Floats:
        """Pearson's chi-square, without Yates's correction."""
        _, r, c, n = self
        return _quotient(self.excess() ** 2 * n**3, r * c * (n - r) * (n - c))

    def mi(self) -> Floats:
        """Pointwise mutual information, in bits."""
        return np.log2(self.observed * self.total / (self.row * self.column))

    def t_score(self) -> Floats:
        """The excess over chance, divided by the square root of the observed count."""
        return self.excess() / np.sqrt(self.observed)

    def dice(self) -> Floats:
        """Twice the observed count over the sum of the row and column totals."""
        return _quotient(2 * self.observed, self.row + self.column)

    def log_dice(self) -> Floats:
        """14 plus the base-2 logarithm of the Dice coefficient."""
        return 14 + np.log2(self.dice())

    def log_ratio(self) -> Floats:
        """Of the column's rate inside the row to its rate outside."""
        o, r, c, n = self
        ratio = _quotient(np.maximum(o, ZERO_COUNT) * (n - r), np.maximum(c - o, ZERO_COUNT) * r)
        return np.log2(np.where(ratio > 0, ratio, 1))

    def simple_maths(self, smoothing: float) -> Floats:
        """The ratio of the two rows' rates per million, each with `smoothing` added."""
        o, r, c, n = self
        return (_quotient(1e6 * o, r) + smoothing) / (_quotient(1e6 * (c - o), n - r) + smoothing)
