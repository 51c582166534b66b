"""The units of each group, as the sample that its intervals rest on."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from explorer.algorithms.arrays import (
    Floats,
    Ints,
    bounds_of,
    distinct,
    positions_in,
    run_bounds,
    segment_of,
)
from explorer.corpus.groups import Groups, owners_of
from explorer.corpus.parts.wording import UnitText
from explorer.corpus.query import Hits
from explorer.corpus.subcorpus import Subcorpus

FEWEST_UNITS, _FEWEST_AGAINST_MANY, _MANY_UNITS = 8, 5, 40
_STRETCHES, _SHORTEST, _LONGEST = 30, 20, 2000
THESE_TEXTS_ONLY = UnitText(
    "There are too few {units} to generalise from, so they were cut into equal stretches: "
    "this speaks of these texts only."
)


def has_too_few(unit_sizes: Floats | Ints, group_sizes: Ints) -> bool:
    """Whether the groups leave too few units to tell how units vary."""
    return bool(np.count_nonzero(unit_sizes) - np.count_nonzero(group_sizes) < FEWEST_UNITS - 1)


def stretch_length(size: float) -> int:
    """For a text of this size: long enough to hold a word's bursts, and yet to give many."""
    return int(np.clip(size // _STRETCHES, _SHORTEST, _LONGEST))


def length_for_sides(a: Floats | Ints, b: Floats | Ints) -> int:
    """The stretch that two sides with units of these sizes are cut into; 0 if they have enough."""
    fewer, more = sorted(map(np.count_nonzero, (a, b)))
    is_enough = fewer >= (_FEWEST_AGAINST_MANY if more >= _MANY_UNITS else FEWEST_UNITS)
    return 0 if is_enough or not fewer else stretch_length(min(a.sum(), b.sum()))


def cut_into(bounds: Ints, counts: Ints) -> Ints:
    """Bounds that cut each segment into so many equal stretches."""
    steps = positions_in(np.zeros_like(counts), counts)
    within = steps * np.diff(bounds).repeat(counts) // counts.repeat(counts)
    return np.append(bounds[:-1].repeat(counts) + within, bounds[-1])


def stretch_counts(bounds: Ints, length: int) -> Ints:
    """How many stretches of about this length each segment makes; at least one."""
    return np.maximum((np.diff(bounds) + length // 2) // length, 1)


def cut_evenly(bounds: Ints, length: int) -> Ints:
    """Bounds that cut each segment into equal stretches of about this length."""
    return cut_into(bounds, stretch_counts(bounds, length))


def middle_of(places: Floats, sizes: Floats | Ints) -> float:
    """The place up to which half of the text lies, or infinity if there is only one."""
    values, numbers = np.unique(places, return_inverse=True)
    running = np.bincount(numbers, sizes).cumsum()
    return (
        float(values[np.abs(running - sizes.sum() / 2)[:-1].argmin()])
        if len(values) > 1
        else np.inf
    )


def place_text(place: float, *, is_date: bool) -> str:
    """A number, or the date of a day's number, as a scope would have it."""
    return (
        str(np.datetime64(int(place), "D")) if is_date and np.isfinite(place) else f"{place:.15g}"
    )


class Sample(NamedTuple):
    """Group i has the units from `bounds[i]` to the next bound.

    A unit that is in several groups has one of `identities` in all. `places` are its own values of
    a number or date.
    """

    bounds: Ints
    sizes: Floats | Ints
    identities: Ints
    places: Floats

    @classmethod
    def of_units(cls, groups: Groups, sizes: Floats | Ints) -> "Sample":
        """The groups' own units, of these sizes."""
        return cls(groups.bounds, sizes, groups.documents, groups.places)


class Division(NamedTuple):
    """A sample of grouped text, its bounds among the tokens, and the unit of each member."""

    sample: Sample
    offsets: Ints
    owners: Ints


class GroupedText:
    """The groups' tokens, laid end to end, so that hits can be counted in units or in stretches.

    Where a field divides a unit, its text with one value counts as one, since the turns of one
    interview are no independent draws.
    """

    def __init__(
        self, subcorpus: Subcorpus, pieces: Subcorpus, groups: Groups, sizes: Ints
    ) -> None:
        """`sizes` are those of the groups' documents, which are rows of `pieces`."""
        owners = owners_of(subcorpus, pieces, groups.documents)
        places, numbers = groups.places, groups.numbers
        order = np.arange(len(owners))
        if pieces is not subcorpus:
            order = np.lexsort((places, owners, numbers))
        rows, owners, places = groups.documents[order], owners[order], places[order]
        bounds = pieces.index.token_bounds
        self._firsts, self._lasts = bounds[rows], bounds[rows + 1]
        self._offsets, self._sizes = bounds_of(self._lasts - self._firsts), bounds_of(sizes[order])
        runs = distinct(
            np.concatenate([groups.bounds, run_bounds(owners), run_bounds(np.nan_to_num(places))])
        )
        identities, own_sizes = self._firsts[runs[:-1]], np.diff(self._sizes[runs])
        sample = Sample(
            np.searchsorted(runs, groups.bounds), own_sizes, identities, places[runs[:-1]]
        )
        self.units = Division(sample, self._offsets[runs], np.arange(len(own_sizes)))

    def cut(self, length: int) -> Division:
        """In stretches of about this length, or in the units if none is longer."""
        units, counts = self.units, stretch_counts(self.units.offsets, length)
        if (counts == 1).all():
            return units
        cuts, owners = cut_into(units.offsets, counts), units.owners.repeat(counts)
        sizes = np.diff(np.interp(cuts, self._offsets, self._sizes).round())
        bounds = bounds_of(counts)[units.sample.bounds]
        sample = Sample(bounds, sizes, np.arange(len(sizes)), units.sample.places[owners])
        return Division(sample, cuts, owners)

    def counts(self, hits: Hits, divisions: Iterable[Division]) -> list[Ints]:
        """The hits in each member of each division."""
        before = np.searchsorted(hits.starts, self._firsts)
        running = bounds_of(np.searchsorted(hits.starts, self._lasts) - before)
        found: dict[int, Ints] = {}
        for each in (divisions := list(divisions)):
            if not len(self._firsts):
                found[id(each)] = np.zeros(0, np.int64)
            elif id(each) not in found:
                rows = segment_of(self._offsets, each.offsets).clip(max=len(self._firsts) - 1)
                places = np.searchsorted(
                    hits.starts, self._firsts[rows] + each.offsets - self._offsets[rows]
                )
                found[id(each)] = np.diff(running[rows] + places - before[rows])
        return [found[id(each)] for each in divisions]
