"""The charts of the analyses that count."""

from dataclasses import replace
from typing import Any

import numpy as np

from explorer.analyses.results import Result
from explorer.charts.options import View
from explorer.charts.parts import highest_bars, names_of, series_of, top_bars, trend_of
from explorer.charts.specs import Bars, Callout, Chart, HeatMap, Lines

_MOST_HEAT_CELLS = 2000  # past this they are thinner than a pixel, and slow to paint


def _curve(result: Result, table: str, x: str, y: str) -> dict[str, Any]:
    series = series_of(result, table, y)
    return {"x": series_of(result, table, x).values, "series": [series], "has_legend": False}


def zipf(result: Result, view: View) -> Chart:
    curve = _curve(result, "zipf", "rank", "count")
    return Lines(
        title="Zipf plot", x_label="Rank", y_label="Count", x_scale="log", y_scale="log", **curve
    )


def growth(result: Result, view: View) -> Chart:
    curve = _curve(result, "growth", "words", "types")
    return Lines(title="Vocabulary growth", x_label="Words read", y_label="Types", **curve)


def coverage(result: Result, view: View) -> Chart:
    share = result["summary"].value("share_of_types_for_80", 0) or 0
    curve = _curve(result, "coverage", "share_of_types", "share_of_text")
    return Lines(
        title="Coverage",
        x_label="Share of types",
        y_label="Share of text",
        x_scale="percent",
        y_scale="percent",
        callout=Callout(share, 0.8, f"{share:.1%} of types make 80% of the text"),
        **curve,
    )


def _top_items(result: Result, view: View, columns: list[str]) -> Bars:
    noun = result["frequency"].columns["item"].label.lower()
    return top_bars(result, "frequency", columns, f"Most frequent {noun}s", view)


def frequency(result: Result, view: View) -> Chart:
    return _top_items(result, view, [view.measure or "count"])


def two_scopes(result: Result, view: View) -> Chart:
    is_count = view.measure.startswith("count")
    measure = "count" if is_count else "per_million"
    bars = _top_items(result, view, [f"{measure}_a", f"{measure}_b"])
    named = zip(bars.series, result.facts["names"], strict=True)
    series = [replace(side, label=name) for side, name in named]
    return replace(bars, series=series, x_label="Count" if is_count else "Per million words")


def groups(result: Result, view: View, usual: str) -> Chart:
    every = series_of(result, "groups", view.measure or usual)
    title = f"{every.label} by {result.facts['field']}"
    if view.chart == "trend" or (not view.chart and result.facts["kind"] != "text"):
        trend = trend_of(result, "groups", [every.column], title, every.label)
        return replace(trend, has_legend=False)
    return highest_bars(result, every, "group", title, view)


def conditional(result: Result, view: View) -> Chart:
    is_count = view.measure == "count"
    table, unit = ("counts", "Count") if is_count else ("rates", "Per million words")
    columns, title = result.facts["columns"], f"Words by {result.facts['field']}"
    if view.chart == "trend" or (not view.chart and result.facts["kind"] != "text"):
        return trend_of(result, table, columns, title, unit)
    sizes = result[table].numbers("total_words")
    most = min(_MOST_HEAT_CELLS // max(len(columns), 1), 60)
    rows = np.sort(np.argsort(-sizes, kind="stable")[:most])
    return HeatMap(
        title=title,
        x_label=result.facts["field"],
        y_label="",
        unit=unit,
        series=[series_of(result, table, column, rows) for column in columns],
        categories=names_of(result, table, "group", rows),
        caption=f"The largest {most} of {len(sizes):,} groups" if most < len(sizes) else "",
    )
