"""How much of each topic or cluster the groups of a field have, and which of them differ."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from explorer.algorithms.arrays import Floats, Ints, Mask, segment_sums
from explorer.algorithms.inference import significance
from explorer.algorithms.inference.intervals import Estimate, difference
from explorer.algorithms.inference.sums import Sums
from explorer.algorithms.strings import as_numpy, strings
from explorer.analyses import columns
from explorer.analyses.base import SharedSettings
from explorer.analyses.divisions import likely_scale
from explorer.analyses.findings import Q, with_interval
from explorer.analyses.group_columns import NAME
from explorer.analyses.group_estimates import GroupEstimates
from explorer.analyses.group_field import GroupField
from explorer.analyses.group_pair import GroupPair, Measure
from explorer.analyses.results import Column, Result, Table
from explorer.analyses.sampling import Sample
from explorer.corpus.groups import Groups
from explorer.corpus.subcorpus import Subcorpus
from explorer.corpus.succession import succession
from explorer.memory import require_memory
from explorer.parameters import group

_MOST_IN = Column(
    "group",
    "Stands out in",
    "Of the groups where it passes the test, that with the most; if there is none, of all.",
)
_EXCESS = Column("difference", "Difference", "Its share there, less its share in the rest.")


def _standing_out(measure: Measure, amounts: Floats, sample: Sample) -> tuple[Estimate, Floats]:
    """Each group against all the units that are not in it."""
    once = np.unique(sample.identities, return_index=True)[1]
    own = Sums.of(amounts, sample.sizes, sample.bounds)
    rest = Sums.of(amounts[once], sample.sizes[once]).less(own)
    return difference(measure.quantity, own, rest), significance.t_test(own, rest)


def _effects(
    groups: Groups, found: list[tuple[Estimate, Floats]], values: Floats, column: Column
) -> dict[Column, Any]:
    """For each item the group that has most, with a q that allows for all having been tried."""
    shape, is_named = (len(found), len(groups)), as_numpy(groups.labels.is_valid())
    excess = Estimate(*(np.reshape([each[0][n] for each in found], shape) for n in range(3)))
    p = np.where(is_named, np.reshape([each[1] for each in found], shape), np.nan)
    q = significance.q_values(p.ravel()).reshape(shape)
    if not len(groups):
        none = np.full(len(found), np.nan)
        return {
            _MOST_IN: strings([None] * len(found)),
            **with_interval(_EXCESS.as_difference(column), Estimate(none, none, none)),
            Q: none,
        }
    passes = (q < significance.LEVEL) & (excess.value > 0)
    is_eligible = np.where(passes.any(axis=1, keepdims=True), passes, is_named)
    merit = np.where(is_eligible, np.nan_to_num(values.reshape(shape), nan=-1e300), -np.inf)
    best = np.arange(len(found)), merit.argmax(axis=1)
    return {
        _MOST_IN: groups.labels.take(best[1]),
        **with_interval(_EXCESS.as_difference(column), excess.at(best)),
        Q: q[best],
    }


class SharesByField(SharedSettings):
    """The field to group by, by default a date, and the two groups to compare."""

    by_field: GroupField = group(GroupField)
    pair: GroupPair = group(GroupPair)

    def estimated(
        self,
        subcorpus: Subcorpus,
        measure: Measure,
        numbered: tuple[Column, Ints, list[str]],
        shares_of: Callable[[int], Floats],
        has_shares: Mask,
    ) -> Result:
        """The tables `prevalence` and `effects`, and those of `GroupEstimates`.

        `numbered` has the column of the items' numbers, those, and their names. `shares_of` gives
        an item's share of each unit of the subcorpus, by its place among them.
        """
        column, numbers, names = numbered
        if measure.quantity == "share":  # as its sentences and charts give it
            measure = measure._replace(column=replace(measure.column, shown_as="percent"))
        by_field = self.by_field.but(field=self.by_field.field or likely_scale(subcorpus.corpus))
        groups, facts = by_field.groups(subcorpus)
        facts["ranks"] = succession(subcorpus.corpus, groups)
        require_memory(200 * len(groups) * len(names), "That table", "Choose wider bins.")
        rows = np.searchsorted(subcorpus.documents, groups.documents)
        sample = Sample.of_units(groups, has_shares[rows].astype(np.float64))
        estimates, contrasts = (
            GroupEstimates(subcorpus, groups, sample, self.pair.chosen(groups, sample)),
            [],
        )
        for place, name in enumerate(names):
            amounts = np.nan_to_num(shares_of(place)[rows].astype(np.float64))
            estimates.add(name, measure, amounts)
            if facts["kind"] == "text":
                contrasts.append(_standing_out(measure, amounts, sample))

        sizes = segment_sums(has_shares[rows], groups.bounds)
        items, places = np.indices((len(names), len(groups))).reshape(2, -1)
        cells = {
            column: numbers[items],
            NAME: strings(names).take(items),
            columns.GROUP.called("group", facts["field"]): groups.labels.take(places),
            **with_interval(replace(measure.column, link=True), estimates.cells),
            replace(
                columns.DOCUMENTS, help="Those of the group that have a share.", link=False
            ): sizes[places],
            **estimates.backing(places),
        }
        tables = estimates.tables(facts["kind"], measure.column)
        if facts["kind"] == "text":
            effects = _effects(groups, contrasts, estimates.cells.value, measure.column)
        else:
            effects = dict(list(tables.pop("change").by_column().items())[1:])
        named = {column: numbers, NAME: strings(names)}
        tables = {"prevalence": Table(cells), "effects": Table(named | effects), **tables}
        return Result(tables, tuple(estimates.notes), facts)
