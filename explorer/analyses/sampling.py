"""The units of each group, as the sample that its intervals rest on."""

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

FEWEST_UNITS = 8
_STRETCHES, _SHORTEST, _LONGEST = 30, 100, 2000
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


def cut_into(bounds: Ints, counts: Ints) -> Ints:
    """Bounds that cut each segment into so many equal stretches."""
    steps = positions_in(np.zeros_like(counts), counts)
    within = steps * np.diff(bounds).repeat(counts) // counts.repeat(counts)
    return np.append(bounds[:-1].repeat(counts) + within, bounds[-1])


def cut_evenly(bounds: Ints, length: int) -> Ints:
    """Bounds that cut each segment into equal stretches of about this length."""
    return cut_into(bounds, np.maximum((np.diff(bounds) + length // 2) // length, 1))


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
        self._units = self._samples = self._offsets[runs]
        self.units = self.sample = Sample(
            np.searchsorted(runs, groups.bounds),
            np.diff(self._sizes[runs]),
            self._firsts[runs[:-1]],
            places[runs[:-1]],
        )
        edges = self._offsets[groups.bounds]
        filled = np.diff(edges)[np.diff(edges) > 0]
        if len(filled) and has_too_few(self.units.sizes, filled):
            self._cut(edges, stretch_length(float(np.median(filled))))

    def _cut(self, edges: Ints, length: int) -> None:
        cuts = cut_evenly(self._units, length)
        if len(cuts) == len(self._units):
            return
        self._samples, rows = cuts, self._rows_at(cuts[:-1])
        self.sample = Sample(
            np.append(np.searchsorted(cuts, edges[:-1]), len(cuts) - 1),
            np.diff(np.interp(cuts, self._offsets, self._sizes).round()),
            self._firsts[rows] + cuts[:-1] - self._offsets[rows],
            np.full(len(rows), np.nan),
        )

    def _rows_at(self, offsets: Ints) -> Ints:
        return segment_of(self._offsets, offsets).clip(max=len(self._firsts) - 1)

    @property
    def is_cut(self) -> bool:
        """Whether the sample is of stretches, for want of units."""
        return self.sample is not self.units

    def counts(self, hits: Hits) -> tuple[Ints, Ints]:
        """The hits in each of the sample's members, and in each unit."""
        before = np.searchsorted(hits.starts, self._firsts)
        running = bounds_of(np.searchsorted(hits.starts, self._lasts) - before)

        def between(offsets: Ints) -> Ints:
            if not len(self._firsts):
                return np.zeros(0, np.int64)
            rows = self._rows_at(offsets)
            positions = self._firsts[rows] + offsets - self._offsets[rows]
            return np.diff(running[rows] + np.searchsorted(hits.starts, positions) - before[rows])

        in_units = between(self._units)
        return between(self._samples) if self.is_cut else in_units, in_units
