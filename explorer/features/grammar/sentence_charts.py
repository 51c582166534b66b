"""Pictures of annotated text: tagged words, dependency arcs and phrase trees."""

import numpy as np

from explorer.algorithms.arrays import positions_in
from explorer.analyses.results import Result
from explorer.charts.options import View
from explorer.charts.sheet_specs import Arcs, PhraseTree, TaggedWords
from explorer.charts.specs import Chart, Series
from explorer.features.grammar.passage import ExcerptFacts
from explorer.features.grammar.views import ConstituentFacts, TitledFacts

# So that a common type has the same colour in every text.
_USUAL_LABELS = (
    *("PERSON", "ORG", "GPE", "DATE", "NORP", "CARDINAL", "LOC", "MONEY", "PERCENT", "TIME"),
    *("ORDINAL", "QUANTITY", "FAC", "PRODUCT", "EVENT", "WORK_OF_ART", "LAW", "LANGUAGE"),
)
_COLOURS = {label: number for number, label in enumerate(_USUAL_LABELS, start=1)}
_COLOURS |= {"PER": 1, "MISC": 4, "NP": 1, "VP": 2, "PP": 3, "ADJP": 4, "ADVP": 5, "SBAR": 6}


def _where(result: Result) -> str:
    facts = result.facts_as(ExcerptFacts)
    first, last, _ = facts["sentences"]
    place = f"sentence {first}" if last <= first else f"sentences {first} to {last}"
    return f" of {facts['document']}, {place}" if facts["document"] else ""


def _texts(result: Result, table: str, column: str) -> list[str]:
    return [" ".join(text[:60].split()) for text in result[table].column(column).to_pylist()]


def _meaning(value: str, meaning: str) -> str:
    return f"{value}: {meaning}" if meaning else value


def _about_words(result: Result) -> list[str]:
    columns = (result["tokens"].column(n).to_pylist() for n in ("word", "lemma", "tag", "meaning"))
    return [
        f"{word}{f' ({lemma})' * (lemma not in ('', word))}\n{_meaning(tag, meaning)}"
        for word, lemma, tag, meaning in zip(*columns, strict=True)
    ]


def words(result: Result, view: View) -> Chart:
    """Running text with each word's tag, and entities or chunks coloured by type."""
    marked, about = result["spans"].rows(), _about_words(result)
    firsts, ends = result["spans"].numbers("first"), result["spans"].numbers("last") + 1
    spans = np.full(len(about), -1)
    spans[positions_in(firsts, ends)] = np.repeat(np.arange(len(marked)), ends - firsts)
    for span in marked:
        for row in range(span["first"], span["last"] + 1):
            about[row] += f"\n{_meaning(span['label'], span['meaning'])}"
    labels = sorted({span["label"] for span in marked}, key=lambda n: (_COLOURS.get(n, 99), n))
    free = (
        number for number in range(1, 99 + len(labels)) if number not in map(_COLOURS.get, labels)
    )
    nothing = np.zeros(1, int)
    return TaggedWords(
        title=result.facts_as(TitledFacts)["title"] + _where(result),
        series=[
            Series(n, np.ones(1), "", "", nothing, 0, _COLOURS.get(n) or next(free)) for n in labels
        ],
        words=_texts(result, "tokens", "word"),
        about=about,
        tags=_texts(result, "tokens", "tag"),
        sentences=result["tokens"].numbers("sentence"),
        spans=spans,
        kinds=np.array([labels.index(span["label"]) for span in marked], int),
        has_legend=bool(labels),
    )


def arcs(result: Result, view: View) -> Chart:
    """A sentence's dependency parse, drawn as labelled arcs over its words."""
    relations = _texts(result, "tokens", "dep")
    meanings = map(_meaning, relations, result["tokens"].column("relation_meaning").to_pylist())
    return Arcs(
        title=f"Dependencies{_where(result)}",
        words=_texts(result, "tokens", "word"),
        about=list(map("{}\n{}".format, _about_words(result), meanings)),
        tags=_texts(result, "tokens", "tag"),
        heads=result["tokens"].numbers("head").tolist(),
        relations=relations,
        has_legend=False,
    )


def tree(result: Result, view: View) -> Chart:
    """A sentence's constituency tree, captioned with where the parse came from."""
    labels = _texts(result, "nodes", "label")
    return PhraseTree(
        title=f"Phrases{_where(result)}",
        words=labels,
        about=list(map(_meaning, labels, result["nodes"].column("meaning").to_pylist())),
        table="nodes",
        parents=result["nodes"].numbers("parent").tolist(),
        has_legend=False,
        caption=result.facts_as(ConstituentFacts)["origin"],
    )
