"""A pass of a linear model over some rows, compiled by numba, which is slow to import.

`cells` are compressed rows: bounds, columns and values. `weights` are `padded_rows`, one for each
feature and the biases last, so that one read of a feature serves sixteen classes.
"""

from typing import Any

import numba
import numpy as np

from explorer.algorithms.simd import WIDTH, every, load, prefetch, store

_compiled: Any = numba.njit(cache=True, nogil=True, error_model="numpy")
_inlined: Any = numba.njit(inline="always")

_MOST_NEWTON_STEPS, _SOLVED = 50, 1e-3
_CLEAR_MARGIN = 1.1
_AHEAD = 4  # rows


@_inlined  # type: ignore[untyped-decorator]
def _ask_ahead(cells: Any, order: Any, at: int, weights: Any, duals: Any) -> None:
    """Rows come in random order, and each read depends on the one before."""
    bounds, columns, values = cells
    last = len(order) - 1
    row = order[min(at + 2 * _AHEAD, last)]
    prefetch(bounds, row)
    prefetch(duals, row * duals.shape[1])
    prefetch(duals, (row + 1) * duals.shape[1] - 1)
    row = order[min(at + _AHEAD, last)]
    for cell in range(bounds[row], bounds[row + 1], WIDTH):
        prefetch(columns, cell)
        prefetch(values, cell)
    row = order[min(at + 1, last)]
    for cell in range(bounds[row], min(bounds[row + 1], bounds[row] + 2 * WIDTH)):
        prefetch(weights, np.intp(columns[cell]) * weights.shape[1])


@_inlined  # type: ignore[untyped-decorator]
def _score(cells: Any, row: int, weights: Any, scores: Any) -> float:
    """Returns the row's squared length, with the bias's 1."""
    bounds, columns, values = cells
    width, length = weights.shape[1], 1.0
    for lane in range(0, width, WIDTH):
        sums, length = load(weights, weights.size - width + lane), 1.0
        for cell in range(np.uint64(bounds[row]), np.uint64(bounds[row + 1])):
            sums += every(values[cell]) * load(weights, columns[cell] * width + lane)
            length += values[cell] * values[cell]
        store(scores, lane, sums)
    return length


@_inlined  # type: ignore[untyped-decorator]
def _add(cells: Any, row: int, steps: Any, weights: Any) -> None:
    """Add the row to each class's weights, times that class's step."""
    bounds, columns, values = cells
    width = weights.shape[1]
    for lane in range(0, width, WIDTH):
        step, place = load(steps, lane), weights.size - width + lane
        store(weights, place, load(weights, place) + step)
        for cell in range(np.uint64(bounds[row]), np.uint64(bounds[row + 1])):
            place = columns[cell] * width + lane
            store(weights, place, load(weights, place) + every(values[cell]) * step)


@_compiled  # type: ignore[untyped-decorator]
def svm_pass(
    cells: Any, gold: Any, order: Any, c: float, weights: Any, duals: Any, is_near: Any
) -> Any:
    """Set each row's duals to their best, and note which rows are near any class's margin.

    Returns each class's duality gap, summed as the rows are met.
    """
    scores, steps = np.zeros(WIDTH, np.float32), np.zeros(WIDTH, np.float32)
    gaps, softness = np.zeros(gold.shape[1]), 0.5 / c
    for at, row in enumerate(order):
        _ask_ahead(cells, order, at, weights, duals)
        reach = 1 / (_score(cells, row, weights, scores) + softness)
        has_moved = has_part = False
        for each in range(gold.shape[1]):
            sign, old = 2.0 * gold[row, each] - 1, duals[row, each]
            short = 1 - sign * scores[each]
            gaps[each] += c * max(short, 0) ** 2 + old * (old * softness / 2 - short)
            duals[row, each] = max(old + (short - old * softness) * reach, 0)
            steps[each] = sign * (duals[row, each] - old)
            has_moved |= steps[each] != 0
            has_part |= short > 1 - _CLEAR_MARGIN
        is_near[row] = has_moved or has_part
        if has_moved:
            _add(cells, row, steps, weights)
    return gaps


@_compiled  # type: ignore[untyped-decorator]
def carry_on(values: Any, earlier: Any, share: float) -> None:
    """Move the values on by a share of their change, and keep where they were in `earlier`."""
    for row in range(len(values)):
        for column in range(values.shape[1]):
            now = values[row, column]
            values[row, column] += share * (now - earlier[row, column])
            earlier[row, column] = now


@_compiled  # type: ignore[untyped-decorator]
def _balance(aims: Any, stiffness: float, logs: Any, shares: Any) -> None:
    """By Newton's method from `logs`, find shares that add up to 1, and for which the log plus
    `stiffness` times the share is the aim plus a constant."""
    knee = -np.log(stiffness)
    for _ in range(_MOST_NEWTON_STEPS):
        pull = give = change = whole = 0.0
        for each in range(len(aims)):
            ease = shares[each] / (1 + stiffness * shares[each])
            pull += ease * (aims[each] - logs[each] - stiffness * shares[each])
            give += ease
        for each in range(len(aims)):
            wanted = aims[each] - logs[each] - stiffness * shares[each] - pull / give
            step = wanted / (1 + stiffness * shares[each])
            # A small share would overshoot, so past the knee it grows only as its tangent does.
            if step > 1 and logs[each] + step > knee:
                free = max(knee - logs[each], 0)
                step = free + np.log1p(step - free)
            logs[each] += step
            shares[each] = np.exp(logs[each])
            whole += shares[each]
            change = max(change, abs(step) * min(stiffness * shares[each], 1))
        shift = np.log(whole)
        for each in range(len(aims)):
            logs[each] -= shift
            shares[each] /= whole
        if change < _SOLVED:
            break


@_compiled  # type: ignore[untyped-decorator]
def logistic_pass(cells: Any, order: Any, c: float, weights: Any, duals: Any) -> Any:
    """Set each row's duals, which are shares of the classes, to their best.

    Returns the duality gap over C, summed as the rows are met.
    """
    scores, steps = np.zeros(weights.shape[1], np.float32), np.zeros(weights.shape[1], np.float32)
    count, gap = duals.shape[1], 0.0
    aims, logs, shares = np.empty(count), np.empty(count), np.empty(count)
    for at, row in enumerate(order):
        _ask_ahead(cells, order, at, weights, duals)
        stiffness = c * _score(cells, row, weights, scores)
        top, whole = scores[:count].max(), 0.0
        for each in range(count):
            shares[each] = old = duals[row, each]
            logs[each] = np.log(max(old, 1e-30))
            aims[each] = scores[each] + stiffness * old
            whole += np.exp(scores[each] - top)
            gap += old * (logs[each] - scores[each] + top)
        gap += np.log(whole)
        _balance(aims, stiffness, logs, shares)
        for each in range(count):
            steps[each] = c * (duals[row, each] - np.float32(shares[each]))
            duals[row, each] = shares[each]
        _add(cells, row, steps, weights)
    return gap
