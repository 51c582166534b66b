"""How much of each topic the groups of a field have."""

from dataclasses import replace

import numpy as np

from explorer.algorithms.arrays import ratio
from explorer.algorithms.strings import strings
from explorer.analyses import columns
from explorer.analyses.base import Cell, Context, Request
from explorer.analyses.group_columns import NAME
from explorer.analyses.group_field import GroupFacts, GroupField, group_in
from explorer.analyses.results import Result, Table
from explorer.corpus.parts.wording import UnitText
from explorer.corpus.subcorpus import Subcorpus
from explorer.features.documents.analysis import Documents
from explorer.features.topics.analysis import PART, SHARE, TOPIC, TopicAnalysis
from explorer.features.topics.model import TopicModel
from explorer.parameters import group

_MOST_STEPS = 500  # of a number that is taken for a time unasked


class PrevalenceFacts(GroupFacts):
    """How many groups there are, and the kind of model."""

    groups: int
    model: str


class Prevalence(TopicAnalysis):
    """Each topic's mean share in the documents of each value of a field, by default a date."""

    name = "topic-prevalence"

    by_field: GroupField = group(GroupField)
    topic_model: TopicModel = group(TopicModel)

    def compute(self, subcorpus: Subcorpus, context: Context) -> Result:
        fields = sorted(subcorpus.corpus.fields(), key=lambda field: field.kind != "date")
        ordered = (
            f.name
            for f in fields
            if f.kind == "date"
            or (f.kind == "number" and len(f.pairs()[1].unique()) <= _MOST_STEPS)
        )
        by_field = self.by_field.but(field=self.by_field.field or next(ordered, ""))
        groups, facts = by_field.groups(subcorpus)
        model, names, _ = self.named(subcorpus, context)
        mixtures = model.arrays["mixtures"][np.searchsorted(subcorpus.documents, groups.documents)]
        has_terms, k = np.isfinite(mixtures).all(axis=1), len(names)
        sums = np.zeros((len(groups), k))
        np.add.at(sums, groups.numbers[has_terms], mixtures[has_terms])
        sizes = np.bincount(groups.numbers[has_terms], minlength=len(groups))
        places = np.tile(np.arange(len(groups)), k)
        table = {
            TOPIC: (topic := np.repeat(np.arange(1, k + 1), len(groups))),
            NAME: strings(names).take(topic - 1),
            columns.GROUP.called("group", facts["field"]): groups.labels.take(places),
            columns.POSITION: groups.positions[places],
            replace(PART, help=UnitText("The mean over the group's {units}."), link=True): ratio(
                sums, sizes[:, None]
            ).T.ravel(),
        }
        topics = {TOPIC: np.arange(1, k + 1), NAME: strings(names), SHARE: model.arrays["shares"]}
        return Result(
            {"prevalence": Table(table), "topics": Table(topics)},
            model.notes,
            PrevalenceFacts(**facts, groups=len(groups), model=self.method.model),
        )

    def evidence(self, request: Request, cell: Cell) -> Request | None:
        if cell.table != "prevalence":
            return None
        return request.asking(Documents(measures=True), group_in(cell))
