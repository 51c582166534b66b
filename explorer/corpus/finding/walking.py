"""Following a pattern from many places at once.

Going from right to left, a walker carries the places from which the rest of the pattern matches,
each with the best end that it reaches. Stepping back over a token filters those places, and
alternatives merge them. So a gap such as []* costs time in proportion to the text, not to its
square. To go from left to right it negates the positions, and so takes the same steps.
"""

import math
from typing import NamedTuple

import numpy as np

from explorer.algorithms.arrays import Ints, Mask, bounds_of, joined, positions_in, run_bounds
from explorer.corpus.finding.checks import NO_MARKS, Check
from explorer.corpus.finding.patterns import (
    Alternation,
    Enclosed,
    Gate,
    Pattern,
    Repeat,
    Token,
    is_one_token,
    segments_at,
)
from explorer.corpus.finding.ranges import Ranges
from explorer.monitor import Monitor

_MOST_UNMERGED = 8
_SINGLE_STEPS = 3  # most runs of a condition are no longer
_WORST = 1 << 62


class _Places(NamedTuple):
    """In order of `at`, then of segment: the end of one segment is also the start of the next.

    `score` is the end reached, negated when the longest is wanted, so that less is always better.
    """

    at: Ints
    segment: Ints
    score: Ints

    def where(self, kept: Mask) -> "_Places":
        if kept.all():
            return self
        rows = np.flatnonzero(kept)
        return _Places(*(column.take(rows) for column in self))


# Merging waits until a token has thinned the places out.
_Heap = list[_Places]


def _merged(heap: _Heap) -> _Places:
    if len(heap) == 1:
        return heap[0]
    at, segment, score = (joined([places[column] for places in heap]) for column in range(3))
    keys = at + segment
    order = np.argsort(keys, kind="stable")  # merges the sorted runs
    firsts = run_bounds(keys[order])[:-1]
    scores = np.minimum.reduceat(score[order], firsts) if len(keys) else score
    return _Places(at[order[firsts]], segment[order[firsts]], scores)


def _tidied(heap: _Heap) -> _Heap:
    heap = [places for places in heap if len(places.at)]
    return [_merged(heap)] if len(heap) > _MOST_UNMERGED else heap


class _Walker:
    """It never leaves a place's segment, and goes forward if positions are `mirrored`."""

    def __init__(self, segments: Ranges, monitor: Monitor, *, mirrored: bool) -> None:
        self._starts, self._ends = segments
        self._monitor, self._mirrored = monitor, mirrored

    def _holds(self, check: Check, at: Ints) -> Mask:
        """For the token that a step from each place passes."""
        return check.holds(-at if self._mirrored else at - 1)

    def _over_token(self, token: Token, places: _Places) -> _Heap:
        check = token.condition
        places = places.where(places.at > self._starts.take(places.segment))
        words = places.where(self._holds(check, places.at)) if check else places
        heap = [words._replace(at=words.at - 1)]
        if check and check.spelled:
            if self._mirrored:
                kept, ends = check.spelled.from_starts(-places.at)
                whole = places.where(kept)._replace(at=-ends)
            else:
                kept, starts = check.spelled.from_ends(places.at)
                whole = places.where(kept)._replace(at=starts)
            heap.append(whole.where(whole.at >= self._starts[whole.segment]))
        return heap

    def _through_gate(self, gate: Gate, places: _Places) -> _Places:
        at, starts, ends = places.at, self._starts[places.segment], self._ends[places.segment]
        seen = gate.seen(-at, -ends, -starts) if self._mirrored else gate.seen(at, starts, ends)
        return places.where(gate.passes(seen, NO_MARKS))

    def _reach(self, check: Check, at: Ints, floors: Ints) -> Ints:
        """How far back from each place the condition holds, looking ever further at a time."""
        reach, going, rounds = at.copy(), np.flatnonzero(at > floors), 0
        while len(going):
            self._monitor.check()
            width, rounds = 1 << max(rounds - _SINGLE_STEPS, 0), rounds + 1
            if width == 1:
                going = going.compress(self._holds(check, reach[going]))
                reach[going] -= 1
            else:
                grid = np.maximum(reach[going, None] - np.arange(width), floors[going, None] + 1)
                passing = self._holds(check, grid.ravel()).reshape(grid.shape)
                is_whole = passing.all(axis=1)
                steps = np.where(is_whole, width, passing.argmin(axis=1))
                reach[going] = np.maximum(reach[going] - steps, floors[going])
                going = going[is_whole]
            going = going.compress(reach[going] > floors[going])
        return reach

    def _over_run(self, check: Check | None, places: _Places) -> _Places:
        """Any number of one token. A place reaches back at most to the last, and then joins it."""
        at, segment, score = places
        follows = np.append(False, segment[1:] == segment[:-1])
        floors = np.where(follows, np.append(0, at[:-1]), self._starts[segment])
        reach = self._reach(check, at, floors) if check else floors
        joins = follows & (reach == floors)
        # Raising each run above the last keeps one run's best from leaking into the one before.
        lift = np.cumsum(~joins) * (np.ptp(score) + 1)
        best = np.minimum.accumulate((score + lift)[::-1])[::-1] - lift
        firsts = reach + joins
        counts = at + 1 - firsts
        return _Places(positions_in(firsts, at + 1), segment.repeat(counts), best.repeat(counts))

    def _over_loop(self, part: Pattern, places: _Places) -> _Heap:
        """Any number of a group. Only places whose score improves are followed further."""
        slots = bounds_of(self._ends - self._starts + 1)
        shifts = slots[:-1] - self._starts
        gains = np.zeros(slots[-1], np.int64)  # zeros cost nothing until they are touched
        found: _Heap = []
        while len(places.at):
            self._monitor.check()
            gains[places.at + shifts[places.segment]] = _WORST - places.score
            found = [_merged(found), places] if len(found) > 4096 else [*found, places]
            places = _merged(self.over(part, [places]))
            places = places.where(_WORST - places.score > gains[places.at + shifts[places.segment]])
        return found

    def _over_repeat(self, repeat: Repeat, heap: _Heap) -> _Heap:
        part = repeat.part
        for _ in range(repeat.least):
            heap = self.over(part, heap)
        if repeat.most == math.inf:
            if heap and isinstance(part, Token) and is_one_token(part):
                return [self._over_run(part.condition, _merged(heap))]
            return self._over_loop(part, _merged(heap))
        found = heap
        for _ in range(int(repeat.most) - repeat.least):
            self._monitor.check()
            if not (heap := self.over(part, heap)):
                break
            found = _tidied(found + heap)
        return found

    def _over_span(self, pattern: Enclosed, places: _Places) -> _Places:
        """Each place at a span's edge gets that span as a segment of its own."""
        if self._mirrored:
            ends, starts = (-edge for edge in pattern.spans.around(-places.at))
            kept = (ends == places.at) & (starts < ends)
        else:
            starts, ends = pattern.spans.around(places.at - 1)
            kept = ends == places.at
        kept &= starts >= self._starts[places.segment]
        places, starts = places.where(kept), starts[kept]
        inside = _Walker(Ranges(starts, places.at), self._monitor, mirrored=self._mirrored)
        own = places._replace(segment=np.arange(len(starts)))
        found = _merged(inside.over(pattern.part, _tidied([own])))
        found = found.where(found.at == starts[found.segment])
        return found._replace(segment=places.segment[found.segment])

    def over(self, pattern: Pattern, heap: _Heap) -> _Heap:
        """The places that lie one match of the pattern further on."""
        match pattern:
            case _ if not heap:
                return heap
            case Token():
                return _tidied([own for each in heap for own in self._over_token(pattern, each)])
            case Gate():
                return _tidied([self._through_gate(pattern, each) for each in heap])
            case Alternation(parts):
                return _tidied([own for part in parts for own in self.over(part, heap)])
            case Repeat():
                return _tidied(self._over_repeat(pattern, heap))
            case Enclosed():
                return _tidied([self._over_span(pattern, _merged(heap))])
        for part in pattern.parts if self._mirrored else reversed(pattern.parts):
            heap = self.over(part, heap)
        return heap


def _walked(
    pattern: Pattern,
    ends: Ints,
    within: list[Ranges],
    monitor: Monitor,
    sign: int,
    *,
    forward: bool,
) -> _Places:
    """From the ascending ends of tokens, each in the segment of its token."""
    lows, highs = segments_at(within, ends - 1)
    if not (is_inside := highs >= 0).all():
        ends, lows, highs = ends[is_inside], lows[is_inside], highs[is_inside]
    if forward:
        ends, lows, highs = -ends[::-1], -highs[::-1], -lows[::-1]
    runs = run_bounds(lows)
    walker = _Walker(Ranges(lows, highs).take(runs[:-1]), monitor, mirrored=forward)
    places = _Places(ends, np.repeat(np.arange(len(runs) - 1), np.diff(runs)), ends * sign)
    return _merged(walker.over(pattern, _tidied([places])))


def ends_after(pattern: Pattern, ends: Ints, within: list[Ranges], monitor: Monitor) -> Ints:
    """Where the pattern can end, if it starts at one of these ends. They ascend."""
    return -_walked(pattern, ends, within, monitor, 0, forward=True).at[::-1]


def matches_before(
    pattern: Pattern, ends: Ints, within: list[Ranges], monitor: Monitor, *, longest: bool
) -> tuple[Ints, Ints]:
    """Each start from which the pattern reaches one of the ends, and the nearest or furthest."""
    sign = -1 if longest else 1
    places = _walked(pattern, ends, within, monitor, sign, forward=False)
    return places.at, places.score * sign
