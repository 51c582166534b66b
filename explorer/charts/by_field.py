"""Charts of what the groups of a field have, with intervals, and of the tests among them."""

from dataclasses import replace
from typing import Any

import numpy as np

from explorer.algorithms.arrays import Floats, Ints, Mask
from explorer.algorithms.inference.intervals import Estimate
from explorer.algorithms.inference.significance import LEVEL
from explorer.analyses.columns import POSITION
from explorer.analyses.group_estimates import NUMBER, SIZE
from explorer.analyses.group_field import GroupFacts
from explorer.analyses.results import Result
from explorer.charts.estimate_specs import Intervals, Trends
from explorer.charts.heat_order import group_order
from explorer.charts.options import View
from explorer.charts.parts import (
    INTERVALS,
    MOST_POINTS,
    captioned,
    cut_caption,
    names_of,
    series_of,
)
from explorer.charts.specs import Bars, Chart, Lines, Series
from explorer.corpus.parts.wording import UnitText, worded
from explorer.errors import ExplorerError

MOST_PANELS, MOST_COLUMNS = 12, 6
_CURVE = (
    "The curve is a local linear regression (LOESS), with its pointwise 95% confidence band. "
    "Upright lines are the dots' 95% intervals, with an arrow on any that goes past the edge."
)
_STOPPED = "The curve stops where there is too little text for it."
_THIN = 0.1  # of the text in a usual bin
_GAP_STEPS, _GAP_SHARE = 2.5, 0.125  # of the usual step between bins, and of their whole span


def wants_trend(result: Result, view: View) -> bool:
    """Unless the view names a chart, a scale of numbers or dates is drawn as a trend."""
    return view.chart == "trend" if view.chart else result.facts_as(GroupFacts)["is_scale"]


def _curves(result: Result, numbers: list[int]) -> tuple[Floats, list[Estimate]]:
    table = result["trend"]
    owners, value = table.numbers(NUMBER.name), table.names[2]
    curves = [
        Estimate(*(table.numbers(name)[owners == number] for name in (value, "low", "high")))
        for number in numbers
    ]
    return table.numbers(POSITION.name)[owners == 0], curves


def _supported(curve: Estimate, is_thin: Mask) -> Estimate:
    """Without its ends on little text, where the band spans half of what the rest reaches."""
    if is_thin.all():
        return curve
    reach = np.abs(curve.value[~is_thin]).max()
    is_vague = is_thin & ~(curve.high - curve.low < reach / 2)
    first, last = np.flatnonzero(~is_vague)[[0, -1]]
    places = np.arange(len(is_thin))
    return Estimate(*np.where((places >= first) & (places <= last), curve, np.nan))


def _broken_at_gaps(
    curve_x: Floats, curves: list[Estimate], bins: Floats
) -> tuple[Floats, list[Estimate]]:
    """Blank across each long stretch without text, between the rising places of the bins."""
    if len(steps := np.diff(bins)) < 2:
        return curve_x, curves
    usual = np.median(steps)
    is_gap = steps > max(_GAP_STEPS * usual, _GAP_SHARE * np.ptp(bins))
    starts, ends = bins[:-1][is_gap] + usual / 2, bins[1:][is_gap] - usual / 2
    places = np.searchsorted(curve_x, middles := (starts + ends) / 2)
    x = np.insert(curve_x, places, middles)
    is_blank = ((x[:, None] > starts) & (x[:, None] < ends)).any(axis=1)
    widened = (np.insert(curve, places, np.nan, axis=1) for curve in curves)
    return x, [Estimate(*np.where(is_blank, np.nan, curve)) for curve in widened]


def trend_of(
    result: Result, series: list[Series], numbers: list[int], names: str, **rest: Any
) -> Chart:
    """Series that have a value for each group, over a number or date.

    `numbers` are their items in the table `trend`, and `names` is the column of the groups.
    """
    facts = result.facts_as(GroupFacts)
    if facts["kind"] == "text":
        raise ExplorerError(f"A trend needs numbers or dates, and “{facts['field']}” holds text.")
    if not series:
        raise ExplorerError("There is nothing to draw.")
    table, rows = series[0].table, series[0].rows
    positions = result[table].numbers(POSITION.name)[rows]
    placed = np.flatnonzero(np.isfinite(positions))
    if len(placed) * len(series) > 4 * MOST_POINTS or len(placed) > MOST_POINTS:
        raise ExplorerError(
            f"“{facts['field']}” has {len(placed):,} values, too many to draw. "
            "Choose wider bins, or narrow the scope."
        )
    left_out = UnitText("{Units} without a value are not drawn") if len(placed) < len(rows) else ""
    said = [rest.pop("caption", ""), worded(left_out, result.unit)]
    step = f", by {facts['step']}" if facts["period"] else f", in bins of {facts['step']}"
    shared: dict[str, Any] = {
        "x_label": facts["field"] + (step if facts["step"] else ""),
        "x_scale": facts["period"] or "plain",
        "x": positions[placed],
        "names": names_of(result, table, names, rows[placed]),
        "series": [each.at(placed) for each in series],
        **rest,
    }
    if series[0].interval is None:
        return Lines(**shared, has_legend=len(series) > 1, caption=captioned(*said))
    curve_x, curves = _curves(result, numbers)
    how = _CURVE if len(curve_x) else INTERVALS
    sizes = result[table].numbers(SIZE.name)[rows[placed]].astype(np.float64)
    if len(curve_x):
        along = np.argsort(shared["x"])
        usual = np.average(sizes, weights=sizes)
        is_thin = np.interp(curve_x, shared["x"][along], sizes[along]) < _THIN * usual
        curves = [_supported(curve, is_thin) for curve in curves]
        bins = shared["x"][along][sizes[along] > 0]
        curve_x, curves = _broken_at_gaps(curve_x.astype(np.float64), curves, bins)
    stopped = _STOPPED * any(np.isnan(curve.value).any() for curve in curves)
    caption = captioned("Larger dots stand for more text.", how, stopped, *said)
    return Trends(**shared, sizes=sizes, curve_x=curve_x, curves=curves, caption=caption)


def leading_groups(result: Result, series: Series, most: int) -> tuple[Ints, str]:
    """The places to draw, and a caption: an order of their own, or the surely highest first."""
    count = len(series.values)
    if result.facts_as(GroupFacts)["is_ordered"]:
        return np.arange(min(most, count)), cut_caption("first", most, count)
    order = np.argsort(-series.values, kind="stable")
    if series.interval is None:
        return order[:most], cut_caption("highest", most, count)
    # A group of a line or two may have any value at all, so its interval decides its place.
    widths = np.nan_to_num(series.interval[1] - series.interval[0], nan=np.inf)
    is_vague = widths > 4 * np.median(widths)
    merit = np.where(is_vague, np.nan_to_num(series.interval[0], nan=-np.inf), series.values)
    return np.argsort(-merit, kind="stable")[:most], cut_caption("highest", most, count)


def group_bars(result: Result, every: Series, names: str, title: str, view: View) -> Bars:
    """A bar for each of the leading groups."""
    rows, caption = leading_groups(result, every, view.bars)
    return Bars(
        title=title,
        x_label=every.label,
        series=[every.at(rows)],
        categories=names_of(result, every.table, names, every.rows[rows]),
        has_legend=False,
        caption=captioned(caption, INTERVALS if every.interval else ""),
    )


def intervals_of(result: Result, series: list[Series], names: str, most: int, **rest: Any) -> Chart:
    """Series that have a value for each group. With several, the largest groups are drawn."""
    if not series:
        raise ExplorerError("There is nothing to draw.")
    table, rows = series[0].table, series[0].rows
    if len(series) == 1:
        places, cut = leading_groups(result, series[0], most)
    else:
        places = np.sort(np.argsort(-result[table].numbers(SIZE.name)[rows], kind="stable")[:most])
        profiles = np.column_stack([each.values[places] for each in series])
        places = places[group_order(result.facts_as(GroupFacts), places, profiles)]
        cut = cut_caption("largest", most, len(rows), "groups")
    return Intervals(
        series=[each.at(places) for each in series],
        categories=names_of(result, table, names, rows[places]),
        caption=captioned(INTERVALS * series[0].has_intervals, rest.pop("caption", ""), cut),
        **rest,
    )


def item_series(result: Result, table: str, column: str, labels: dict[int, str]) -> list[Series]:
    """From a table that has every group for one item after another: these items, by number."""
    count = result.facts_as(GroupFacts)["groups"]
    return [
        replace(series_of(result, table, column, np.arange(count) + number * count), label=label)
        for number, label in labels.items()
    ]


def by_group(result: Result, view: View, usual: str) -> Chart:
    """A measure of the table of groups, as a trend or with a row for each group."""
    every = series_of(result, "groups", view.measure or usual)
    title = f"{every.label} by {result.facts_as(GroupFacts)['field']}"
    if wants_trend(result, view):
        measured = result["change"].column("item").to_pylist() if "change" in result.tables else []
        numbers = [measured.index(every.label)] if every.label in measured else []
        labels = {"title": title, "y_label": every.label, "from_zero": not numbers}
        return trend_of(result, [every], numbers, "group", **labels)
    if every.interval is None:
        return group_bars(result, every, "group", title, view)
    rest = {"title": title, "x_label": every.label, "from_zero": False}
    return intervals_of(result, [every], "group", view.bars, **rest)


def effects_of(
    result: Result, series: Series, categories: list[str], title: str, **rest: Any
) -> Intervals:
    """Differences or changes, beside the line of none. Those that could be chance are hollow."""
    passed = result[series.table].numbers("q")[series.rows] < LEVEL
    hollow = "" if passed.all() else "A hollow dot could be chance, given how many were tested."
    rest.setdefault("x_label", series.label)
    return Intervals(
        caption=captioned(INTERVALS, hollow, rest.pop("caption", "")),
        **rest,
        title=title,
        series=[series],
        categories=categories,
        reference=0,
        passed=passed,
    )
