"""Every measure of size and diversity, for each value of a field."""

from typing import Any

import numpy as np

from explorer.algorithms.arrays import (
    Floats,
    Ints,
    distinct,
    ratio,
    segment_of,
    segment_sums,
)
from explorer.analyses import columns
from explorer.analyses.base import Analysis, Cell, Context, Request
from explorer.analyses.findings import with_intervals_last
from explorer.analyses.group_estimates import GroupEstimates
from explorer.analyses.group_field import GroupField, group_in
from explorer.analyses.group_pair import GroupPair, Measure
from explorer.analyses.results import Column, Result, Table
from explorer.analyses.sampling import THESE_TEXTS_ONLY, Sample, cut_into, has_too_few
from explorer.analyses.units import Unit
from explorer.corpus.groups import Groups
from explorer.corpus.parts.wording import UnitText
from explorer.corpus.subcorpus import Subcorpus
from explorer.features.documents.measuring import (
    HDD,
    MATTR,
    MEASURES,
    MTLD,
    SENTENCE_LENGTH,
    Measurer,
)
from explorer.features.overview.statistics import evidence_for_measure
from explorer.parameters import group

# The other measures grow or fall with a group's size, so an interval would not make them compare.
ESTIMATED = (MATTR, MTLD, HDD, SENTENCE_LENGTH)
_VALUE = Column("value", "Value", "Of the measure that the row names.", 3)
_MOST_BATCHES, _LEAST_WORDS = 30, 200


def _batches(unit_bounds: Ints, groups: Groups) -> tuple[Ints, bool]:
    """Bounds, in words, of each group's batches; and whether those cut units, for want of more."""
    edges, sizes = unit_bounds[groups.bounds], np.diff(unit_bounds)
    words = np.diff(edges)
    cuts = cut_into(edges, (words // _LEAST_WORDS).clip(1, _MOST_BATCHES))
    whole = distinct(np.append(edges, unit_bounds[np.searchsorted(unit_bounds, cuts)]))
    if has_too_few(sizes, words):
        return (cuts := distinct(np.append(cuts, whole))), len(cuts) > len(whole)
    return whole, False


def _amounts(values: Floats | Ints, of_groups: Floats | Ints, sample: Sample) -> Floats:
    """Batches' values times their sizes, shifted so that each group has its own value."""
    owners = np.repeat(np.arange(len(of_groups)), np.diff(sample.bounds))
    values = np.nan_to_num(np.where(np.isfinite(values), values, of_groups[owners]))
    means = ratio(
        *(segment_sums(each, sample.bounds) for each in (values * sample.sizes, sample.sizes))
    )
    return np.nan_to_num((values + (of_groups - means)[owners]) * sample.sizes)


class CompareGroups(Analysis):
    """Size and lexical diversity for each value of a field, with intervals."""

    name = "compare-groups"
    is_quick = False

    unit: Unit = group(Unit)
    by_field: GroupField = group(GroupField)
    pair: GroupPair = group(GroupPair)

    def compute(self, subcorpus: Subcorpus, context: Context) -> Result:
        grouped, groups, facts = self.by_field.grouped(subcorpus)
        measurer = Measurer(grouped, groups.bounds, self.unit, context)
        units = measurer.unit_bounds
        cuts, is_cut = _batches(units, groups)
        found = measurer.counts()
        of_groups, of_batches = measurer.diversities(units[groups.bounds], cuts)
        found |= of_groups
        of_batches[SENTENCE_LENGTH] = ratio(np.diff(cuts), measurer.sentences_between(cuts))

        bounds = np.searchsorted(cuts, units[groups.bounds])
        owners = np.repeat(np.arange(len(groups)), np.diff(bounds))
        # A group too short for any of the measures takes no part.
        sizes = np.diff(cuts) * np.isfinite(sum(found[each] for each in ESTIMATED))[owners]
        places = groups.places[segment_of(units, cuts[:-1])]
        sample = Sample(bounds, sizes, np.arange(len(sizes)), places)
        estimates, intervals = (
            GroupEstimates(subcorpus, groups, sample, self.pair.chosen(groups, sample)),
            {},
        )
        for column in ESTIMATED:
            amounts = _amounts(of_batches[column], found[column], sample)
            estimate = estimates.add(column.label, Measure("mean", column), amounts)
            intervals[column.name] = estimate, f"{column.name}_"
        table: dict[Column, Any] = {
            columns.GROUP.called("group", facts["field"]): groups.labels,
            **{column: found[column] for column in MEASURES},
        }
        table = with_intervals_last(table, intervals) | estimates.backing(np.arange(len(groups)))
        tables = {"groups": Table(table), **estimates.tables(facts["kind"], _VALUE)}
        note = UnitText("Each group is measured over its {units}' words, joined in order.")
        notes = (*(THESE_TEXTS_ONLY,) * is_cut, *estimates.notes, self.unit.note(), note)
        return Result(tables, notes, facts)

    def evidence(self, request: Request, cell: Cell) -> Request | None:
        if cell.table != "groups":
            return None
        is_count = cell.column in ("tokens", "words", "types", "hapaxes")
        return request.asking(
            evidence_for_measure(self.unit, cell.column if is_count else "documents"),
            group_in(cell),
        )
