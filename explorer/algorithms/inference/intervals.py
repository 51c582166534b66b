"""95% intervals of rates, shares and means, from their variation between units."""

from functools import cache
from typing import Any, Literal, NamedTuple

import numpy as np

from explorer.algorithms.arrays import Floats, ratio
from explorer.algorithms.association import ZERO_COUNT
from explorer.algorithms.inference.sums import Sums

# A rate is of counts, a share lies from 0 to 1, and a mean may be anything.
Quantity = Literal["rate", "share", "mean"]
TAIL, Z = 0.025, 1.959963984540054
# A group of few units borrows up to this many degrees of freedom from the others.
BORROWED = 4
_LEAST_LOG_SHAPE, _SHAPES_PER_LOG, _SHAPES = -7, 300, 10_000


class Estimate(NamedTuple):
    """A value with its interval. NaN means undefined."""

    value: Floats
    low: Floats
    high: Floats

    def times(self, factor: float) -> "Estimate":
        """On another scale, such as per million."""
        return Estimate(*(each * factor for each in self))

    def at(self, place: Any) -> "Estimate":
        """Some of the values, with their intervals."""
        return Estimate(*(each[place] for each in self))


def t_quantile(freedom: Any) -> Floats:
    """The multiple of a standard error that makes an interval. NaN below one degree of freedom."""
    from scipy.special import stdtrit

    return np.where(freedom >= 1 - 1e-9, stdtrit(np.maximum(freedom, 1), 1 - TAIL), np.nan)


def plain_variance(quantity: Quantity, total: Any, size: Any) -> Floats:
    """The variance of a total, but for a factor: the dispersion, which is 1 for single draws."""
    if quantity == "share":
        return np.maximum(total * (1 - total / np.where(size > 0, size, 1)), 0)
    return total if quantity == "rate" else size + 0 * total


def _dispersions(quantity: Quantity, sums: Sums) -> tuple[Floats, Floats, Floats]:
    """For groups along the first axis: each one's dispersion, its freedom, and that of all."""
    residuals, own_freedom = sums.residuals(), sums.freedom
    expected = plain_variance(quantity, sums.total, sums.size) * sums.unspent
    pooled = ratio(residuals.sum(axis=0, keepdims=True), expected.sum(axis=0, keepdims=True))
    if quantity != "mean":
        pooled = np.nan_to_num(pooled, nan=1)
    own = np.where(expected > 0, ratio(residuals, expected), pooled)
    borrowed = np.minimum(own_freedom.sum(axis=0, keepdims=True) - own_freedom, BORROWED)
    freedom = own_freedom + borrowed
    return ratio(own * own_freedom + pooled * borrowed, freedom), freedom, pooled


def wilson(share: Any, draws: Any) -> Estimate:
    """Wilson's score interval of a share of so many independent draws."""
    share = np.asarray(share, np.float64)
    pull = ratio(np.asarray(Z * Z), draws)
    middle, reach = (
        share + pull / 2,
        np.sqrt(pull * np.maximum(share * (1 - share), 0) + pull**2 / 4),
    )
    low, high = (middle - reach) / (1 + pull), (middle + reach) / (1 + pull)
    return Estimate(share, np.clip(low, 0, share), np.clip(high, share, 1))


@cache
def _gamma_table(share: float) -> tuple[Floats, Floats]:
    from scipy.special import gammaincinv

    shapes = np.exp(_LEAST_LOG_SHAPE + np.arange(_SHAPES + 1) / _SHAPES_PER_LOG)
    quantiles = gammaincinv(shapes, share) / shapes
    return quantiles[:-1], np.diff(quantiles)


def _gamma_quantile(mean: Floats, variance: Floats, share: float) -> Floats:
    """From a table, which is right to five figures and takes a hundredth of the time."""
    places = (
        np.log(np.fmax(mean * mean / (variance + 1e-300), 1e-300)) - _LEAST_LOG_SHAPE
    ) * _SHAPES_PER_LOG
    places = places.clip(0, _SHAPES - 1)
    rows, (quantiles, steps) = places.astype(np.intp), _gamma_table(share)
    return mean * (quantiles.take(rows) + steps.take(rows) * (places - rows))


def interval(
    quantity: Quantity, total: Any, size: Any, dispersion: Any, freedom: Any, burst: Any
) -> Estimate:
    """Of total / size. `burst` is the most that a unit is likely to add to the total.

    A rate's is a gamma interval, whose upper end allows for one more burst than was seen.
    """
    value, widening = ratio(np.asarray(total), size), (t_quantile(freedom) / Z) ** 2
    if quantity == "mean":
        reach = Z * np.sqrt(ratio(dispersion * widening, size))
        return Estimate(value, value - reach, value + reach)
    if quantity == "share":
        # No units vary more than those that are all or nothing. Counts vary as draws do, at least.
        spread = np.fmin(dispersion * widening, burst).clip(np.where(burst > 1, 1, 1e-12))
        return wilson(value, ratio(np.asarray(size), spread))
    variance, burst = np.maximum(dispersion * widening, 1) * total, np.maximum(burst, 1)
    low = _gamma_quantile(total, variance, TAIL)
    high = _gamma_quantile(total + burst, variance + burst**2, 1 - TAIL)
    known = np.where(np.isfinite(variance), size, 0)
    return Estimate(value, np.minimum(ratio(low, known), value), ratio(high, known))


def estimates(quantity: Quantity, sums: Sums) -> Estimate:
    """For groups along the first axis."""
    dispersion, freedom, burst = _dispersions(quantity, sums)
    if quantity == "share":
        burst = ratio(sums.size_squares, sums.size)
    return interval(quantity, sums.total, sums.size, dispersion, freedom, burst)


def both_sides(a: Sums, b: Sums) -> Sums:
    """Two groups along the first axis, and their items along the second."""
    return Sums(*(np.array([np.ravel(x), np.ravel(y)]) for x, y in zip(a, b, strict=True)))


def difference(quantity: Quantity, a: Sums, b: Sums) -> Estimate:
    """a less b, by Newcombe's combination of their two intervals."""
    value, low, high = estimates(quantity, both_sides(a, b))
    under, over, apart = value - low, high - value, value[0] - value[1]
    return Estimate(apart, apart - np.hypot(under[0], over[1]), apart + np.hypot(over[0], under[1]))


def log_ratio(a: Sums, b: Sums) -> Estimate:
    """log₂ of a's rate over b's, by Donner and Zou's combination of their two intervals.

    In the value a count of 0 is taken as 0.5, but that end of the interval is infinite.
    """
    sides = both_sides(a, b)
    rates, lows, highs = estimates("rate", sides)
    under, over, product = (
        lows * (2 * rates - lows),
        highs * (2 * rates - highs),
        rates[0] * rates[1],
    )
    seen = ratio(np.maximum(sides.total, ZERO_COUNT), sides.size)
    with np.errstate(divide="ignore", invalid="ignore"):
        # The least that each rate is of the other.
        least = under / (product + np.sqrt(np.maximum(product**2 - under * over[::-1], 0)))
        least = np.log2(np.where(under == 0, 0 * over[::-1], least))
    value = np.log2(seen[0] / seen[1])
    return Estimate(value, np.minimum(least[0], value), np.maximum(-least[1], value))
