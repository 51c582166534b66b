"""How sure a classifier's scores are, and whether they beat the baseline.

The intervals allow for which documents happened to be tested, and not for those trained on.
"""

from typing import Any

import numpy as np

from explorer.algorithms.arrays import Floats, Ints, Mask, ratio
from explorer.algorithms.inference import significance
from explorer.algorithms.inference.intervals import TAIL, Estimate, estimates, wilson
from explorer.algorithms.inference.sums import Sums
from explorer.analyses.findings import interval_text, probability

_RESAMPLES, _AT_ONCE = 1000, 50


def share_of(hits: Any, draws: Any, units: Ints) -> Estimate:
    """Σ hits / Σ draws for each column. Rows that share one of `units` vary together."""
    from scipy.sparse import csr_array

    count = int(units.max(initial=-1)) + 1
    merge = csr_array((np.ones(len(units)), (units, np.arange(len(units)))), (count, len(units)))
    y, n = (merge @ csr_array(each.astype(np.float64)) for each in (hits, draws))
    sums = Sums(*(term.sum(axis=0)[None] for term in (y, y * y, y * n, y > 0, n, n * n, n > 0)))
    return estimates("share", sums).at(0)


def class_intervals(gold: Mask, predicted: Mask, units: Ints) -> list[Estimate]:
    """Of each class's precision, recall and F1. F1 is 2J / (1 + J), where J is a share too."""
    right = gold & predicted
    precision, recall, overlap = (
        share_of(right, of, units) for of in (predicted, gold, gold | predicted)
    )
    return [precision, recall, Estimate(*(2 * each / (1 + each) for each in overlap))]


def _means(right: Floats, given: Floats, gold: Floats) -> dict[str, Floats]:
    """From counts with a row for each resample and a column for each class."""
    found, used = {}, given + gold > 0
    for name, top, bottom in (
        ("precision", right, given),
        ("recall", right, gold),
        ("f1", 2 * right, given + gold),
    ):
        found[f"macro_{name}"] = ratio(
            np.nan_to_num(ratio(top, bottom)).sum(axis=1), used.sum(axis=1)
        )
        found[f"micro_{name}"] = ratio(top.sum(axis=1), bottom.sum(axis=1))
    return found


def mean_intervals(
    gold: Mask, predicted: Mask, units: Ints, scores: dict[str, float], seed: int
) -> dict[str, Estimate]:
    """Of the macro and micro means, by a bootstrap of the units."""
    from scipy.sparse import csr_array

    # Where each document stands alone, those with one outcome are drawn as one.
    kinds, rows = units, np.arange(len(units))
    weights: Any = np.ones(int(units.max(initial=-1)) + 1)
    if 0 < len(weights) == len(units):
        outcomes = np.packbits(np.hstack([gold, predicted]), axis=1)
        _, rows, weights = np.unique(outcomes, axis=0, return_index=True, return_counts=True)
        kinds = np.arange(len(rows))
    merge = csr_array((np.ones(len(rows)), (kinds, rows)), (len(weights), len(units)))
    counts = [
        merge @ csr_array(each.astype(np.float64)) for each in (gold & predicted, predicted, gold)
    ]
    random, drawn, size = np.random.default_rng(seed), [], int(weights.sum())
    for _ in range(_RESAMPLES // _AT_ONCE * bool(size)):
        times = random.multinomial(size, weights / size, _AT_ONCE)
        drawn.append(_means(*(times @ each for each in counts)))
    found = {}
    for name in (name for name in scores if name != "accuracy"):
        values = np.concatenate([[], *(each[name] for each in drawn)])
        values, score = values[np.isfinite(values)], scores[name]
        low, high = np.quantile(values, [TAIL, 1 - TAIL]) if len(values) else (np.nan, np.nan)
        # With few documents or few errors, the bootstrap alone claims too much.
        least = wilson(score, float(size))
        low, high = min(low, float(least.low)), max(high, float(least.high))
        found[name] = Estimate(*np.array([[score], [low], [high]]))
    return found


def against_baseline(right: Mask, baseline: Mask, units: Ints) -> float:
    """The p of McNemar's exact test; where documents go together, of a sign test on the units."""
    from scipy.stats import binomtest

    leads = np.bincount(units, right.astype(int) - baseline)
    wins, differing = int((leads > 0).sum()), np.count_nonzero(leads)
    if not differing:
        return 1.0 if len(units) else np.nan
    agrees = (2 * wins > differing) == (leads.sum() > 0)
    return float(binomtest(wins, differing).pvalue) if agrees else 1.0


def baseline_verdict(accuracy: Estimate, baseline: float, p: float) -> str:
    """A sentence that sets the accuracy beside that of always giving the largest class."""
    value, low, high = (float(each[0]) for each in accuracy)
    if np.isnan(value):
        return ""
    how = "not clearly better than"
    if p < significance.LEVEL:
        how = "better than" if value > baseline else "worse than"
    return (
        f"It is right {value:.1%} of the time{interval_text(low, high, '.1%')}, which is {how} the "
        f"{baseline:.1%} of always giving the largest class ({probability(p, 'p')})."
    )
