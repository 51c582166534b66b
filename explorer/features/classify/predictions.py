"""Predictions for documents that have no label, and for typed text."""

import numpy as np

from explorer.algorithms.strings import Strings
from explorer.analyses.base import Context, Highlighting
from explorer.analyses.group_columns import OPENING, listed, openings
from explorer.analyses.results import Result, Table
from explorer.corpus.subcorpus import Subcorpus
from explorer.errors import ExplorerError
from explorer.features.classify.analysis import (
    CONFIDENCE,
    Classification,
    certainty,
    predictions,
)
from explorer.features.classify.class_features import deciding_words
from explorer.features.classify.models import CLASS, LabelFacts
from explorer.parameters import Kind, parameter


class PredictionFacts(LabelFacts):
    """The field whose labels are predicted."""

    field: str


class Unlabelled(Classification):
    """Arrays: the documents that have no label, and their confidences."""

    name = "unlabelled-scores"
    is_quick = False

    def compute(self, subcorpus: Subcorpus, context: Context) -> Result:
        rest = np.setdiff1d(subcorpus.documents, self.evaluation.split.classes(subcorpus).documents)
        shares = (
            self.evaluation.shares(Subcorpus(subcorpus.corpus, rest), subcorpus, context)
            if len(subcorpus)
            else np.zeros((0, 0))
        )
        return Result({}, arrays={"documents": rest, "shares": shares})


class Predict(Classification):
    """The classes of the documents that have no label, least certain first, and of typed text."""

    name = "predict"

    text: str = parameter("", Kind(), "Text", "A text to classify.")

    def training(self) -> Unlabelled:
        """The analysis to wait for, with the positive class and threshold reset."""
        return Unlabelled.like(self, positive="", threshold=0.5)

    def _typed(self, subcorpus: Subcorpus, classes: Strings, context: Context) -> Table:
        shares = np.full(len(classes), np.nan)
        if self.text.strip() and len(subcorpus):
            features = self.evaluation.classifier.feature_set
            if features.tags or features.terms.source(subcorpus.index) in subcorpus.index.layers:
                raise ExplorerError("Typed text has no tags or lemmas. Use words or stems.")
            with context.typed_corpus(self.text, subcorpus.index) as typed:
                shares = self.evaluation.shares(typed, subcorpus, context)[0]
        return Table({CLASS: classes, CONFIDENCE: shares})

    def compute(self, subcorpus: Subcorpus, context: Context) -> Result:
        arrays = context.result(self.training(), subcorpus).arrays
        labels = self.evaluation.split.classes(subcorpus)
        predicted = self.predicted(arrays["shares"], labels)
        sure = certainty(arrays["shares"], predicted, is_multiple=labels.is_multiple)
        documents = arrays["documents"][order := np.argsort(sure, kind="stable")]
        table = {
            **listed(subcorpus.index, documents),
            **predictions(predicted[order], labels),
            CONFIDENCE: sure[order],
            OPENING: openings(subcorpus.index, documents),
        }
        return Result(
            {
                "documents": Table(table, subcorpus.index.path / "text.bin"),
                "text": self._typed(subcorpus, labels.classes, context),
            },
            (self.evaluation.final(subcorpus, context)[0].note,) if len(subcorpus) else (),
            PredictionFacts(field=labels.field, is_multiple=labels.is_multiple),
        )

    def highlighting(
        self, subcorpus: Subcorpus, document: int, context: Context
    ) -> Highlighting | None:
        arrays = context.result(self.training(), subcorpus).arrays
        if not len(shares := arrays["shares"][arrays["documents"] == document]):
            return None
        trained, labels = self.evaluation.final(subcorpus, context)
        one = Subcorpus(subcorpus.corpus, np.array([document]))
        return deciding_words(
            trained, one, labels, shares[0], self.predicted(shares, labels)[0], context
        )
