"""Every token of a scope with its annotation, and every entity and chunk."""

from typing import Any

import numpy as np
import pyarrow as pa

from explorer.algorithms.arrays import Ints, positions_in, segment_of
from explorer.algorithms.strings import strings
from explorer.analyses import columns
from explorer.analyses.base import Analysis, Context
from explorer.analyses.results import Column, Result, Table, excerpts
from explorer.analyses.spacy_model import Annotator, annotated, chosen_model, model_notes
from explorer.corpus.index import Index
from explorer.corpus.parts.wording import UnitText
from explorer.corpus.spans import Spans, spans_in
from explorer.corpus.subcorpus import Subcorpus
from explorer.parameters import group

TOKEN_COLUMNS = {
    "lemma": Column("lemma", "Lemma"),
    "pos": Column("pos", "Part of speech"),
    "tag": Column("tag", "Tag"),
    "dep": Column("dep", "Relation"),
    "head": Column("head", "Head"),
    "feats": Column("feats", "Features"),
}
WORD, LABEL = Column("word", "Word"), Column("label", "Label")
SENTENCE = Column("sentence", "Sentence", UnitText("Its number in the {unit}, from 1."))
SPAN_TEXT = Column("text", "Text", excerpt="line")


def token_positions(subcorpus: Subcorpus) -> Ints:
    """The corpus positions of every token in the subcorpus's documents."""
    bounds = subcorpus.index.token_bounds
    return positions_in(bounds[subcorpus.documents], bounds[subcorpus.documents + 1])


def layer_values(index: Index, name: str, positions: Ints) -> pa.Array:
    """Null where there is no value."""
    if name not in index.layers:
        return pa.nulls(len(positions), pa.large_string())
    codes, values = index.layers[name]
    return pa.DictionaryArray.from_arrays(pa.array(own := codes[positions], mask=own == 0), values)


def spans_in_scope(subcorpus: Subcorpus, index: Index, name: str) -> tuple[Spans, Ints]:
    """With the document of each. There are none if the layer is missing."""
    nothing = np.zeros(0, np.int64)
    spans = Spans(nothing, nothing, nothing, strings([]))
    if name in index.layers:
        spans = spans_in(index.layers[name], index.sentence_bounds)
    documents = segment_of(index.token_bounds, spans.starts)
    return spans.where(subcorpus.mask[documents]), documents[subcorpus.mask[documents]]


def _spans(subcorpus: Subcorpus, index: Index, name: str) -> Table:
    spans, documents = spans_in_scope(subcorpus, index, name)
    table = {
        columns.ID: pa.DictionaryArray.from_arrays(documents, index.metadata.ids),
        SPAN_TEXT: excerpts(index.starts_of(spans.starts), index.ends_of(spans.ends - 1)),
        LABEL: spans.labels.take(spans.kinds),
    }
    return Table(table, index.path / "text.bin")


class Annotations(Analysis):
    """Each token's lemma, tags and dependency, with the entities and chunks."""

    name = "annotations"

    annotator: Annotator = group(Annotator)

    def compute(self, subcorpus: Subcorpus, context: Context) -> Result:
        index, notes = subcorpus.index, []
        covered = (index.layers.covered(name)[subcorpus.documents] for name in ("pos", "tag"))
        if self.annotator.model or not np.logical_or(*covered).all():
            model = chosen_model(self.annotator.model, index)
            index, notes = (
                index.with_added(annotated(subcorpus, model, context)),
                model_notes(model, index),
            )
        if index.layers.store.gold:
            notes.append("The source's own annotation stands wherever it has any.")
        positions = token_positions(subcorpus)
        documents = np.repeat(subcorpus.documents, subcorpus.token_counts())
        firsts = np.searchsorted(index.sentence_bounds, index.token_bounds)[documents]
        tokens: dict[Column, Any] = {
            columns.ID: pa.DictionaryArray.from_arrays(documents, index.metadata.ids),
            SENTENCE: segment_of(index.sentence_bounds, positions) - firsts + 1,
            WORD: pa.DictionaryArray.from_arrays(index.tokens[positions], index.words),
        }
        tokens |= {column: layer_values(index, n, positions) for n, column in TOKEN_COLUMNS.items()}
        tables = {
            "entities": _spans(subcorpus, index, "entity"),
            "chunks": _spans(subcorpus, index, "chunk"),
        }
        return Result({"tokens": Table(tokens), **tables}, tuple(notes))
