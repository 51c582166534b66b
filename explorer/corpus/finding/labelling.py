"""Matching with labels, from given starts.

Where a condition reads a label, paths that reach one place differ and cannot be merged. Each is
then a thread: a column with its start's number, its place, its limit, and each label's token.
"""

import math
from collections.abc import Sequence

import numpy as np

from explorer.algorithms.arrays import Ints, Mask, even_shards, order_by, positions_in, run_bounds
from explorer.corpus.finding.checks import Check, Marks
from explorer.corpus.finding.patterns import (
    Alternation,
    Enclosed,
    Gate,
    Pattern,
    Repeat,
    Token,
    lengths,
)
from explorer.errors import ExplorerError
from explorer.monitor import Monitor

FIRST, LAST = "match", "matchend"
_ROW, _AT, _LIMIT, _LABELS = range(4)
_FIRST_HORIZON, _AT_ONCE, _MOST_THREADS = 8, 1 << 16, 1 << 23


class _TooMany(Exception):
    """The threads would not fit in memory."""


def _firsts(threads: Ints) -> Ints:
    """Where each distinct thread first occurs."""
    if not threads.shape[1]:
        return np.zeros(0, np.int64)
    order = order_by([each - each.min() for each in threads])
    ordered = threads[:, order]
    return order[np.append(True, (ordered[:, 1:] != ordered[:, :-1]).any(axis=0))]


def _united(parts: list[Ints]) -> Ints:
    if sum(part.shape[1] for part in parts) > _MOST_THREADS:
        raise _TooMany
    every = np.concatenate(parts, axis=1)
    return every[:, _firsts(every)]


class Labeller:
    """Finds the match from each start, which lies in the segment from `lows` to `highs`.

    Of several ways to the same end, it takes the one whose labels come latest.
    """

    def __init__(
        self, labels: Sequence[str], starts: Ints, lows: Ints, highs: Ints, monitor: Monitor
    ) -> None:
        self._rows = {label: _LABELS + number for number, label in enumerate(labels)}
        self._starts, self._lows, self._highs, self._monitor = starts, lows, highs, monitor

    def _marks(self, threads: Ints) -> Marks:
        own = {label: threads[row] for label, row in self._rows.items()}
        return own | {FIRST: self._starts[threads[_ROW]], LAST: threads[_AT] - 1}

    def _label(self, threads: Ints, labels: tuple[str, ...], tokens: Ints) -> None:
        threads[[self._rows[label] for label in labels if label in self._rows]] = tokens

    def _over_token(self, token: Token, threads: Ints) -> Ints:
        threads, check = threads.compress(threads[_AT] < threads[_LIMIT], axis=1), token.condition
        self._label(threads, token.labels, threads[_AT])
        words = threads
        if check:
            words = threads.compress(check.holds(threads[_AT], self._marks(threads)), axis=1)
        words[_AT] += 1
        if not (check and check.spelled):
            return words
        kept, ends = check.spelled.from_starts(threads[_AT])
        whole = threads[:, kept]
        whole[_AT] = ends
        return _united([words, whole[:, ends <= whole[_LIMIT]]])

    def _through_gate(self, gate: Gate, threads: Ints) -> Ints:
        threads, rows = threads.copy(), threads[_ROW]
        seen = gate.seen(threads[_AT], self._lows[rows], self._highs[rows])
        self._label(threads, gate.labels, seen)
        return threads[:, gate.passes(seen, self._marks(threads))]

    def _over_gap(self, threads: Ints, most: float) -> Ints:
        counts = np.minimum(threads[_LIMIT] - threads[_AT], int(min(most, 2**62))) + 1
        if counts.sum() > _MOST_THREADS:
            raise _TooMany
        found = threads.repeat(counts, axis=1)
        found[_AT] = positions_in(threads[_AT], threads[_AT] + counts)
        return found if (np.diff(threads[_ROW]) > 0).all() else _united([found])

    def _over_repeat(self, repeat: Repeat, threads: Ints) -> Ints:
        for _ in range(repeat.least):
            threads = self._over(repeat.part, threads)
        left = repeat.most - repeat.least
        if repeat.part == Token(None):
            return self._over_gap(threads, left)
        found, may_stand_still = [threads], not lengths(repeat.part)[0]
        while left and threads.shape[1]:
            self._monitor.check()
            threads, left = self._over(repeat.part, threads), left - 1
            if may_stand_still:
                known, firsts = found[0].shape[1], _firsts(every := np.hstack([*found, threads]))
                threads, found = every[:, firsts[firsts >= known]], [every[:, firsts]]
            else:
                found.append(threads)
            if sum(each.shape[1] for each in found) > _MOST_THREADS:
                raise _TooMany
        return _united(found)

    def _over_span(self, pattern: Enclosed, threads: Ints) -> Ints:
        starts, ends = pattern.spans.around(threads[_AT])
        kept = (starts == threads[_AT]) & (starts < ends) & (ends <= threads[_LIMIT])
        inside = np.vstack([threads, threads[_LIMIT]])[:, kept]  # the outer limit waits at the end
        inside[_LIMIT] = ends[kept]
        inside = self._over(pattern.part, inside)
        inside = inside[:, inside[_AT] == inside[_LIMIT]]
        inside[_LIMIT] = inside[-1]
        return inside[:-1]

    def _over(self, pattern: Pattern, threads: Ints) -> Ints:
        match pattern:
            case _ if not threads.shape[1]:
                return threads
            case Token():
                return self._over_token(pattern, threads)
            case Gate():
                return self._through_gate(pattern, threads)
            case Alternation(parts):
                return _united([self._over(part, threads) for part in parts])
            case Repeat():
                return self._over_repeat(pattern, threads)
            case Enclosed():
                return self._over_span(pattern, threads)
        for part in pattern.parts:
            threads = self._over(part, threads)
        return threads

    def _best(
        self, pattern: Pattern, check: Check | None, rows: Ints, limits: Ints, *, longest: bool
    ) -> Ints:
        self._monitor.check()
        threads = np.full((_LABELS + len(self._rows), len(rows)), -1)
        threads[:_LABELS] = rows, self._starts[rows], limits
        try:
            threads = self._over(pattern, threads)
        except _TooMany:
            if len(rows) == 1:
                raise ExplorerError(
                    "The query's labels can be placed in too many ways. Add “within s”, or give "
                    "its gaps a limit, as in []{0,10}."
                ) from None
            halves = zip(np.array_split(rows, 2), np.array_split(limits, 2), strict=True)
            return np.hstack([self._best(pattern, check, *h, longest=longest) for h in halves])
        if check:
            threads = threads.compress(check.holds(threads[_AT] - 1, self._marks(threads)), axis=1)
        if not threads.shape[1]:
            return threads
        keys = [threads[_ROW], -threads[_AT] if longest else threads[_AT], *-threads[_LABELS:]]
        order = order_by([key - key.min() for key in keys])
        return threads[:, order[run_bounds(threads[_ROW][order])[:-1]]]

    def matched(
        self, pattern: Pattern, check: Check | None, limits: Ints, *, longest: bool
    ) -> tuple[Ints, Ints, Marks]:
        """The starts that have a match up to their limit which passes the check; its end and marks.

        The shortest is sought nearby first, and further off only for the starts that have none.
        """
        rows = np.arange(len(limits))
        found: list[Ints] = [np.zeros((_LABELS + len(self._rows), 0), np.int64)]
        is_done: Mask = np.zeros(len(rows), bool)
        is_open = lengths(pattern)[1] == math.inf
        horizon = _FIRST_HORIZON if is_open and not longest else 2**62
        while len(rows):
            near = np.minimum(limits[rows], self._starts[rows] + horizon)
            width = min((near - self._starts[rows]).mean(), lengths(pattern)[1])
            for batch in even_shards(len(rows), int(_AT_ONCE / max(width, 1)) + 1):
                found.append(self._best(pattern, check, rows[batch], near[batch], longest=longest))
                is_done[found[-1][_ROW]] = True
            rows, horizon = rows[~is_done[rows] & (near < limits[rows])], 4 * horizon
        threads = np.hstack(found)
        threads = threads[:, np.argsort(threads[_ROW], kind="stable")]
        marks = {label: threads[row] for label, row in self._rows.items()}
        return self._starts[threads[_ROW]], threads[_AT], marks
