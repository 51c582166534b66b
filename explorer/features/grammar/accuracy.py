"""A model's tags, parses and chunks against a source's own."""

import math
from dataclasses import replace
from typing import Any, TypedDict

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.algorithms.arrays import (
    Ints,
    Mask,
    bounds_of,
    descending_order,
    run_bounds,
    segment_of,
)
from explorer.algorithms.strings import Strings, encoded, places_in
from explorer.analyses import columns
from explorer.analyses.base import Analysis, Context
from explorer.analyses.concordance import LEFT, MATCH, RIGHT, START, context_ranges
from explorer.analyses.results import Column, Result, Table, excerpts
from explorer.analyses.spacy_model import (
    Annotator,
    GrammarText,
    annotated,
    chosen_model,
    model_notes,
)
from explorer.annotation.chunking import DEFAULT_GRAMMAR, Chunker, span_scores
from explorer.corpus.index import Index
from explorer.corpus.layers import Layer
from explorer.corpus.query import Hits
from explorer.corpus.spans import spans_in
from explorer.corpus.subcorpus import Subcorpus
from explorer.errors import ExplorerError
from explorer.features.grammar.annotations import spans_in_scope, token_positions
from explorer.parameters import Choice, group, parameter

_BASELINE = "Each word gets the tag that it has most often in the other nine tenths of the tokens."
SCORES = {
    name: Column(name, label, about, 4)
    for name, label, about in (
        ("pos", "POS", "The share of tokens with the right Universal tag."),
        ("pos_baseline", "POS baseline", _BASELINE),
        ("tag", "Tag", "The share of tokens with the right fine-grained tag."),
        ("tag_baseline", "Tag baseline", _BASELINE),
        ("lemma", "Lemma", "The share of tokens with the right lemma, in any case."),
        ("uas", "UAS", "The share of tokens with the right head."),
        ("las", "LAS", "The share with the right head and relation, ignoring subtypes."),
        ("chunk_f1", "Chunk F1", "Of the model's NP chunks, which must match at both ends."),
        ("grammar_f1", "Grammar F1", "Of the chunk grammar's NP chunks, over the source's tags."),
    )
}
GOLD, FOUND = Column("gold", "Source"), Column("model", "Model")
TOKENS = Column("count", "Tokens", "Those that have both of these tags.")
FIRST = Column("#first", "Row of its first token", hidden=True)
_SCORED, _FOLDS = ("pos", "tag", "dep", "lemma", "head"), 10


class AccuracyFacts(TypedDict):
    """The layer that was tested, and the model that made it."""

    layer: str
    model: str


def _commonest_tag_accuracy(words: Ints, tags: Ints) -> float:
    """An unknown word gets the commonest tag of all."""
    right, folds = 0, np.arange(len(words)) * _FOLDS // max(len(words), 1)
    for fold in range(_FOLDS if len(words) >= _FOLDS else 0):
        known = folds != fold
        pairs, counts = np.unique(
            words[known].astype(np.int64) << 32 | tags[known], return_counts=True
        )
        guesses = np.full(words.max() + 1, np.bincount(tags[known]).argmax())
        pairs = pairs[np.lexsort([-counts, pairs >> 32])]
        best = pairs[run_bounds(pairs >> 32)[:-1]]
        guesses[best >> 32] = best & 0xFFFFFFFF
        right += int((guesses[words[~known]] == tags[~known]).sum())
    return right / len(words) if len(words) >= _FOLDS else math.nan


def _comparable(name: str, values: Strings) -> Strings:
    if name == "dep":
        values = pc.replace_substring_regex(values, ":.*", "")
    return pc.utf8_lower(values) if name in ("lemma", "dep") else values


def _token_scores(
    gold: Index, found: Index, layers: list[str], positions: Ints
) -> tuple[dict[str, float], list[str]]:
    """Over the tokens that have a value in the source, with notes on schemes that differ."""
    right: dict[str, Mask] = {}
    scores, notes = {}, []
    for name in layers:
        (codes, values), (their_codes, their_values) = gold.layers[name], found.layers[name]
        numbers, names = encoded(_comparable(name, values))
        own, theirs = numbers[codes[positions]], places_in(_comparable(name, their_values), names)
        right[name], known = own == theirs[their_codes[positions]], codes[positions] > 0
        if not known.any():
            continue
        scores["uas" if name == "head" else name] = float(right[name][known].mean())
        if name == "head" and "dep" in right:
            scores["las"] = float((right["head"] & right["dep"])[known].mean())
        if name in ("pos", "tag"):
            scores[f"{name}_baseline"] = _commonest_tag_accuracy(
                gold.tokens[positions][known], own[known]
            )
        if name in ("pos", "tag", "dep") and (foreign := ~np.isin(own[known], theirs)).mean() > 0.1:
            notes.append(
                f"The schemes differ: {foreign.mean():.0%} of {name} values are not the model's."
            )
    return scores, notes


def _f1(right: int, found: int, gold: int) -> float:
    return 2 * right / (found + gold) if gold else math.nan


class AnnotationAccuracy(Analysis):
    """A model's tags, parses and chunks scored against the source's, on the source's tokens."""

    name = "annotation-accuracy"

    annotator: Annotator = group(Annotator)
    confuse: str = parameter(
        "pos",
        Choice({"pos": "Universal tags", "tag": "Fine tags", "dep": "Relations"}),
        "Confusion of",
        "The layer of the confusion matrix, if the source has it.",
    )
    grammar: str = parameter(
        DEFAULT_GRAMMAR, GrammarText(), "Chunk grammar", "Rules, or a file of them."
    )

    def _chunk_scores(self, subcorpus: Subcorpus, gold: Index, found: Index) -> dict[str, float]:
        own, documents = spans_in_scope(subcorpus, gold, "chunk")
        if not len(documents):
            return {}
        chunked = Subcorpus(subcorpus.corpus, np.unique(documents))
        scores = {
            "chunk_f1": _f1(*span_scores(spans_in_scope(chunked, found, "chunk")[0], own, "NP"))
        }
        if "tag" in gold.layers:
            positions, (codes, values) = token_positions(chunked), gold.layers["tag"]
            bounds = np.append(chunked.sentence_starts(), len(positions))
            marks = Chunker(GrammarText.text(self.grammar)).tag(
                values.take(codes[positions]), bounds
            )
            made = spans_in(encoded(marks), bounds)
            made = made._replace(starts=positions[made.starts], ends=positions[made.ends - 1] + 1)
            scores["grammar_f1"] = _f1(*span_scores(made, own, "NP"))
        return scores

    @staticmethod
    def _confusion(index: Index, positions: Ints, gold: Layer, found: Layer) -> dict[str, Table]:
        keys = gold[0][positions].astype(np.int64) << 32 | found[0][positions]
        pairs, cells, counts = np.unique(keys, return_inverse=True, return_counts=True)
        order = descending_order(counts)
        positions = positions[np.argsort(np.argsort(order)[cells], kind="stable")]
        documents = segment_of(index.token_bounds, positions)
        ranges = context_ranges(index, Hits(positions, positions + 1), documents, 10)
        confusion = {
            GOLD: gold[1].take(pairs[order] >> 32),
            FOUND: found[1].take(pairs[order] & 0xFFFFFFFF),
            TOKENS: counts[order],
            FIRST: bounds_of(counts[order])[:-1],
        }
        tokens: dict[Column, Any] = {
            columns.DOCUMENT: documents,
            START: index.positions_in_whole(positions),
            columns.ID: pa.DictionaryArray.from_arrays(documents, index.metadata.ids),
            **{c: excerpts(*ranges[2 * n : 2 * n + 2]) for n, c in enumerate((LEFT, MATCH, RIGHT))},
            GOLD: pa.DictionaryArray.from_arrays(gold[0][positions], gold[1]),
            FOUND: pa.DictionaryArray.from_arrays(found[0][positions], found[1]),
        }
        return {"confusion": Table(confusion), "tokens": Table(tokens, index.path / "text.bin")}

    def compute(self, subcorpus: Subcorpus, context: Context) -> Result:
        index = subcorpus.index
        gold = index.with_added(None)
        if not {"pos", "tag", "chunk", "head"} & gold.layers.keys():
            raise ExplorerError(
                "The source has no tags of its own to score against. Open CoNLL-U, CoNLL or "
                "word/TAG files, or a tagged corpus of the catalogue."
            )
        subcorpus = Subcorpus(
            subcorpus.corpus, subcorpus.documents[index.annotated[subcorpus.documents]]
        )
        model, positions = chosen_model(self.annotator.model, index), token_positions(subcorpus)
        made = replace(annotated(subcorpus, model, context, as_given=True), chunks=())
        found = index.with_added(made, gold=False)
        shared = [name for name in _SCORED if name in gold.layers and name in found.layers]
        scores, cautions = _token_scores(gold, found, shared, positions)
        scores |= self._chunk_scores(subcorpus, gold, found)
        notes = (*model_notes(model, index), *cautions)
        layer = self.confuse if self.confuse in shared else next(iter(shared), "")
        blank: Layer = np.zeros(len(index.tokens), np.int32), pa.array([""], pa.large_string())
        sides = (gold.layers[layer], found.layers[layer]) if layer else (blank, blank)
        summary: dict[Column, Any] = {replace(columns.TOKENS, link=False): [len(positions)]}
        summary |= {column: [scores.get(name, math.nan)] for name, column in SCORES.items()}
        tables = self._confusion(index, positions[sides[0][0][positions] > 0], *sides)
        return Result(
            {"summary": Table(summary), **tables},
            notes,
            AccuracyFacts(layer=layer, model=model.title),
        )
