"""How much of each cluster the groups of a field have."""

import numpy as np

from explorer.analyses.base import Analysis, Cell, Context, Request
from explorer.analyses.columns import DOCUMENT
from explorer.analyses.group_columns import CLUSTER
from explorer.analyses.group_field import group_in
from explorer.analyses.group_pair import Measure
from explorer.analyses.results import Column, Result
from explorer.corpus.parts.wording import UnitText
from explorer.corpus.subcorpus import Subcorpus
from explorer.features.clusters.analysis import ClusterFacts, Clusters
from explorer.features.documents.clusterings import documents_in, scope_at
from explorer.features.documents.shares import SharesByField
from explorer.parameters import group

_SHARE = Column("share", "Share", UnitText("Of the group's {units}, those in the cluster."), 3)


class ClusterPrevalence(Analysis):
    """Each cluster's share by a field, by default a date, and which clusters differ or change."""

    name = "cluster-prevalence"
    keep_option = Clusters.keep_option

    shares: SharesByField = group(SharesByField)
    clusters: Clusters = group(Clusters)

    def keep(self, request: Request, name: str, context: Context) -> str:
        return self.clusters.keep(request, name, context)

    def compute(self, subcorpus: Subcorpus, context: Context) -> Result:
        self.shares.by_field.name_in(subcorpus)  # refuses a corpus without fields before the wait
        made = context.result(self.clusters, subcorpus)
        clusters, documents = made["clusters"], made["documents"]
        clusters = clusters.take(np.flatnonzero(clusters.numbers(CLUSTER.name) > 0))
        numbers, labels = clusters.numbers(CLUSTER.name), np.full(len(subcorpus), -1)
        rows = np.searchsorted(subcorpus.documents, documents.numbers(DOCUMENT.name))
        labels[rows] = documents.numbers(CLUSTER.name)
        found = self.shares.estimated(
            subcorpus,
            Measure("share", _SHARE),
            (CLUSTER, numbers, clusters.column("name").to_pylist()),
            lambda place: (labels == numbers[place]).astype(np.float64),
            labels >= 0,
        )
        tables = found.tables | {"clusters": clusters}
        is_chance = made["summary"].value("above_chance", 0) is False
        cautions = [". ".join(made.facts_as(ClusterFacts)["verdict"])] * is_chance
        if unassigned := int((labels == 0).sum()):
            cautions.append(
                UnitText(f"Shares are of all {{units}}, {unassigned:,} of them junk or unassigned.")
            )
        return Result(tables, (*cautions, *found.notes), {**made.facts, **found.facts})

    def evidence(self, request: Request, cell: Cell) -> Request | None:
        if cell.table != "prevalence":
            return None
        clusters = cell.result["clusters"]
        (row,) = np.flatnonzero(clusters.numbers(CLUSTER.name) == cell.number(CLUSTER.name))
        return documents_in(request, scope_at(clusters, int(row)), group_in(cell))
