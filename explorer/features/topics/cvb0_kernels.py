"""The loops of CVB0, compiled by numba, which is slow to import and keeps its code on disk.

Rows are compressed, as `bounds`, `terms` and `counts`. A cell's `beliefs` are the chances that one
of its words came from each topic. `own` holds each row's expected counts of the topics.
"""

from typing import Any

import numba
import numpy as np

_ZERO, _ONE = np.float32(0), np.float32(1)
_TINY = np.float32(1e-12)  # keeps clear of the subnormal numbers, which are slow
_MOST_REPEATS = 8  # of a word, after which its topics are as good as sure to be present


@numba.njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def sweep(
    bounds: Any,
    terms: Any,
    counts: Any,
    beliefs: Any,
    own: Any,
    by_term: Any,
    totals: Any,
    alpha: Any,
    beta: Any,
) -> float:
    """Update each cell from all the other words. Returns how many words changed their topic.

    `by_term` holds each term's expected counts with its prior, and `totals` adds them up.
    """
    k, moved = len(alpha), 0.0
    fresh = np.empty(k, np.float32)
    for row in range(len(own)):
        for cell in range(bounds[row], bounds[row + 1]):
            term, count, total, change = terms[cell], counts[cell], _ZERO, _ZERO
            for topic in range(k):
                old = beliefs[cell, topic]
                in_row = max(own[row, topic] - old, _ZERO) + alpha[topic]
                in_term = max(by_term[term, topic] - old, beta)
                fresh[topic] = in_row * in_term / max(totals[topic] - old, beta) + _TINY
                total += fresh[topic]
            share = _ONE / total
            for topic in range(k):
                new = fresh[topic] * share
                step = count * (new - beliefs[cell, topic])
                beliefs[cell, topic] = new
                own[row, topic] += step
                by_term[term, topic] += step
                totals[topic] += step
                change += abs(step)
            moved += float(change)
    return moved / 2


@numba.njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def presence(bounds: Any, counts: Any, beliefs: Any, rows: Any) -> Any:
    """For some rows, the chance that each topic gave at least one of their words."""
    absent = np.ones((len(rows), beliefs.shape[1]), np.float32)
    for place, row in enumerate(rows):
        for cell in range(bounds[row], bounds[row + 1]):
            for _ in range(min(int(counts[cell]), _MOST_REPEATS)):
                for topic in range(beliefs.shape[1]):
                    rest = absent[place, topic] * (_ONE - beliefs[cell, topic])
                    absent[place, topic] = max(rest, _TINY)
    return _ONE - absent


@numba.njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def fold_in(
    bounds: Any,
    terms: Any,
    counts: Any,
    rows: Any,
    own: Any,
    words: Any,
    alpha: Any,
    leads: Any,
    rounds: int,
    gathered: Any,
) -> None:
    """Update some rows with the topics held fixed, so that no cell outlasts its row.

    `words` has a row of probabilities for each term. Expected counts are added to `gathered`.
    `leads` has what each row adds to `alpha`, for the first topics.
    """
    k, longest = len(alpha), 0
    for row in rows:
        longest = max(longest, bounds[row + 1] - bounds[row])
    beliefs = np.empty((longest, k), np.float32)
    fresh, before = np.empty(k, np.float32), np.empty(k, np.float32)
    prior = alpha.copy()
    for row in rows:
        for topic in range(leads.shape[1]):
            prior[topic] = alpha[topic] + leads[row, topic]
        first, size = bounds[row], bounds[row + 1] - bounds[row]
        for topic in range(k):
            before[topic], own[row, topic] = own[row, topic] + prior[topic], _ZERO
        for done in range(rounds):
            for cell in range(size):
                term, count, total = terms[first + cell], counts[first + cell], _ZERO
                if done:
                    for topic in range(k):
                        old = beliefs[cell, topic]
                        in_row = max(own[row, topic] - old, _ZERO) + prior[topic]
                        own[row, topic] -= count * old
                        fresh[topic] = in_row * words[term, topic] + _TINY
                        total += fresh[topic]
                else:
                    for topic in range(k):
                        fresh[topic] = before[topic] * words[term, topic] + _TINY
                        total += fresh[topic]
                share = _ONE / total
                for topic in range(k):
                    beliefs[cell, topic] = fresh[topic] * share
                    own[row, topic] += count * fresh[topic] * share
        for cell in range(size):
            term, count = terms[first + cell], counts[first + cell]
            for topic in range(k):
                gathered[term, topic] += count * beliefs[cell, topic]
