"""Pieces that many charts are made from."""

from dataclasses import replace

import numpy as np

from explorer.algorithms.arrays import Ints
from explorer.analyses.results import Result
from explorer.charts.options import View
from explorer.charts.specs import Bars, HeatMap, Series
from explorer.errors import ExplorerError, listing

NO_VALUE = "(none)"


def series_of(result: Result, table: str, column: str, rows: Ints | None = None) -> Series:
    source = result[table]
    drawable = [name for name in source.names if source.is_numeric(name)]
    if column not in drawable:
        raise ExplorerError(f"“{column}” cannot be drawn. The measures are: {listing(drawable)}.")
    rows = np.arange(len(source)) if rows is None else rows
    values = np.asarray(source.column(column, rows), np.float64)
    about = source.columns[column]
    return Series(about.label, values, table, column, rows, about.digits)


def names_of(result: Result, table: str, column: str, rows: Ints) -> list[str]:
    names = result[table].column(column, rows).to_pylist()
    return [NO_VALUE if name is None else " ".join(name.split()) for name in names]


def first_of(total: int, most: int) -> tuple[Ints, str]:
    """The rows that a chart has room for, and a caption if that is not all."""
    return np.arange(min(most, total)), f"The first {most:,} of {total:,}" if most < total else ""


def top_bars(
    result: Result, table: str, columns: list[str], title: str, view: View, names: str = "item"
) -> Bars:
    """The first rows of a table of items."""
    rows, caption = first_of(len(result[table]), view.bars)
    series = [series_of(result, table, column, rows) for column in columns]
    return Bars(
        title=title,
        x_label=series[0].label,
        y_label="",
        series=series,
        categories=names_of(result, table, names, rows),
        has_legend=len(series) > 1,
        caption=caption,
    )


def grid_of(cells: Series, rows: list[str], columns: list[str], title: str) -> HeatMap:
    """From a table that lists the cells row by row."""
    places = np.arange(len(cells.values)).reshape(len(rows), len(columns))
    return HeatMap(
        title=title,
        x_label="",
        y_label="",
        unit=cells.label,
        series=[
            replace(cells, label=name, values=cells.values[own], rows=cells.rows[own])
            for name, own in zip(rows, places, strict=True)
        ],
        categories=columns,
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
