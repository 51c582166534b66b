"""Predictions for documents that have no label, and for typed text."""

import numpy as np

from explorer.algorithms.arrays import Floats
from explorer.algorithms.strings import Strings
from explorer.analyses.base import Analysis, Context, Highlighting, Request
from explorer.analyses.other_file import OtherFile
from explorer.analyses.results import Result, Table
from explorer.corpus.subcorpus import Subcorpus
from explorer.errors import ExplorerError
from explorer.features.classify.analysis import (
    CONFIDENCE,
    Classification,
    Evaluation,
    certainty,
    predictions,
)
from explorer.features.classify.class_features import deciding_words
from explorer.features.classify.labels import Labels
from explorer.features.classify.models import CLASS, LabelFacts, TrainedClassifier
from explorer.parameters import Kind, group, parameter


class PredictionFacts(LabelFacts):
    """The field whose labels are predicted."""

    field: str


class Unlabelled(Analysis):
    """Arrays: the documents that have no label, or another file's, and their confidences."""

    name = "unlabelled-scores"
    is_quick = False

    evaluation: Evaluation = group(Evaluation)
    other: OtherFile = group(OtherFile)

    def is_untested(self, labels: Labels) -> bool:
        """Rules can be applied before there are labels enough to test them on."""
        classifier, largest = self.evaluation.classifier, labels.gold.sum(axis=0).max(initial=0)
        return classifier.model == "rules" and bool(classifier.rules) and largest < 2

    def final(self, subcorpus: Subcorpus, context: Context) -> tuple[TrainedClassifier, Labels]:
        """The classifier of all that is labelled, with those labels."""
        classifier = self.evaluation.classifier
        if not self.is_untested(labels := classifier.classes(subcorpus)):
            return self.evaluation.final(subcorpus, context)
        labelled = Subcorpus(subcorpus.corpus, labels.documents)
        return classifier.trained(labelled, labels, context), labels

    def shares(self, unseen: Subcorpus, subcorpus: Subcorpus, context: Context) -> Floats:
        """A confidence for each class; by untested rules, 1 or 0."""
        trained, labels = self.final(subcorpus, context)
        if self.is_untested(labels):
            return (trained.scores(trained.features(unseen, context)) > 0).astype(np.float64)
        return self.evaluation.shares(unseen, subcorpus, context)

    def require_plain_features(self, subcorpus: Subcorpus, text: str) -> None:
        """For text from outside the corpus, which is not annotated."""
        features = self.evaluation.classifier.feature_set
        if features.tags or features.terms.source(subcorpus.index) in subcorpus.index.layers:
            raise ExplorerError(f"{text} has no tags or lemmas. Use words or stems.")

    def unseen(self, subcorpus: Subcorpus, context: Context) -> Subcorpus:
        """The documents to classify."""
        if self.other.apply_to:
            self.require_plain_features(subcorpus, "Another file")
            return self.other.documents(subcorpus, context)
        labelled = self.evaluation.classifier.classes(subcorpus).documents
        return Subcorpus(subcorpus.corpus, np.setdiff1d(subcorpus.documents, labelled))

    def compute(self, subcorpus: Subcorpus, context: Context) -> Result:
        unseen = self.unseen(subcorpus, context)
        if not len(subcorpus):
            return Result({}, arrays={"documents": subcorpus.documents, "shares": np.zeros((0, 0))})
        shares = self.shares(unseen, subcorpus, context)
        return Result({}, arrays={"documents": unseen.documents, "shares": shares})


class Predict(Classification):
    """The classes of documents that have no label, of another file's, and of typed text."""

    name = "predict"

    other: OtherFile = group(OtherFile)
    text: str = parameter("", Kind(), "Text", "A text to classify.")

    def training(self) -> Unlabelled:
        """The analysis to wait for."""
        return Unlabelled.like(self)

    def keep(self, request: Request, name: str, context: Context) -> str:
        self.other.refuse_keeping()
        return super().keep(request, name, context)

    def _typed(self, subcorpus: Subcorpus, classes: Strings, context: Context) -> Table:
        shares = np.full(len(classes), np.nan)
        if self.text.strip() and len(subcorpus):
            self.training().require_plain_features(subcorpus, "Typed text")
            with context.typed_corpus(self.text, subcorpus.index) as typed:
                shares = self.training().shares(typed, subcorpus, context)[0]
        return Table({CLASS: classes, CONFIDENCE: shares})

    def compute(self, subcorpus: Subcorpus, context: Context) -> Result:
        arrays = context.result(self.training(), subcorpus).arrays
        labels = self.evaluation.classifier.classes(subcorpus)
        predicted = self.predicted(arrays["shares"], labels)
        sure = certainty(arrays["shares"], predicted, is_multiple=labels.is_multiple)
        notes = [self.training().final(subcorpus, context)[0].note] if len(subcorpus) else []
        if self.training().is_untested(labels):
            sure, notes = sure * np.nan, ["Too few labels to test the rules on."]
        unseen = Subcorpus(self.training().unseen(subcorpus, context).corpus, arrays["documents"])
        found = {**predictions(predicted, labels), CONFIDENCE: sure}
        return Result(
            {
                "documents": self.other.table(unseen, found, sure),
                "text": self._typed(subcorpus, labels.classes, context),
            },
            (*notes, *self.other.notes(unseen)),
            PredictionFacts(field=labels.field, is_multiple=labels.is_multiple),
        )

    def highlighting(
        self, subcorpus: Subcorpus, document: int, context: Context
    ) -> Highlighting | None:
        arrays = context.result(self.training(), subcorpus).arrays
        shares = arrays["shares"][arrays["documents"] == document]
        if self.other.apply_to or not len(shares):
            return None
        trained, labels = self.training().final(subcorpus, context)
        one = Subcorpus(subcorpus.corpus, np.array([document]))
        return deciding_words(
            trained, one, labels, shares[0], self.predicted(shares, labels)[0], context
        )
