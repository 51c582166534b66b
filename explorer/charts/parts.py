"""Pieces that many charts are made from."""

from dataclasses import replace
from typing import Any

import numpy as np

from explorer.algorithms.arrays import Ints
from explorer.analyses.group_columns import COLOUR
from explorer.analyses.results import Result
from explorer.charts.options import View
from explorer.charts.specs import Bars, HeatMap, Lines, Series
from explorer.errors import ExplorerError, listing

INTERVALS = "Lines are 95% intervals."
NO_VALUE = "(none)"
MOST_POINTS = 5000  # past this they are thinner than a pixel, and slow to paint


def series_of(result: Result, table: str, column: str, rows: Ints | None = None) -> Series:
    """A numeric column of a result's table as a chart series; other columns are refused."""
    source = result[table]
    drawable = [name for name in source.names if source.is_numeric(name)]
    if column not in drawable:
        raise ExplorerError(f"“{column}” cannot be drawn. The measures are: {listing(drawable)}.")
    rows = np.arange(len(source)) if rows is None else rows
    values = np.asarray(source.column(column, rows), np.float64)
    about = source.columns[column]
    interval = None
    if about.low in source.columns:
        low, high = (
            np.asarray(source.column(end, rows), np.float64) for end in (about.low, about.high)
        )
        interval = low, high
    return Series(about.label, values, table, column, rows, about.digits, interval=interval)


def names_of(result: Result, table: str, column: str, rows: Ints) -> list[str]:
    """A column's values at some rows as one-line labels, with a stand-in for missing ones."""
    names = result[table].column(column, rows).to_pylist()
    return [NO_VALUE if name is None else " ".join(name.split()) for name in names]


def cut_caption(which: str, shown: int, total: int, what: str = "") -> str:
    """Such as “The first 20 of 90 rows”, or nothing if all are shown."""
    return f"The {which} {shown:,} of {total:,} {what}".rstrip() if shown < total else ""


def first_of(total: int, most: int) -> tuple[Ints, str]:
    """The rows that a chart has room for, and a caption if that is not all."""
    return np.arange(min(most, total)), cut_caption("first", most, total)


def top_bars(
    result: Result, table: str, columns: list[str], title: str, view: View, names: str = "item"
) -> Bars:
    """The first rows of a table of items."""
    rows, caption = first_of(len(result[table]), view.bars)
    series = [series_of(result, table, column, rows) for column in columns]
    return Bars(
        title=title,
        x_label=series[0].label,
        series=series,
        categories=names_of(result, table, names, rows),
        has_legend=len(series) > 1,
        caption=captioned(caption, INTERVALS) if series[0].has_intervals else caption,
    )


def grid_of(cells: Series, rows: list[str], columns: list[str], title: str, **rest: Any) -> HeatMap:
    """From a table that lists the cells row by row. The `rest` are fields of the chart."""
    places = np.arange(len(cells.values)).reshape(len(rows), len(columns))
    return HeatMap(
        title=title,
        unit=cells.label,
        series=[replace(cells.at(own), label=name) for name, own in zip(rows, places, strict=True)],
        categories=columns,
        **rest,
    )


def between_ends(chart: HeatMap, digits: int) -> HeatMap:
    """Shaded from the lowest value and not from 0, for values that may be negative."""
    if chart.is_empty:
        return chart
    values = np.array([series.values for series in chart.series])
    low, high = np.nanmin(values), np.nanmax(values)
    return replace(
        chart,
        series=[replace(series, digits=digits) for series in chart.series],
        shares=(values - low) / (high - low or 1),
        scale=(f"{chart.unit}:  {low:,.{digits}f}", f"{high:,.{digits}f}"),
    )


def chosen_groups(view: View, count: int, usual: int, every: str) -> list[int]:
    """The numbers of the topics or classes to draw. `every` says how many there are."""
    if max(view.group, default=1) > count:
        raise ExplorerError(f"There are only {every}.")
    return list(view.group or range(1, min(usual, count) + 1))


def related_bars(
    result: Result, table: str, column: str, rows: Ints, title: str, view: View
) -> Bars:
    """Some rows' items, each with its relation, from the highest value down."""
    places, caption = first_of(len(rows), view.bars)
    rows = rows[np.argsort(-series_of(result, table, column, rows).values, kind="stable")][places]
    series = series_of(result, table, column, rows)
    names = (names_of(result, table, name, rows) for name in ("item", "relation"))
    return Bars(
        title=title,
        x_label=series.label,
        series=[series],
        categories=[f"{item} ({relation.lower()})" for item, relation in zip(*names, strict=True)],
        has_legend=False,
        caption=caption,
    )


def sweep_of(result: Result, column: str, method: str, noun: str, **rest: Any) -> Lines:
    """A score of the table `sweep` against k. The `rest` are fields of the chart."""
    series, ks = series_of(result, "sweep", column), result["sweep"].numbers("k")
    return Lines(
        title=f"{series.label} of {method}",
        x_label=f"Number of {noun}",
        y_label=series.label,
        series=[series],
        x=ks.astype(np.float64),
        names=[f"k = {k}" for k in ks.tolist()],
        has_legend=False,
        **rest,
    )


def group_series(result: Result, table: str, size: str = "documents") -> list[Series]:
    """One series for each group of a table, with its name, size and colour, for legends."""
    groups = result[table]
    rows, sizes = np.arange(len(groups)), groups.numbers(size).astype(np.float64)
    colours = groups.numbers(COLOUR.name if COLOUR.name in groups.columns else "cluster").tolist()
    return [
        Series(name, sizes[[row]], table, size, rows[[row]], 0, colours[row])
        for row, name in enumerate(names_of(result, table, "name", rows))
    ]


def captioned(*sentences: str) -> str:
    """The sentences that are not empty, each with its full stop."""
    return " ".join(each.rstrip(".") + "." for each in sentences if each)
