"""Every measure of size and diversity, for each value of a field."""

from explorer.analyses import columns
from explorer.analyses.base import Analysis, Cell, Context, Request
from explorer.analyses.group_field import GroupField, group_in
from explorer.analyses.results import Result, Table
from explorer.analyses.units import Unit
from explorer.corpus.parts.wording import UnitText
from explorer.corpus.subcorpus import Subcorpus
from explorer.features.documents.measuring import MEASURES, Measurer
from explorer.features.overview.statistics import evidence_for_measure
from explorer.parameters import group


class CompareGroups(Analysis):
    """Size and lexical diversity for each value of a field."""

    name = "compare-groups"
    is_quick = False

    unit: Unit = group(Unit)
    by_field: GroupField = group(GroupField)

    def compute(self, subcorpus: Subcorpus, context: Context) -> Result:
        grouped, groups, facts = self.by_field.grouped(subcorpus)
        measurer = Measurer(grouped, groups.bounds, self.unit, context)
        found = measurer.counts() | measurer.diversity()
        table = Table(
            {
                columns.GROUP.called("group", facts["field"]): groups.labels,
                columns.POSITION: groups.positions,
                **{column: found[column] for column in MEASURES},
            }
        )
        note = UnitText("Each group is measured over its {units}' words, joined in order.")
        return Result({"groups": table}, (self.unit.note(), note), facts)

    def evidence(self, request: Request, cell: Cell) -> Request | None:
        is_count = cell.column in ("tokens", "words", "types", "hapaxes")
        return request.asking(
            evidence_for_measure(self.unit, cell.column if is_count else "documents"),
            group_in(cell),
        )
