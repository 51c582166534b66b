"""The charts of collocates and phrases."""

from dataclasses import replace

import numpy as np

from explorer.analyses.results import Result
from explorer.charts.options import View
from explorer.charts.parts import names_of, series_of, top_bars
from explorer.charts.specs import Bars, Chart
from explorer.features.collocates.analysis import CollocateFacts
from explorer.features.collocates.phrases import PhraseFacts
from explorer.features.collocates.two_words import TwoWordFacts


def collocates(result: Result, view: View) -> Chart:
    """Bars of a search's top collocates, by the ranking score or a chosen measure."""
    facts = result.facts_as(CollocateFacts)
    title = f"Collocates of “{facts['wanted']}”"
    return top_bars(result, "collocates", [view.measure or facts["score"]], title, view)


def two_words(result: Result, view: View) -> Chart:
    """Paired logDice bars for the collocates that lean most to each of two words."""
    leaning, names = result["collocates"].numbers("leaning"), result.facts_as(TwoWordFacts)["names"]
    half = max(view.bars // 2, 1)
    rows = np.append(np.flatnonzero(leaning >= 0)[:half], np.flatnonzero(leaning < 0)[-half:])
    sides = [series_of(result, "collocates", f"log_dice_{letter}", rows) for letter in "ab"]
    return Bars(
        title=f"“{names[0]}” or “{names[1]}”",
        x_label="logDice",
        series=[replace(side, label=name) for side, name in zip(sides, names, strict=True)],
        categories=names_of(result, "collocates", "item", rows),
        caption=(
            f"The {len(rows)} of {len(leaning):,} that lean most"
            if len(rows) < len(leaning)
            else ""
        ),
    )


def phrases(result: Result, view: View) -> Chart:
    """Bars of the most strongly associated n-grams, by the ranking or a chosen measure."""
    measure = view.measure or result.facts_as(PhraseFacts)["score"]
    return top_bars(result, "phrases", [measure], "Strongest phrases", view)
