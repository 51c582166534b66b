"""The charts that count annotation."""

from dataclasses import replace

import numpy as np

from explorer.algorithms.strings import encoded, places_in
from explorer.analyses.results import Result
from explorer.charts.options import View
from explorer.charts.parts import grid_of, top_bars
from explorer.charts.specs import Chart, Series
from explorer.features.grammar.accuracy import AccuracyFacts
from explorer.features.grammar.span_counts import SpanFacts


def span_counts(result: Result, view: View) -> Chart:
    """Bars of the commonest entities or chunks, or of their types."""
    noun, label = result.facts_as(SpanFacts)["noun"], result.facts_as(SpanFacts)["label"]
    if view.chart == "types":
        return top_bars(result, "types", [view.measure or "count"], f"Types of {noun}", view)
    title = f"Commonest {noun}" + (f" of type {label}" if label else "")
    return top_bars(result, "spans", [view.measure or "count"], title, view)


def confusion(result: Result, view: View) -> Chart:
    """The source's commonest values, on both axes."""
    table = result["confusion"]
    rows, names = encoded(table.column("gold"))
    counts, columns = table.numbers("count"), places_in(table.column("model"), names)
    totals = np.bincount(rows, counts, len(names))
    cell_of = np.full((len(names), len(names) + 1), -1)
    cell_of[rows, columns] = np.arange(len(table))
    order = np.argsort(-totals, kind="stable")[: view.bars]
    cell_of, labels = cell_of[np.ix_(order, order)], names.take(order).to_pylist()
    values = np.append(counts, np.nan)[cell_of]
    cells = Series("Share of the row", values.ravel(), "confusion", "count", cell_of.ravel(), 0)
    title = f"{result.facts_as(AccuracyFacts)['model']} against the source"
    caption = f"The {len(order)} commonest of {len(names):,}" if len(order) < len(names) else ""
    chart = grid_of(cells, labels, labels, title, x_label="Model", y_label="Source")
    return replace(chart, shares=values / totals[order, None], caption=caption)
