"""The words and n-grams that set a scope apart from a reference."""

from dataclasses import replace
from typing import Any, NotRequired

import numpy as np

from explorer.algorithms.arrays import Floats, Ints, descending_scores, ratio
from explorer.algorithms.association import Contingency
from explorer.algorithms.inference.intervals import Estimate
from explorer.analyses import columns, headings
from explorer.analyses.base import Analysis, Cell, Context, Request
from explorer.analyses.columns import RANGE
from explorer.analyses.dependence import few_sources, nesting
from explorer.analyses.findings import RESTS_ON, Q, Threshold, ThresholdFacts, with_intervals_last
from explorer.analyses.rest import on_the_rest, side_name
from explorer.analyses.results import Column, GapFacts, Result, Table
from explorer.analyses.sampling import THESE_TEXTS_ONLY
from explorer.analyses.scores import (
    CHI_SQUARE,
    LOG_LIKELIHOOD,
    LOG_RATIO,
    SIMPLE_MATHS,
    Explanation,
    explanation,
)
from explorer.analyses.units import Unit
from explorer.corpus.parts.naming import counted_units
from explorer.corpus.parts.wording import UnitText
from explorer.corpus.scope import EVERYTHING, Not, Scope, Values, all_of, names_field
from explorer.corpus.subcorpus import Subcorpus
from explorer.errors import ExplorerError, counted
from explorer.features.frequency.analysis import WordList
from explorer.features.frequency.item_sums import Side, comparable, counted_side
from explorer.features.keywords.references import Found, Reference
from explorer.features.keywords.testing import log_ratios, q_values
from explorer.parameters import Choice, Decimal, Whole, group, parameter

# Values of chi-square with one degree of freedom.
CRITICAL = {"any": 0, "0.05": 3.841459, "0.01": 6.634897, "0.001": 10.827566, "0.0001": 15.136705}
SCORE_NAMES = {s.name: s.label for s in (LOG_LIKELIHOOD, CHI_SQUARE, LOG_RATIO, SIMPLE_MATHS)}
_REFERENCE = replace(columns.COUNT, name="reference_count", label="Reference")
_REFERENCE_RATE = replace(
    columns.PER_MILLION, name="reference_per_million", label="Ref. per million", link=False
)
_REFERENCE_RANGE = replace(RANGE, name="reference_range", label="Ref. range", link=False)
_UNTESTED = UnitText(
    "A frequency list does not say how its words are spread over {units}, so nothing is tested."
)


class KeywordFacts(GapFacts, ThresholdFacts):
    """The words on each side, the sides' names and the score that ranks."""

    words: list[int]
    target: str  # empty for the whole scope
    reference: str
    shares_scope: bool
    score: str
    is_cut: bool  # whether stretches were tested
    overlap_left: str  # the side that lost what the two share, if any
    outside: NotRequired[str]


def _of_group(column: Column, side: Scope | None) -> Column:
    """A count under the name of its group, if the side is just one."""
    if isinstance(side, Values) and len(side.values) == 1:
        return replace(column, label=side.values[0])
    return column


class Keywords(Analysis, heading=headings.KEPT):
    """What is unusually common or rare in the scope, against the rest or another reference."""

    name = "keywords"
    filtering = ("min_documents", "significance")

    unit: Unit = group(Unit)
    word_list: WordList = group(WordList)
    compared: Reference = group(Reference)
    min_count: int = parameter(
        3, Whole(1), "Minimum count", "On the side where its rate is higher."
    )
    min_documents: int = parameter(
        1, Whole(1), UnitText("Minimum {units}"), "On the side where its rate is higher."
    )
    threshold: Threshold = group(Threshold)
    significance: str = parameter(
        "any",
        Choice({level: "Any" if level == "any" else f"p < {level}" for level in CRITICAL}),
        "Least log-likelihood",
        "This test takes words as independent draws, which they are not, so it finds too much.",
    )
    smoothing: float = parameter(
        1.0, Decimal(0.01, 100_000), "Simple maths k", "Higher favours commoner words.", "Scores"
    )
    rank_by: str = parameter(
        "log_likelihood",
        Choice(SCORE_NAMES),
        "Rank by",
        "The score that orders the rows.",
        "Scores",
    )

    def _scores(self, own: Floats, theirs: Floats, words: list[int]) -> dict[Column, Floats]:
        table = Contingency.of(own, words[0], own + theirs, sum(words))
        return {
            LOG_LIKELIHOOD: np.where(own * words[1] < theirs * words[0], -1, 1)
            * table.log_likelihood(),
            LOG_RATIO: table.log_ratio(),
            CHI_SQUARE: table.chi_square(),
            SIMPLE_MATHS: table.simple_maths(self.smoothing),
        }

    def _order(self, scores: dict[Column, Floats]) -> Ints:
        ranking = next(values for column, values in scores.items() if column.name == self.rank_by)
        if self.rank_by == CHI_SQUARE.name:
            ranking = np.copysign(ranking, scores[LOG_LIKELIHOOD])
        order = descending_scores(ranking)
        return order[np.abs(scores[LOG_LIKELIHOOD][order]) >= CRITICAL[self.significance]]

    def _candidates(self, target: Side, reference: Side, subcorpus: Subcorpus) -> Ints:
        a, b = target.sums, reference.sums
        is_rarer = a.total * b.size < b.total * a.size
        counts = np.where(is_rarer, b.total, a.total)
        shown = self.word_list.shown(target.items, counts, subcorpus.corpus)
        # A list's range is unknown, and passes.
        return np.flatnonzero(
            shown & ~(np.where(is_rarer, b.holders, a.holders) < self.min_documents)
        )

    def _cautions(self, subcorpus: Subcorpus, found: Found) -> list[str]:
        own, other = found.scope or subcorpus, found.here and found.here.text
        if other is None or other.index.id != own.index.id:
            return few_sources(own)
        rows = own.documents, other.documents
        chosen = self.compared.target, self.compared.against

        def is_compared(name: str) -> bool:
            # A filter is not known here, but one on a single value shows in its documents.
            values = own.corpus.field(name).values
            return any(side and names_field(side, name) for side in chosen) or any(
                len(values.take(side).unique()) == 1 for side in rows
            )

        sides = np.repeat([0, 1], [len(own), len(other)])
        nested = nesting(own, np.append(*rows), sides, is_compared=is_compared)
        return few_sources(own, other) + nested

    def _table(
        self,
        target: Side,
        found: Found,
        rows: Ints,
        scores: dict[Column, Floats],
        q: Floats,
        context: Context,
    ) -> Table:
        sides = (target, found.side)
        a, b = sums = [side.sums.of_items(lambda each: each.take(rows)) for side in sides]
        unknown = np.full(len(rows), np.nan)
        effect = Estimate(scores[LOG_RATIO], unknown, unknown)
        if a.units and b.units and len(rows):
            tested, against = (
                side.sample.of_items(lambda each: each.take(rows)) if side.is_cut else own
                for side, own in zip(sides, sums, strict=True)
            )
            effect = Estimate(effect.value, *log_ratios(tested, against, context)[1:])
        spread = [ratio(each.total**2, each.squares) for each in sums]
        table: dict[Column, Any] = {
            self.word_list.item_column: target.items.take(rows),
            _of_group(columns.COUNT, self.compared.target): a.total.astype(np.int64),
            replace(
                _of_group(_REFERENCE, self.compared.against), link=bool(found.here)
            ): b.total.astype(np.int64),
            **scores,
            columns.PER_MILLION: ratio(a.total * 1e6, a.size),
            _REFERENCE_RATE: ratio(b.total * 1e6, b.size),
            RANGE: a.holders.astype(np.int64),
            _REFERENCE_RANGE: b.holders.astype(np.int64) if b.units else unknown,
            RESTS_ON: np.where(scores[LOG_LIKELIHOOD] < 0, *spread[::-1]),
        }
        return Table(with_intervals_last(table, {LOG_RATIO.name: (effect, "")}) | {Q: q})

    def compute(self, subcorpus: Subcorpus, context: Context) -> Result:
        scope, subcorpus = subcorpus, self.compared.own(subcorpus, context)
        found = self.compared.found(scope, subcorpus, context)
        target = counted_side(found.scope or subcorpus, self.word_list, context)
        if target.words and not found.side.words:
            raise ExplorerError(f"The reference, {found.name}, has no words.")
        target, reference = comparable(target, found.side, self.word_list, context)
        words, is_list = [target.words, reference.words], bool(self.compared.reference_list)

        family = self.threshold.family(target.sums.total + reference.sums.total)
        q = q_values(target, reference, self.word_list, context, family)
        rows = self._candidates(target, reference, subcorpus)
        threshold = self.threshold.but(fdr="any") if is_list else self.threshold
        rows, counts, set_aside = threshold.applied(q, rows[family[rows]])
        scores = self._scores(target.sums.total[rows], reference.sums.total[rows], words)
        order = self._order(scores)
        scores, rows = {column: values[order] for column, values in scores.items()}, rows[order]
        table = self._table(target, found._replace(side=reference), rows, scores, q[rows], context)

        is_cut = not is_list and (target.is_cut or reference.is_cut)
        loser = "scope" if found.scope else "reference" if found.overlap else ""
        facts = KeywordFacts(
            set_aside=counts["set_aside"],
            tested=counts["tested"],
            words=words,
            target=side_name(self.compared.target, scope) if self.compared.target else "",
            reference=found.name,
            shares_scope=bool(self.compared.target and found.here),
            score=self.rank_by,
            overlap_left=loser,
            is_cut=is_cut,
        )
        cautions = [THESE_TEXTS_ONLY] if is_cut else self._cautions(subcorpus, found)
        notes = [
            *([_UNTESTED] if is_list else cautions),
            *set_aside,
            f"{counted(words[0], 'word')} against {words[1]:,} in {found.name}.",
        ]
        if found.overlap:
            shared = counted(found.overlap, "word")
            notes.append(f"The {shared} that both sides have were taken out of the {loser}.")
        notes += [f"A count of at least {self.min_count}.", *self.word_list.notes(subcorpus.corpus)]
        if (here := found.here) and here.outside:
            facts["outside"] = here.outside
        if (
            here
            and self.unit.form in subcorpus.index.layers
            and (bare := here.text.unannotated([self.unit.form])[0])
        ):
            lacking = counted_units(bare, here.text.corpus.units.name)
            notes.insert(0, f"The reference has {lacking} with no {self.unit.form}.")
            facts["unannotated"] = bare
        return Result({"keywords": table}, tuple(notes), facts)

    def evidence(self, request: Request, cell: Cell) -> Request | None:
        lines = request.asking(self.word_list.lines_of_items(cell.beside("item")))
        is_theirs = cell.column == _REFERENCE.name or not cell.number("count")
        facts, target = cell.result.facts_as(KeywordFacts), self.compared.target
        against, loser = self.compared.against, facts["overlap_left"]
        if not is_theirs or self.compared.reference or self.compared.reference_list:
            left = Not(against) if against and loser == "scope" else EVERYTHING
            return lines.asking(lines.analysis, target or EVERYTHING, left)
        if not (against or target):
            return on_the_rest(lines, facts.get("outside", ""))
        own, within = (target, request.scope) if target else (request.scope, EVERYTHING)
        apart = Not(own) if loser == "reference" or not against else EVERYTHING
        return replace(lines, scope=all_of(within, against or EVERYTHING, apart))

    def explain(self, cell: Cell) -> Explanation | None:
        own = cell.number("count")
        theirs = cell.number(_REFERENCE.name)
        item = cell.beside("item") or ""
        words = cell.result.facts_as(KeywordFacts)["words"]
        names = (f"{SCORE_NAMES[cell.column]} of “{item}”", "The scope", "The reference", item)
        table = Contingency.of(own, words[0], own + theirs, sum(words))
        return explanation(cell.column, cell.number(cell.column), table, names, self.smoothing)
