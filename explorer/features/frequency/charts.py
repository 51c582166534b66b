"""The charts of frequency lists."""

from dataclasses import replace

import numpy as np

from explorer.analyses.results import Result
from explorer.charts.options import View
from explorer.charts.parts import cut_caption, names_of, series_of, top_bars, trend_of, wants_trend
from explorer.charts.specs import Bars, Chart, HeatMap
from explorer.features.frequency.by_field import ConditionalFacts
from explorer.features.frequency.two_scopes import TwoScopeFacts

_MOST_HEAT_CELLS = 2000  # past this they are thinner than a pixel, and slow to paint


def _top_items(result: Result, view: View, columns: list[str]) -> Bars:
    noun = result["frequency"].columns["item"].label.lower()
    return top_bars(result, "frequency", columns, f"Most frequent {noun}s", view)


def frequency(result: Result, view: View) -> Chart:
    """Bars of the first items of a frequency list, by count or a chosen measure."""
    return _top_items(result, view, [view.measure or "count"])


def two_scopes(result: Result, view: View) -> Chart:
    """Paired bars of items' counts or rates per million in two subcorpora."""
    is_count = view.measure.startswith("count")
    measure = "count" if is_count else "per_million"
    bars = _top_items(result, view, [f"{measure}_a", f"{measure}_b"])
    named = zip(bars.series, result.facts_as(TwoScopeFacts)["names"], strict=True)
    series = [replace(side, label=name) for side, name in named]
    return replace(bars, series=series, x_label="Count" if is_count else "Per million words")


def conditional(result: Result, view: View) -> Chart:
    """Word frequencies across a field's values, as trend lines or a heat map."""
    is_count = view.measure == "count"
    table, unit = ("counts", "Count") if is_count else ("rates", "Per million words")
    facts = result.facts_as(ConditionalFacts)
    columns, title = facts["columns"], f"Words by {facts['field']}"
    if wants_trend(result, view):
        return trend_of(result, table, columns, title, unit)
    sizes = result[table].numbers("total_words")
    most = min(_MOST_HEAT_CELLS // max(len(columns), 1), 60)
    rows = np.sort(np.argsort(-sizes, kind="stable")[:most])
    return HeatMap(
        title=title,
        x_label=facts["field"],
        unit=unit,
        series=[series_of(result, table, column, rows) for column in columns],
        categories=names_of(result, table, "group", rows),
        caption=cut_caption("largest", most, len(sizes), "groups"),
    )
