"""Cluster numbers: from 1, largest first, with 0 for noise and -1 for a row that is left out."""

import numpy as np

from explorer.algorithms.arrays import Ints


def ranks_by_size(sizes: Ints, firsts: Ints) -> Ints:
    """From 1. Of two groups of one size, the one with the earlier first row comes first."""
    ranks = np.empty(len(sizes), np.int32)
    ranks[np.lexsort([firsts, -sizes])] = np.arange(1, len(sizes) + 1)
    return ranks


def numbered(groups: Ints) -> Ints:
    """Cluster numbers for any groups, of which a negative one is noise."""
    labels, grouped = np.zeros(len(groups), np.int32), groups >= 0
    _, firsts, places, sizes = np.unique(groups[grouped], True, True, True)
    labels[grouped] = ranks_by_size(sizes, firsts)[places]
    return labels
