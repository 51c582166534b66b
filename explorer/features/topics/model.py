"""Fitting a topic model to a scope's document matrix."""

from typing import Any, NamedTuple

import numpy as np

from explorer.algorithms.arrays import Floats, Ints, best_columns
from explorer.algorithms.strings import Strings
from explorer.algorithms.vectors import Vectors, indicator
from explorer.analyses.base import Analysis, Context, Request, SharedSettings
from explorer.analyses.columns import DOCUMENT
from explorer.analyses.kept_runs import RunFacts, keep_run, run_facts
from explorer.analyses.results import Result
from explorer.analyses.stop_lists import OWN_LANGUAGE
from explorer.analyses.term_counts import Terms
from explorer.corpus.index import Index
from explorer.corpus.parts.wording import UnitText, so_many
from explorer.corpus.stoplists import LONG_ENGLISH
from explorer.corpus.subcorpus import Subcorpus
from explorer.errors import ExplorerError, counted
from explorer.features.search.matrix import DocumentMatrix, Weighting, sparse_rows
from explorer.features.topics import topic_models
from explorer.features.topics.topic_models import FittedTopics
from explorer.features.topics.weak import weak_notes
from explorer.memory import require_memory
from explorer.parameters import Choice, Decimal, Switch, Whole, group, parameter

MODELS = {"lda": "LDA", "plsa": "pLSA", "nmf": "NMF", "lsa": "LSA"}
MOST_TOPICS = 500
# A few long documents say too little about which words go together.
_USUAL_PASSAGE, _LONG, _FEW = 150, 1000, 2000
_FEWEST_CONTEXTS = 20
_NAMING_RELEVANCE = 0.6


class TopicModelFacts(RunFacts):
    """Each topic's name, made from its words."""

    names: list[str]


class Rows(NamedTuple):
    """The matrix's rows that have terms. `owners` are their documents' places in the subcorpus."""

    counts: Vectors
    weights: Vectors
    owners: Ints
    starts: Ints
    matrix: Result

    @classmethod
    def of(cls, matrix: Result, subcorpus: Subcorpus) -> "Rows":
        """Take counts and weights from a document matrix, dropping rows with no terms."""
        weights = sparse_rows(matrix)
        counts = weights.copy()
        counts.data = matrix["cells"].numbers("count").astype(np.float32)
        owners = np.searchsorted(subcorpus.documents, matrix["rows"].numbers(DOCUMENT.name))
        rows = cls(counts, weights, owners, matrix["rows"].numbers("#start"), matrix)
        return rows.where(np.diff(counts.indptr) > 0)

    def by_document(self, mixtures: Floats, documents: int) -> Floats:
        """Means, weighted by the rows' terms."""
        sizes = self.counts.sum(axis=1, dtype=np.float64)
        totals = np.bincount(self.owners, sizes, documents)
        sums = indicator(self.owners, documents) @ (mixtures * sizes[:, None])
        return sums / np.where(totals > 0, totals, np.nan)[:, None]

    def where(self, kept: np.ndarray) -> "Rows":
        """Only the rows that `kept` picks, with the same source matrix."""
        return Rows(
            self.counts[kept], self.weights[kept], self.owners[kept], self.starts[kept], self.matrix
        )

    @property
    def contexts(self) -> Ints:
        """What coherence is counted over: each row's document or, if those are few, itself."""
        owners = np.unique(self.owners, return_inverse=True)[1]
        return owners if owners.max(initial=0) + 1 >= _FEWEST_CONTEXTS else np.arange(len(owners))

    def holding(self) -> Vectors:
        """A sparse Boolean matrix of which terms occur in each of the `contexts`."""
        contexts = self.contexts
        return (
            indicator(contexts, contexts.max(initial=-1) + 1).astype(np.float32) @ self.counts
        ) > 0


class TopicTerms(Terms):
    """Terms with the longer stop list for English, as topics need."""

    def stop_lists(self, index: Index) -> tuple[str, ...]:
        is_english = index.language == "en"
        return tuple(
            LONG_ENGLISH if is_english and n == OWN_LANGUAGE else n for n in self.stopwords
        )


class TopicMethod(SharedSettings):
    """All that a topic model needs but its number of topics."""

    is_quick = False

    terms: TopicTerms = group(TopicTerms, attribute="norm")
    weighting: Weighting = group(Weighting, max_df=0.5, min_letters=3)
    min_df: int = parameter(
        0,
        Whole(),
        UnitText("Minimum {units}"),
        UnitText("Drop terms in fewer {units} or passages; 0 suits the scope's size."),
    )
    model: str = parameter(
        "lda", Choice(MODELS), "Model", "LDA and pLSA read counts; NMF and LSA, weights."
    )
    alpha: float = parameter(
        0.0,
        Decimal(0, 100, 3),
        "α",
        UnitText("LDA's prior on each {unit}'s topics; 0 learns one for each."),
    )
    beta: float = parameter(0.01, Decimal(0.0001, 100, 4), "β", "LDA's prior on a topic's words.")
    iterations: int = parameter(200, Whole(1, 100_000), "Iterations", "Of sampling, EM or NMF.")
    passage: int = parameter(
        0,
        Whole(),
        "Passage",
        f"Words in each; 0 takes {_USUAL_PASSAGE} if the documents are few and long.",
    )
    whole_documents: bool = parameter(
        False, Switch(), UnitText("Whole {units}"), "Never cut them into passages."
    )

    def matrix_of(self, subcorpus: Subcorpus) -> DocumentMatrix:
        """The matrix to model, with unset passage length and pruning suited to the scope."""
        sizes = subcorpus.word_counts()
        is_long = 0 < len(sizes) < _FEW and sizes.mean() > _LONG
        passage = 0 if self.whole_documents else self.passage or _USUAL_PASSAGE * is_long
        rows = sizes.sum() // passage if passage else len(sizes)
        least = self.min_df or (1 if rows < 20 else 2 if rows < 1000 else 5)
        most = self.weighting.max_df if rows >= 20 or "max_df" in self.plain() else 1
        return DocumentMatrix.like(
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

    def fitted(self, rows: Rows, k: int, context: Context) -> FittedTopics:
        """Fit `k` topics; refuses more than the matrix or the memory allows."""
        most = min(rows.counts.shape) if self.model in ("nmf", "lsa") else rows.counts.shape[1]
        if k > most:
            sizes = "{:,} documents or passages and {:,} terms".format(*rows.counts.shape)
            raise ExplorerError(
                f"{MODELS[self.model]} cannot find {k} topics in {sizes}. Lower k to {most}."
            )
        size = 40 * k * sum(rows.counts.shape) + 12 * rows.counts.data.sum(dtype=np.float64)
        require_memory(size, f"A model of {k} topics", "Lower k, or narrow the scope.")
        match self.model:
            case "lda":
                return topic_models.lda(
                    rows.counts, k, self.alpha, self.beta, self.iterations, self.seed, context
                )
            case "plsa":
                return topic_models.plsa(rows.counts, k, self.iterations, self.seed, context)
            case "nmf":
                return topic_models.nmf(rows.weights, k, self.iterations, self.seed, context)
        context.progress("Finding the latent dimensions")
        return topic_models.lsa(rows.weights, k, self.seed)


def _names(terms: Strings, merit: Floats) -> list[str]:
    names: dict[str, None] = {}
    for number, best in enumerate(best_columns(merit, 3), start=1):
        name = ", ".join(terms.take(best).to_pylist())
        names[f"{name} ({number})" if name in names else name] = None
    return list(names)


class TopicModel(Analysis):
    """Arrays: the topics, largest first, with the mixtures of documents and of rows."""

    name = "topic-model"

    method: TopicMethod = group(TopicMethod)
    k: int = parameter(
        0, Whole(0, MOST_TOPICS), "Topics", "How many; 0 takes up to 20, by the scope's size."
    )

    def keep(self, request: Request, name: str, context: Context) -> str:
        return keep_run(
            self, request, name, context, lambda _, made: made.facts_as(TopicModelFacts)["names"]
        )

    def applied(self, subcorpus: Subcorpus, fitted: Subcorpus, context: Context) -> Floats:
        """The mixtures of documents by a model of others, undefined for those with no terms."""
        model, matrix = context.result(self, fitted), self.method.matrix_of(fitted)
        rows = Rows.of(matrix.weighted(subcorpus, fitted, context), subcorpus)
        words, priors = model.arrays["words"], model.arrays["priors"]
        if self.method.model in ("lda", "plsa"):
            found = topic_models.inferred(rows.counts, words, priors, context)
        elif self.method.model == "nmf" and rows.weights.data.any():
            found = topic_models.nmf_inferred(rows.weights, words)
        else:
            found = rows.weights @ words.T
        return rows.by_document(found, len(subcorpus))

    def compute(self, subcorpus: Subcorpus, context: Context) -> Result:
        rows = self.method.rows(subcorpus, context)
        terms, is_lsa = rows.matrix["terms"], self.method.model == "lsa"
        k = self.k or min(max(round(len(rows.owners) ** 0.5), 2), 20, *rows.counts.shape)
        found = (
            self.method.fitted(rows, k, context)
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
        arrays: dict[str, Any] = {
            "words": words,
            "priors": found.priors[order],
            "shares": shares[order],
            "coherence": topic_models.coherence(words, rows.holding()) if len(words) else shares,
            "mixtures": own.astype(np.float32),
            "labels": labels,
            "row_mixtures": mixtures,
            "row_starts": rows.starts,
        }
        passage = self.method.matrix_of(subcorpus).counts.passage
        title = MODELS[self.method.model]
        notes = [f"{title} with {counted(len(words), 'topic')}.", *weak_notes(arrays["coherence"])]
        if passage:
            notes.append(f"Passages of {passage:,} words.")
        if bare := int((totals == 0).sum()):
            notes.append(UnitText(f"With no terms, and so no topic: {so_many(bare)}."))
        run = run_facts(self.but(k=len(words)), title, ("model",), subcorpus, labels)
        facts = TopicModelFacts(**run, names=_names(terms.column("term"), merit))
        return Result(
            {"terms": terms}, (*notes, *rows.matrix.notes), {**rows.matrix.facts, **facts}, arrays
        )
