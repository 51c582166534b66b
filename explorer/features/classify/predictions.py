"""Predictions for documents that have no label, and for typed text."""

import numpy as np

from explorer.algorithms.arrays import Floats
from explorer.algorithms.classifying import confidences
from explorer.algorithms.strings import Strings
from explorer.analyses.base import Context, Painting
from explorer.analyses.group_columns import OPENING, listed, openings
from explorer.analyses.results import Result, Table
from explorer.corpus.input import Input
from explorer.errors import ExplorerError
from explorer.features.classify.analysis import (
    CONFIDENCE,
    Deciding,
    Evaluation,
    certainty,
    predictions,
)
from explorer.features.classify.class_features import deciding_words
from explorer.features.classify.labels import Labels
from explorer.features.classify.models import CLASS, Trained
from explorer.parameters import Kind, parameter


class Predicting(Deciding):
    def training(self) -> "Unlabelled":  # type: ignore[override]
        return Unlabelled.like(self, positive="", threshold=0.5)

    def final(self, input: Input, context: Context) -> tuple[Trained, Labels]:
        labels = Labels.of(self.labels, input).checked(input)
        return self.trained(Input(input.corpus, labels.documents), labels, context), labels

    def shares(self, unseen: Input, input: Input, context: Context) -> Floats:
        """By a classifier of all that is labelled, as sure as the tests show that it should be."""
        trained, labels = self.final(input, context)
        sharpness = context.result(Evaluation.like(self), input).facts["sharpness"]
        scores = trained.scores(trained.features(unseen, context))
        return confidences(scores, sharpness, is_multiple=labels.is_multiple)


class Unlabelled(Predicting):
    """Arrays: the documents that have no label, and their confidences."""

    name = "unlabelled-scores"

    @property
    def is_quick(self) -> bool:
        return False

    def compute(self, input: Input, context: Context) -> Result:
        rest = np.setdiff1d(input.documents, Labels.of(self.labels, input).documents)
        shares = (
            self.shares(Input(input.corpus, rest), input, context)
            if len(input)
            else np.zeros((0, 0))
        )
        return Result({}, arrays={"documents": rest, "shares": shares})


class Predict(Predicting):
    """The classes of the documents that have no label, least certain first, and of typed text."""

    name = "predict"

    text: str = parameter("", Kind(), "Text", "A text to classify.")

    def _typed(self, input: Input, classes: Strings, context: Context) -> Table:
        shares = np.full(len(classes), np.nan)
        if self.text.strip() and len(input):
            if self.tags or self.source(input.index) in input.index.layers:
                raise ExplorerError("Typed text has no tags or lemmas. Use words or stems.")
            with context.typed_corpus(self.text, input.index) as typed:
                shares = self.shares(typed, input, context)[0]
        return Table({CLASS: classes, CONFIDENCE: shares})

    def compute(self, input: Input, context: Context) -> Result:
        arrays, labels = (
            context.result(self.training(), input).arrays,
            Labels.of(self.labels, input),
        )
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
            (self.final(input, context)[0].note,) if len(input) else (),
            {"field": labels.field, "is_multiple": labels.is_multiple},
        )

    def painting(self, input: Input, document: int, context: Context) -> Painting | None:
        arrays = context.result(self.training(), input).arrays
        if not len(shares := arrays["shares"][arrays["documents"] == document]):
            return None
        (trained, labels), one = (
            self.final(input, context),
            Input(input.corpus, np.array([document])),
        )
        return deciding_words(
            trained, one, labels, shares[0], self.said(shares, labels)[0], context
        )
