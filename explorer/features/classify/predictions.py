"""Predictions for documents that have no label, and for typed text."""

import numpy as np

from explorer.algorithms.strings import Strings
from explorer.analyses.base import Context, Painting
from explorer.analyses.group_columns import OPENING, listed, openings
from explorer.analyses.results import Result, Table
from explorer.corpus.input import Input
from explorer.errors import ExplorerError
from explorer.features.classify.analysis import (
    CONFIDENCE,
    Classification,
    certainty,
    predictions,
)
from explorer.features.classify.class_features import deciding_words
from explorer.features.classify.models import CLASS
from explorer.parameters import Kind, parameter


class Unlabelled(Classification):
    """Arrays: the documents that have no label, and their confidences."""

    name = "unlabelled-scores"
    is_quick = False

    def compute(self, input: Input, context: Context) -> Result:
        rest = np.setdiff1d(input.documents, self.evaluation.split.classes(input).documents)
        shares = (
            self.evaluation.shares(Input(input.corpus, rest), input, context)
            if len(input)
            else np.zeros((0, 0))
        )
        return Result({}, arrays={"documents": rest, "shares": shares})


class Predict(Classification):
    """The classes of the documents that have no label, least certain first, and of typed text."""

    name = "predict"

    text: str = parameter("", Kind(), "Text", "A text to classify.")

    def training(self) -> Unlabelled:
        return Unlabelled.like(self, positive="", threshold=0.5)

    def _typed(self, input: Input, classes: Strings, context: Context) -> Table:
        shares = np.full(len(classes), np.nan)
        if self.text.strip() and len(input):
            features = self.evaluation.classifier.feature_set
            if features.tags or features.terms.source(input.index) in input.index.layers:
                raise ExplorerError("Typed text has no tags or lemmas. Use words or stems.")
            with context.typed_corpus(self.text, input.index) as typed:
                shares = self.evaluation.shares(typed, input, context)[0]
        return Table({CLASS: classes, CONFIDENCE: shares})

    def compute(self, input: Input, context: Context) -> Result:
        arrays = context.result(self.training(), input).arrays
        labels = self.evaluation.split.classes(input)
        said = self.said(arrays["shares"], labels)
        sure = certainty(arrays["shares"], said, is_multiple=labels.is_multiple)
        documents = arrays["documents"][order := np.argsort(sure, kind="stable")]
        table = {
            **listed(input.index, documents),
            **predictions(said[order], labels),
            CONFIDENCE: sure[order],
            OPENING: openings(input.index, documents),
        }
        return Result(
            {
                "documents": Table(table, input.index.path / "text.bin"),
                "text": self._typed(input, labels.classes, context),
            },
            (self.evaluation.final(input, context)[0].note,) if len(input) else (),
            {"field": labels.field, "is_multiple": labels.is_multiple},
        )

    def painting(self, input: Input, document: int, context: Context) -> Painting | None:
        arrays = context.result(self.training(), input).arrays
        if not len(shares := arrays["shares"][arrays["documents"] == document]):
            return None
        trained, labels = self.evaluation.final(input, context)
        one = Input(input.corpus, np.array([document]))
        return deciding_words(
            trained, one, labels, shares[0], self.said(shares, labels)[0], context
        )
