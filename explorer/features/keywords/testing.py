"""Every word of two sides tested at once, and the intervals of their ratios."""

import numpy as np

from explorer.algorithms.arrays import Floats, Ints, Mask, even_shards
from explorer.algorithms.inference import ranks, significance
from explorer.algorithms.inference.intervals import Estimate, log_ratio
from explorer.algorithms.inference.significance import Exposure
from explorer.algorithms.inference.sums import Sums
from explorer.analyses.units import Unit
from explorer.features.frequency.analysis import WordList
from explorer.features.frequency.item_sums import MOST_RECOUNTED, Side, unit_counts
from explorer.monitor import Monitor

_WORTH_RANKING = 0.05  # the pooled p, which the test cannot go below
_MOST_LONG_UNITS = 1000  # whose counts are quick to read, however long they are


def _rates(side: Side, rows: Ints, unit: Unit, monitor: Monitor) -> tuple[Ints, Ints, Floats]:
    """Each cell of these words: the word's place among them, its unit, and its rate."""
    assert side.text is not None  # a frequency list has no units to rank
    cells, sizes, _ = unit_counts(side.text, unit, monitor, side.length)
    numbers = np.full(len(side.items), -1, np.int32)
    numbers[rows] = np.arange(len(rows))
    items = (numbers if side.places is None else numbers[side.places]).take(cells.items)
    kept = np.flatnonzero(items >= 0)
    units = np.searchsorted(cells.bounds, kept, "right") - 1
    return (
        items[kept].astype(np.intp),
        (sizes > 0).cumsum()[units] - 1,
        cells.counts[kept] / sizes[units],
    )


def _of_ranks(
    sides: list[Side], sums: list[Sums], tested: Ints, unit: Unit, monitor: Monitor
) -> Floats:
    order = np.argsort([each.units for each in sums], kind="stable")
    (few, own), (many, theirs) = ((sides[n], sums[n]) for n in order)
    places = np.flatnonzero(significance.pooled_test(*sums) < _WORTH_RANKING)
    items, units, rates = _rates(few, tested[places], unit, monitor)
    values = np.zeros((len(places), int(own.units)))
    values[items, units] = rates
    items, _, rates = _rates(many, tested[places], unit, monitor)
    against = ranks.pairs_against(values, items, rates, int(theirs.units))
    p = np.ones(len(tested))
    is_higher = (own.value > theirs.value)[places]
    p[places] = ranks.rank_test(np.where(is_higher, *against), int(own.units), int(theirs.units))
    return p


def q_values(
    target: Side, reference: Side, listed: WordList, monitor: Monitor, family: Mask | bool = True
) -> Floats:
    """Over all the items of a family that can be tested, so that hiding rows changes no q."""
    exposure, q = Exposure.of(target.sizes, reference.sizes), np.full(len(target.items), np.nan)
    tested = np.flatnonzero(exposure.testable(target.sample, reference.sample) & family)
    if len(tested):
        a, b = (side.sample.of_items(lambda sums: sums[tested]) for side in (target, reference))
        of_ranks = None
        # Ranks need every unit's counts, where the other tests need only the smaller side's.
        if (
            listed.n == 1
            and significance.wants_ranks(a, b, exposure)
            and (a.size + b.size <= MOST_RECOUNTED or a.units + b.units <= _MOST_LONG_UNITS)
        ):
            of_ranks = _of_ranks([target, reference], [a, b], tested, listed.unit, monitor)
        q[tested] = significance.q_values(significance.rate_test(a, b, exposure, of_ranks))
    return q


def log_ratios(target: Sums, reference: Sums, monitor: Monitor) -> Floats:
    """With their intervals, in shards that stay in the processor's cache."""

    def of(shard: slice) -> Estimate:
        a, b = (side.of_items(lambda sums: sums[shard]) for side in (target, reference))
        return log_ratio(a, b)

    shards = even_shards(len(target.total), 16_000)
    return np.hstack(list(monitor.map(of, shards, "Finding intervals")))
