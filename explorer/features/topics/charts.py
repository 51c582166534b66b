"""The charts of topic models."""

from dataclasses import replace

import numpy as np

from explorer.algorithms.arrays import Ints
from explorer.analyses.results import Result
from explorer.charts.document_specs import Labelled, Pane
from explorer.charts.options import View
from explorer.charts.parts import (
    chosen_groups,
    grid_of,
    names_of,
    series_of,
    sweep_of,
    top_bars,
)
from explorer.charts.specs import Bars, Chart, Series
from explorer.errors import counted
from explorer.features.topics.analysis import TopicFacts
from explorer.features.topics.quality import OTHER_CAUTION, AlignmentFacts, SweepFacts
from explorer.features.topics.weak import explained, marked


def _names(result: Result) -> list[str]:
    rows = np.arange(len(result["topics"]))
    names = marked(names_of(result, "topics", "name", rows), result["topics"])
    return [f"{n}  {name}" for n, name in enumerate(names, 1)]


def _chosen(result: Result, view: View, usual: int) -> list[int]:
    count = len(result["topics"])
    return chosen_groups(view, count, usual, counted(count, "topic"))


def words(result: Result, view: View) -> Chart:
    """Bars of a topic's top words over their overall counts, or of loadings for LSA."""
    topic = _chosen(result, view, 1)[0]
    rows: Ints = np.flatnonzero(result["words"].numbers("topic") == topic)
    if is_lsa := result.facts_as(TopicFacts)["model"] == "lsa":
        half = max(view.bars // 2, 1)
        rows = np.union1d(rows[:half], rows[-half:])
        series = [replace(series_of(result, "words", "weight", rows), label="Loading", group=topic)]
    else:
        rows = rows[: view.bars]
        series = [
            replace(series_of(result, "words", "count", rows), label="In the scope", group=0),
            replace(series_of(result, "words", "in_topic", rows), group=topic),
        ]
    name = marked(names_of(result, "topics", "name", np.arange(topic)), result["topics"])[-1]
    return Bars(
        title=f"Topic {topic}: {name}",
        caption=explained("", [name]),
        x_label="Loading, at both poles" if is_lsa else "Occurrences",
        series=series,
        categories=names_of(result, "words", "word", rows),
        is_overlaid=True,
        has_legend=not is_lsa,
    )


def _by_topic(result: Result, column: str, title: str, view: View) -> Chart:
    chart = top_bars(result, "topics", [column], title, view, "name")
    labels = marked(chart.categories, result["topics"])
    return replace(
        chart,
        categories=labels,
        caption=explained(chart.caption, labels),
        groups=result["topics"].numbers("topic")[: view.bars],
    )


def shares(result: Result, view: View) -> Chart:
    """Bars of each topic's share of the text, or of its singular value for LSA."""
    facts = result.facts_as(TopicFacts)
    column = view.measure or ("singular_value" if facts["model"] == "lsa" else "share")
    label = series_of(result, "topics", column).label
    return _by_topic(result, column, f"{label} of each topic: {facts['title']}", view)


def mixture(result: Result, view: View) -> Chart:
    """Bars of the topic shares inferred for a typed text."""
    return _by_topic(result, "share", "The text's topics", view)


def places(result: Result, view: View) -> Chart:
    """A map of topics as discs, sized by share and near each other if they share words."""
    topics = result["topics"]
    numbers, none = topics.numbers("topic"), np.zeros(0, int)
    return Labelled(
        title=f"Topics of {result.facts_as(TopicFacts)['title']}",
        caption=explained(
            "Near topics share words. A disc's area is its topic's share.", _names(result)
        ),
        points=topics,
        table="topics",
        about="share",
        labels=_names(result),
        places=np.column_stack([topics.numbers("#x"), topics.numbers("#y")]),
        areas=topics.numbers("share"),
        panes=[Pane("", numbers, numbers, none, none, np.zeros((0, 2)))],
        has_legend=False,
    )


def sweep(result: Result, view: View) -> Chart:
    """Coherence or perplexity against the number of topics."""
    method = result.facts_as(SweepFacts)["method"]
    return sweep_of(result, view.chart or "coherence", method, "topics", from_zero=False)


def alignment(result: Result, view: View) -> Chart:
    """A heat map of cosine similarity between the topics of two models."""
    rows, cosines = np.arange(len(result["pairs"])), result.arrays["cosines"].astype(np.float64)
    cells = Series("Similarity", cosines.ravel(), "pairs", "similarity", rows.repeat(len(rows)), 2)
    ours, theirs = (names_of(result, "pairs", name, rows) for name in ("name", "other_name"))
    title = "Topics and their partners"
    first, second = result.facts_as(AlignmentFacts)["titles"]
    ours, theirs = (
        marked(ours, result["pairs"]),
        marked(theirs, result["pairs"], OTHER_CAUTION.name),
    )
    grid = grid_of(cells, ours, theirs, title, y_label=first, x_label=second, shares=cosines)
    return replace(grid, caption=explained("", ours + theirs))
