"""How good one ranking is, as trec_eval defines it."""

import numpy as np

from explorer.algorithms.arrays import Floats, Ints

RECALL_LEVELS = np.arange(11) / 10


def _gain(grades: Ints) -> float:
    return float((grades / np.log2(np.arange(len(grades)) + 2)).sum())


def measures(ranked: Ints, judged: Ints, k: int) -> dict[str, float]:
    """From the grades of the ranked documents, and of every judged one. Above 0 is relevant."""
    ranked, ideal = ranked.clip(0), np.sort(judged[judged > 0])[::-1]
    ranks, relevant = np.flatnonzero(ranked) + 1, max(len(ideal), 1)
    found_by = np.searchsorted(ranks, np.arange(1, k + 1), "right")
    return {
        "map": float((np.arange(1, len(ranks) + 1) / ranks).sum() / relevant),
        "p_at_10": np.count_nonzero(ranks <= 10) / 10,
        "precision_at_k": found_by[-1] / k,
        "recall_at_k": found_by[-1] / relevant,
        "ndcg_at_k": _gain(ranked[:k]) / (_gain(ideal[:k]) or 1),
        "ndcg": _gain(ranked) / (_gain(ideal) or 1),
        "mean_precision_to_k": float((found_by / np.arange(1, k + 1)).mean()),
    }


def interpolated_precision(ranked: Ints, judged: Ints) -> Floats:
    """At each recall level, the best precision at that recall or any higher."""
    ranks = np.flatnonzero(ranked > 0) + 1
    best = np.maximum.accumulate((np.arange(1, len(ranks) + 1) / ranks)[::-1])[::-1]
    needed = np.maximum(-(-np.arange(11) * np.count_nonzero(judged > 0) // 10), 1)
    return np.append(best, 0)[np.minimum(needed - 1, len(best))]
