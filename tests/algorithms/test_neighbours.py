import numpy as np
from sklearn.neighbors import NearestNeighbors

from explorer.algorithms import neighbours
from explorer.monitor import Monitor


def test_neighbours_are_exact_and_past_the_limit_nearly_so():
    random = np.random.default_rng(1)
    vectors = (
        random.normal(size=(6000, 8))
        + 3 * random.normal(size=(30, 8))[random.integers(30, size=6000)]
    )
    expected = NearestNeighbors(n_neighbors=10).fit(vectors).kneighbors()[1]
    assert (
        neighbours.nearest_neighbours(vectors, 10, "euclidean", 1, Monitor())[0] == expected
    ).all()
    found, _ = neighbours.nearest_neighbours(vectors, 10, "euclidean", 1, Monitor(), most=1500)
    assert (found[:, :, None] == expected[:, None]).any(axis=1).mean() > 0.97
