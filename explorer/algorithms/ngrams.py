"""Where n-grams can start in an array of ids."""

import numpy as np

from explorer.algorithms.arrays import (
    Ints,
    Mask,
)


def ngram_starts(ids: Ints, breaks: Ints, n: int) -> Mask:
    """Where n ids follow that are not negative, with none but the first at a break."""
    starts = ids >= 0
    if n == 1:
        return starts
    continues = np.append(starts, np.zeros(n, bool))
    continues[breaks] = False
    for offset in range(1, n):
        starts &= continues[offset : offset + len(ids)]
    return starts
