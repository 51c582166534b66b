"""The charts of authorship: margins and errors, the rolling view, trees, maps and Zeta."""

from dataclasses import replace
from typing import Any

import numpy as np

from explorer.algorithms.arrays import Ints, ratio
from explorer.algorithms.clustering.trees import Tree
from explorer.analyses.columns import DOCUMENT
from explorer.analyses.group_columns import CALLED, COLOUR, MOST_NAMED
from explorer.analyses.results import Result
from explorer.charts.document_specs import (
    Biplot,
    Branches,
    ConsensusTree,
    CutTree,
    Pane,
    Plane,
    leaf_name,
)
from explorer.charts.estimate_specs import Intervals
from explorer.charts.options import View
from explorer.charts.parts import (
    INTERVALS,
    captioned,
    cut_caption,
    first_of,
    grid_of,
    group_series,
    names_of,
    series_of,
)
from explorer.charts.specs import Bars, Chart, Lines
from explorer.corpus.parts.naming import counted_units, unit_plural
from explorer.errors import ExplorerError, counted
from explorer.features.authorship.attribution import WRONG_MARGIN, AttributionFacts
from explorer.features.authorship.components import PlaceFacts
from explorer.features.authorship.rolling import RollingFacts
from explorer.features.authorship.trees import SUPPORT, TreeFacts
from explorer.features.authorship.zeta import ZetaFacts

_MOST_AUTHORS, _MOST_LINES, _MOST_NAMED_POINTS = 40, 4, 60
_NOTHING = "There is nothing to draw."


def _texts(count: int, result: Result) -> str:
    is_cut = result.facts["is_cut"]
    return counted(count, "sample") if is_cut else counted_units(count, result.unit)


def _called(result: Result, table: str, rows: Ints) -> list[str]:
    return names_of(
        result, table, CALLED.name if CALLED.name in result[table].columns else "id", rows
    )


def margins(result: Result, view: View) -> Chart:
    """The margins of the texts whose author is unknown or, if all are known, the narrowest.

    Among many mistakes those would all be 0, and the widest of the mistakes tell more.
    """
    table, column = result["documents"], result.facts_as(AttributionFacts)["column"]
    values = table.numbers("margin")
    unknown = np.flatnonzero(np.asarray(table.column(column).is_null()) & np.isfinite(values))
    # A text whose author has no other cannot be given rightly, so its margin tells nothing.
    tested = np.flatnonzero(np.asarray(table.column("right").is_valid()))
    rows = next(filter(len, (unknown, tested)), np.flatnonzero(np.isfinite(values)))
    if not len(rows):
        raise ExplorerError("A margin needs two candidates.")
    is_wrong = np.array([each is False for each in table.column("right").to_pylist()])
    kind, which, way = (
        ("unknown", "widest", -1) if len(unknown) else ("least certain", "narrowest", 1)
    )
    if not len(unknown) and is_wrong.sum() > view.bars:
        kind, which, way, rows = "wrongly attributed", "widest", -1, np.flatnonzero(is_wrong)
    shown = rows[np.argsort(way * values[rows], kind="stable")[: view.bars]]
    nearest = names_of(result, "documents", "nearest", shown)
    names = zip(_called(result, "documents", shown), nearest, is_wrong[shown].tolist(), strict=True)
    wrong = result["summary"].value(WRONG_MARGIN.name, 0)
    return Bars(
        title=f"Nearest author of the {kind} {unit_plural(result.unit)}",
        x_label="Margin over the runner-up",
        series=[series_of(result, "documents", "margin", shown)],
        categories=[f"{name} → {author}{' (wrong)' * errs}" for name, author, errs in names],
        groups=table.numbers(COLOUR.name)[shown],
        reference=None if wrong is None else (wrong, "Widest margin of a wrong answer in the test"),
        has_legend=False,
        caption=cut_caption(which, len(shown), len(rows)),
    )


def confusion(result: Result, view: View) -> Chart:
    """Whom the test gave each author's texts to, shaded by the share of the row."""
    count = result.facts_as(AttributionFacts)["candidates"]
    cells = result["confusion"].numbers("documents").reshape(count, count)
    if not cells.any():
        raise ExplorerError("Nothing could be tested. That takes two works by one author.")
    involved = np.flatnonzero(cells.sum(axis=0) + cells.sum(axis=1))
    places, caption = first_of(len(involved), _MOST_AUTHORS)
    rows = involved[places]
    names = names_of(result, "confusion", "nearest", rows)
    series = series_of(result, "confusion", "documents", (rows[:, None] * count + rows).ravel())
    shares = np.nan_to_num(ratio(cells, cells.sum(axis=1, keepdims=True)))[np.ix_(rows, rows)]
    return grid_of(
        series,
        names,
        names,
        "Each known work, held out in turn",
        x_label="Nearest author",
        y_label="True author",
        shares=shares,
        scale=("Share of the row:  0", "1"),
        caption=caption,
    )


def rolling(result: Result, view: View) -> Chart:
    """A line of Deltas for each of the authors who are most often, or else on average, nearest."""
    facts, windows = result.facts_as(RollingFacts), result["windows"]
    count = len(facts["colours"])
    deltas = result["distances"].numbers("delta").reshape(len(windows), count)
    if not np.isfinite(deltas).any():
        raise ExplorerError(_NOTHING)
    wins = np.bincount(deltas.argmin(axis=1), minlength=count)
    shown = np.lexsort([deltas.mean(axis=0), -wins])[:_MOST_LINES]
    series = [
        replace(
            series_of(result, "distances", "delta", np.arange(len(windows)) * count + number),
            label=name,
            group=facts["colours"][number],
        )
        for number, name in zip(
            shown.tolist(), names_of(result, "distances", "candidate", shown), strict=True
        )
    ]
    firsts, lasts = windows.numbers("first"), windows.numbers("last")
    return Lines(
        title=f"Style along “{facts['text']}”",
        x_label="Words into the text, at the window's middle",
        y_label="Delta",
        series=series,
        x=(firsts + lasts) / 2,
        names=[f"Words {first:,} to {last:,}" for first, last in zip(firsts, lasts, strict=True)],
        from_zero=False,
        caption=captioned(
            "The lowest line is the nearest author",
            cut_caption("nearest", len(shown), count, "authors"),
        ),
    )


def _branches(result: Result, title: str, *caption: str) -> dict[str, Any]:
    """What both kinds of tree have."""
    if not len(leaves := result["leaves"]):
        raise ExplorerError(_NOTHING)
    facts, strip = result.facts_as(TreeFacts), result.arrays.get("strip")
    shape = Tree(*(result.arrays[part] for part in Tree._fields))
    names, is_small = facts["names"], len(leaves) <= MOST_NAMED
    leaf_names = [leaf_name(leaves, row) for row in range(len(leaves) * is_small)]
    documents = leaves.numbers(DOCUMENT.name)
    has_strip = 0 < len(result["authors"]) <= MOST_NAMED
    return {
        "title": f"{title} of {_texts(len(leaves), result)}: {facts['about']}",
        "series": group_series(result, "authors", "samples") if has_strip else [],
        "cut": CutTree(shape, len(names) - 1, documents, names, None, leaf_names),
        "leaves": leaves,
        "strip": strip if has_strip else None,
        "has_legend": has_strip,
        "caption": captioned(
            *caption,
            "The leaves are bundled into branches" * (not is_small),
            f"The strip shows {facts['field']}" * has_strip,
        ),
    }


def tree(result: Result, view: View) -> Chart:
    """The dendrogram, with a strip of the authors."""
    return Branches(x_label="Height", **_branches(result, "Tree"))


def consensus(result: Result, view: View) -> Chart:
    """The consensus tree, with each branch's support."""
    dots = (
        "A filled dot marks a branch that all the trees have. Numbers are percentages of the trees"
    )
    parts = _branches(result, "Consensus", dots, "Lengths mean nothing")
    if (cut := parts["cut"]).k == 1:
        parts["cut"] = replace(cut, names=["", ""])
    return ConsensusTree(support=result["merges"].numbers(SUPPORT.name), **parts)


def _scatter(result: Result, title: str, caption: str) -> Plane:
    if not len(points := result["points"]) or not len(result["words"]):
        raise ExplorerError(_NOTHING)
    facts, rows, groups = result.facts_as(PlaceFacts), result.arrays["rows"], result["authors"]
    places = np.column_stack([points.numbers(axis) for axis in "xy"])
    series = group_series(result, "authors", "samples")[:MOST_NAMED]
    named = np.flatnonzero(groups.numbers("samples")[:MOST_NAMED])
    colours = np.append(groups.numbers(COLOUR.name), 1)[rows] * (rows < MOST_NAMED)
    # Not by `group_means`, whose import of SciPy would stall the window.
    anchors = np.reshape([places[rows == row].mean(axis=0) for row in named], (-1, 2))
    labels = _called(result, "points", np.arange(len(points) * (len(points) <= _MOST_NAMED_POINTS)))
    if facts["is_cut"]:
        labels = [
            f"{name} ({n})" for name, n in zip(labels, points.numbers("sample"), strict=False)
        ]
    return Plane(
        labels=labels,
        title=f"{title} of {_texts(len(points), result)}",
        x_label=facts["axes"][0],
        y_label=facts["axes"][1],
        series=series,
        points=points,
        places=places,
        panes=[Pane("", rows, colours, named, named, anchors)],
        has_legend=bool(series),
        caption=captioned(caption, cut_caption("first", len(series), len(groups), "have colours")),
    )


def texts(result: Result, view: View) -> Chart:
    """The texts on two principal components."""
    return _scatter(result, "PCA", f"By the z-scores of {result.facts_as(PlaceFacts)['about']}")


def loadings(result: Result, view: View) -> Chart:
    """The words by their correlation with those components, the commonest first."""
    if not len(words := result["words"]):
        raise ExplorerError(_NOTHING)
    places = np.column_stack([words.numbers(axis) for axis in "xy"])
    facts, ones, none = result.facts_as(PlaceFacts), np.ones(len(words), int), np.zeros(0, int)
    return Biplot(
        title=f"Loadings of {facts['about']}",
        x_label=facts["axes"][0],
        y_label=facts["axes"][1],
        points=words,
        table="words",
        about="count",
        labels=names_of(result, "words", "item", np.arange(len(words))),
        places=places,
        panes=[Pane("", ones, ones, none, none, np.zeros((0, 2)))],
        most_labels=len(words),
        has_legend=False,
        caption="Texts that lie on a word's side of the map use it more. The commonest words that "
        "have room are named.",
    )


def markers(result: Result, view: View) -> Chart:
    """The words at both ends of Zeta, with their intervals."""
    total, (first, second) = len(result["words"]), result.facts_as(ZetaFacts)["sides"]
    rows, half = np.arange(total), (view.bars + 1) // 2
    rows = rows[(rows < half) | (rows >= total - half)]
    return Intervals(
        title=f"The words that {first} and {second} favour",
        x_label=f"Zeta: above 0 for {first}, below for {second}",
        series=[series_of(result, "words", "zeta", rows)],
        categories=names_of(result, "words", "item", rows),
        reference=0,
        caption=captioned(cut_caption("outermost", len(rows), total), INTERVALS),
    )


def segments(result: Result, view: View) -> Chart:
    """Every segment by how many of each side's favourite words it has."""
    caveat = "The two sides chose these words, so they lie farther apart than new texts would"
    return _scatter(result, "Zeta", captioned(f"By {result.facts_as(PlaceFacts)['about']}", caveat))
