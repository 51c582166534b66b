"""The chart of keywords."""

from explorer.analyses.results import Result
from explorer.charts.options import View
from explorer.charts.parts import top_bars
from explorer.charts.specs import Chart
from explorer.features.keywords.analysis import KeywordFacts


def keywords(result: Result, view: View) -> Chart:
    """Bars of the top keywords against the reference, by keyness or a chosen measure."""
    title = f"Keywords against {result.facts_as(KeywordFacts)['reference']}"
    return top_bars(
        result, "keywords", [view.measure or result.facts_as(KeywordFacts)["score"]], title, view
    )
