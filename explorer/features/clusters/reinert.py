"""Reinert's descending hierarchical classification, of rows that hold a term or do not."""

import heapq
from typing import NamedTuple

import numpy as np

from explorer.algorithms.arrays import Floats, Ints, Mask, positions_in
from explorer.algorithms.correspondence import broad_axis, first_axis
from explorer.algorithms.vectors import Vectors, one_thread
from explorer.features.clusters.hierarchies import Merges
from explorer.monitor import Monitor

# A term goes on in a class if so many of its rows hold it, unless it belongs to the other class
# by more than this contingency coefficient.
FEWEST_HOLDING, MOST_CONTINGENCY = 3, 0.3
_USUAL_CLASSES, _USUAL_SMALLEST, _LEAST_DEPTH = 10, 20, 16
_MOST_SPLINTERS, _LARGE, _ROUNDING = 20, 1000, 1e-7


def usual_classes(rows: int) -> int:
    """How many classes to make where no number is given."""
    return min(max(rows // _USUAL_SMALLEST, 2), _USUAL_CLASSES)


def depth_for(k: int) -> int:
    """The classes to divide into for a cut into k: in doubling steps, so that cuts share a tree."""
    return max(_LEAST_DEPTH, 1 << (k - 1).bit_length())


def _chi_square(squares: Floats, inside: Floats, total: float) -> Floats:
    """Of two classes by the terms, from the first one's sum of count² / the term's total, and its
    sum of counts. It is 0 if a class is empty."""
    spread = inside * (total - inside)
    return (squares - inside**2 / total) * total**2 / np.where(spread > 0, spread, np.inf)


def best_cut(table: Vectors, order: Ints) -> Mask:
    """The first rows of an order, as many as give the highest χ²."""
    by_term = table[order].tocsc()
    totals = np.diff(by_term.indptr)
    earlier = np.arange(by_term.nnz) - np.repeat(by_term.indptr[:-1], totals)
    steps = np.bincount(by_term.indices, (2 * earlier + 1) / np.repeat(totals, totals), len(order))
    scores = _chi_square(steps.cumsum(), table.sum(axis=1)[order].cumsum(), by_term.nnz)
    side = np.zeros(len(order), bool)
    side[order[: scores[:-1].argmax() + 1]] = True
    return side


def _signed_sum(table: Vectors, rows: Ints, signs: Ints) -> Floats:
    """Of some rows. SciPy would take longer to pick a few than to add up all."""
    starts, ends = table.indptr[rows], table.indptr[rows + 1]
    cells = positions_in(starts, ends)
    signed = table.data[cells] * np.repeat(signs[rows], ends - starts)
    return np.asarray(np.bincount(table.indices[cells], signed, table.shape[1]), np.float64)


def exchanged(table: Vectors, by_term: Vectors, side: Mask, monitor: Monitor) -> tuple[Mask, float]:
    """Rows change sides until no single one could raise χ². Returns the sides and their χ².

    The best row moves first. In a large table that would take too long, so all that would raise
    it move at once or, if together they do not, the better half of them.
    `by_term` is the table in compressed columns, which multiply twice as fast as short rows.
    """
    totals, lengths = by_term.sum(axis=0), by_term.sum(axis=1)
    own, total = by_term @ (1 / totals), totals.sum()

    def scored(counts: Floats) -> tuple[Floats, float]:
        return counts, float(_chi_square(counts @ (counts / totals), counts.sum(), total))

    counts, best = scored(by_term.T @ side.astype(np.float64))
    while True:
        monitor.check()
        rates, signs = counts / totals, np.where(side, -1, 1)
        squares = counts @ rates + 2 * signs * (by_term @ rates) + own
        after = _chi_square(squares, counts.sum() + signs * lengths, total)
        movers = np.flatnonzero(after > best + _ROUNDING)
        movers = movers[np.argsort(-after[movers], kind="stable")]
        movers = movers[:1] if len(side) <= _LARGE else movers
        while len(movers):
            if (found := scored(counts + _signed_sum(table, movers, signs)))[1] > best:
                break
            movers = movers[: len(movers) // 2]
        else:
            return side, best
        side, (counts, best) = side.copy(), found
        side[movers] ^= True


def terms_going_on(table: Vectors, side: Mask) -> list[Mask]:
    """For the class of these rows, and for the other one, the terms that may divide it further."""
    counts = np.array([table.T @ each.astype(np.float64) for each in (side, ~side)])
    totals = counts.sum(axis=0)
    expected = np.outer(counts.sum(axis=1), totals) / totals.sum()
    scores = ((counts - expected) ** 2 / expected).sum(axis=0)
    is_shared = np.sqrt(scores / (scores + totals)) <= MOST_CONTINGENCY
    return list((counts >= FEWEST_HOLDING) & (is_shared | (counts > expected)))


class _Class(NamedTuple):
    rows: Ints
    terms: Ints


def _divided(
    whole: Vectors, own: _Class, rows: Ints, found: Mask, terms: list[Ints], score: float
) -> tuple[list[_Class], float]:
    """Those that are not among the `rows` join the side where all their terms are commoner."""
    first, second = (whole[rows[each]].sum(axis=0) for each in (found, ~found))
    leans = whole @ ((first / first.sum() - second / second.sum()) / (first + second).clip(1))
    side = np.where(leans == 0, found.mean() > 0.5, leans > 0)
    side[rows] = found
    halves = map(_Class, (own.rows[side], own.rows[~side]), terms)
    return sorted(halves, key=lambda half: half.rows[0]), score


def _halves(
    held: Vectors, own: _Class, splinter: float, monitor: Monitor
) -> tuple[list[_Class], float] | None:
    """The two classes and their χ², or None if its terms do not tell its rows apart.

    A few odd rows can make the first axis. They are set aside, and the rest divided again.
    A large class has such rows without end, so there the next axis is one that they cannot make.
    """
    whole, terms, first = held[own.rows], own.terms, None
    rows = np.flatnonzero(np.diff(whole[:, terms].indptr))
    for _ in range(_MOST_SPLINTERS):
        table = whole[rows]
        terms = terms[table.sum(axis=0)[terms] > 0]
        if min((table := table[:, terms]).shape) < 2:
            break
        axis = broad_axis if first and len(rows) > _LARGE else first_axis
        by_term = table.tocsc()
        cut = best_cut(table, np.argsort(axis(by_term), kind="stable"))
        found, score = exchanged(table, by_term, cut, monitor)
        if score < _ROUNDING * table.nnz:
            break
        division = rows, found, [terms[each] for each in terms_going_on(by_term, found)], score
        if min(found.sum(), (~found).sum()) >= splinter * len(own.rows):
            return _divided(whole, own, *division)
        first, rows = first or division, rows[found == (found.mean() > 0.5)]
    return first and _divided(whole, own, *first)


def classify(vectors: Vectors, classes: int, splinter: float, monitor: Monitor) -> Merges:
    """Divide the largest class until there are so many, or none can be divided.

    A height is the χ² of its division and of all later ones.
    """
    held = (vectors != 0).astype(np.float64)
    nodes = [_Class(np.arange(held.shape[0]), np.flatnonzero(held.sum(axis=0)))]
    waiting, parents, scores = [(0, 0)], list[int](), []
    with one_thread():
        while waiting and len(parents) < classes - 1:
            monitor.progress("Dividing the classes")
            _, node = heapq.heappop(waiting)
            if found := _halves(held, nodes[node], splinter, monitor):
                parents.append(node)
                scores.append(found[1])
                for half in found[0]:
                    heapq.heappush(waiting, (-len(half.rows), len(nodes)))
                    nodes.append(half)
    leaves = np.setdiff1d(np.arange(len(nodes)), parents)
    numbers = np.argsort(np.append(leaves, parents[::-1]))
    leaf_of = np.zeros(held.shape[0], np.int64)
    for number, node in enumerate(leaves.tolist()):
        leaf_of[nodes[node].rows] = number
    return Merges(numbers[1:].reshape(-1, 2)[::-1].copy(), np.cumsum(scores[::-1]), leaf_of)
