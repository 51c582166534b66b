"""The words and n-grams that set a scope apart from a reference."""

from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple, NotRequired

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.algorithms.arrays import Ints, ratio
from explorer.algorithms.association import Contingency
from explorer.algorithms.strings import Strings, strings, united
from explorer.analyses import columns
from explorer.analyses.base import Analysis, Cell, Context, Request
from explorer.analyses.references import SourcePath, read_frequency_list, summed
from explorer.analyses.rest import Rest, on_the_rest, rest_of
from explorer.analyses.results import GapFacts, Result, Table
from explorer.analyses.scores import (
    CHI_SQUARE,
    LOG_LIKELIHOOD,
    LOG_RATIO,
    SIMPLE_MATHS,
    Explanation,
    explanation,
)
from explorer.analyses.totals import item_totals
from explorer.analyses.units import Unit
from explorer.corpus.options import FilePath
from explorer.corpus.parts.naming import counted_units
from explorer.corpus.parts.wording import UnitText
from explorer.corpus.query import item_labels
from explorer.corpus.scope import Scope
from explorer.corpus.scope_syntax import OtherScope
from explorer.corpus.subcorpus import Subcorpus
from explorer.errors import ExplorerError, counted
from explorer.features.frequency.analysis import RANGE, WordList
from explorer.parameters import Choice, Decimal, Whole, group, parameter

# Values of chi-square with one degree of freedom.
CRITICAL = {"any": 0, "0.05": 3.841459, "0.01": 6.634897, "0.001": 10.827566, "0.0001": 15.136705}
SCORE_NAMES = {s.name: s.label for s in (LOG_LIKELIHOOD, CHI_SQUARE, LOG_RATIO, SIMPLE_MATHS)}
_REFERENCE = replace(columns.COUNT, name="reference_count", label="Reference")
_REFERENCE_RATE = replace(
    columns.PER_MILLION, name="reference_per_million", label="Ref. per million", link=False
)


class KeywordFacts(GapFacts):
    """The words on each side, the reference's name and the score that ranks."""

    words: list[int]
    reference: str
    score: str
    outside: NotRequired[str]


class _Side(NamedTuple):
    items: Strings
    counts: Ints
    documents: Ints
    words: int


class Keywords(Analysis):
    """What is unusually common or rare in the scope, against the rest or another reference."""

    name = "keywords"

    unit: Unit = group(Unit)
    word_list: WordList = group(WordList)
    against: Scope | None = parameter(
        None, OtherScope(), "Against", "Another scope. By default, the rest of the corpus."
    )
    reference: str = parameter(
        "", SourcePath(), "Other corpus", "Compare with another source or corpus."
    )
    reference_list: str = parameter(
        "", FilePath(), "Frequency list", "Compare with a table of words and counts."
    )
    reference_words: int = parameter(
        0,
        Whole(0, 10**15),
        "Words behind the list",
        "Its corpus's size. By default, the sum of its counts.",
    )
    min_count: int = parameter(
        3, Whole(1), "Minimum count", "On the side where its rate is higher."
    )
    min_documents: int = parameter(
        1, Whole(1), UnitText("Minimum {units}"), "On the side where its rate is higher."
    )
    significance: str = parameter(
        "any",
        Choice({level: "Any" if level == "any" else f"p < {level}" for level in CRITICAL}),
        "Significance",
        "By the log-likelihood test, with no correction for the number of words tested.",
    )
    smoothing: float = parameter(
        1.0, Decimal(0.01, 100_000), "Simple maths k", "Higher favours commoner words."
    )
    rank_by: str = parameter(
        "log_likelihood", Choice(SCORE_NAMES), "Rank by", "The score that orders the rows."
    )

    def __post_init__(self) -> None:
        if sum(map(bool, (self.against, self.reference, self.reference_list))) > 1:
            raise ExplorerError(
                "Choose one reference: another scope, a corpus, or a frequency list."
            )

    @property
    def is_quick(self) -> bool:
        return super().is_quick and not self.reference and not self.reference_list

    def _side(self, subcorpus: Subcorpus, context: Context) -> _Side:
        words = int(self.unit.sizes(subcorpus).sum())
        if self.word_list.n == 1:
            labels = item_labels(subcorpus.index.attribute(self.unit.form).vocabulary)
            counts, documents = item_totals(subcorpus, self.unit, context)
            return _Side(labels, counts, documents, words)
        listed = context.result(self.word_list.unfiltered(), subcorpus)["frequency"]
        return _Side(listed.column("item"), listed.numbers("count"), listed.numbers("range"), words)

    def _listed(self, subcorpus: Subcorpus) -> _Side:
        entries, counts = read_frequency_list(self.reference_list)
        parts = pc.split_pattern(strings(entries), " ")
        folded = pa.ListArray.from_arrays(
            parts.offsets, subcorpus.index.values_of(self.unit.form, parts.flatten())
        )
        items, totals = summed(pc.binary_join(folded, strings([" "])[0]), counts)
        if 0 < self.reference_words < totals.sum():
            raise ExplorerError(
                f"The list's counts add up to {totals.sum():,}, more than its corpus's size."
            )
        if not (np.diff(parts.offsets) == self.word_list.n).any():
            raise ExplorerError(
                f"{self.reference_list} has no item of {counted(self.word_list.n, 'word')}."
            )
        # A list does not say in how many documents an item occurs.
        return _Side(
            items,
            totals,
            np.full(len(items), self.min_documents),
            self.reference_words or int(totals.sum()),
        )

    def _reference(self, subcorpus: Subcorpus, context: Context) -> tuple[_Side, str, Rest | None]:
        """Its counts, its name and, if it is in this corpus, its text."""
        if self.reference_list:
            return self._listed(subcorpus), Path(self.reference_list).name, None
        if self.reference:
            other, name = context.other_corpus(Path(self.reference), subcorpus.index)
            return self._side(other, context), name, None
        here = rest_of(subcorpus, self.against, context)
        if self.against is None and not len(here.text) and len(subcorpus):
            raise ExplorerError(
                "The scope is the whole corpus, so there is no rest to compare it with. Add a "
                "filter, select documents, or choose another corpus or a frequency list."
            )
        return self._side(here.text, context), here.name, here

    @staticmethod
    def _aligned(target: _Side, reference: _Side) -> tuple[Strings, Ints, Ints]:
        """Every item, with two rows of counts and two of documents."""
        if target.items is reference.items:
            return (
                target.items,
                np.array([target.counts, reference.counts]),
                np.array([target.documents, reference.documents]),
            )
        items, places = united(target.items, reference.items)
        counts, documents = np.zeros((2, 2, len(items)), np.int64)
        own: Any
        for row, (side, own) in enumerate(
            ((target, slice(len(target.items))), (reference, places))
        ):
            counts[row, own], documents[row, own] = side.counts, side.documents
        return items, counts, documents

    def compute(self, subcorpus: Subcorpus, context: Context) -> Result:
        target = self._side(subcorpus, context)
        reference, name, here = self._reference(subcorpus, context)
        if target.words and not reference.words:
            raise ExplorerError(f"The reference, {name}, has no words.")
        items, counts, documents = self._aligned(target, reference)
        is_rarer = counts[0] * float(reference.words) < counts[1] * float(target.words)
        shown = self.word_list.shown(
            items, np.where(is_rarer, counts[1], counts[0]), subcorpus.corpus
        )
        rows = np.flatnonzero(
            shown & (np.where(is_rarer, documents[1], documents[0]) >= self.min_documents)
        )
        own, theirs = counts[:, rows]
        table = Contingency.of(own, target.words, own + theirs, target.words + reference.words)
        sign = np.where(is_rarer[rows], -1, 1)
        scores = {
            LOG_LIKELIHOOD: sign * table.log_likelihood(),
            LOG_RATIO: table.log_ratio(),
            CHI_SQUARE: table.chi_square(),
            SIMPLE_MATHS: table.simple_maths(self.smoothing),
        }
        ranking = next(values for column, values in scores.items() if column.name == self.rank_by)
        order = np.argsort(
            -ranking * (sign if self.rank_by == CHI_SQUARE.name else 1), kind="stable"
        )
        order = order[np.abs(scores[LOG_LIKELIHOOD][order]) >= CRITICAL[self.significance]]
        numbers = {columns.COUNT: own, replace(_REFERENCE, link=bool(here)): theirs} | scores
        numbers |= {
            columns.PER_MILLION: ratio(own * 1e6, target.words),
            _REFERENCE_RATE: ratio(theirs * 1e6, reference.words),
            RANGE: documents[0, rows],
        }
        listed = {self.word_list.item_column: items.take(rows[order])} | {
            c: v[order] for c, v in numbers.items()
        }
        facts = KeywordFacts(
            words=[target.words, reference.words],
            reference=name,
            score=self.rank_by,
        )
        sizes = f"{counted(target.words, 'word')} against {reference.words:,} in {name}."
        least = f"A count of at least {self.min_count}."
        notes = [sizes, least, *self.word_list.notes(subcorpus.corpus)]
        if here and here.outside:
            facts["outside"] = here.outside
        if (
            here
            and self.unit.form in subcorpus.index.layers
            and (bare := here.text.unannotated([self.unit.form])[0])
        ):
            lacking = counted_units(bare, here.text.corpus.units.name)
            notes.insert(0, f"The reference has {lacking} with no {self.unit.form}.")
            facts["unannotated"] = bare
        return Result({"keywords": Table(listed)}, tuple(notes), facts)

    def evidence(self, request: Request, cell: Cell) -> Request | None:
        lines = request.asking(self.word_list.lines_of_items(cell.beside("item")))
        is_theirs = cell.column == _REFERENCE.name or not cell.number("count")
        if not is_theirs or self.reference or self.reference_list:
            return lines
        if self.against:
            return replace(lines, scope=self.against)
        return on_the_rest(lines, cell.result.facts_as(KeywordFacts).get("outside", ""))

    def explain(self, cell: Cell) -> Explanation | None:
        own = cell.number("count")
        theirs = cell.number(_REFERENCE.name)
        item = cell.beside("item") or ""
        words = cell.result.facts_as(KeywordFacts)["words"]
        names = (f"{SCORE_NAMES[cell.column]} of “{item}”", "The scope", "The reference", item)
        table = Contingency.of(own, words[0], own + theirs, sum(words))
        return explanation(cell.column, cell.number(cell.column), table, names, self.smoothing)
