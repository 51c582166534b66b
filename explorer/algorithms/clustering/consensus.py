"""What several clusterings of the same rows agree on. In each, 0 is noise."""

from itertools import combinations

import numpy as np

from explorer.algorithms.arrays import Floats, Ints
from explorer.algorithms.clustering.labels import numbered


def cores(clusterings: Ints, fewest: int) -> Ints:
    """Numbers for the sets of `fewest` rows or more that every clustering keeps together."""
    sets = np.zeros(clusterings.shape[1], np.int64)
    for labels in clusterings:
        sets = np.unique(sets << 32 | labels, return_inverse=True)[1]
    is_core = (np.bincount(sets)[sets] >= fewest) & (clusterings > 0).all(axis=0)
    return numbered(np.where(is_core, sets, -1))


def row_agreement(clusterings: Ints) -> Floats:
    """For each row, the share of the pairs of clusterings that agree on it.

    Two agree if its two clusters share more than half of the smaller. So a finer clustering
    agrees with a coarser one that it divides, and none agrees on its noise.
    """
    sizes = [np.bincount(labels)[labels] for labels in clusterings]
    pairs, agreeing = list(combinations(range(len(clusterings)), 2)), np.zeros(clusterings.shape[1])
    for a, b in pairs:
        cells = clusterings[a].astype(np.int64) << 32 | clusterings[b]
        _, places, shared = np.unique(cells, return_inverse=True, return_counts=True)
        is_clustered = (clusterings[a] > 0) & (clusterings[b] > 0)
        agreeing += is_clustered & (2 * shared[places] > np.minimum(sizes[a], sizes[b]))
    return agreeing / len(pairs) if pairs else agreeing * np.nan


def places_by_likeness(likeness: Floats) -> Floats:
    """Points on a plane, whose squared distances are as near to 1 − likeness as they can be.

    Classical scaling spends both axes on the odd ones out, so it is only the start for SMACOF.
    """
    from sklearn.manifold import smacof

    count = len(likeness)
    centring = np.eye(count) - 1 / max(count, 1)
    strengths, axes = np.linalg.eigh(centring @ likeness @ centring / 2)
    places = np.pad(axes * np.sqrt(strengths.clip(0)), ((0, 0), (2, 0)))[:, :-3:-1].round(6)
    if count > 3 and (apart := np.sqrt((1 - likeness).clip(0))).any():
        places = smacof(apart, init=places, n_init=1, eps=1e-6)[0].round(6)
    # An axis may point either way, so the first point is put at the lower left.
    return places * np.where(places[:1] > 0, -1, 1)
