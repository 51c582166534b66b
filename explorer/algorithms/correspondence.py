"""Correspondence analysis: the SVD of a table's standardised residuals."""

from typing import NamedTuple, Self

import numpy as np

from explorer.algorithms.arrays import Floats
from explorer.algorithms.vectors import Vectors

_ROUNDING = 1e-7  # a singular value below this is no axis
_MOST_DENSE_ROWS = 150


def residuals(table: Floats) -> Floats:
    """Their squares add up to χ² / n. No row or column may be empty."""
    expected = np.outer(table.sum(axis=1), table.sum(axis=0)) / table.sum()
    return (table - expected) / np.sqrt(expected * table.sum())


class Axes(NamedTuple):
    """`rows` and `columns` are singular vectors, with a column for each axis that has inertia.

    Their squares are the points' contributions to that axis.
    """

    rows: Floats
    strengths: Floats
    columns: Floats
    row_masses: Floats
    column_masses: Floats

    @classmethod
    def of(cls, table: Floats) -> Self:
        """The row that contributes most to an axis lies on its positive side."""
        if not table.size:
            rows, columns = (np.zeros((size, 0)) for size in table.shape)
            return cls(rows, np.zeros(0), columns, table.sum(axis=1), table.sum(axis=0))
        rows, strengths, columns = np.linalg.svd(residuals(table), full_matrices=False)
        kept = np.flatnonzero(strengths > _ROUNDING)
        signs = np.sign(rows[np.abs(rows[:, kept]).round(9).argmax(axis=0), kept])
        masses = (table.sum(axis=side) / table.sum() for side in (1, 0))
        return cls(rows[:, kept] * signs, strengths[kept], columns[kept].T * signs, *masses)

    @property
    def inertias(self) -> Floats:
        """Each axis's part of χ² / n."""
        return self.strengths**2

    @property
    def row_places(self) -> Floats:
        """Principal coordinates, whose distances are the χ² distances of the rows' profiles."""
        return self.rows * self.strengths / np.sqrt(self.row_masses)[:, None]

    @property
    def column_places(self) -> Floats:
        """The columns' principal coordinates."""
        return self.columns * self.strengths / np.sqrt(self.column_masses)[:, None]


def first_axis(table: Vectors) -> Floats:
    """The rows of a sparse table along its first axis, whose scale and sign mean nothing."""
    from scipy.sparse.linalg import LinearOperator, eigsh

    roots, size = np.sqrt(table.sum(axis=1)), table.shape[0]
    if size > table.shape[1]:  # a row lies at the mean of its columns, which are fewer to solve for
        return table @ first_axis(table.T) / roots**2
    scaled = (table * (1 / roots)[:, None] * (1 / np.sqrt(table.sum(axis=0)))).tocsr()
    trivial, turned = roots / np.linalg.norm(roots), scaled.T
    if size <= _MOST_DENSE_ROWS:
        products = (scaled @ turned).toarray() - np.outer(trivial, trivial)
        return np.linalg.eigh(products)[1][:, -1] / roots

    def times(vector: Floats) -> Floats:
        # Adding the vector moves no axis, and spares ARPACK a matrix of zeros.
        return scaled @ (turned @ vector) - trivial * (trivial @ vector) + vector

    start = np.random.default_rng(0).normal(size=size)
    operator = LinearOperator((size, size), times, dtype=np.float64)
    return eigsh(operator, 1, which="LA", v0=start, tol=1e-7)[1][:, 0] / roots


def broad_axis(table: Vectors) -> Floats:
    """Like the first axis, but a few rows with terms of their own cannot make it.

    Each margin is raised by its mean, as in regularised spectral clustering.
    """
    from scipy.sparse.linalg import LinearOperator, eigsh

    lengths, totals = table.sum(axis=1), table.sum(axis=0)
    by_row, by_term = (1 / np.sqrt(each + each.mean()) for each in (lengths, totals))
    shares, turned = totals / totals.sum(), table.T

    def along(terms: Floats) -> Floats:
        terms = terms * by_term
        return (table @ terms - lengths * (shares @ terms)) * by_row

    def times(terms: Floats) -> Floats:
        rows = along(terms) * by_row
        return (turned @ rows - shares * (lengths @ rows)) * by_term + terms

    start = np.random.default_rng(0).normal(size=len(totals))
    operator = LinearOperator((len(totals),) * 2, times, dtype=np.float64)
    return along(eigsh(operator, 1, which="LA", v0=start, tol=1e-3)[1][:, 0]) * by_row
