"""Rates, shares or means for each group: their intervals, trends, and two groups compared."""

from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

from explorer.algorithms.arrays import Floats, Ints, joined, segment_sums
from explorer.algorithms.inference import significance
from explorer.algorithms.inference.intervals import Estimate, estimates
from explorer.algorithms.inference.significance import Scale
from explorer.algorithms.inference.smoothing import Smoother
from explorer.algorithms.inference.sums import Sums
from explorer.algorithms.strings import strings
from explorer.analyses import columns
from explorer.analyses.findings import Q, with_interval
from explorer.analyses.group_pair import GroupPair, Measure, comparison_table
from explorer.analyses.results import Column, Table
from explorer.analyses.sampling import THESE_TEXTS_ONLY, Sample
from explorer.corpus.groups import Groups

RATE = Measure("rate", columns.PER_MILLION, 1e6)
SIZE = Column("#size", "How much text the value rests on", hidden=True)
CHANGE = Column("change", "Change", "From the first value to the last, along a straight line.")
NUMBER = Column("#item", "The item's number, from 0", hidden=True)


def _joined(several: list[Estimate]) -> Estimate:
    return Estimate(*(np.concatenate([[], *(np.ravel(e[n]) for e in several)]) for n in range(3)))


class GroupEstimates:
    """Takes one item at a time, so that only sums are kept of each.

    Intervals and comparisons rest on the `sample`. Where that is of stretches, trends still rest on
    the `units`.
    """

    def __init__(
        self, groups: Groups, sample: Sample, pair: GroupPair, units: Sample | None = None
    ) -> None:
        self._groups, self._sample, self._units = groups, sample, units or sample
        self._pair = pair.chosen(groups, sample)
        places, sizes = self._units.places, self._units.sizes
        self._smoother = Smoother(places, sizes)
        self._placed = np.flatnonzero(np.isfinite(places) & (sizes > 0))
        own = places[self._placed]
        self._scale = Scale.of(own / (np.ptp(own) or 1) if len(own) else own, sizes[self._placed])
        self._items: list[str] = []
        self._measures: list[Measure] = []
        self._sides: list[list[Sums]] = []
        self._cells: list[Estimate] = []
        self._holders: list[Ints] = []
        self._curves: list[Estimate] = []
        self._changes: list[tuple[Estimate, Floats]] = []

    def add(
        self,
        item: str,
        measure: Measure,
        amounts: Floats | Ints,
        in_units: Floats | Ints | None = None,
    ) -> Estimate:
        """Each group's value, from the amount in each member of the sample and in each unit."""
        sample, in_units = self._sample, amounts if in_units is None else in_units
        self._items.append(item)
        self._measures.append(measure)
        self._sides.append([Sums.of(amounts[side], sample.sizes[side]) for side in self._pair[1:3]])
        self._curves.append(self._smoother.curve(measure.quantity, in_units).times(measure.factor))
        change, p = self._scale.slope_of(in_units[self._placed])
        self._changes.append((change.times(measure.factor), p))
        cells = estimates(measure.quantity, Sums.of(amounts, sample.sizes, sample.bounds))
        self._holders.append(segment_sums(in_units > 0, self._units.bounds))
        self._cells.append(cells.times(measure.factor))
        return self._cells[-1]

    @property
    def cells(self) -> Estimate:
        """Every group's value for the first item, then for the second, and so on."""
        return _joined(self._cells)

    @property
    def holders(self) -> Ints:
        """In the order of `cells`: how many of the group's units have any of the item."""
        return joined(self._holders)

    def backing(self, groups: Ints) -> dict[Column, Any]:
        """For rows of these groups, the hidden columns that place and size a chart's points."""
        sizes = segment_sums(self._sample.sizes, self._sample.bounds)
        return {columns.POSITION: self._groups.positions[groups], SIZE: sizes[groups]}

    @property
    def notes(self) -> list[str]:
        """What the intervals rest on, if not on units, and any group that is missing."""
        cut = [THESE_TEXTS_ONLY] if self._sample is not self._units else []
        return [*cut, *filter(None, [self._pair.note])]

    def tables(self, kind: str, column: Column) -> dict[str, Table]:
        """`comparison` and, for a field of this `kind` that has a scale, `trend` and `change`."""
        tables = {
            "comparison": comparison_table(
                self._measures, self._items, self._pair, self._sample, self._sides, column
            )
        }
        if kind == "text":
            return tables
        items, points = strings(self._items), self._smoother.points
        numbers = np.repeat(np.arange(len(items)), len(points))
        positions = np.tile(points, len(items))
        at = pa.array(positions.round().astype("datetime64[D]")) if kind == "date" else positions
        curves: dict[Column, Any] = {
            columns.ITEM: items.take(numbers),
            Column("at", "At"): at,
            **with_interval(replace(column, link=False), _joined(self._curves)),
            NUMBER: numbers,
            columns.POSITION: positions,
        }
        changes = {
            columns.ITEM: items,
            **with_interval(
                replace(CHANGE, digits=column.digits), _joined([c for c, _ in self._changes])
            ),
            Q: significance.q_values(np.array([p for _, p in self._changes], np.float64)),
        }
        return tables | {"trend": Table(curves), "change": Table(changes)}
