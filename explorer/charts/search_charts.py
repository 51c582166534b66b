"""The charts of the analyses that search."""

from dataclasses import replace

import numpy as np

from explorer.analyses.results import Result
from explorer.charts.options import View
from explorer.charts.parts import highest_bars, names_of, series_of, top_bars, trend_of
from explorer.charts.specs import Barcode, Bars, Chart, HeatMap, Lines, Series
from explorer.errors import ExplorerError

_MATRIX_ROWS, _MATRIX_TERMS = 12, 24


def breakdown(result: Result, view: View) -> Chart:
    """Groups differ in size, so a field's are drawn by their rates."""
    facts, table = result.facts, result["breakdown"]
    wanted = facts["wanted"] if '"' in facts["wanted"] else f"“{facts['wanted']}”"
    title = f"{wanted} by {table.columns['item'].label.lower()}"
    if "field" not in facts:
        if view.chart == "trend":
            raise ExplorerError("A trend needs a breakdown by a field of numbers or dates.")
        return top_bars(result, "breakdown", [view.measure or "hits"], title, view)
    every = series_of(result, "breakdown", view.measure or "per_million")
    if view.chart == "trend" or (not view.chart and facts["kind"] != "text"):
        trend = trend_of(result, "breakdown", [every.column], title, every.label, "item")
        return replace(trend, has_legend=False)
    if facts["kind"] != "text":
        return top_bars(result, "breakdown", [every.column], title, view)
    return highest_bars(result, every, "item", title, view)


def barcode(result: Result, view: View) -> Chart:
    documents, places = result["documents"], result["hits"].numbers("place")
    rows = np.arange(min(view.bars, len(documents)))
    firsts, counts = documents.numbers("#first")[rows], documents.numbers("hits")[rows]
    return Barcode(
        title=f"Where “{result.facts['wanted']}” occurs",
        x_label="Place in the document",
        y_label="",
        series=[series_of(result, "documents", "hits", rows)],
        categories=names_of(result, "documents", "id", rows),
        places=[places[first : first + count] for first, count in zip(firsts, counts, strict=True)],
        has_legend=False,
        caption=f"The first {len(rows):,} of {len(documents):,} documents"
        * (len(rows) < len(documents)),
    )


def collocates(result: Result, view: View) -> Chart:
    title = f"Collocates of “{result.facts['wanted']}”"
    return top_bars(result, "collocates", [view.measure or result.facts["score"]], title, view)


def two_words(result: Result, view: View) -> Chart:
    leaning, names = result["collocates"].numbers("leaning"), result.facts["names"]
    half = max(view.bars // 2, 1)
    rows = np.append(np.flatnonzero(leaning >= 0)[:half], np.flatnonzero(leaning < 0)[-half:])
    sides = [series_of(result, "collocates", f"log_dice_{letter}", rows) for letter in "ab"]
    return Bars(
        title=f"“{names[0]}” or “{names[1]}”",
        x_label="logDice",
        y_label="",
        series=[replace(side, label=name) for side, name in zip(sides, names, strict=True)],
        categories=names_of(result, "collocates", "item", rows),
        caption=f"The {len(rows)} of {len(leaning):,} that lean most" * (len(rows) < len(leaning)),
    )


def phrases(result: Result, view: View) -> Chart:
    return top_bars(
        result, "phrases", [view.measure or result.facts["score"]], "Strongest phrases", view
    )


def keywords(result: Result, view: View) -> Chart:
    title = f"Keywords against {result.facts['reference']}"
    return top_bars(result, "keywords", [view.measure or result.facts["score"]], title, view)


def precision_recall(result: Result, view: View) -> Chart:
    rankings = result["curves"].names[1:] if result.facts["queries"] else []
    return Lines(
        title="Precision and recall",
        x_label="Recall",
        y_label="Interpolated precision",
        x=result["curves"].numbers("recall"),
        x_scale="percent",
        series=[series_of(result, "curves", ranking) for ranking in rankings],
        caption=f"The mean of {result.facts['queries']:,} queries",
    )


def matrix(result: Result, view: View) -> Chart:
    """The first rows, with the terms that weigh most in them."""
    bounds = result.arrays["bounds"][: _MATRIX_ROWS + 1]
    terms, weights = (
        result.arrays["terms"][: bounds[-1]],
        result["cells"].numbers("weight")[: bounds[-1]],
    )
    used, places = np.unique(terms, return_inverse=True)
    cells = np.full((len(bounds) - 1, len(used)), -1)
    cells[np.repeat(np.arange(len(bounds) - 1), np.diff(bounds)), places] = np.arange(len(terms))
    values = np.append(weights, np.nan)[cells]
    shown = np.argsort(-np.nansum(values, axis=0), kind="stable")[:_MATRIX_TERMS]
    names = names_of(result, "rows", "id", np.arange(len(cells)))
    rows, columns = len(result["rows"]), len(result["terms"])
    return HeatMap(
        title="Document matrix",
        x_label="",
        y_label="",
        unit="Weight",
        series=[
            Series(name, values[row, shown], "cells", "weight", cells[row, shown], 2)
            for row, name in enumerate(names)
        ],
        categories=names_of(result, "terms", "term", used[shown]),
        caption=f"{len(cells)} of {rows:,} rows and {len(shown)} of {columns:,} terms",
    )
