"""The values that a field takes."""

import numpy as np

from explorer.algorithms.arrays import segment_sums
from explorer.analyses import columns
from explorer.analyses.base import Analysis, Cell, Context, Request
from explorer.analyses.group_field import GroupField, group_in
from explorer.analyses.results import Result, Table
from explorer.corpus.subcorpus import Subcorpus
from explorer.features.documents.analysis import Documents
from explorer.parameters import group


class FieldValues(Analysis):
    """A field's values, with the number of documents and words that have each."""

    name = "field-values"

    by_field: GroupField = group(GroupField)

    def compute(self, subcorpus: Subcorpus, context: Context) -> Result:
        grouped, groups, facts = self.by_field.grouped(subcorpus)
        values = {
            columns.GROUP.called("group", facts["field"]): groups.labels,
            columns.POSITION: groups.positions,
            columns.DOCUMENTS: np.diff(groups.bounds),
            columns.WORDS: segment_sums(grouped.word_counts(), groups.bounds),
        }
        return Result({"groups": Table(values)}, facts=facts)

    def evidence(self, request: Request, cell: Cell) -> Request | None:
        return request.asking(Documents(measures=True), group_in(cell))
