"""A topic model's topics, words and documents, and the topics of new text."""

from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

from explorer.algorithms.arrays import Floats, Ints, best_columns, ratio, segment_of
from explorer.algorithms.strings import places_in, strings
from explorer.analyses import columns
from explorer.analyses.base import Analysis, Cell, Context, Highlighting, Request
from explorer.analyses.group_columns import COLOUR, NAME, OPENING, SCOPE, SIZE, listed, openings
from explorer.analyses.kept_runs import RUN_OPTION, RunFacts, ShownRunFacts, kept_as
from explorer.analyses.results import Column, Result, Table
from explorer.analyses.term_counts import TermFacts
from explorer.analyses.term_positions import term_places
from explorer.corpus.parts.wording import UnitText
from explorer.corpus.scope import Values
from explorer.corpus.subcorpus import Subcorpus
from explorer.errors import ExplorerError, listing
from explorer.features.documents.clusterings import group_evidence
from explorer.features.topics import topic_models
from explorer.features.topics.model import TopicMethod, TopicModel, TopicModelFacts
from explorer.features.topics.weak import CAUTION, cautions
from explorer.parameters import Decimal, Kind, Whole, group, parameter

TOPIC = Column(
    "topic",
    "#",
    UnitText("From 1, largest first. 0 is any {unit} with no terms."),
    numbers_groups=True,
)
SHARE = Column("share", "Share", "Of the words; for LSA, of the matrix's sum of squares.", 3)
COHERENCE = Column(
    "coherence",
    "Coherence",
    UnitText(
        "The mean NPMI of pairs of its top ten words, by {units}. "
        "Above 0 they are found together more often than by chance."
    ),
    3,
)
NAME_COVERAGE = Column(
    "name_coverage",
    "Name fits",
    UnitText(
        "The share of its {units} or passages that hold the name's rarest word or, if it is "
        "seeded, any of its seed words."
    ),
    2,
)
SEEDED = Column("seeded", "Seeded", "Whether it grew from your seed words.")
SINGULAR = Column(
    "singular_value", "Singular value", "The length of the matrix along this axis.", 3
)
WEIGHT = Column("weight", "Weight", "Its probability in the topic; for LSA, its loading.", 4)
IN_TOPIC = Column(
    "in_topic", "In the topic", "How many of its occurrences the topic accounts for.", 0
)
PART = Column("share", "Share", "The topic's part of it; for LSA, its coordinate.", 3)
X, Y = (Column(f"#{axis}", "Its place on the map", hidden=True) for axis in "xy")
_TOP_DOCUMENTS, _IN_THE_READER = 200, 5


class TopicFacts(ShownRunFacts, TermFacts):
    """The kind of model that found the topics, and the notes that must not be overlooked."""

    model: str
    warnings: list[str]


class TopicAnalysis(Analysis):
    """A question that is asked of a topic model."""

    is_quick = True  # the window has the model trained by another job

    topic_model: TopicModel

    def training(self) -> TopicModel:
        """The topic model, which must be fitted before the question can be answered."""
        return self.topic_model

    def keep(self, request: Request, name: str, context: Context) -> str:
        return self.topic_model.keep(request, name, context)

    @property
    def method(self) -> TopicMethod:
        """The topic model's settings, apart from its number of topics."""
        return self.topic_model.method

    def named(self, subcorpus: Subcorpus, context: Context) -> tuple[Result, list[str], str]:
        """The model, its topics' names, and its run's name if it is kept."""
        model = context.result(self.topic_model, subcorpus)
        run = kept_as(model, subcorpus.corpus)
        return (
            model,
            subcorpus.corpus.runs()[run].shown_names
            if run
            else model.facts_as(TopicModelFacts)["names"],
            run,
        )

    def highlighting(
        self, subcorpus: Subcorpus, document: int, context: Context
    ) -> Highlighting | None:
        """A word takes the topic that most likely gave it, in its own passage."""
        model, names, _ = self.named(subcorpus, context)
        index, arrays = subcorpus.index, model.arrays
        place = np.searchsorted(subcorpus.documents, document)
        if not subcorpus.mask[document] or not arrays["labels"][place]:
            return None
        first, last = index.token_bounds[document : document + 2]
        terms = model["terms"].column("term")
        tokens, own = term_places(
            self.method.matrix_of(subcorpus).terms, terms, subcorpus.corpus, document
        )
        rows = segment_of(arrays["row_starts"], first + tokens).clip(0)
        parts = np.abs(arrays["row_mixtures"][rows] * arrays["words"][:, own].T)
        strengths, groups = np.zeros(last - first), np.zeros(last - first, int)
        strengths[tokens] = np.nan_to_num(ratio(parts.max(axis=1), parts.sum(axis=1)))
        groups[tokens] = parts.argmax(axis=1) + 1
        mixture = arrays["mixtures"][place] ** (2 if self.method.model == "lsa" else 1)
        best = np.argsort(-mixture)[:_IN_THE_READER].tolist()
        shares = tuple((names[t], t + 1, float(mixture[t] / mixture.sum())) for t in best)
        shares = tuple(each for each in shares if each[2] >= 0.02)
        return Highlighting(strengths, groups, "Words in the colours of their topics.", shares)


def _numbered(count: int, each: int) -> Ints:
    return np.repeat(np.arange(1, count + 1), each)


class Topics(TopicAnalysis):
    """Topics with their words, shares and coherence, and each document's strongest."""

    name = "topics"
    keep_option = RUN_OPTION

    topic_model: TopicModel = group(TopicModel)
    relevance: float = parameter(
        1.0,
        Decimal(0, 1),
        "Relevance",
        "1 ranks words by probability, and less favours those that are the topic's own.",
    )
    words: int = parameter(
        30, Whole(1, 10_000), "Words", "To list for each topic, or each pole of LSA."
    )

    def _best(self, values: Floats, merit: Floats, count: int) -> Ints:
        """For LSA, both poles."""
        if self.method.model != "lsa":
            return best_columns(merit, count)
        order = best_columns(values, values.shape[1])
        return (
            order
            if 2 * count >= order.shape[1]
            else np.hstack([order[:, :count], order[:, -count:]])
        )

    def _words(self, model: Result) -> Table:
        words, counts = model.arrays["words"], model["terms"].numbers("count")
        is_lsa = self.method.model == "lsa"
        merit = (
            words
            if is_lsa
            else topic_models.relevance(words, counts / max(counts.sum(), 1), self.relevance)
        )
        best = self._best(words, merit, self.words)
        # Each word's occurrences are shared among the topics by Bayes's rule.
        joint = np.abs(words) * model.arrays["shares"][:, None]
        parts = ratio(np.take_along_axis(joint, best, 1), joint.sum(axis=0)[best]) * counts[best]
        return Table(
            {
                TOPIC: _numbered(*best.shape),
                model["terms"].columns["term"].called("word", "Word"): model["terms"]
                .column("term")
                .take(best.ravel()),
                WEIGHT: np.take_along_axis(words, best, 1).ravel().astype(np.float64),
                IN_TOPIC: parts.ravel() * (np.nan if is_lsa else 1),
                columns.COUNT: counts[best.ravel()],
            }
        )

    def compute(self, subcorpus: Subcorpus, context: Context) -> Result:
        (model, names, run), index = self.named(subcorpus, context), subcorpus.index
        arrays, k = model.arrays, len(names)
        numbers, labels, mixtures = np.arange(1, k + 1), arrays["labels"], arrays["mixtures"]
        x, y = topic_models.topic_places(arrays["words"]).T if k else (numbers, numbers)
        is_renamed = np.array(names, object) != model.facts_as(TopicModelFacts)["names"]
        topics = {
            TOPIC: numbers,
            NAME: strings(names),
            SHARE: arrays["shares"],
            COHERENCE: arrays["coherence"],
            CAUTION: cautions(arrays["coherence"]),
            replace(
                SIZE, help="Those whose strongest topic it is. Click to list them."
            ): np.bincount(labels, minlength=k + 1)[1:],
            NAME_COVERAGE: np.where(is_renamed, np.nan, arrays["name_coverage"]),
            **({SEEDED: arrays["is_seeded"]} if self.method.seed_words else {}),
            **({SINGULAR: arrays["priors"]} if self.method.model == "lsa" else {}),
            SCOPE: strings(str(Values(run, (str(n),))) if run else None for n in numbers),
            COLOUR: numbers,
            X: x,
            Y: y,
        }
        with_terms, ids = np.flatnonzero(labels), index.metadata.ids.take(subcorpus.documents)
        own = mixtures[with_terms].T
        best = self._best(own, own, _TOP_DOCUMENTS)
        rows = with_terms[best.ravel()]
        top: dict[Column, Any] = {
            TOPIC: _numbered(*best.shape),
            **listed(index, subcorpus.documents[rows]),
        }
        top |= {
            PART: np.take_along_axis(own, best, 1).ravel(),
            OPENING: openings(index, subcorpus.documents[rows]),
        }
        strongest = np.where(
            labels > 0, mixtures[np.arange(len(labels)), labels - 1] if k else 0, np.nan
        )
        named = pa.DictionaryArray.from_arrays(
            pa.array(labels - 1, mask=labels == 0), strings(names)
        )
        owners, parts = np.indices(mixtures.shape, np.int32).reshape(2, -1)
        tables = {
            "words": self._words(model),
            "documents": Table(
                listed(index, subcorpus.documents) | {TOPIC: labels, NAME: named, PART: strongest}
            ),
            "topics": Table(topics),
            "top_documents": Table(top, index.path / "text.bin"),
            "mixtures": Table(
                {
                    columns.ID: pa.DictionaryArray.from_arrays(owners, ids),
                    TOPIC: parts + 1,
                    PART: mixtures.ravel(),
                }
            ),
        }
        facts = TopicFacts(
            **self.method.terms.term_facts(index),
            title=run or model.facts_as(RunFacts)["title"],
            is_run=bool(run),
            model=self.method.model,
            warnings=model.facts_as(TopicModelFacts)["warnings"],
        )
        return Result(tables, model.notes, facts)

    def evidence(self, request: Request, cell: Cell) -> Request | None:
        if cell.table == "words":
            lines = self.method.terms.lines_of(cell.beside("word"), cell.result.facts_as(TermFacts))
            return request.asking(lines)
        return group_evidence(request, cell) if cell.table == "topics" else None


class Inference(TopicAnalysis):
    """The topics of new text, by a model of the scope."""

    name = "topics-of-text"

    topic_model: TopicModel = group(TopicModel)
    text: str = parameter("", Kind(), "Text", "The text to find the topics of.")

    def compute(self, subcorpus: Subcorpus, context: Context) -> Result:
        model, names, _ = self.named(subcorpus, context)
        if self.method.terms.source(subcorpus.index) in subcorpus.index.layers:
            raise ExplorerError("Typed text has no tags or lemmas. Model words or stems.")
        mixture, terms = np.full(len(names), np.nan), strings([])
        if self.text.strip() and len(subcorpus):
            with context.typed_corpus(self.text, subcorpus.index) as typed:
                mixture[:] = self.topic_model.applied(typed, subcorpus, context)[0]
                counts = context.result(self.method.matrix_of(subcorpus).counts, typed)
                terms = counts["terms"].column("term")
        order = np.argsort(-np.abs(mixture), kind="stable")
        unknown = terms.filter(places_in(terms, model["terms"].column("term")) < 0).to_pylist()
        table = {
            TOPIC: order + 1,
            NAME: strings(names).take(order),
            PART: mixture[order],
            CAUTION: cautions(model.arrays["coherence"][order]),
            COLOUR: order + 1,
        }
        notes = [f"Not in the vocabulary: {listing(unknown, 8)}."] if unknown else []
        return Result({"topics": Table(table)}, (*notes, *model.notes))
