"""From counts to probabilities.

Each method gives every n-gram that was seen its probability, and every context a factor by which
the probabilities of the next shorter context are scaled for the others. That is ARPA's form.
"""

from collections.abc import Iterator

import numpy as np

from explorer.algorithms.arrays import Floats, Ints, Mask
from explorer.algorithms.language.counts import Counts
from explorer.algorithms.language.text import START

Level = tuple[Floats, Floats]  # the n-grams' probabilities, and their contexts' factors

FIXED_DISCOUNTS = (0.5, 1.0, 1.5)  # KenLM's, for text too small to estimate them from
_KATZ_RELIABLE, _KATZ_FIXED = 5, 0.5


def _share(part: Floats, whole: Floats, otherwise: float = 0) -> Floats:
    return np.divide(part, whole, out=np.full(len(whole), float(otherwise)), where=whole > 0)


def _interpolated(
    counts: Counts, lower: Floats, level: int, own: Floats, factors: Floats
) -> Floats:
    below = lower[counts.suffixes[level]] if level else lower
    below *= factors[counts.contexts(level)]
    return np.add(own, below, out=below)


def _uniform(predictable: Mask) -> Floats:
    return predictable / predictable.sum()


def _adjusted(counts: Counts, level: int, opens: Mask) -> Ints:
    """How many different symbols precede each n-gram, a sentence's start being one of them."""
    own = counts.predicted(level)
    if level + 1 == len(counts.keys):
        return own
    suffixes = counts.suffixes[level + 1]
    is_initial = np.bincount(suffixes, counts.counts[level + 1], len(own)) < own
    return np.where(opens, own, np.bincount(suffixes, minlength=len(own)) + is_initial)


def kneser_ney_discounts(adjusted: Ints) -> tuple[float, ...] | None:
    """Chen and Goodman's, for counts of 1, 2 and more."""
    n = np.bincount(adjusted.clip(max=5), minlength=6).tolist()
    if not all(n[1:4]):
        return None
    y = n[1] / (n[1] + 2 * n[2])
    discounts = tuple(k - (k + 1) * y * n[k + 1] / n[k] for k in (1, 2, 3))
    return discounts if all(0 < d <= k for k, d in enumerate(discounts, start=1)) else None


def kneser_ney(counts: Counts, predictable: Mask, fixed: list[int]) -> Iterator[Level]:
    """`fixed` gains the orders that had to take the fixed discounts."""
    lower, opens = _uniform(predictable), counts.keys[0] == START
    for level in range(len(counts.keys)):
        opens = opens[counts.contexts(level)] if level else opens
        adjusted = _adjusted(counts, level, opens)
        discounts = kneser_ney_discounts(adjusted)
        fixed += [level + 1] if discounts is None else []
        taken = np.array([0, *(discounts or FIXED_DISCOUNTS)])[adjusted.clip(max=3)]
        totals = counts.per_context(level, adjusted)
        factors = _share(counts.per_context(level, taken), totals, 1)
        own = np.subtract(adjusted, taken, out=taken)
        own /= totals.clip(1)[counts.contexts(level)]
        yield (lower := _interpolated(counts, lower, level, own, factors)), factors


def relative_frequencies(counts: Counts, level: int) -> tuple[Floats, Floats]:
    """With each context's total."""
    totals = counts.per_context(level, counts.predicted(level))
    return counts.predicted(level) / totals.clip(1)[counts.contexts(level)], totals


def own_shares(weights: Floats) -> Floats:
    """Of each order's weight among those up to it. The first weight is the uniform one's."""
    return _share(weights, np.cumsum(weights))[1:]


def interpolation(counts: Counts, predictable: Mask, shares: Floats) -> Iterator[Level]:
    """An order whose context was never seen passes its weight to those below."""
    lower = _uniform(predictable)
    for level, share in enumerate(shares):
        own, totals = relative_frequencies(counts, level)
        factors = np.where(totals > 0, 1 - share, 1)
        yield (lower := _interpolated(counts, lower, level, share * own, factors)), factors


def fitted_weights(frequencies: Floats, uniform: float) -> Floats:
    """By EM. Rows are orders and columns held-out symbols; NaN marks a context never seen."""
    usable, own = ~np.isnan(frequencies), np.nan_to_num(frequencies)
    shares = np.full(len(own), 0.5)
    for _ in range(200):
        chosen = shares[:, None] * usable
        passed = np.cumprod((1 - chosen)[::-1], axis=0)[::-1]
        reached = np.vstack([passed[1:], np.ones(own.shape[1])])
        blame = np.vstack([uniform * passed[0], reached * chosen * own])
        blame /= blame.sum(axis=0)
        offered = (np.cumsum(blame, axis=0)[1:] * usable).sum(axis=1)
        # One imagined symbol each way keeps every order in use, however little is held out.
        before, shares = shares, (blame[1:].sum(axis=1) + 0.5) / (offered + 1)
        if np.abs(shares - before).max() < 1e-5:
            break
    passed = np.append(np.cumprod((1 - shares)[::-1])[::-1], 1)
    return np.append(1, shares) * passed


def _good_turing(seen: Ints) -> Floats | None:
    """What Katz leaves of counts from 0 to 5, or None if the text gives no usable estimate."""
    n = np.bincount(seen.clip(max=_KATZ_RELIABLE + 2), minlength=8)
    r = np.arange(1, _KATZ_RELIABLE + 1)
    if (
        not n[1 : _KATZ_RELIABLE + 2].all()
        or (common := (_KATZ_RELIABLE + 1) * n[_KATZ_RELIABLE + 1] / n[1]) >= 1
    ):
        return None
    kept = ((r + 1) * n[r + 1] / (r * n[r]) - common) / (1 - common)
    return np.append(0, kept * r) if ((kept > 0) & (kept < 1)).all() else None


def katz(counts: Counts, predictable: Mask, fixed: list[int]) -> Iterator[Level]:
    """Yield Katz backoff for each order; `fixed` gains the orders where Good-Turing fails."""
    lower = _uniform(predictable)
    for level in range(len(counts.keys)):
        seen, contexts = counts.predicted(level), counts.contexts(level)
        if (small := _good_turing(seen)) is None:
            fixed.append(level + 1)
            small = (np.arange(_KATZ_RELIABLE + 1) - _KATZ_FIXED).clip(0)
        kept = np.where(seen > _KATZ_RELIABLE, seen, small[seen.clip(max=_KATZ_RELIABLE)])
        totals, spent = counts.per_context(level, seen), counts.per_context(level, kept)
        # A context whose counts are all large would leave nothing for the unseen.
        totals = totals + (totals == spent)
        if not level:
            # Shared by all, as the other methods do. Given to the unknown symbol alone, it would
            # make every unknown word probable and the perplexity misleadingly low.
            yield (lower := (kept + (totals - spent) * lower) / totals), np.ones(1)
            continue
        below = lower[counts.suffixes[level]]
        room = 1 - counts.per_context(level, below * (seen > 0))
        is_full = counts.per_context(level, seen > 0) == predictable.sum()
        factors = _share(1 - spent / totals, room * ~is_full, 1)
        own = kept / np.where(is_full, spent, totals)[contexts]
        yield (lower := np.where(seen > 0, own, below * factors[contexts])), factors


def unsmoothed(counts: Counts) -> Iterator[Level]:
    """Yield each order's relative frequencies, with backoff factors of 1."""
    for level in range(len(counts.keys)):
        own, totals = relative_frequencies(counts, level)
        yield own, np.ones(len(totals))
