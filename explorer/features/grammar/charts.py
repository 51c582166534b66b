"""The charts that count annotation."""

from dataclasses import replace

import numpy as np

from explorer.algorithms.strings import encoded, places_in
from explorer.analyses.results import Result
from explorer.charts.options import View
from explorer.charts.parts import (
    cut_caption,
    grid_of,
    related_bars,
    related_names,
    series_of,
    top_bars,
)
from explorer.charts.specs import Bars, Chart, Series
from explorer.features.grammar.accuracy import AccuracyFacts
from explorer.features.grammar.sketch import SketchFacts
from explorer.features.grammar.sketch_difference import DifferenceFacts
from explorer.features.grammar.span_counts import SpanFacts


def span_counts(result: Result, view: View) -> Chart:
    """Bars of the commonest entities or chunks, or of their types."""
    noun, label = result.facts_as(SpanFacts)["noun"], result.facts_as(SpanFacts)["label"]
    if view.chart == "types":
        return top_bars(result, "types", [view.measure or "count"], f"Types of {noun}", view)
    title = f"Commonest {noun}" + (f" of type {label}" if label else "")
    return top_bars(result, "spans", [view.measure or "count"], title, view)


def tags(result: Result, view: View) -> Chart:
    """Bars of how often a word has each part-of-speech tag."""
    title = f"Tags of “{result.facts_as(SketchFacts)['word']}”"
    return top_bars(result, "tags", [view.measure or "count"], title, view)


def relations(result: Result, view: View) -> Chart:
    """Bars of a lemma's partners in dependency relations, by logDice by default."""
    rows = np.arange(len(result["relations"]))
    title = f"Relations of “{result.facts_as(SketchFacts)['lemma']}”"
    return related_bars(result, "relations", view.measure or "log_dice", rows, title, view)


def totals(result: Result, view: View) -> Chart:
    """Bars of how often a lemma has each relation."""
    title = f"Commonest relations of “{result.facts_as(SketchFacts)['lemma']}”"
    return top_bars(result, "totals", [view.measure or "count"], title, view, "relation")


def difference(result: Result, view: View) -> Chart:
    """Paired bars for the collocates that lean most to each of two words."""
    facts, leaning = result.facts_as(DifferenceFacts), result["relations"].numbers("leaning")
    words, order = (facts["a"]["lemma"], facts["b"]["lemma"]), np.argsort(-leaning, kind="stable")
    half = max(view.bars // 2, 1)
    rows = np.append(order[leaning[order] >= 0][:half], order[leaning[order] < 0][-half:])
    measure = view.measure or "log_dice"
    names = [f"{measure}_{side}" if measure in ("log_dice", "count") else measure for side in "ab"]
    series = [series_of(result, "relations", name, rows) for name in dict.fromkeys(names)]
    if is_paired := len(series) > 1:
        series = [replace(own, label=word) for own, word in zip(series, words, strict=True)]
    return Bars(
        title=f"“{words[0]}” or “{words[1]}”",
        x_label={"log_dice": "logDice", "count": "Count"}.get(measure, series[0].label),
        series=series,
        categories=related_names(result, "relations", rows),
        has_legend=is_paired,
        caption=cut_caption("most distinctive", len(rows), len(leaning)),
    )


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
