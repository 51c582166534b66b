"""What a classifier goes by: each class's strongest features, and the words behind a prediction."""

from typing import Any, TypedDict

import numpy as np
import pyarrow as pa

from explorer.algorithms.arrays import Floats, Mask, best_columns, bounds_of, segment_of
from explorer.algorithms.strings import strings
from explorer.analyses.base import Analysis, Cell, Context, Highlighting, Request
from explorer.analyses.columns import IS_WORD
from explorer.analyses.concordance import Concordance
from explorer.analyses.results import Column, Result, Table
from explorer.analyses.stop_lists import change_notes
from explorer.analyses.term_counts import TermFacts
from explorer.corpus.groups import group_scope
from explorer.corpus.parts.wording import UnitText
from explorer.corpus.subcorpus import Subcorpus
from explorer.features.classify.features import places_of, search_for, side_by_side
from explorer.features.classify.labels import Labels
from explorer.features.classify.models import CLASS, Classifier, TrainedClassifier
from explorer.features.documents.analysis import Documents
from explorer.features.search.matrix import DocumentMatrix
from explorer.parameters import Whole, group, parameter

NUMBER = Column("#class", "Its class's number, from 1", hidden=True)
WEIGHT = Column(
    "weight", "Weight", "How much more it raises this class's score than the mean of all.", 3
)
HOLDING = Column(
    "documents",
    UnitText("{Units}"),
    "Of the class, that have it. Click for their lines.",
    link=True,
)
_BLOCK = Column("#block", "Its kind of feature", hidden=True)
_IN_THE_READER = 4


class ClassFeatureFacts(TypedDict):
    """The field of labels, and the parameters and facts of each block's matrix, if any."""

    field: str
    matrices: list[tuple[dict[str, Any], TermFacts] | None]


def deciding_words(
    trained: TrainedClassifier,
    one: Subcorpus,
    labels: Labels,
    shares: Floats,
    predicted: Mask,
    context: Context,
) -> Highlighting:
    """Each feature's value times its slope, shared among the tokens that make it.

    The prediction is set against the document's own class if that differs, or else the next best.
    """
    gold = labels.gold[labels.documents == one.documents[0]].any(axis=0)
    names = labels.classes.to_pylist()
    direction, blocks = np.zeros((1, len(names))), trained.features(one, context)
    if labels.is_multiple:
        chosen, rival = int(np.argmax(shares + (predicted != gold) * gold.any())), -1
    else:
        chosen = int(predicted.argmax())
        rival = int(np.argmax(shares + gold - 3 * predicted))
        direction[0, rival] = -1
    direction[0, chosen] = 1
    values = side_by_side(blocks).toarray()
    parts = (values * trained.slopes(direction, lambda: values))[0]
    weights = np.zeros(one.token_counts()[0])
    starts = bounds_of(np.array([len(b.names) for b in blocks]))
    for block, start in zip(blocks, starts, strict=False):
        tokens, columns = places_of(block, one, context)
        np.add.at(weights, tokens, parts[start + columns] / np.bincount(columns)[columns])
    against = f"for “{names[rival]}”" if rival >= 0 else "against it, in grey"
    caption = (
        f"Words for “{names[chosen]}”, and {against}."
        if weights.any()
        else "No single word decided this."
    )
    named = [chosen, rival] if rival >= 0 else [chosen]
    best = dict.fromkeys(named + np.argsort(-shares)[:_IN_THE_READER].tolist())
    return Highlighting(
        np.abs(weights) / (np.abs(weights).max(initial=0) or 1),
        np.where(weights > 0, chosen, rival) + 1,
        caption,
        tuple(
            (names[n], n + 1, float(shares[n]))
            for n in best
            if shares[n] >= 0.01 or n in (chosen, rival)
        ),
    )


class ClassFeatures(Analysis):
    """The strongest features of each class, by a classifier of the labelled documents."""

    name = "class-features"

    classifier: Classifier = group(Classifier)
    top: int = parameter(30, Whole(1, 10_000), "Features", "To list for each class.")

    def compute(self, subcorpus: Subcorpus, context: Context) -> Result:
        labels = self.classifier.classes(subcorpus).checked(subcorpus)
        count, every = len(labels.classes), Subcorpus(subcorpus.corpus, labels.documents)
        slopes: Floats = np.zeros((0, 0))
        blocks, holding = [], np.zeros((0, 0), int)
        notes = labels.notes(subcorpus)
        notes += change_notes(self.classifier.feature_set.terms.stopwords, subcorpus.corpus)
        if count:
            notes.insert(0, (trained := self.classifier.trained(every, labels, context)).note)
            features = side_by_side(blocks := trained.features(every, context))
            members = labels.gold.astype(np.float32)
            means = (features.T @ members / members.sum(axis=0).clip(1)).T
            slopes = trained.slopes(np.eye(count) - (not labels.is_multiple) / count, lambda: means)
            holding = ((features != 0).T @ labels.gold.astype(np.int32)).T
        best = best_columns(np.where(holding > 0, slopes, -np.inf), self.top)
        owners, places = np.arange(count).repeat(best.shape[1]), best.ravel()
        kept = (slopes[owners, places] > 0) & (holding[owners, places] > 0)
        owners, places = owners[kept], places[kept]
        kinds = segment_of(bounds_of(np.array([len(block.names) for block in blocks], int)), places)
        table: dict[Column, Any] = {
            CLASS: labels.classes.take(owners),
            self.classifier.feature_set.terms.column(subcorpus.index).called(
                "feature", "Feature"
            ): pa.concat_arrays([strings([]), *(b.names for b in blocks)]).take(places),
            Column("kind", "Kind"): strings(block.kind for block in blocks).take(kinds),
            WEIGHT: slopes[owners, places].astype(np.float64),
            HOLDING: holding[owners, places],
            NUMBER: owners + 1,
            _BLOCK: kinds,
            IS_WORD: np.array([block.kind in ("word", "words") for block in blocks], bool)[kinds],
        }
        matrices = [
            (b.matrix.plain(), b.matrix.terms.term_facts(subcorpus.index)) if b.matrix else None
            for b in blocks
        ]
        classes = {
            CLASS: labels.classes,
            Column(
                "documents", UnitText("{Units}"), "With the label. Click to list them.", link=True
            ): labels.gold.sum(axis=0),
        }
        return Result(
            {"features": Table(table), "classes": Table(classes)},
            tuple(notes),
            ClassFeatureFacts(field=labels.field, matrices=matrices),
        )

    def evidence(self, request: Request, cell: Cell) -> Request | None:
        facts = cell.result.facts_as(ClassFeatureFacts)
        members = group_scope(facts["field"], cell.beside("class"))
        if cell.table == "classes":
            return request.asking(Documents(measures=True), members)
        feature = cell.beside("feature") or ""
        lines: Concordance | None = search_for(feature) if cell.beside("kind") == "query" else None
        if matrix := facts["matrices"][int(cell.number(_BLOCK.name))]:
            lines = DocumentMatrix.of(matrix[0]).terms.lines_of(feature, matrix[1])
        return request.asking(lines or Documents(measures=True), members)
