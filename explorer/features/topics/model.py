"""Fitting a topic model to a scope's document matrix."""

from typing import Any, NamedTuple

import numpy as np

from explorer.algorithms.arrays import Floats
from explorer.analyses import headings
from explorer.analyses.base import Analysis, Context, Request, SharedSettings
from explorer.analyses.kept_runs import RunFacts, keep_run, run_facts
from explorer.analyses.results import Result
from explorer.analyses.stop_lists import OWN_LANGUAGE
from explorer.analyses.term_counts import Terms
from explorer.corpus.index import Index
from explorer.corpus.parts.wording import UnitText, so_many
from explorer.corpus.stoplists import LONG_ENGLISH
from explorer.corpus.subcorpus import Subcorpus
from explorer.errors import ExplorerError, counted
from explorer.features.search.matrix import DocumentMatrix, Weighting
from explorer.features.topics import cvb0, nmf, starting, topic_models
from explorer.features.topics.count import MOST_TOPICS, CountFacts, TopicCount
from explorer.features.topics.names import LEAST_COVERAGE, Names, named
from explorer.features.topics.rows import Rows
from explorer.features.topics.seeded_matrix import SeededMatrix
from explorer.features.topics.seeds import (
    Seeded,
    seed_words_parameter,
    seeded_topics,
    unknown_notes,
)
from explorer.features.topics.topic_models import FittedTopics
from explorer.features.topics.weak import weak_notes
from explorer.memory import require_memory
from explorer.parameters import Choice, Decimal, Switch, Whole, group, parameter, unless

MODELS = {"lda": "LDA", "plsa": "pLSA", "nmf": "NMF", "lsa": "LSA"}
MOST_DETAIL = 4
# A few long documents say too little about which words go together.
_USUAL_PASSAGE, _LONG, _FEW = 150, 1000, 2000
_NAMING_RELEVANCE = 0.6
_BY_CHANCE = (
    "No number of topics predicts these texts' words better than none, so take these with care: "
    "the texts may be too few, too short or too alike."
)


class TopicModelFacts(RunFacts):
    """Each topic's name, and those of the notes that must not be overlooked."""

    names: list[str]
    warnings: list[str]


class _Number(NamedTuple):
    """How many topics to fit, with notes on how that was chosen."""

    k: int
    notes: list[str]
    is_chance: bool = False


class TopicTerms(Terms):
    """Terms with the longer stop list for English, as topics need."""

    def stop_lists(self, index: Index) -> tuple[str, ...]:
        is_english = index.language == "en"
        return tuple(
            LONG_ENGLISH if is_english and n == OWN_LANGUAGE else n for n in self.stopwords
        )


class TopicMethod(SharedSettings, heading=headings.MODEL):
    """All that a topic model needs but its number of topics."""

    is_quick = False

    terms: TopicTerms = group(TopicTerms, attribute="norm", boilerplate="drop")
    weighting: Weighting = group(Weighting, max_df=0.5, min_letters=3)
    min_df: int = parameter(
        0,
        Whole(zero="auto"),
        UnitText("Minimum {units}"),
        UnitText("Drop terms in fewer {units} or passages; 0 suits the scope's size."),
    )
    model: str = parameter(
        "lda", Choice(MODELS), "Model", "LDA and pLSA read counts; NMF and LSA, weights."
    )
    inference: str = parameter(
        "cvb0",
        Choice({"cvb0": "Variational Bayes (CVB0)", "gibbs": "Gibbs sampling"}),
        "Fit LDA by",
        "CVB0 is several times faster, and its topics depend less on the seed.",
    )
    seed_words: tuple[str, ...] = seed_words_parameter()
    alpha: float = parameter(
        0.0,
        Decimal(0, 100, 3, zero="auto"),
        "Prior on topics (α)",
        UnitText("LDA's prior on each {unit}'s topics; 0 learns one for each."),
    )
    beta: float = parameter(
        0.01, Decimal(0.0001, 100, 4), "Prior on words (β)", "LDA's prior on a topic's words."
    )
    iterations: int = parameter(
        200,
        Whole(1, 100_000),
        "Iterations",
        "Of sampling or EM. CVB0 and NMF stop sooner once they settle.",
    )
    passage: int = parameter(
        0,
        Whole(zero="auto"),
        "Passage",
        f"Words in each; 0 takes {_USUAL_PASSAGE} if the documents are few and long.",
        "Long texts",
    )
    whole_documents: bool = parameter(
        False, Switch(), UnitText("Whole {units}"), "Never cut them into passages.", "Long texts"
    )

    def __post_init__(self) -> None:
        if self.seed_words and not self.is_cvb0:
            raise ExplorerError("Seed words need LDA, fitted by CVB0. Choose that, or remove them.")

    def unused(self) -> set[str]:
        return (
            super().unused()
            | unless(self.model == "lda", "inference", "alpha", "beta")
            | unless(self.model in ("nmf", "lsa"), "tf", "idf")
            | unless(self.model != "lsa", "iterations")
            | unless(not self.whole_documents, "passage")
        )

    @property
    def is_cvb0(self) -> bool:
        """Whether the model is LDA, and is not fitted by sampling."""
        return self.model == "lda" and self.inference == "cvb0"

    def matrix_of(self, subcorpus: Subcorpus) -> DocumentMatrix:
        """The matrix to model, with unset passage length and pruning suited to the scope."""
        sizes = subcorpus.word_counts()
        is_long = 0 < len(sizes) < _FEW and sizes.mean() > _LONG
        passage = 0 if self.whole_documents else self.passage or _USUAL_PASSAGE * is_long
        rows = sizes.sum() // passage if passage else len(sizes)
        least = self.min_df or (1 if rows < 20 else 2 if rows < 1000 else 5)
        most = self.weighting.max_df if rows >= 20 or "max_df" in self.plain() else 1
        return (SeededMatrix if self.seed_words else DocumentMatrix).like(
            self,
            stopwords=self.terms.stop_lists(subcorpus.index),
            passage=passage,
            min_df=least,
            max_df=most,
            seed=1,
        )

    def rows(self, subcorpus: Subcorpus, context: Context) -> Rows:
        """The matrix's non-empty rows; refuses documents that have no words left."""
        rows = Rows.of(context.result(self.matrix_of(subcorpus), subcorpus), subcorpus)
        if (
            len(subcorpus)
            and not (rows.weights if self.model in ("nmf", "lsa") else rows.counts).data.any()
        ):
            raise ExplorerError(
                "The documents have no words left to go by. Lower the minimum documents or "
                "letters, raise the maximum share, or keep the stop words."
            )
        return rows

    def seeded(self, rows: Rows, subcorpus: Subcorpus) -> list[Seeded]:
        """The user's topics, with their words looked up among the rows' terms."""
        if not self.seed_words or not len(subcorpus):
            return []
        vocabulary, terms = rows.matrix["terms"].column("term"), self.matrix_of(subcorpus).terms
        return seeded_topics(self.seed_words, vocabulary, terms, subcorpus.corpus)

    def most_topics(self, rows: Rows) -> int:
        """How many topics the model can find in these rows."""
        height, width = rows.counts.shape
        return int(min(height, width) if self.model in ("nmf", "lsa") else width)

    def fitted(self, rows: Rows, k: int, seeded: list[Seeded], context: Context) -> FittedTopics:
        """Fit `k` topics, the seeded first; refuses more than the matrix or the memory allows."""
        if k > (most := self.most_topics(rows)):
            sizes = "{:,} documents or passages and {:,} terms".format(*rows.counts.shape)
            raise ExplorerError(
                f"{MODELS[self.model]} cannot find {k} topics in {sizes}. Lower k to {most}."
            )
        size = 40 * k * sum(rows.counts.shape) + (
            4 * min(k * rows.counts.nnz, cvb0.MOST_BELIEFS)
            if self.is_cvb0
            else 12 * rows.counts.data.sum(dtype=np.float64)
        )
        require_memory(size, f"A model of {k} topics", "Lower k, or narrow the scope.")
        match self.model:
            case "lda" if self.is_cvb0:
                fitting = cvb0.Fitting(self.alpha, self.beta, self.iterations)
                terms = [topic.terms for topic in seeded]
                return cvb0.lda(rows.counts, rows.weights, k, terms, fitting, self.seed, context)
            case "lda":
                return topic_models.gibbs(
                    rows.counts, k, self.alpha, self.beta, self.iterations, self.seed, context
                )
            case "plsa":
                return topic_models.plsa(rows.counts, k, self.iterations, self.seed, context)
            case "nmf":
                return nmf.nmf(rows.weights, k, self.iterations, self.seed, context)
        context.progress("Finding the latent dimensions")
        return topic_models.lsa(rows.weights, k, self.seed)


class TopicModel(Analysis):
    """Arrays: the topics, largest first, with the mixtures of documents and of rows."""

    name = "topic-model"

    method: TopicMethod = group(TopicMethod)
    k: int = parameter(
        0,
        Whole(0, MOST_TOPICS, zero="auto"),
        "Topics",
        "How many, seeded ones too; 0 finds it from the texts.",
    )
    detail: int = parameter(
        0,
        Whole(-MOST_DETAIL, MOST_DETAIL),
        "Detail",
        "From coarse to fine: -2 halves the number of topics that is found, and 2 doubles it.",
    )

    def __post_init__(self) -> None:
        if 0 < self.k < (seeded := len(self.method.seed_words)):
            raise ExplorerError(f"There are {seeded} seeded topics. Raise k to {seeded} or more.")

    def keep(self, request: Request, name: str, context: Context) -> str:
        return keep_run(
            self, request, name, context, lambda _, made: made.facts_as(TopicModelFacts)["names"]
        )

    def applied(self, subcorpus: Subcorpus, fitted: Subcorpus, context: Context) -> Floats:
        """The mixtures of documents by a model of others, undefined for those with no terms."""
        model, matrix = context.result(self, fitted), self.method.matrix_of(fitted)
        rows = Rows.of(matrix.weighted(subcorpus, fitted, context), subcorpus)
        words, priors = model.arrays["words"], model.arrays["priors"]
        if self.method.is_cvb0:
            seeded = [topic.terms for topic in self.method.seeded(rows, fitted)]
            leads = np.zeros((len(rows.owners), len(words) if seeded else 0), np.float32)
            leads[:, model.arrays["seeded"]] = starting.seed_leads(rows.counts, seeded)
            found = cvb0.inferred(rows.counts, words, priors, context, leads)
        elif self.method.model in ("lda", "plsa"):
            found = topic_models.inferred(rows.counts, words, priors, context)
        elif self.method.model == "nmf" and rows.weights.data.any():
            found = nmf.inferred(rows.weights, words, context)
        else:
            found = rows.weights @ words.T
        return rows.by_document(found, len(subcorpus))

    def _number(self, rows: Rows, subcorpus: Subcorpus, context: Context) -> _Number:
        if not len(subcorpus):
            return _Number(0, [])
        if self.k:
            unused = ["Detail has no effect, since the number is given."] if self.detail else []
            return _Number(self.k, unused)
        found = context.result(TopicCount.like(self.method.matrix_of(subcorpus)), subcorpus)
        facts, seeded = found.facts_as(CountFacts), len(self.method.seed_words)
        # One topic at least is left for the texts that the user's own do not fit.
        k = max(round(facts["k"] * 2 ** (self.detail / 2)), 2, seeded + 1)
        k = max(min(k, MOST_TOPICS, self.method.most_topics(rows)), seeded)
        differs = [f"The texts suggest {facts['k']}."] if k != facts["k"] else []
        return _Number(k, [*differs, *found.notes], facts["is_chance"])

    def compute(self, subcorpus: Subcorpus, context: Context) -> Result:
        rows = self.method.rows(subcorpus, context)
        terms, is_lsa = rows.matrix["terms"], self.method.model == "lsa"
        seeded = self.method.seeded(rows, subcorpus)
        k, chosen, is_chance = self._number(rows, subcorpus, context)
        found = (
            self.method.fitted(rows, k, seeded, context)
            if len(subcorpus)
            else FittedTopics(*(np.zeros(shape, np.float32) for shape in ((0, 0), (0, 0), 0)))
        )
        sizes = rows.counts.sum(axis=1, dtype=np.float64)
        if is_lsa:
            shares = found.priors**2 / (rows.weights.data**2).sum(dtype=np.float64)
        else:
            shares = sizes @ found.mixtures / sizes.sum()
        order = np.argsort(-shares, kind="stable")
        words, mixtures = found.words[order], found.mixtures[:, order]
        totals = np.bincount(rows.owners, sizes, len(subcorpus))
        own = rows.by_document(mixtures, len(subcorpus))
        strongest = np.nan_to_num(np.abs(own)).argmax(axis=1) if len(words) else totals
        labels = np.where(totals > 0, strongest + 1, 0).astype(np.int32)
        overall = terms.numbers("count") / max(terms.numbers("count").sum(), 1)
        merit = words if is_lsa else topic_models.relevance(words, overall, _NAMING_RELEVANCE)
        placed = dict(zip(np.argsort(order).tolist(), seeded, strict=False))
        names, coverage = (
            named(terms.column("term"), merit, rows.counts, np.abs(mixtures).argmax(axis=1), placed)
            if len(words)
            else Names([], shares)
        )
        arrays: dict[str, Any] = {
            "words": words,
            "priors": found.priors[order],
            "shares": shares[order],
            "coherence": topic_models.coherence(words, rows.holding()) if len(words) else shares,
            "name_coverage": coverage,
            "is_seeded": order < len(seeded),
            "seeded": np.array(list(placed), np.int64),  # in the order of the user's lines
            "mixtures": own.astype(np.float32),
            "labels": labels,
            "row_mixtures": mixtures,
            "row_starts": rows.starts,
        }
        passage = self.method.matrix_of(subcorpus).counts.passage
        title = "Seeded " * bool(seeded) + MODELS[self.method.model]
        warnings = unknown_notes(seeded) + [
            f"Few texts of “{names[topic]}” hold its seed words, so its name may not fit it."
            for topic in placed
            if not coverage[topic] >= LEAST_COVERAGE
        ]
        warnings += [_BY_CHANCE] * is_chance + weak_notes(arrays["coherence"], sizes)
        notes = [f"{title} with {counted(len(words), 'topic')}.", *warnings, *chosen]
        if passage:
            notes.append(f"Passages of {passage:,} words.")
        if bare := int((totals == 0).sum()):
            notes.append(UnitText(f"With no terms, and so no topic: {so_many(bare)}."))
        run = run_facts(
            self.but(k=len(words), detail=0), title, ("model", "seed_words"), subcorpus, labels
        )
        facts = TopicModelFacts(**run, names=names, warnings=warnings)
        return Result(
            {"terms": terms}, (*notes, *rows.matrix.notes), {**rows.matrix.facts, **facts}, arrays
        )
