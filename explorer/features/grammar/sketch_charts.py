"""The charts of a word sketch, and of the difference between two."""

from dataclasses import replace

import numpy as np

from explorer.algorithms.arrays import Ints, joined
from explorer.analyses.results import Result
from explorer.charts.options import View
from explorer.charts.parts import names_of, series_of, top_bars
from explorer.charts.specs import Bars, Chart
from explorer.corpus.relations.rules import PHRASES
from explorer.features.grammar.sketch import SketchFacts
from explorer.features.grammar.sketch_difference import DifferenceFacts
from explorer.features.grammar.sketch_tables import rows_by_relation

_FROM_EACH = 4  # collocates, unless there are too few relations to fill the chart


def _label(item: str, relation: str) -> str:
    if (preposition := relation.removeprefix(f"{PHRASES.of_head} ")) != relation:
        return f"{item} ({preposition} …)"
    if (preposition := relation.removeprefix(f"{PHRASES.of_dependent} ")) != relation:
        return f"{item} (… {preposition})"
    return f"{item} ({relation.lower()})"


def _bars(result: Result, groups: list[Ints], title: str, which: str, view: View) -> Bars:
    """With no series yet. A rare relation gives high scores cheaply, so the commonest lead."""
    rows, total = joined(groups)[: view.bars], len(result["relations"])
    names = (names_of(result, "relations", name, rows) for name in ("item", "relation"))
    caption = f"{len(rows)} of {total:,} collocates: the most {which} in the commonest relations"
    return Bars(
        title=title,
        categories=list(map(_label, *names)),
        caption=caption if len(rows) < total else "",
    )


def _share(relations: int, view: View) -> int:
    return max(_FROM_EACH, view.bars // max(relations, 1))


def relations(result: Result, view: View) -> Chart:
    """Bars of a lemma's best collocates, with a colour for each relation."""
    measure, every = view.measure or "log_dice", rows_by_relation(result["relations"]).values()
    whole = series_of(result, "relations", measure)
    groups = [
        own[np.argsort(-whole.values[own], kind="stable")][: _share(len(every), view)]
        for own in every
    ]
    title = f"Relations of “{result.facts_as(SketchFacts)['lemma']}”"
    return replace(
        _bars(result, groups, title, "typical", view),
        x_label=whole.label,
        series=[whole.at(joined(groups)[: view.bars])],
        groups=np.repeat(np.arange(len(groups)) + 1, list(map(len, groups)))[: view.bars],
        has_legend=False,
    )


def totals(result: Result, view: View) -> Chart:
    """Bars of how often a lemma has each relation."""
    title = f"Commonest relations of “{result.facts_as(SketchFacts)['lemma']}”"
    return top_bars(result, "totals", [view.measure or "count"], title, view, "relation")


def tags(result: Result, view: View) -> Chart:
    """Bars of how often a word has each part-of-speech tag."""
    title = f"Tags of “{result.facts_as(SketchFacts)['word']}”"
    return top_bars(result, "tags", [view.measure or "count"], title, view)


def difference(result: Result, view: View) -> Chart:
    """Paired bars for the collocates that lean most to each of two words, relation by relation."""
    facts, every = result.facts_as(DifferenceFacts), rows_by_relation(result["relations"]).values()
    words, half = (facts["a"]["lemma"], facts["b"]["lemma"]), _share(len(every), view) // 2
    groups = [np.union1d(own[:half], own[-half:]) for own in every]
    rows, measure = joined(groups)[: view.bars], view.measure or "log_dice"
    chart = _bars(result, groups, f"“{words[0]}” or “{words[1]}”", "distinctive", view)
    if axis := {"log_dice": "logDice", "count": "Count"}.get(measure):
        sides = (series_of(result, "relations", f"{measure}_{side}", rows) for side in "ab")
        series = [replace(own, label=word) for own, word in zip(sides, words, strict=True)]
        return replace(chart, x_label=axis, series=series)
    only = series_of(result, "relations", measure, rows)
    return replace(chart, x_label=only.label, series=[only], has_legend=False)
