"""The charts of ranked search and of the document matrix."""

import numpy as np

from explorer.analyses.results import Result
from explorer.charts.options import View
from explorer.charts.parts import grid_of, names_of, series_of
from explorer.charts.specs import Chart, Lines, Series
from explorer.corpus.parts.wording import UnitText
from explorer.features.search.accuracy import JudgedFacts

_MATRIX_ROWS, _MATRIX_TERMS = 12, 24


def precision_recall(result: Result, view: View) -> Chart:
    """Interpolated precision against recall for each ranking, averaged over the queries."""
    rankings = result["curves"].names[1:] if result.facts_as(JudgedFacts)["queries"] else []
    return Lines(
        title="Precision and recall",
        x_label="Recall",
        y_label="Interpolated precision",
        x=result["curves"].numbers("recall"),
        x_scale="percent",
        series=[series_of(result, "curves", ranking) for ranking in rankings],
        caption=f"The mean of {result.facts_as(JudgedFacts)['queries']:,} queries",
    )


def matrix(result: Result, view: View) -> Chart:
    """The first rows, with the terms that weigh most in them."""
    bounds = result.arrays["bounds"][: _MATRIX_ROWS + 1]
    terms = result.arrays["terms"][: bounds[-1]]
    weights = result["cells"].numbers("weight")[: bounds[-1]]
    used, places = np.unique(terms, return_inverse=True)
    cells = np.full((len(bounds) - 1, len(used)), -1)
    cells[np.repeat(np.arange(len(bounds) - 1), np.diff(bounds)), places] = np.arange(len(terms))
    values = np.append(weights, np.nan)[cells]
    shown = np.argsort(-np.nansum(values, axis=0), kind="stable")[:_MATRIX_TERMS]
    names = names_of(result, "rows", "id", np.arange(len(cells)))
    rows, columns = len(result["rows"]), len(result["terms"])
    drawn = Series(
        "Weight", values[:, shown].ravel(), "cells", "weight", cells[:, shown].ravel(), 2
    )
    across = names_of(result, "terms", "term", used[shown])
    caption = f"{len(cells)} of {rows:,} rows and {len(shown)} of {columns:,} terms"
    return grid_of(drawn, names, across, UnitText("{Unit} matrix"), caption=caption)
