"""Classifiers' splits and scores. `gold` and `predicted` are masks of rows by classes."""

import numpy as np

from explorer.algorithms.arrays import Floats, Ints, Mask, ratio

RECALLS = np.linspace(0, 1, 101)


def _dealt(units: Ints, strata: Ints, seed: int) -> tuple[Ints, Mask]:
    """Each row's unit's place when they are shuffled and then sorted by stratum, and whether it is
    its stratum's only unit. A unit's stratum is that of its first row."""
    _, firsts, owners = np.unique(units, return_index=True, return_inverse=True)
    own = strata[firsts]
    order = np.lexsort((np.random.default_rng(seed).random(len(own)), own))
    return np.argsort(order)[owners], (np.bincount(own)[own] == 1)[owners]


def folds_of(units: Ints, strata: Ints, count: int, seed: int) -> Ints:
    """Each row's fold for stratified cross-validation; the rows of one unit stay together."""
    return _dealt(units, strata, seed)[0] % count


def held_out(units: Ints, strata: Ints, share: float, seed: int) -> Mask:
    """That share of each stratum's rows, as nearly as can be, but never its only unit."""
    places, is_only = _dealt(units, strata, seed)
    sizes, seen, taken = np.bincount(places[~is_only], minlength=len(places)), 0, 0
    is_held = np.zeros(len(sizes), bool)
    for place, size in enumerate(sizes.tolist()):
        seen += size
        if size and taken + size / 2 <= share * seen:
            is_held[place], taken = True, taken + size
    if seen and not taken:
        is_held[np.where(sizes > 0, sizes, seen + 1).argmin()] = True
    return is_held[places]


def confidences(scores: Floats, sharpness: float, *, is_multiple: bool) -> Floats:
    """Scaled scores as probabilities: by sigmoid if multi-label, else by softmax of each row."""
    from scipy.special import expit, softmax

    if not scores.size:
        return scores
    return expit(sharpness * scores) if is_multiple else softmax(sharpness * scores, axis=1)


def fitted_sharpness(scores: Floats, gold: Mask, *, is_multiple: bool) -> float:
    """The factor on held-out scores that makes them the best probabilities. It moves no decision.

    As in Platt's method, no label is taken as quite certain.
    """
    from scipy.optimize import minimize_scalar

    known = np.isfinite(scores)
    if not (spread := np.std(scores[known]) if known.any() else 0):
        return 1.0
    doubt = 1 / (len(gold) + 2)
    targets = np.where(gold, 1 - doubt, doubt / (1 if is_multiple else max(gold.shape[1] - 1, 1)))
    targets[~known] = 0
    if not is_multiple:  # so that no power overflows
        scores = scores - scores.max(axis=1, keepdims=True)
    gain, weights = float((targets[known] * scores[known]).sum()), targets.sum(axis=1)

    def loss(power: float) -> float:
        """The cross-entropy, whose part with the targets is linear in the factor."""
        scaled = (factor := np.exp(power) / spread) * scores
        if is_multiple:
            return float(np.logaddexp(0, scaled).sum() - factor * gain)
        totals = np.exp(scaled, out=scaled).sum(axis=1)
        return float((weights * np.log(totals)).sum() - factor * gain)

    return float(np.exp(minimize_scalar(loss, bounds=(-5, 5), options={"xatol": 0.01}).x) / spread)


def decided(shares: Floats, threshold: float, positive: int | None, *, is_multiple: bool) -> Mask:
    """A `positive` class is chosen if it reaches the threshold, and only then."""
    if is_multiple:
        is_moved = np.arange(shares.shape[1]) == positive if positive is not None else True
        return shares >= np.where(is_moved, threshold, 0.5)
    if positive is not None:
        shares = shares.copy()
        shares[:, positive] = np.where(shares[:, positive] >= threshold, 2, -1)
    return (
        shares.argmax(axis=1)[:, None] == np.arange(shares.shape[1]) if shares.size else shares > 0
    )


def _measured(gold: Mask, predicted: Mask, axis: int | None) -> Floats:
    right, given, held = (each.sum(axis=axis) for each in (gold & predicted, predicted, gold))
    return ratio(np.array([right, right, 2 * right]), np.array([given, held, given + held]))


def per_class(gold: Mask, predicted: Mask) -> Floats:
    """Rows of precision, recall and F1, undefined where there is nothing to divide by."""
    return _measured(gold, predicted, 0)


def overall(gold: Mask, predicted: Mask) -> dict[str, float]:
    """Macro means are over the classes that are given or predicted, with 0 for the undefined."""
    used, found = (gold | predicted).any(axis=0), {}
    micro = _measured(gold, predicted, None)
    for name, each, pooled in zip(
        ("precision", "recall", "f1"), per_class(gold, predicted), micro, strict=True
    ):
        found[f"macro_{name}"] = float(np.nan_to_num(each[used]).mean()) if used.any() else np.nan
        found[f"micro_{name}"] = float(pooled)
    return found | {
        "accuracy": float((gold == predicted).all(axis=1).mean()) if len(gold) else np.nan
    }


def precision_curve(gold: Mask, shares: Floats) -> tuple[Floats, Floats]:
    """For one class and each of RECALLS: the precision, and the highest threshold for it."""
    if not gold.any():
        return np.full(len(RECALLS), np.nan), np.full(len(RECALLS), np.nan)
    own, every = np.sort(shares[gold]), np.sort(shares)
    thresholds = own[-np.ceil((RECALLS - 1e-12).clip(1e-12) * len(own)).astype(np.intp)]
    right, given = (len(each) - np.searchsorted(each, thresholds) for each in (own, every))
    return right / given, thresholds
