"""The probability of typed sentences, word by word, and the perplexity of a test text."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa

from explorer.algorithms.arrays import Mask, segment_of
from explorer.algorithms.language.model import Scored
from explorer.algorithms.language.text import END, START, SYMBOLS, Text
from explorer.algorithms.strings import Strings, strings, united
from explorer.analyses import columns
from explorer.analyses.base import Cell, Context, Request
from explorer.analyses.references import SourcePath
from explorer.analyses.results import Column, Result, Table
from explorer.corpus.parts.wording import UnitText, so_many
from explorer.corpus.subcorpus import Subcorpus, TokenReading
from explorer.errors import ExplorerError
from explorer.features.language.measures import LOG10, PROBABILITY, SURPRISAL, by_sentence, overall
from explorer.features.language.model import LanguageAnalysis, ModelFacts, TrainedLanguageModel
from explorer.features.language.ngram_lines import QUERY, lines_for, query_for
from explorer.features.language.sentences import Sentences
from explorer.parameters import Kind, Several, parameter

TEXT = Column("text", "Sentence")
RANK = Column("rank", "Rank", "From the most probable. A longer sentence is nearly always less so.")
ZERO = Column("zero", "Zero because of")
SENTENCE = Column("sentence", "Sentence", "Its place among those given, from 1.")
ORDER = Column("order", "Order", "The length of the longest n-gram that the model could use.")
NGRAM_COUNT = replace(
    columns.COUNT, help="Of that n-gram, in the training text. Click to read them."
)
CONTEXT_COUNT = Column(
    "context_count", "Of", "How often its context is followed by anything.", link=True
)
_CONTEXT_QUERY = QUERY.called("#context_cql")
MOST_TYPED = 200_000


def unseen_documents(training: Sentences, test: Sentences) -> tuple[Mask, list[str]]:
    """Which of the test's sentences are in documents that the training text has no copy of."""
    _, places = united(training.norms, test.norms)
    is_copy = np.isin(test.document_prints(places), training.document_prints()) & (
        np.diff(test.documents) > 0
    )
    if is_copy.any() and is_copy[test.owners].all():
        raise ExplorerError(
            "Every document of the test is in the training text too. Choose other text."
        )
    note = UnitText(f"Not tested, being in the training text: {so_many(int(is_copy.sum()))}.")
    return ~is_copy[test.owners], [note] if is_copy.any() else []


class LanguageModel(LanguageAnalysis):
    """Sentences' probabilities by an n-gram model of the scope, and a test text's perplexity."""

    name = "language-model"

    sentence: tuple[str, ...] = parameter(
        (), Several(Kind()), "Sentences", "Each is scored as one."
    )
    test: str = parameter(
        "", SourcePath(), "Test corpus", "The summary is of this, in place of the sentences."
    )

    @property
    def is_quick(self) -> bool:
        return not self.test

    def _test_text(
        self, trained: TrainedLanguageModel, subcorpus: Subcorpus, context: Context
    ) -> tuple[Text, list[str]]:
        other, name = context.other_corpus(Path(self.test), subcorpus.index)
        test, notes = Sentences.of(other, context), list[str]()
        reading = TokenReading(other.index.tokens, trained.numbers(other.index.words))
        text = Text(other.ids(reading, context, drop_negative=False)[0], test.text.bounds)
        if not self.arpa:
            kept, notes = unseen_documents(Sentences.of(subcorpus, context), test)
            text = text.where(kept)
        return trained.symbols(text), [f"Tested on {name}.", *notes]

    @staticmethod
    def _steps(trained: TrainedLanguageModel, text: Text, tokens: Strings, scored: Scored) -> Table:
        """The chain rule, a row for each symbol that is predicted."""
        written, ids = iter(tokens.to_pylist()), text.ids.tolist()
        shown = [SYMBOLS[n] if n in (START, END) else next(written) for n in ids]
        known, rows = trained.words.take(text.ids).to_pylist(), np.flatnonzero(text.ids != START)
        spans = [
            slice(row + 1 - n, row + 1)
            for row, n in zip(rows.tolist(), scored.orders[rows].tolist(), strict=True)
        ]
        contexts = (slice(row + 1 - scored.available[row], row) for row in rows.tolist())
        is_open, probabilities = not trained.model.framed, scored.probabilities[rows]
        has_counts = bool(trained.model.counts)
        with np.errstate(divide="ignore"):
            surprisals = 0 - np.log2(probabilities)
        return Table(
            {
                SENTENCE: segment_of(text.bounds, rows) + 1,
                Column("word", "Word"): strings(shown[row] for row in rows),
                Column("context", "After"): strings(" ".join(known[span]) for span in contexts),
                Column("ngram", "N-gram used"): strings(" ".join(known[span]) for span in spans),
                ORDER: scored.orders[rows],
                NGRAM_COUNT: pa.array(scored.counts[rows], mask=scored.counts[rows] < 0),
                CONTEXT_COUNT: pa.array(scored.totals[rows], mask=scored.totals[rows] < 0),
                PROBABILITY: probabilities,
                SURPRISAL: surprisals,
                QUERY: strings(query_for(ids[s], known[s]) if has_counts else None for s in spans),
                _CONTEXT_QUERY: strings(
                    query_for(ids[s][:-1], known[s][:-1], is_followed=is_open)
                    if has_counts
                    else None
                    for s in spans
                ),
            }
        )

    def compute(self, subcorpus: Subcorpus, context: Context) -> Result:
        if sum(map(len, self.sentence)) > MOST_TYPED:
            raise ExplorerError(
                f"Give at most {MOST_TYPED:,} characters. Score more as a test corpus."
            )
        trained = self.loaded(subcorpus, context)
        bare, tokens = trained.typed(self.sentence, subcorpus.index)
        text, model = trained.symbols(bare), trained.model
        steps = self._steps(trained, text, tokens, model.score(text))
        scores = by_sentence(model, text, model.log10_probabilities(text, context))
        zeros: list[str | None] = [None] * text.sentences
        for row in np.flatnonzero(steps.numbers(PROBABILITY.name) == 0)[::-1].tolist():
            used = steps.value("ngram", row).split(" ")[:-1]
            zeros[steps.value(SENTENCE.name, row) - 1] = " ".join([*used, steps.value("word", row)])
        ranked = np.sort(-(logs := np.nan_to_num(scores[LOG10], nan=-np.inf)))
        sentences = {
            TEXT: strings(self.sentence),
            RANK: np.searchsorted(ranked, -logs) + 1,
            **scores,
        }
        notes = [
            f"“{zero}” never occurs in the training text, so its probability is zero."
            for zero in zeros
            if zero
        ][:1]
        if self.test:
            text, about = self._test_text(trained, subcorpus, context)
            notes += about
        summary = {column: [value] for column, value in overall(model, text, context).items()}
        tables = {
            "sentences": Table(sentences | {ZERO: strings(zeros)}),
            "summary": Table(summary),
            "words": steps,
        }
        return Result(tables, (*notes, *trained.notes), ModelFacts(model=trained.name))

    def evidence(self, request: Request, cell: Cell) -> Request | None:
        query = _CONTEXT_QUERY if cell.column == CONTEXT_COUNT.name else QUERY
        return lines_for(request, cell, query.name) if cell.table == "words" else None
