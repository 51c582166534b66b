"""The charts that compare clusterings."""

import numpy as np

from explorer.algorithms.clustering.trees import Tree
from explorer.analyses.group_columns import COLOUR
from explorer.analyses.results import Result
from explorer.charts.document_specs import CutTree, FacingTrees, Ribbons
from explorer.charts.options import View
from explorer.charts.parts import first_of, names_of, series_of
from explorer.charts.specs import Bars, Chart, HeatMap, Series
from explorer.errors import ExplorerError
from explorer.features.clusters.agreement import SOURCE, TARGET, ComparedFacts, OverlapFacts
from explorer.features.clusters.charts import group_series, legend_caption
from explorer.features.clusters.flow import STACKING
from explorer.features.clusters.reruns import StabilityFacts, TreePairFacts

_MOST_RIBBONS = 1200


def _without_common_start(titles: list[str]) -> tuple[str, list[str]]:
    """Runs of one algorithm differ only in their endings."""
    starts = {title.partition(", ")[0] if ", " in title else "" for title in titles}
    start = starts.pop() if len(starts) == 1 else ""
    return start, [title.removeprefix(f"{start}, ") for title in titles]


def flow(result: Result, view: View) -> Chart:
    """An alluvial diagram of how documents move from one clustering to the next."""
    ribbons, groups, titles = (
        result["ribbons"],
        result["groups"],
        result.facts_as(ComparedFacts)["compared"],
    )
    parts = [ribbons.numbers(name) for name in (SOURCE.name, TARGET.name, "documents")]
    shown = np.argsort(-parts[2], kind="stable")[:_MOST_RIBBONS]
    start, endings = _without_common_start(titles)
    return Ribbons(
        title="How documents move between clusterings",
        x_label=start,
        y_label="",
        series=group_series(result, "groups"),
        titles=endings,
        columns=np.array([titles.index(t) for t in groups.column("clustering").to_pylist()], int),
        stacking=groups.numbers(STACKING.name),
        flows=np.column_stack([*parts, np.arange(len(ribbons))])[shown],
        has_legend=False,
        caption=(
            f"The widest {len(shown):,} of {len(ribbons):,} ribbons"
            if len(shown) < len(ribbons)
            else ""
        ),
    )


def contingency(result: Result, view: View) -> Chart:
    """A heat map of the documents that two clusterings' clusters share, matches aligned."""
    cells, (first, second) = result["cells"], result.facts_as(OverlapFacts)["pair"]
    partners, numbers = result.arrays["partners"], result["groups"].numbers("cluster")
    split = len(numbers) - len(partners)
    rows = np.arange(min(split, view.bars))
    # Each column stands under its partner, so that agreement lies on the diagonal.
    ranks = np.where(partners > 0, partners, np.inf)
    columns = split + np.argsort(ranks, kind="stable")[: view.bars]
    cell_of = np.full((split, len(partners)), -1)
    cell_of[cells.numbers(SOURCE.name), cells.numbers(TARGET.name) - split] = np.arange(len(cells))
    counts = np.append(cells.numbers("documents"), np.nan)[cell_of]
    shares = counts / np.nansum(counts, axis=1, keepdims=True).clip(1)
    shown = np.ix_(rows, columns - split)
    is_cut = len(rows) + len(columns) < len(numbers)
    return HeatMap(
        title="Documents in both",
        x_label=second,
        y_label=first,
        unit="Share of the row",
        series=[
            Series(name, counts[shown][row], "cells", "documents", cell_of[shown][row], 0)
            for row, name in enumerate(names_of(result, "groups", "name", rows))
        ],
        categories=names_of(result, "groups", "name", columns),
        shares=shares[shown],
        caption=(
            f"{len(rows)} of {split:,} rows, {len(columns)} of {len(partners):,} columns"
            if is_cut
            else ""
        ),
    )


def matrix(result: Result, view: View) -> Chart:
    """A symmetric heat map of an agreement score between every two clusterings."""
    scores, titles = (
        series_of(result, "pairs", view.measure or "ari"),
        result.facts_as(ComparedFacts)["compared"],
    )
    pair_of = np.full((len(titles), len(titles)), -1)
    pair_of[np.triu_indices(len(titles), 1)] = scores.rows
    pair_of = np.maximum(pair_of, pair_of.T)
    values = np.append(scores.values, np.nan)[pair_of]
    start, endings = _without_common_start(titles)
    return HeatMap(
        title=f"Agreement by {scores.label}",
        x_label=start,
        y_label="",
        unit=scores.label,
        series=[
            Series(name, values[row], "pairs", scores.column, pair_of[row], 2)
            for row, name in enumerate(endings)
        ],
        categories=endings,
        shares=values.clip(0, 1),
    )


def stability(result: Result, view: View) -> Chart:
    """Bars of each cluster's mean Jaccard overlap over repeated runs."""
    table = result["clusters"]
    clusters = np.flatnonzero(table.numbers("cluster") > 0)
    places, caption = first_of(len(clusters), view.bars)
    rows = clusters[places]
    owners, names = (names_of(result, "clusters", name, rows) for name in ("clustering", "name"))
    if not (is_one := len(set(owners)) == 1):
        names = [f"{o}: {n.partition(', ')[0]}" for o, n in zip(owners, names, strict=True)]
    over = result.facts_as(StabilityFacts)["over"]
    return Bars(
        title=f"Stability of {owners[0] if is_one else 'clusters'} over {over}",
        x_label="Mean Jaccard overlap",
        y_label="",
        series=[series_of(result, "clusters", view.measure or "stability", rows)],
        categories=names,
        groups=table.numbers(COLOUR.name)[rows],
        has_legend=False,
        caption=caption,
    )


def trees(result: Result, view: View) -> Chart:
    """A tanglegram: two dendrograms face to face, with their shared documents linked."""
    facts, arrays, links = result.facts_as(TreePairFacts), result.arrays, result["links"]
    if not len(links):
        raise ExplorerError("The two trees have no document of the scope in common.")

    def side(place: int) -> CutTree:
        own = {name[2:]: values for name, values in arrays.items() if name[0] == "ab"[place]}
        tree = Tree(*(own[part] for part in Tree._fields))
        names = facts["names"][place]
        return CutTree(
            tree, facts["ks"][place], own["documents"][tree.order], names, own["colours"]
        )

    names, one = facts["names"][0][1:], np.ones(1)
    return FacingTrees(
        title="Two trees face to face",
        x_label="",
        y_label="",
        series=[Series(n, one, "", "", np.zeros(1, int), 0, g) for g, n in enumerate(names, 1)],
        sides=(side(0), side(1)),
        titles=facts["pair"],
        links=np.column_stack([links.numbers("a"), links.numbers("b")]),
        caption=" ".join([*facts["cautions"], *legend_caption(len(names))]),
    )
