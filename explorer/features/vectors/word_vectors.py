"""Vectors for words, from the words around them."""

from functools import partial
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np

from explorer.algorithms.arrays import (
    Floats,
    Ints,
    bounds_of,
    even_shards,
    index_type,
    segment_shards,
)
from explorer.algorithms.vectors import Vectors, one_thread
from explorer.memory import require_memory
from explorer.monitor import Monitor

EDGE, RARE = -1, -2
CONTEXT_POWER = 0.75
_BLOCKS = 8  # GloVe's matrix is cut so many ways, whatever the cores
_RATE = np.float32(0.1)


class Stream(NamedTuple):
    """Words in order, with EDGE around each document. Word i stands at its part of `positions`."""

    ids: Ints
    positions: Ints
    bounds: Ints

    @classmethod
    def of(cls, ids: Ints, documents: Ints, size: int) -> Self:
        """Put EDGE at the document bounds, and index where each of `size` words stands."""
        ids = np.insert(ids, documents, EDGE)
        bits = len(ids).bit_length()
        keys = (ids.astype(np.int64) << bits) + np.arange(len(ids))
        keys.sort()
        bounds = np.searchsorted(keys, np.arange(size + 1) << bits)
        keys &= (1 << bits) - 1
        return cls(ids, keys[bounds[0] :].astype(index_type(len(ids))), bounds - bounds[0])

    @property
    def size(self) -> int:
        """The number of words in the vocabulary."""
        return len(self.bounds) - 1

    def near(self, words: Ints, weights: Floats, monitor: Monitor) -> Vectors:
        """A row for each word, with the others in its windows, weighted by their distance."""
        from scipy.sparse import csr_array, vstack

        from explorer.features.vectors.kernels import window_rows

        starts, ends = self.bounds[words], self.bounds[words + 1]
        most = np.minimum((ends - starts) * 2 * len(weights), self.size)
        require_memory(
            6 * most.sum(),
            "The co-occurrence matrix",
            "Narrow the window, or raise the minimum count.",
        )

        def count(rows: slice) -> Vectors:
            bounds, columns, values = window_rows(
                self.ids, self.positions, starts[rows], ends[rows], self.size, weights
            )
            return csr_array(
                (values, columns, bounds.astype(np.int32)), (len(bounds) - 1, self.size)
            )

        shards = segment_shards(bounds_of(ends - starts + most // 8), 1 << 19) or [slice(0, 0)]
        return vstack(list(monitor.map(count, shards, "Counting co-occurrences")), "csr")


def positive_pmi(counts: Vectors) -> Vectors:
    """Of a symmetric matrix, in place. Rare contexts are damped, as Levy and Goldberg advise."""
    totals = counts.sum(axis=1, dtype=np.float64).clip(1e-9)
    contexts = (totals**CONTEXT_POWER / (totals**CONTEXT_POWER).sum()).astype(np.float32)
    for rows in segment_shards(counts.indptr):
        cells = slice(counts.indptr[rows.start], counts.indptr[rows.stop])
        expected = np.repeat(
            totals[rows].astype(np.float32), np.diff(counts.indptr[rows.start : rows.stop + 1])
        )
        counts.data[cells] = np.log(
            counts.data[cells] / (expected * contexts[counts.indices[cells]])
        ).clip(0)
    counts.eliminate_zeros()
    return counts


def _product(sparse: Vectors, dense: Floats, monitor: Monitor) -> Floats:
    """Several times as fast as SciPy, whose loop is not vectorised."""
    from explorer.algorithms.simd import padded_rows
    from explorer.features.vectors.kernels import PANEL, multiply_rows

    product = np.empty((sparse.shape[0], dense.shape[1]), np.float32)
    panel, own = padded_rows(len(dense), PANEL), padded_rows(len(product), PANEL)

    def part(rows: slice) -> None:
        bounds = sparse.indptr[rows.start : rows.stop + 1]
        multiply_rows(bounds, sparse.indices, sparse.data, panel, own[rows])

    for columns in even_shards(dense.shape[1], PANEL):
        width = columns.stop - columns.start
        panel[:, :width] = dense[:, columns]
        monitor.each(part, segment_shards(sparse.indptr), "Reducing the dimensions")
        product[:, columns] = own[:, :width]
    return product


def leading_vectors(matrix: Vectors, dimensions: int, seed: int, monitor: Monitor) -> Floats:
    """The left singular vectors, by Halko's method with the products spread over the cores."""
    times = partial(_product, monitor=monitor)

    def axes_of(vectors: Floats) -> tuple[Floats, Floats]:
        """Strongest first, without those that are only rounding."""
        wide = vectors.astype(np.float64)
        squares, axes = np.linalg.eigh(wide.T @ wide)
        kept = np.flatnonzero(squares > 1e-10 * squares.max(initial=0))[::-1]
        return axes[:, kept].astype(np.float32), np.sqrt(squares[kept]).astype(np.float32)

    turned, width = matrix.T.tocsr(), min(dimensions + dimensions // 4 + 8, *matrix.shape)
    found: Floats = np.random.default_rng(seed).standard_normal(
        (matrix.shape[1], width), np.float32
    )
    with one_thread():
        for sparse in (matrix, turned, matrix, turned, matrix):
            axes, lengths = axes_of(found := times(sparse, found))
            found = found @ (axes / lengths)
        return found @ axes_of(times(turned, found))[0][:, :dimensions]


def glove_weights(counts: Floats, most: float) -> Floats:
    """GloVe's weight for each count: (count / most) to the power 0.75, and at most 1."""
    return (counts / np.float32(most)).clip(max=1) ** np.float32(0.75)


def glove(
    counts: Vectors, dimensions: int, epochs: int, most: float, seed: int, monitor: Monitor
) -> Floats:
    """The word and the context vectors. Blocks that share no row or column are trained at once."""
    from explorer.algorithms.simd import WIDTH, padded_rows
    from explorer.features.vectors.kernels import glove_steps

    random, cells = np.random.default_rng(seed), counts.tocoo()
    require_memory(40 * counts.nnz, "GloVe", "Narrow the window, or raise the minimum count.")
    monitor.progress("Shuffling the co-occurrences")
    order = random.permutation(counts.nnz)
    owners = ((cells.row + cells.col) % _BLOCKS * _BLOCKS + cells.row % _BLOCKS).astype(np.uint8)[
        order
    ]
    order = order[np.argsort(owners, kind="stable")]
    bounds = bounds_of(np.bincount(owners, minlength=_BLOCKS**2))
    rows, columns, values = cells.row[order], cells.col[order], cells.data[order]
    words, size = counts.shape[0], -(-dimensions // WIDTH) * WIDTH
    parts = (rows, columns + words, np.log(values), glove_weights(values, most))
    blocks = [[part[start:end] for part in parts] for start, end in pairwise(bounds)]
    start = (random.random((2 * words, dimensions + 1), np.float32) - 0.5) / dimensions
    vectors, biases = padded_rows(2 * words, 2 * size), np.ones((2 * words, 2), np.float32)
    vectors[:, :dimensions], vectors[:, size:], biases[:, 0] = start[:, :-1], 1, start[:, -1]
    for epoch in range(epochs):
        for done, stratum in enumerate(random.permutation(_BLOCKS)):
            monitor.progress(
                f"Epoch {epoch + 1} of {epochs}", epoch * _BLOCKS + done, epochs * _BLOCKS
            )
            own = blocks[stratum * _BLOCKS :][:_BLOCKS]
            monitor.quiet().each(lambda block: glove_steps(*block, vectors, biases, _RATE), own)
    return vectors[:, :dimensions].reshape(2, words, dimensions)
