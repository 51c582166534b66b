"""The loops of pLSA and NMF that arrays cannot express, by numba, which is slow to import."""

from typing import Any

import numba
import numpy as np

from explorer.algorithms.simd import WIDTH, every, load, store

_AT_REST = 1e-4  # the part of itself by which a pass may still move a value
_ROWS = 4 * WIDTH


@numba.njit(cache=True, nogil=True, fastmath=True)
def plsa_step(
    bounds: Any, terms: Any, counts: Any, mixtures: Any, words: Any, gathered: Any, prior: Any
) -> None:
    """One round of EM over some rows. `words` has a row for each term, as has `gathered`."""
    own = np.empty(mixtures.shape[1], np.float32)
    for row in range(len(mixtures)):
        own[:] = 0
        mixture = mixtures[row]
        for cell in range(bounds[row], bounds[row + 1]):
            word, total = words[terms[cell]], np.float32(1e-30)
            for topic in range(len(own)):
                total += mixture[topic] * word[topic]
            share, sums = np.float32(counts[cell]) / total, gathered[terms[cell]]
            for topic in range(len(own)):
                part = mixture[topic] * word[topic] * share
                own[topic] += part
                sums[topic] += part
        own += prior
        whole = own.sum()
        for topic in range(len(own)):  # assigning the row at once takes seconds to compile
            mixture[topic] = own[topic] / whole


@numba.njit(inline="always")
def _descend(aims: Any, shares: Any, gram: Any) -> bool:
    """A pass over the topics, for rows that lie in columns. Returns whether any row moved."""
    pulls, has_moved = np.empty(_ROWS, np.float32), False
    for topic in range(len(gram)):
        if gram[topic, topic] > 0:
            for lane in range(0, _ROWS, WIDTH):
                pull = load(aims, topic * _ROWS + lane)
                for other in range(len(gram)):
                    pull = pull - every(gram[topic, other]) * load(shares, other * _ROWS + lane)
                store(pulls, lane, pull / every(gram[topic, topic]))
            for row in range(_ROWS):
                old = shares[topic, row]
                shares[topic, row] = new = max(old + pulls[row], np.float32(0))
                has_moved |= abs(new - old) > np.float32(_AT_REST) * old
    return has_moved


@numba.njit(cache=True, nogil=True, error_model="numpy")
def nmf_step(cells: Any, own: Any, others: Any, gram: Any, passes: int) -> None:
    """Coordinate descent on the rows of one factor, many side by side. Both are `padded_rows`."""
    bounds, columns, values = cells
    width, k = own.shape[1], len(gram)
    product = np.zeros(width, np.float32)
    for first in range(0, len(own), _ROWS):
        aims, shares = np.zeros((k, _ROWS), np.float32), np.zeros((k, _ROWS), np.float32)
        rows = range(first, min(first + _ROWS, len(own)))
        for row in rows:
            for lane in range(0, width, WIDTH):
                sums = every(np.float32(0))
                for cell in range(np.uint64(bounds[row]), np.uint64(bounds[row + 1])):
                    sums += every(values[cell]) * load(others, columns[cell] * width + lane)
                store(product, lane, sums)
            for topic in range(k):
                aims[topic, row - first] = product[topic]
                shares[topic, row - first] = own[row, topic]
        for _ in range(passes):
            if not _descend(aims, shares, gram):
                break
        for row in rows:
            for topic in range(k):
                own[row, topic] = shares[topic, row - first]
