"""Whether two groups of units differ, or units change along a scale, and the share of false finds.

The distributions come from scipy.special, since scipy.stats takes longer to import than
a list of keywords takes to make.
"""

from typing import Any, NamedTuple

import numpy as np

from explorer.algorithms.arrays import Floats, Ints, Mask, ratio
from explorer.algorithms.inference import ranks
from explorer.algorithms.inference.intervals import Estimate, t_quantile
from explorer.algorithms.inference.sums import Sums

LEVEL = 0.05
# A word is tested if it is in enough units for the test on them to be able to give this p.
_ATTAINABLE = 0.001
_FEW_UNITS = 64  # up to which a side is small enough to run out of units that could hold a word
_ENOUGH_FOR_T = 30.001  # effective units, of which uneven lengths leave fewer than there are
_LIKE_LENGTHS = 2  # the most by which one side's units may be longer, to be ranked
_KNOTS = np.linspace(0, 6, 1001)


def q_values(p: Floats) -> Floats:
    """Benjamini and Hochberg's adjustment. NaN, for what was not tested, stays."""
    tested = np.flatnonzero(np.isfinite(p))
    order = tested[np.argsort(p[tested])][::-1]
    q = np.full(len(p), np.nan)
    q[order] = np.minimum.accumulate(p[order] * len(order) / np.arange(len(order), 0, -1))
    return q


def _two_sided(apart: Floats, variance: Floats, freedom: Any) -> Floats:
    from scipy.special import stdtr

    t = np.nan_to_num(ratio(np.asarray(np.abs(apart)), np.sqrt(variance)))
    is_free, freedom = freedom >= 1 - 1e-9, np.maximum(freedom, 1)
    if np.ndim(freedom) or t.size < 4 * len(_KNOTS):
        return np.where(is_free, 2 * stdtr(freedom, -t), np.nan)
    # For many words, a table of the logarithm is right to five figures and far quicker.
    logs, rows = np.log(2 * stdtr(freedom, -_KNOTS)), (t / _KNOTS[1]).clip(max=len(_KNOTS) - 2)
    p = np.exp(logs.take(low := rows.astype(np.intp)) + np.diff(logs).take(low) * (rows - low))
    far = np.flatnonzero(t > _KNOTS[-2])
    p[far] = 2 * stdtr(freedom, -t[far])
    return np.where(is_free, p, np.nan)


def t_test(a: Sums, b: Sums, *, of_counts: bool = False) -> Floats:
    """By the larger of Welch's variance and the pooled one, with the smaller side's freedom.

    Welch's is too small where a small group missed a word's bursts, and the pooled one where it
    has one. Counts vary more as they grow, so for those a side under the common rate is given the
    variance that it would have if it were scaled up to that rate.
    """
    of_a, of_b = a.residuals(), b.residuals()
    with np.errstate(divide="ignore", invalid="ignore"):  # a side without freedom gives NaN
        welch, common = np.zeros(np.shape(of_a)), (a.total + b.total) / (a.size + b.size)
        for side, residuals in ((a, of_a), (b, of_b)):
            growth = (
                np.where(side.total > 0, np.maximum(common / side.value, 1) ** 2, 1)
                if of_counts
                else 1
            )
            welch = welch + residuals * growth / (side.unspent * side.size**2)
        spent = a.unspent * a.size + b.unspent * b.size
        pooled = (of_a + of_b) * ((1 / a.size + 1 / b.size) / spent)
        return _two_sided(
            a.value - b.value, np.maximum(welch, pooled), np.minimum(a.freedom, b.freedom)
        )


class Exposure(NamedTuple):
    """The most that each of two sides can be expected to have of the units that hold a word."""

    a: float
    b: float

    @classmethod
    def of(cls, sizes_a: Ints | Floats, sizes_b: Ints | Floats) -> "Exposure":
        """A unit's chance of holding a word grows with its length, but ever more slowly.

        Any such curve is a mixture of min(length, c), so the extremes are among those.
        """
        ordered = [np.sort(sizes[sizes > 0]) for sizes in (sizes_a, sizes_b)]
        if not all(map(len, ordered)):
            return cls(1, 1)
        caps, capped = np.union1d(*ordered), []
        for sizes in ordered:
            shorter = np.searchsorted(sizes, caps)
            capped.append(np.append(0, sizes.cumsum())[shorter] + caps * (len(sizes) - shorter))
        shares = capped[0] / (capped[0] + capped[1])
        return cls(float(shares.max()), float(1 - shares.min()))

    def testable(self, a: Sums, b: Sums) -> Mask:
        """Which words are in enough units. That does not depend on which side has them."""
        holders, enough = a.holders + b.holders, max(min(a.units, b.units), 2)
        if min(self) < 1:
            enough = min(enough, max(np.log(_ATTAINABLE / 4) / np.log(min(self)), 2))
        return np.asarray((holders >= enough) & (min(self) < 1))


def _hypergeometric_tail(own: Ints, theirs: Ints, room: Floats, their_room: Floats) -> Floats:
    """P(X ≥ own), for values above the mean. The sides' numbers of units need not be whole."""
    from scipy.special import gammaln

    def ways(units: Floats, holders: Ints) -> Floats:
        return gammaln(units + 1) - gammaln(holders + 1) - gammaln(units - holders + 1)

    term = np.exp(
        ways(room, own) + ways(their_room, theirs) - ways(room + their_room, own + theirs)
    )
    tail, step = term, np.zeros(len(own))
    for more in range(_FEW_UNITS):
        step = (room - own - more).clip(0) * (theirs - more).clip(0)
        step /= (own + more + 1) * (their_room - theirs + more + 1)
        tail = tail + (term := term * step)
    return tail + term * step / (1 - step)  # the steps shrink, so this bounds the rest


def holders_test(a: Sums, b: Sums, exposure: Exposure, is_higher: Mask) -> Floats:
    """The exact test of whether one side has too many of the units that hold a word.

    It is Fisher's for a small side, and else the binomial, which is quicker and a little stricter.
    """
    from scipy.special import bdtrc

    # Most words share their numbers with others.
    packed = (a.holders.astype(np.int64) << 32 | b.holders.astype(np.int64)) << 1 | is_higher
    cases, places = np.unique(packed, return_inverse=True)
    in_a, in_b, is_a = cases >> 33, cases >> 1 & 0xFFFFFFFF, cases & 1 > 0
    own, theirs, share = (
        np.where(is_a, in_a, in_b),
        np.where(is_a, in_b, in_a),
        np.where(is_a, *exposure),
    )
    tails = bdtrc(own - 1, own + theirs, share)
    if min(a.units, b.units) <= _FEW_UNITS:
        rows = np.flatnonzero(tails < 0.25)
        # The side is given as many units as would have its exposure, if all were of one length.
        their_room = np.where(is_a, b.units, a.units)[rows].astype(np.float64)
        room = np.maximum(their_room * share[rows] / (1 - share[rows]), own[rows])
        tails[rows] = _hypergeometric_tail(own[rows], theirs[rows], room, their_room)
    return np.minimum(2 * tails, 1)[places].reshape(np.shape(is_higher))


def best_of(*tests: Floats) -> Floats:
    """The smallest of some tests' p, times the number that were tried."""
    return np.minimum(len(tests) * np.fmin.reduce(tests), 1)


def wants_ranks(a: Sums, b: Sums, exposure: Exposure) -> bool:
    """Whether a side has so few units that t has little power, and they are like the other's.

    Long units hold more words than short ones, so they would outrank them at the same rate.
    """
    is_alike = exposure.a * exposure.b <= _LIKE_LENGTHS * (1 - exposure.a) * (1 - exposure.b)
    is_weak = min(a.effective_units, b.effective_units) <= _ENOUGH_FOR_T
    return bool(1 < min(a.units, b.units) <= ranks.MOST_UNITS and is_weak and is_alike)


def ranked(
    amounts: list[Floats | Ints], sizes: list[Floats | Ints], exposure: Exposure
) -> Floats | None:
    """One item's p by ranks, from its amount in each unit of two sides, if that is wanted."""
    a, b = (Sums.of(*side) for side in zip(amounts, sizes, strict=True))
    if not wants_ranks(a, b, exposure):
        return None
    few, many = sorted((y[n > 0] / n[n > 0] for y, n in zip(amounts, sizes, strict=True)), key=len)
    is_higher, held = (a.value > b.value) == (a.units <= b.units), many[many > 0]
    against = ranks.pairs_against(few[None], np.zeros(len(held), np.intp), held, len(many))
    return ranks.rank_test(against[not is_higher], len(few), len(many))[0]


def pooled_test(a: Sums, b: Sums) -> Floats:
    """Student's t, on all the freedom. One burst in a small group is enough to fool it."""
    spent, freedom = a.unspent * a.size + b.unspent * b.size, a.freedom + b.freedom
    variance = ratio(np.asarray(a.residuals() + b.residuals()), spent) * (1 / a.size + 1 / b.size)
    return _two_sided(a.value - b.value, variance, freedom)


def rate_test(a: Sums, b: Sums, exposure: Exposure, of_ranks: Floats | None = None) -> Floats:
    """The test on holders has power for a word that few units hold, and t for one that most do.

    Ranks have it where a side has few units. They count only as far as the pooled t agrees, since
    it is the rates that are compared.
    """
    tests = [t_test(a, b, of_counts=True), holders_test(a, b, exposure, a.value > b.value)]
    return best_of(*tests, *([] if of_ranks is None else [np.maximum(of_ranks, pooled_test(a, b))]))


class Scale(NamedTuple):
    """Units' places on a scale, less their mean by size, and the sums of a trend that follow."""

    places: Floats
    sizes: Floats

    @classmethod
    def of(cls, places: Floats, sizes: Ints | Floats) -> "Scale":
        """From the units' places as they are."""
        mean = places @ sizes / sizes.sum() if sizes.any() else 0
        return cls(places - mean, sizes.astype(np.float64))

    def terms(self) -> list[tuple[int, Floats]]:
        """The sums that `slope` takes, each as a power of y and a weight for each unit."""
        t, n = self.places, self.sizes
        return [(1, t), (2, t**2), (1, t * n), (1, t**2 * n), (1, t**3 * n)]

    def slope_of(self, amounts: Floats | Ints) -> tuple[Estimate, Floats]:
        """`slope`, for one item's amount in each unit."""
        y = amounts.astype(np.float64)
        totals = np.array([weights @ y**power for power, weights in self.terms()])
        return self.slope(Sums.of(y, self.sizes), totals)

    def slope(self, sums: Sums, totals: Floats) -> tuple[Estimate, Floats]:
        """The change of the ratio for each step of the scale, by least squares, and its p.

        The variance is the larger of the sandwich and the pooled one, as in `t_test`.
        """
        t, n, undefined = self.places, self.sizes, np.full(np.shape(sums.total), np.nan)
        pulls = t**2 * n
        if not (spread := pulls.sum()) > 0 or sums.freedom < 2:
            return Estimate(undefined, undefined, undefined), undefined
        level, slope = sums.value, totals[0] / spread
        products, of_sizes = [sums.products, *totals[2:]], [t**power @ n**2 for power in range(5)]

        def residuals(squares: Floats, k: int) -> Floats:
            """Σ tᵏ (y − n (level + slope × t))²"""
            fitted = level**2 * of_sizes[k] + slope * (
                2 * level * of_sizes[k + 1] + slope * of_sizes[k + 2]
            )
            left = squares - 2 * (level * products[k] + slope * products[k + 1]) + fitted
            return np.maximum(left, 1e-12 * squares)

        # A few units far from the others leave little freedom, however many those are.
        pulling = min(spread**2 / (pulls @ pulls), float(sums.freedom))
        sandwich = residuals(totals[1], 2) * pulling / max(pulling - 1, 1e-9)
        pooled = residuals(sums.squares, 0) * spread / sums.size / (1 - 2 / sums.effective_units)
        variance = np.maximum(sandwich, pooled) / spread**2
        reach = t_quantile(pulling - 1) * np.sqrt(variance)
        return Estimate(slope, slope - reach, slope + reach), _two_sided(
            slope, variance, pulling - 1
        )
