"""A t-SNE layout, coarse at first and fine at the end.

A row's attraction is its own sum, and all repulsion is one task, so the cores change nothing.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from explorer.algorithms.arrays import (
    Floats,
    Ints,
    bounds_of,
    even_shards,
    index_type,
    segment_shards,
)
from explorer.algorithms.neighbours import nearest_neighbours
from explorer.algorithms.vectors import Vectors
from explorer.memory import require_memory
from explorer.monitor import Monitor

Task = Callable[[], Any]

FEWEST_ROWS = 5
_ROUNDS_IN_A_PREVIEW = 25
# Rounds, the exaggeration of attraction, and the spacing of the grid that repels.
_PHASES = ((150, 12, 0.7), (300, 1, 0.7), (50, 1, 0.35))
# Rows are then put in the order of their places, so that their neighbours are in the cache.
_SORTING_ROUNDS, _STRIPS = (0, 60), 16
_FEWEST_FOR_THREADS, _CELLS_IN_A_TASK = 2000, 1 << 21
_FEWEST_FOR_A_GRID = 3000  # below this, all pairs are quicker
_FEWEST_NODES, _MOST_NODES, _MARGIN = 32, 2000, 4  # along a side


def affinities(neighbours: Ints, apart: Floats, perplexity: float, monitor: Monitor) -> Vectors:
    """The symmetric sparse matrix of how likely each pair is to be neighbours. Its sum is 1."""
    from scipy.sparse import csr_array

    from explorer.algorithms.tsne_kernels import match_perplexity

    (rows, count), shares = apart.shape, np.empty(apart.shape, np.float32)
    monitor.each(
        lambda own: match_perplexity(apart[own], float(perplexity), shares[own]),
        even_shards(rows, 5000),
        "Weighing the neighbours",
    )
    shares /= 2 * rows
    bounds = np.arange(rows + 1, dtype=index_type(2 * shares.size)) * count
    one_way = csr_array((shares.ravel(), neighbours.ravel(), bounds), (rows, rows))
    return one_way + one_way.T


class Repulsion:
    """Among many points it is the slope of one field, Σ 1 / (1 + d²), found on a grid by FFT.

    Points are spread on the grid and read off it by B-splines, as in the smooth particle mesh
    Ewald method.
    """

    def __init__(self) -> None:
        self._grid, self._spectrum, self._floor = (0, 0.0), np.zeros((0, 0), np.float32), 0.0

    def _prepare(self, side: int, spacing: float) -> None:
        from scipy import fft

        squares = (fft.fftfreq(side) * side * spacing) ** 2
        squares = squares[:, None] + squares
        self._grid, self._floor = (side, spacing), 1 / (1 + squares.max())
        # The kernel less its floor, in a form that rounding spares however tiny the layout is.
        kernel = (squares.max() - squares) * self._floor / (1 + squares)
        blur = ((2 + np.cos(2 * np.pi * fft.fftfreq(side))) / 3) ** 2  # of the splines, both ways
        spectrum = fft.rfft2(kernel).real / blur[:, None] / blur[: side // 2 + 1]
        self._spectrum = spectrum.astype(np.float32)

    def find(self, places: Floats, spacing: float, pushes: Floats) -> float:
        """Fill in each point's push, and return the sum of 1 / (1 + d²) over all pairs."""
        from scipy import fft

        from explorer.algorithms import tsne_kernels as kernels

        if (rows := len(places)) < _FEWEST_FOR_A_GRID:
            return kernels.repel_exactly(places, pushes)
        low = float(places.min())
        span = max(float(places.max()) - low, 1e-12)
        while span < _FEWEST_NODES * spacing:
            spacing /= 2
        while span > _MOST_NODES * spacing:
            spacing *= 1.25
        nodes = fft.next_fast_len(int(span / spacing) + 2 * _MARGIN, real=True)
        side, corner = 2 * nodes, low - _MARGIN * spacing  # twice, so that nothing wraps around
        if self._grid != (side, spacing):
            self._prepare(side, spacing)
        grid = np.zeros((nodes, nodes))
        kernels.spread(places, corner, spacing, grid)
        # An axis at a time, to pass over the half that is empty or unwanted.
        waves = fft.fft(fft.rfft(grid.astype(np.float32), side), side, axis=0)
        waves *= self._spectrum
        field = fft.irfft(fft.ifft(waves, axis=0, overwrite_x=True)[:nodes], side)
        mass = kernels.repel_by_field(places, corner, spacing, field, pushes)
        return mass + rows * (rows * self._floor - 1)


def _attractions(joint: Vectors, order: Ints, places: Floats, pulls: Floats) -> list[Task]:
    """Tasks that fill in the pulls, where `places` and `pulls` have their rows in this order."""
    from explorer.algorithms.simd import WIDTH
    from explorer.algorithms.tsne_kernels import attract

    numbers = np.argsort(order).astype(np.int32)

    def task(rows: slice) -> Task:
        own = joint[order[rows]]
        cells = (np.pad(each, (0, WIDTH)) for each in (numbers[own.indices], own.data))
        return partial(attract, places, rows.start, own.indptr.astype(np.int64), *cells, pulls)

    return list(
        map(task, segment_shards(bounds_of(np.diff(joint.indptr)[order]), _CELLS_IN_A_TASK))
    )


def _in_strips(places: Floats) -> Ints:
    """An order in which points that are close mostly come together."""
    strips = np.argsort(np.argsort(places[:, 1], kind="stable")) * _STRIPS // len(places)
    return np.lexsort((places[:, 0], strips))


def laid_out(
    joint: Vectors, start: Floats, monitor: Monitor, show: Callable[[Floats], None]
) -> Floats:
    """Gradient descent from a tiny first layout, at a rate of the rows over the exaggeration."""
    from explorer.algorithms.tsne_kernels import descend

    places, pulls, pushes, steps, gains = state = np.zeros((5, *start.shape), np.float32)
    places[:], gains[:] = start, 1
    order, layout, repulsion = np.arange(len(start)), np.empty(start.shape), Repulsion()
    quiet = monitor.quiet(monitor.threads if len(start) >= _FEWEST_FOR_THREADS else 1)
    rounds = [phase[1:] for phase in _PHASES for _ in range(phase[0])]
    attractions: list[Task] = []
    for done, (exaggeration, spacing) in enumerate(rounds):
        monitor.progress("Placing the documents", done, len(rounds))
        if done in _SORTING_ROUNDS:
            attractions.clear()
            state[:], order = state[:, moves := _in_strips(places)], order[moves]
            attractions += _attractions(joint, order, places, pulls)
        tasks: list[Task] = [partial(repulsion.find, places, spacing, pushes), *attractions]
        mass, *_ = quiet.map(lambda task: task(), tasks)
        descend(places, pulls, pushes, 1 / (mass * exaggeration), steps, gains)
        if (done + 1) % _ROUNDS_IN_A_PREVIEW == 0:  # as is the last
            layout[order] = places
            show(layout.copy())
    return layout


def tsne(
    vectors: Vectors,
    start: Floats,
    perplexity: float,
    metric: str,
    seed: int,
    monitor: Monitor,
    show: Callable[[Floats], None],
) -> Floats:
    """`start` is the first layout, and `show` is given each one on the way."""
    rows = len(start)
    perplexity = min(perplexity, (rows - 1) / 3)
    count = int(3 * perplexity)
    require_memory(60 * rows * count, "This t-SNE map", "Lower the perplexity, or use PCA.")
    joint = affinities(
        *nearest_neighbours(vectors, count, metric, seed, monitor), perplexity, monitor
    )
    jitter = np.random.default_rng(seed).normal(0, 1e-6, start.shape)
    return laid_out(joint, start * (1e-4 / (start[:, 0].std() or 1)) + jitter, monitor, show)
