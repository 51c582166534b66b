"""Choosing what the window counts as one, and trying out a kind of part."""

from dataclasses import dataclass, replace

import numpy as np

from explorer.algorithms.arrays import segment_of
from explorer.analyses.base import Context
from explorer.corpus.index import Index
from explorer.corpus.parts.kinds import attribute_names, kind_named, units_of
from explorer.corpus.parts.rules import PartRule
from explorer.project.snapshots import CorpusRef, snapshot
from explorer.tasks.base import Task
from explorer.tasks.opening import CorpusInfo, describe_available

FEW_DOCUMENTS = 3  # too few to cluster, to map or to measure dispersion by
_DIVISIONS = ("chapter", "scene", "section", "speech")
_LONG_TEXT = 5000  # tokens in a document, on average
_LEAST_SHARE = 0.9  # of the tokens, that the parts must hold
_EXAMPLES, _EXAMPLE_BYTES = 30, 600


def fitting_unit(index: Index) -> str:
    """For a very few documents: the largest parts that are enough and hold nearly all the text."""
    if len(index) > FEW_DOCUMENTS:
        return ""
    is_long = len(index.tokens) >= _LONG_TEXT * max(len(index), 1)
    for kind in (*_DIVISIONS, *(("paragraph", "sentence") if is_long else ())):
        if kind_named(index, kind):
            parts = units_of(index, kind).stretches
            holds_enough = (parts.lasts - parts.firsts).sum() >= _LEAST_SHARE * len(index.tokens)
            if holds_enough and parts.size > max(FEW_DOCUMENTS, len(index)):
                return kind
    return ""


def in_unit(corpus: CorpusInfo, unit: str | None) -> CorpusInfo:
    """A corpus as it was opened, in another unit if it has that. None chooses one that fits."""
    ref = corpus.ref.per(fitting_unit(corpus.ref.open()) if unit is None else unit)
    kept = ("address", "notes", "has_skipped", "is_new")
    return replace(describe_available(ref), **{name: getattr(corpus, name) for name in kept})


@dataclass(frozen=True)
class PartsPreview:
    """`rows` are the first parts: their document, words, attributes and opening."""

    count: int
    share: float  # of the corpus's tokens
    attributes: list[str]
    rows: list[list[str]]


@dataclass(frozen=True)
class PreviewParts(Task):
    """Returns what a rule would make, which is not stored."""

    is_quick = False

    ref: CorpusRef
    rule: PartRule

    def run(self, context: Context) -> PartsPreview:
        index, name = snapshot(self.ref.per("")).index, "tried out"
        index = index.with_rules({**index.part_rules, name: self.rule})
        units = units_of(index, name)
        parts = units.stretches
        first = parts.take(np.arange(min(parts.size, _EXAMPLES)))
        names = attribute_names(index, name)[1:]
        ids = index.metadata.ids.take(segment_of(index.text_bounds, first.starts)).to_pylist()
        values = [units.attribute(each).values[:_EXAMPLES].to_pylist() for each in names]
        rows = [
            [
                ids[row],
                f"{np.count_nonzero(index.are_words(index.tokens[low:high])):,}",
                *("" if own[row] is None else str(own[row]) for own in values),
                index.text[start:end][:_EXAMPLE_BYTES].tobytes().decode(errors="ignore"),
            ]
            for row, (_, start, end, low, high) in enumerate(zip(*first, strict=True))
        ]
        share = int((parts.lasts - parts.firsts).sum()) / max(len(index.tokens), 1)
        return PartsPreview(parts.size, share, [n.removeprefix(f"{name}.") for n in names], rows)
