"""The parameters that split a scope by a field."""

from typing import Any, NotRequired, TypedDict

import numpy as np
import pyarrow.compute as pc

from explorer.analyses.base import Cell, SharedSettings
from explorer.corpus.bins import PERIODS, Width
from explorer.corpus.corpus import Snapshot
from explorer.corpus.fields import Field
from explorer.corpus.groups import Groups, group_documents, group_scope, group_text
from explorer.corpus.scope import Scope
from explorer.corpus.subcorpus import Subcorpus
from explorer.errors import ExplorerError
from explorer.parameters import Choice, Decimal, FieldName, Kind, group, parameter

_FEW_VALUES = 40
_MOST_CODES = 3  # small numbers, such as 1 and 2 for a gender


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
    """What divided a result into groups. `step` names the width of its bins."""

    field: str
    kind: str
    period: str
    step: str
    is_ordered: bool
    is_scale: bool  # of dates, or of numbers that are no codes
    groups: int
    ranks: NotRequired[list[int]]  # their `succession`, for a chart that has them all


def group_facts(field: Field, groups: Groups) -> GroupFacts:
    """What a chart or a link needs to know of some groups."""
    positions = groups.positions[np.isfinite(groups.positions)]
    is_coded = (
        field.kind == "number" and len(positions) <= _MOST_CODES and (abs(positions) < 10).all()
    )
    return GroupFacts(
        is_scale=field.kind != "text" and not is_coded,
        field=field.name,
        kind=field.kind,
        period=groups.period,
        step=groups.step,
        is_ordered=groups.is_ordered,
        groups=len(groups),
    )


class BinWidth(Kind):
    """The kind of a parameter that is auto, a positive number, or empty for no bins."""

    metavar = "auto|WIDTH"

    def read(self, given: Any) -> str:
        if given in ("", "auto"):
            return str(given)
        try:
            return f"{Decimal(1e-9, 1e9).read(given):.15g}"
        except ValueError:
            raise ValueError("must be auto, or a width above 0") from None


class Bins(SharedSettings, heading="Groups"):
    """How numbers and dates are put into groups."""

    period: str = parameter("auto", Choice(PERIODS), "Period", "How dates are grouped.")
    bin: str = parameter(
        "",
        BinWidth(),
        "Bins",
        "The width of a group of numbers, or how many periods make a group of dates. With auto, "
        "it is chosen from the data.",
    )

    @property
    def width(self) -> Width:
        """The width as a number, if it is one."""
        return "auto" if self.bin == "auto" else float(self.bin) if self.bin else None

    def groups_of(self, subcorpus: Subcorpus, name: str) -> tuple[Subcorpus, Groups, GroupFacts]:
        """The same tokens in pieces that each have a value, the groups of those, and facts."""
        pieces = subcorpus.cut_by(name)
        groups = group_documents(
            pieces.corpus.field(name), pieces.documents, self.period, self.width
        )
        return pieces, groups, group_facts(subcorpus.corpus.own_field(name), groups)


class GroupField(SharedSettings):
    """The field whose values divide a scope into groups."""

    field: str = parameter(
        "", FieldName(), "Field", "The field to group by. By default, the first with few values."
    )
    bins: Bins = group(Bins)

    def name_in(self, subcorpus: Subcorpus) -> str:
        """The field that was chosen, or else a likely one."""
        return self.field or likely_field(subcorpus.corpus).name

    def grouped(self, subcorpus: Subcorpus) -> tuple[Subcorpus, Groups, GroupFacts]:
        """The text in the order of its groups; the groups; and the facts that a chart needs."""
        field = subcorpus.corpus.own_field(self.name_in(subcorpus))
        text, groups = group_text(subcorpus, field.name, self.bins.period, self.bins.width)
        return text, groups, group_facts(field, groups)

    def groups(self, subcorpus: Subcorpus) -> tuple[Groups, GroupFacts]:
        """Groups of the subcorpus's own units, which the field must not divide."""
        if subcorpus.corpus.divides_units(name := self.name_in(subcorpus)):
            unit = subcorpus.corpus.own_field(name).unit or "document"
            raise ExplorerError(f"To group this by “{name}”, make each {unit} a unit.")
        return self.grouped(subcorpus)[1:]


def group_in(cell: Cell, column: str = "group") -> Scope:
    """The scope of the group that a cell's row names, in a result with `GroupFacts`."""
    facts = cell.result.facts_as(GroupFacts)
    return group_scope(facts["field"], cell.beside(column), facts["kind"])
