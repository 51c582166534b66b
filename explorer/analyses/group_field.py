"""The parameters that split a scope by a field."""

from typing import TypedDict

import pyarrow.compute as pc

from explorer.analyses.base import Cell, SharedSettings
from explorer.corpus.corpus import Snapshot
from explorer.corpus.fields import Field
from explorer.corpus.groups import PERIODS, Groups, group_scope, group_text
from explorer.corpus.scope import Scope
from explorer.corpus.subcorpus import Subcorpus
from explorer.errors import ExplorerError
from explorer.parameters import Choice, FieldName, parameter

_FEW_VALUES = 40


def likely_field(corpus: Snapshot, preferred_kind: str = "") -> Field:
    """The first field that makes a readable chart, or else the first that varies at all."""
    fields = corpus.fields()
    if not corpus.units.name:
        fields += map(corpus.own_field, corpus.part_fields())
    if not fields:
        raise ExplorerError(
            "The corpus has no fields to group by. Make one by selecting documents and choosing "
            "Save as field, or open a table with more columns, or a folder with subfolders."
        )

    def unfitness(field: Field) -> tuple[bool, ...]:
        values = pc.count_distinct(field.pairs()[1]).as_py()
        return (
            values < 2,
            # Each part's own name or title is nothing to learn from.
            preferred_kind == "text" and bool(corpus.units.name) and values == len(corpus),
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

    def name_in(self, subcorpus: Subcorpus) -> str:
        """The field that was chosen, or else a likely one."""
        return self.field or likely_field(subcorpus.corpus).name

    def grouped(self, subcorpus: Subcorpus) -> tuple[Subcorpus, Groups, GroupFacts]:
        """The text in the order of its groups; the groups; and the facts that a chart needs."""
        field = subcorpus.corpus.own_field(self.name_in(subcorpus))
        text, groups = group_text(subcorpus, field.name, self.period)
        return text, groups, GroupFacts(field=field.name, kind=field.kind, period=groups.period)

    def groups(self, subcorpus: Subcorpus) -> tuple[Groups, GroupFacts]:
        """Groups of the subcorpus's own units, which the field must not divide."""
        if subcorpus.corpus.divides_units(name := self.name_in(subcorpus)):
            unit = subcorpus.corpus.own_field(name).unit or "document"
            raise ExplorerError(f"To group this by “{name}”, make each {unit} a unit.")
        return self.grouped(subcorpus)[1:]


def group_in(cell: Cell, column: str = "group") -> Scope:
    """The scope of the group that a cell's row names, in a result with `GroupFacts`."""
    return group_scope(cell.result.facts_as(GroupFacts)["field"], cell.beside(column))
