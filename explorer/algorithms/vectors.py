"""Rows as points: scaling, reducing and averaging them, and the distances between them."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any, TypeVar

import numpy as np

from explorer.algorithms.arrays import Floats, Ints, even_shards
from explorer.errors import ExplorerError
from explorer.memory import require_memory
from explorer.monitor import Monitor

Vectors = Any  # a NumPy array, or SciPy's compressed rows
Item = TypeVar("Item")
Outcome = TypeVar("Outcome")
Cells = tuple[Any, ...]  # bounds, columns and values

MOST_DENSE_FEATURES = 2000
_CELLS_IN_A_BLOCK, _CACHED_CELLS = 1 << 21, 1 << 16


@cache
def _pools_loaded(with_openmp: bool) -> Any:
    import scipy.linalg  # noqa: F401  has a BLAS of its own
    from threadpoolctl import ThreadpoolController

    if with_openmp:
        import sklearn  # noqa: F401  waits for any thread that is still importing it
    return ThreadpoolController()


def _thread_pools() -> Any:
    """scikit-learn brings OpenMP, and is slow to import. Its users import it before they limit."""
    return _pools_loaded("sklearn" in sys.modules)


@contextmanager
def one_thread() -> Iterator[None]:
    """Libraries add up in an order that depends on their threads, and so would the results."""
    with _thread_pools().limit(limits=1):
        yield


def in_parallel(
    function: Callable[[Item], Outcome], shards: Sequence[Item], message: str, monitor: Monitor
) -> list[Outcome]:
    """Each shard on one thread, so that the number of cores changes no result."""

    def alone(shard: Item) -> Outcome:
        with _thread_pools().select(user_api="openmp").limit(limits=1):  # it is set per thread
            return function(shard)

    with one_thread():
        return list(monitor.map(alone, shards, message))


def cells_of(rows: Vectors) -> Cells:
    """Compressed rows, always of the same types, so that a loop over them is compiled once."""
    parts = (rows.indptr, np.int64), (rows.indices, np.int32), (rows.data, np.float32)
    return tuple(np.require(part, kind, ["C", "W"]) for part, kind in parts)


def as_array(vectors: Vectors) -> Floats:
    """The vectors as a dense array, with no check on memory; a dense one is not copied."""
    return vectors if isinstance(vectors, np.ndarray) else vectors.toarray()


def dense(vectors: Vectors, work: str) -> Floats:
    """The vectors as a dense array; sparse ones are refused if too wide or too large."""
    if not isinstance(vectors, np.ndarray):
        rows, features = vectors.shape
        remedy = "Let LSA reduce the terms, or keep fewer top terms."
        if features > MOST_DENSE_FEATURES:
            raise ExplorerError(
                f"{work} takes at most {MOST_DENSE_FEATURES:,} unreduced terms, and there are "
                f"{features:,}. {remedy}"
            )
        require_memory(24 * rows * features, work, remedy)
    return as_array(vectors)


def squared_lengths(vectors: Vectors) -> Floats:
    """Each row's squared Euclidean length, summed in float64."""
    if isinstance(vectors, np.ndarray) and vectors.size > _CELLS_IN_A_BLOCK:
        blocks = even_shards(len(vectors), max(_CACHED_CELLS // vectors.shape[1], 1))
        return np.concatenate([(vectors[b] ** 2).sum(axis=1, dtype=np.float64) for b in blocks])
    return (vectors * vectors).sum(axis=1, dtype=np.float64)


def unit(vectors: Vectors) -> Vectors:
    """The rows scaled to a Euclidean length of 1; rows of zeros stay as they are."""
    lengths = np.sqrt(squared_lengths(vectors))
    scaled = vectors * (1 / np.where(lengths > 0, lengths, 1)).astype(vectors.dtype)[:, None]
    return scaled if isinstance(scaled, np.ndarray) else scaled.tocsr()


def latent_axes(matrix: Vectors, dimensions: int, iterations: int, seed: int) -> Floats:
    """The leading right singular vectors, as columns; fewer if the matrix's rank is lower."""
    from sklearn.utils.extmath import randomized_svd

    if not (dimensions := min(dimensions, *matrix.shape)):
        return np.zeros((matrix.shape[1], 0), np.float32)
    with one_thread():
        _, strengths, axes = randomized_svd(
            matrix, dimensions, n_iter=iterations, random_state=seed
        )
    return np.ascontiguousarray(axes[strengths > 1e-5 * strengths[0]].T)


def principal_components(vectors: Vectors, dimensions: int, seed: int) -> tuple[Floats, Floats]:
    """The rows on the axes of most variance, and each axis's share. Missing axes are zero."""
    from sklearn.decomposition import PCA

    places, shares = np.zeros((vectors.shape[0], dimensions), np.float32), np.zeros(dimensions)
    if distinct_rows(vectors)[0].size > 1:
        vectors = as_array(vectors) if min(vectors.shape) <= dimensions else vectors
        found = min(dimensions, *vectors.shape)
        with one_thread():
            model = PCA(found, random_state=seed).fit(vectors)
            places[:, :found] = model.transform(vectors)
        shares[:found] = model.explained_variance_ratio_
    return places, shares


def distinct_rows(vectors: Vectors) -> tuple[Ints, Ints]:
    """The first row of each set of equal ones, and each row's set."""
    probe = np.random.default_rng(0).normal(size=(vectors.shape[1], 3))
    with one_thread():
        prints = (vectors @ probe).round(5)
    order = np.lexsort(prints.T[::-1])
    is_first = np.ones(len(order), bool)
    is_first[1:] = np.diff(prints[order], axis=0).any(axis=1)
    sets = np.empty(len(order), np.int64)
    sets[order] = is_first.cumsum() - 1
    return order[is_first], sets


def indicator(groups: Ints, count: int) -> Any:
    """A sparse matrix that adds up the rows of each group. A row of group -1 is in none."""
    from scipy.sparse import csr_array

    rows = np.flatnonzero(groups >= 0).astype(np.int32)
    places = (groups[rows].astype(np.int32), rows)
    return csr_array((np.ones(len(rows)), places), (count, len(groups)))


def group_means(vectors: Vectors, groups: Ints, count: int) -> Floats:
    """A dense row with each group's mean; rows in group -1 are left out."""
    require_memory(16 * count * vectors.shape[1], "Averaging the clusters", "Reduce by LSA.")
    sizes = np.bincount(groups[groups >= 0], minlength=count).clip(1)
    return as_array(indicator(groups, count) @ vectors) / sizes[:, None]


def distances(rows: Vectors, others: Vectors, metric: str) -> Floats:
    """The float64 matrix of distances from each of `rows` to each of `others`."""
    from sklearn.metrics import pairwise_distances

    if metric == "manhattan" and isinstance(rows, np.ndarray) != isinstance(others, np.ndarray):
        from scipy.sparse import csr_array

        rows, others = csr_array(rows), csr_array(others)
    return pairwise_distances(rows.astype(np.float64), others.astype(np.float64), metric=metric)


def row_blocks(rows: int, columns: int) -> list[slice]:
    """Slices of rows whose distances to so many others take little memory."""
    return even_shards(rows, max(_CELLS_IN_A_BLOCK // max(columns, 1), 16))


def searching_metric(metric: str) -> str:
    """Unit vectors have the same neighbours by Euclidean distance as by cosine."""
    return "euclidean" if metric == "cosine" else metric
