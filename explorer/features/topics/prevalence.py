"""How much of each topic the groups of a field have."""

from dataclasses import replace

import numpy as np

from explorer.algorithms.strings import strings
from explorer.analyses.base import Cell, Context, Request
from explorer.analyses.group_columns import NAME
from explorer.analyses.group_field import group_in
from explorer.analyses.group_pair import Measure
from explorer.analyses.results import Result, Table
from explorer.corpus.parts.wording import UnitText
from explorer.corpus.subcorpus import Subcorpus
from explorer.features.documents.analysis import Documents
from explorer.features.documents.shares import SharesByField
from explorer.features.topics.analysis import PART, SHARE, TOPIC, TopicAnalysis
from explorer.features.topics.model import TopicModel
from explorer.features.topics.weak import CAUTION, cautions
from explorer.parameters import group

_MEAN = replace(PART, help=UnitText("The mean over the group's {units}."))


class Prevalence(TopicAnalysis):
    """Each topic's share by a field, by default a date, and which topics differ or change."""

    name = "topic-prevalence"

    shares: SharesByField = group(SharesByField)
    topic_model: TopicModel = group(TopicModel)

    def compute(self, subcorpus: Subcorpus, context: Context) -> Result:
        self.shares.by_field.name_in(subcorpus)  # refuses a corpus without fields before the wait
        model, names, _ = self.named(subcorpus, context)
        mixtures, numbers = model.arrays["mixtures"], np.arange(1, len(names) + 1)
        is_lsa = self.method.model == "lsa"
        found = self.shares.estimated(
            subcorpus,
            Measure("mean", replace(_MEAN, label="Coordinate"))
            if is_lsa
            else Measure("share", _MEAN),
            (TOPIC, numbers, names),
            lambda place: mixtures[:, place],
            np.isfinite(mixtures).all(axis=1),
        )
        marks = {CAUTION: cautions(model.arrays["coherence"])}
        topics = Table(
            {TOPIC: numbers, NAME: strings(names), SHARE: model.arrays["shares"], **marks}
        )
        tables = {"prevalence": found["prevalence"], "topics": topics} | found.tables
        tables["effects"] = Table(found["effects"].by_column() | marks)
        return Result(tables, (*found.notes, *model.notes), found.facts)

    def evidence(self, request: Request, cell: Cell) -> Request | None:
        if cell.table != "prevalence":
            return None
        return request.asking(Documents(measures=True), group_in(cell))
