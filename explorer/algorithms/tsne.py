"""A t-SNE layout by openTSNE, coarse at first and fine at the end."""

from collections.abc import Callable
from typing import Any

import numpy as np

from explorer.algorithms.arrays import Floats
from explorer.algorithms.neighbours import nearest_neighbours
from explorer.algorithms.vectors import Vectors
from explorer.memory import require_memory
from explorer.monitor import Monitor

FEWEST_ROWS = 5
_STEP = 25
# Rounds, the exaggeration of attraction, and the width of a cell in the grid that repels.
_PHASES = ((150, 12, 2.0), (300, 1, 2.0), (50, 1, 1.0))
_FEWEST_FOR_THREADS = 1000
_FEWEST_FOR_A_GRID = 2500  # below this, Barnes and Hut's tree is quicker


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
    from openTSNE import TSNEEmbedding, affinity
    from openTSNE.nearest_neighbors import PrecomputedNeighbors

    rows = len(start)
    perplexity = min(perplexity, (rows - 1) / 3)
    count, threads = int(3 * perplexity), monitor.threads if rows >= _FEWEST_FOR_THREADS else 1
    require_memory(100 * rows * count, "This t-SNE map", "Lower the perplexity, or use PCA.")
    neighbours, apart = nearest_neighbours(vectors, count, metric, seed, monitor)
    monitor.progress("Weighing the neighbours")
    affinities = affinity.PerplexityBasedNN(
        knn_index=PrecomputedNeighbors(neighbours, apart / (apart.mean() or 1)),
        perplexity=perplexity,
        n_jobs=threads,
    )
    jitter = np.random.default_rng(seed).normal(0, 1e-6, start.shape)
    layout: Any = TSNEEmbedding(
        start * (1e-4 / (start[:, 0].std() or 1)) + jitter,
        affinities,
        negative_gradient_method="bh" if rows < _FEWEST_FOR_A_GRID else "fft",
        min_num_intervals=30,
        n_jobs=threads,
    )
    steps = [phase[1:] for phase in _PHASES for _ in range(phase[0] // _STEP)]
    for done, (exaggeration, cell) in enumerate(steps):
        monitor.progress("Placing the documents", done, len(steps))
        layout.optimize(
            _STEP, inplace=True, exaggeration=exaggeration, momentum=0.8, ints_in_interval=cell
        )
        show(np.array(layout))
    return np.array(layout)
