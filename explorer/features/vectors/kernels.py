"""The few loops that arrays cannot express, compiled by numba, which is slow to import."""

from typing import Any

import numba
import numpy as np

from explorer.algorithms.simd import WIDTH, every, load, prefetch, roots, store, total

compiled: Any = numba.njit(cache=True, nogil=True, fastmath=True)

PANEL, _AHEAD, _CELLS_AHEAD = 2 * WIDTH, 16, 2


@compiled  # type: ignore[untyped-decorator]
def window_rows(ids: Any, positions: Any, starts: Any, ends: Any, size: int, weights: Any) -> Any:
    """Compressed rows of what stands near the positions from each start to its end.

    `weights` go by distance from 1. An id of -1 ends a window, and one of -2 only takes a place.
    """
    room = np.minimum((ends - starts) * 2 * len(weights), size).sum()
    columns, values = np.empty(room, np.int32), np.empty(room, np.float32)
    bounds, sums, filled = np.zeros(len(starts) + 1, np.int64), np.zeros(size), 0
    for row in range(len(starts)):
        for position in positions[starts[row] : ends[row]]:
            for way in (-1, 1):
                for distance in range(len(weights)):
                    other = ids[position + way * (distance + 1)]
                    if other == -1:
                        break
                    if other >= 0:
                        if sums[other] == 0:
                            columns[filled] = other
                            filled += 1
                        sums[other] += weights[distance]
        for cell in range(bounds[row], filled):
            values[cell], sums[columns[cell]] = sums[columns[cell]], 0
        bounds[row + 1] = filled
    return bounds, columns[:filled].copy(), values[:filled].copy()


@compiled  # type: ignore[untyped-decorator]
def multiply_rows(bounds: Any, columns: Any, values: Any, panel: Any, product: Any) -> None:
    """By PANEL columns of a matrix, which stay in the processor's cache as the whole would not."""
    last = len(columns) - 1
    for row in range(len(product)):
        left = right = every(np.float32(0))
        for cell in range(bounds[row], bounds[row + 1]):
            coming = np.intp(columns[min(cell + _AHEAD, last)]) * PANEL
            prefetch(panel, coming)
            prefetch(panel, coming + WIDTH)
            value, place = every(values[cell]), np.intp(columns[cell]) * PANEL
            left += value * load(panel, place)
            right += value * load(panel, place + WIDTH)
        store(product, row * PANEL, left)
        store(product, row * PANEL + WIDTH, right)


@compiled  # type: ignore[untyped-decorator]
def glove_steps(
    rows: Any, columns: Any, logs: Any, weights: Any, vectors: Any, biases: Any, rate: Any
) -> Any:
    """AdaGrad on half the weighted squared error, which it returns as it was before each step.

    `rows` and `columns` number different rows of `vectors` and `biases`. The second half of each
    such row has the sums of its squared gradients. Vectors are padded to whole lanes with zeros.
    """
    loss, width, last = 0.0, vectors.shape[1], len(rows) - 1
    size = width // 2
    for cell in range(len(rows)):
        row, column, coming = rows[cell], columns[cell], min(cell + _CELLS_AHEAD, last)
        word, context = np.intp(row) * width, np.intp(column) * width
        products = every(np.float32(0))
        for place in range(0, size, WIDTH):
            products += load(vectors, word + place) * load(vectors, context + place)
        error = total(products) + biases[row, 0] + biases[column, 0] - logs[cell]
        slope = weights[cell] * error
        loss += 0.5 * slope * error
        for place in range(0, size, WIDTH):
            of_word, of_context = load(vectors, word + place), load(vectors, context + place)
            for at, own, gradient, ahead in (
                (word + place, of_word, every(slope) * of_context, rows[coming]),
                (context + place, of_context, every(slope) * of_word, columns[coming]),
            ):
                prefetch(vectors, np.intp(ahead) * width + place)
                prefetch(vectors, np.intp(ahead) * width + place + size)
                squares = load(vectors, at + size)
                store(vectors, at, own - every(rate) * gradient / roots(squares))
                store(vectors, at + size, squares + gradient * gradient)
        for each in (row, column):
            biases[each, 0] -= rate * slope / np.sqrt(biases[each, 1])
            biases[each, 1] += slope * slope
    return loss
