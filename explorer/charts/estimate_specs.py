"""Charts of estimates: values with their intervals, in a panel for each series."""

from dataclasses import dataclass, field

import numpy as np

from explorer.algorithms.arrays import Floats, Mask
from explorer.algorithms.inference.intervals import Estimate
from explorer.charts.specs import Chart, Scale, Series


@dataclass(frozen=True, kw_only=True)
class Intervals(Chart):
    """A row for each category, with a dot on a line. `reference` marks the value of no effect.

    A dot is hollow where `passed` is false.
    """

    categories: list[str]
    value_scale: Scale = "linear"
    reference: float | None = None
    passed: Mask | None = None
    has_one_scale: bool = False
    from_zero: bool = True
    has_legend: bool = False


@dataclass(frozen=True, kw_only=True)
class Trends(Chart):
    """Points along x, as large as the `sizes` of text behind them, and a curve for each series."""

    x: Floats
    names: list[str]
    sizes: Floats
    curve_x: Floats
    curves: list[Estimate] = field(default_factory=list)
    x_scale: Scale = "plain"
    value_scale: Scale = "linear"
    from_zero: bool = True
    has_legend: bool = False


def value_span(series: Series, *, from_zero: bool) -> tuple[float, float]:
    """What an axis should show, so that a group with next to no text does not flatten the rest."""
    known = np.isfinite(series.values)
    if not known.any():
        return 0, 0
    values, lows, highs = (each[known] for each in series.ends)
    lows, highs = (np.where(np.isfinite(ends), ends, values) for ends in (lows, highs))
    low, high = float(lows.min()), float(highs.max())
    widths = highs - lows
    # What the intervals leave no doubt of is always shown, and so is any interval of usual width.
    is_usual = widths <= 4 * np.median(widths)
    is_usual |= widths < np.abs(values - np.median(values))
    low = max(low, min(float(lows[is_usual].min()), float(highs.min())))
    high = min(high, max(float(highs[is_usual].max()), float(lows.max())))
    low, high = (min(low, 0), max(high, 0)) if from_zero else (low, high)
    return low, high
