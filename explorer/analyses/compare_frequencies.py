"""The frequency lists of two scopes, side by side."""

from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from explorer.algorithms.arrays import ratio
from explorer.algorithms.strings import places_in
from explorer.analyses import columns
from explorer.analyses.base import Cell, Context, Request
from explorer.analyses.frequency import Listing
from explorer.analyses.results import Column, Result, Table
from explorer.corpus.input import Input
from explorer.corpus.scope import Not, Scope
from explorer.corpus.scope_syntax import OtherScope
from explorer.errors import ExplorerError, counted
from explorer.parameters import parameter

DIFFERENCE = Column("difference", "A − B", "The rate in A less the rate in B, per million.", 1)


@dataclass(frozen=True, kw_only=True)
class CompareFrequencies(Listing):
    """Counts and rates in the scope (A) beside those in another (B)."""

    name = "compare-frequencies"

    against: Scope | None = parameter(
        None, OtherScope(), "Against", "The second scope. By default, the rest of the corpus."
    )

    def compute(self, input: Input, context: Context) -> Result:
        if self.against is not None:
            other = Input.of(input.corpus, self.against, context)
        elif not len(other := input.rest()):
            raise ExplorerError(
                "The scope is the whole corpus, so there is no rest to compare it with. "
                "Add a filter, or choose a second scope."
            )
        first, second = (context.result(self.unfiltered(), side) for side in (input, other))
        items_a, items_b = first["frequency"].column("item"), second["frequency"].column("item")
        places = places_in(items_b, items_a).astype(np.int64)
        new = places < 0
        places[new] = len(items_a) + np.arange(new.sum())
        items = pa.concat_arrays([items_a, items_b.filter(new)])
        counts = np.zeros((2, len(items)), np.int64)
        counts[0, : len(items_a)] = first["frequency"].numbers("count")
        counts[1, places] = second["frequency"].numbers("count")
        words = np.array([[first.facts["words"]], [second.facts["words"]]])
        rates = ratio(counts * 1e6, words)
        rows = np.flatnonzero(self.shown(items, counts.sum(axis=0), input.index))
        rows = rows[np.argsort(-np.nansum(rates[:, rows], axis=0), kind="stable")]
        table = {self.item_column: items.take(rows)}
        for side, letter in enumerate("ab"):
            for column, values in ((columns.COUNT, counts), (columns.PER_MILLION, rates)):
                named = column.called(f"{column.name}_{letter}", f"{column.label} {letter.upper()}")
                table[named] = values[side, rows]
        table[DIFFERENCE] = rates[0, rows] - rates[1, rows]
        sizes = (
            f"A has {counted(words[0, 0], 'word')} in {counted(len(input), 'document')}; "
            f"B has {words[1, 0]:,} in {len(other):,}."
        )
        return Result({"frequency": Table(table)}, (sizes, *self.notes()))

    def other_scope(self, scope: Scope) -> Scope:
        return Not(scope) if self.against is None else self.against

    def evidence(self, request: Request, cell: Cell) -> Request | None:
        lines = request.asking(self.lines_of(cell.beside("item")))
        in_other = cell.column.endswith("_b")
        return replace(lines, scope=self.other_scope(request.scope)) if in_other else lines
