"""The parameters that split a scope by a field."""

from typing import TypedDict

import pyarrow.compute as pc

from explorer.analyses.base import Cell, SharedSettings
from explorer.corpus.corpus import Snapshot
from explorer.corpus.fields import Field
from explorer.corpus.groups import PERIODS, Groups, group_documents, group_scope
from explorer.corpus.scope import Scope
from explorer.corpus.subcorpus import Subcorpus
from explorer.errors import ExplorerError
from explorer.parameters import Choice, FieldName, parameter

_FEW_VALUES = 40


def likely_field(corpus: Snapshot, preferred_kind: str = "") -> Field:
    """The first field that makes a readable chart, or else the first that varies at all."""
    fields = corpus.fields()
    if not fields:
        raise ExplorerError(
            "The corpus has no fields to group by. Make one by selecting documents and choosing "
            "Save as field, or open a table with more columns, or a folder with subfolders."
        )

    def unfitness(field: Field) -> tuple[bool, ...]:
        values = pc.count_distinct(field.pairs()[1]).as_py()
        return (
            values < 2,
            values > _FEW_VALUES and field.kind != "date",
            field.kind != preferred_kind,
        )

    return min(fields, key=unfitness)


class GroupFacts(TypedDict):
    """What divided a result into groups."""

    field: str
    kind: str
    period: str


class GroupField(SharedSettings):
    """The field whose values divide a scope into groups."""

    field: str = parameter(
        "", FieldName(), "Field", "The field to group by. By default, the first with few values."
    )
    period: str = parameter("auto", Choice(PERIODS), "Period", "How dates are grouped.")

    def groups(self, subcorpus: Subcorpus) -> tuple[Groups, GroupFacts]:
        """The groups, and the facts that a chart of them needs."""
        field = subcorpus.corpus.field(self.field) if self.field else likely_field(subcorpus.corpus)
        groups = group_documents(field, subcorpus.documents, self.period)
        return groups, GroupFacts(field=field.name, kind=field.kind, period=groups.period)


def group_in(cell: Cell, column: str = "group") -> Scope:
    """The scope of the group that a cell's row names, in a result with `GroupFacts`."""
    return group_scope(cell.result.facts_as(GroupFacts)["field"], cell.beside(column))
