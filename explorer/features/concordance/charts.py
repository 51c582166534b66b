"""The charts of where the hits of a search fall."""

from dataclasses import replace

import numpy as np

from explorer.analyses.group_field import GroupFacts
from explorer.analyses.results import Result
from explorer.charts.by_field import group_bars, trend_of, wants_trend
from explorer.charts.options import View
from explorer.charts.parts import (
    cut_caption,
    names_of,
    series_of,
    top_bars,
)
from explorer.charts.specs import Barcode, Chart
from explorer.corpus.parts.naming import unit_plural
from explorer.corpus.parts.wording import UnitText
from explorer.errors import ExplorerError
from explorer.features.concordance.breakdown import CROSSED, BreakdownFacts, lowered
from explorer.features.concordance.dispersion import WantedFacts


def breakdown(result: Result, view: View) -> Chart:
    """Groups differ in size, so a field's are drawn by their rates."""
    facts, table = result.facts_as(GroupFacts), result["breakdown"]
    wanted = result.facts_as(BreakdownFacts)["wanted"]
    wanted = wanted if '"' in wanted else f"“{wanted}”"
    title = f"{wanted} by {lowered(table.columns['item'])}"
    if "field" not in facts:
        if view.chart == "trend":
            raise ExplorerError("A trend needs a breakdown by a field of numbers or dates.")
        bars = top_bars(result, "breakdown", [view.measure or "percent"], title, view)
        if CROSSED not in table.columns:
            return bars
        others = names_of(result, "breakdown", CROSSED, np.arange(len(bars.categories)))
        pairs = list(map(" · ".join, zip(bars.categories, others, strict=True)))
        return replace(
            bars, title=f"{title} and {lowered(table.columns[CROSSED])}", categories=pairs
        )
    every = series_of(result, "breakdown", view.measure or "per_million")
    if wants_trend(result, view):
        return trend_of(result, [every], [0], "item", title=title, y_label=every.label)
    return group_bars(result, every, "item", title, view)


def barcode(result: Result, view: View) -> Chart:
    """A dispersion plot, with a strip for each document and a stroke for each hit."""
    documents, places = result["documents"], result["hits"].numbers("place")
    rows = np.arange(min(view.bars, len(documents)))
    firsts, counts = documents.numbers("#first")[rows], documents.numbers("hits")[rows]
    return Barcode(
        title=f"Where “{result.facts_as(WantedFacts)['wanted']}” occurs",
        x_label=UnitText("Place in the {unit}"),
        series=[series_of(result, "documents", "hits", rows)],
        categories=names_of(result, "documents", "id", rows),
        places=[places[first : first + count] for first, count in zip(firsts, counts, strict=True)],
        has_legend=False,
        caption=cut_caption("first", len(rows), len(documents), unit_plural(result.unit)),
    )
