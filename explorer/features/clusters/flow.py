"""How documents pass from the clusters of one clustering to those of the next."""

import numpy as np

from explorer.algorithms.arrays import joined
from explorer.analyses.base import Analysis, Cell, Context, Request
from explorer.analyses.group_columns import COLOUR, SIZE
from explorer.analyses.results import Column, Result, Table
from explorer.corpus.scope import Not, all_of
from explorer.corpus.subcorpus import Subcorpus
from explorer.errors import ExplorerError
from explorer.features.clusters.agreement import (
    SOURCE,
    TARGET,
    Clusterings,
    ComparedFacts,
    overlap_columns,
    sides_of,
)
from explorer.features.clusters.overlaps import flow_order, matched_colours
from explorer.features.documents.clusterings import documents_in, group_columns, group_evidence
from explorer.features.keywords.analysis import Keywords
from explorer.parameters import group

STACKING = Column("#stacking", "Sorts the groups of one clustering", hidden=True)
MOST_BLOCKS = 100


class Flow(Analysis):
    """The documents that each cluster shares with each one of the next clustering."""

    name = "cluster-flow"

    compared: Clusterings = group(Clusterings)

    def compute(self, subcorpus: Subcorpus, context: Context) -> Result:
        sides = self.compared.read(subcorpus)
        for each in sides:
            if len(each.of_few_groups().present) > MOST_BLOCKS:
                raise ExplorerError(
                    f"“{each.title}” has {len(each.present):,} groups, and a flow diagram has room "
                    f"for {MOST_BLOCKS}. Choose another, or narrow the scope."
                )
        labels, present = [each.labels for each in sides], [each.present for each in sides]
        groups = group_columns(sides) | {
            COLOUR: joined(list(map(np.take, matched_colours(labels), present))),
            STACKING: joined(list(map(np.take, flow_order(labels), present))),
        }
        tables = {"ribbons": Table(overlap_columns(sides)), "groups": Table(groups)}
        notes = tuple(note for each in sides for note in each.gap_notes())
        return Result(tables, notes, ComparedFacts(compared=[each.title for each in sides]))

    def evidence(self, request: Request, cell: Cell) -> Request | None:
        if cell.table == "groups":
            return group_evidence(request, cell)
        return documents_in(request, *sides_of(cell))


def words_apart(
    request: Request, cell: Cell, stopwords: tuple[str, ...]
) -> tuple[Request, str] | None:
    """The keywords of a ribbon or a group, and what they are measured against.

    A ribbon is set against the rest of the cluster that it leaves or, if it is all of that, of
    the one that it joins. Anything else is set against the rest of the scope.
    """
    if (own := request.evidence(cell)) is None:
        return None
    groups, others, name = cell.result["groups"], request.scope, "the other documents"
    if cell.table == "ribbons":
        for side, scope in zip((TARGET, SOURCE), sides_of(cell)[::-1], strict=True):
            row = int(cell.number(side.name))
            if groups.value(SIZE.name, row) > cell.number(SIZE.name):
                others = all_of(request.scope, scope)
                name = f"the rest of “{groups.value('name', row)}”"
    words = Keywords(against=all_of(others, Not(own.scope)), stopwords=stopwords, min_count=2)
    return own.asking(words), name
