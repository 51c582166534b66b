"""Matching CQL from right to left, over all candidates at once.

The matcher carries the places from which the rest of the pattern matches, each with the best end
that it reaches. Stepping back over a token filters those places, and alternatives merge them. So
a gap such as []* costs time in proportion to the text, not to its square.
"""

import math
from typing import NamedTuple

import numpy as np

from explorer.algorithms.arrays import (
    SHARD,
    Ints,
    Mask,
    bounds_of,
    distinct,
    joined,
    positions_in,
    run_bounds,
    segment_shards,
)
from explorer.corpus.cql.conditions import Bound, bind, holds, spans_of, spelled_matches
from explorer.corpus.cql.syntax import (
    Alternation,
    Concatenation,
    Edge,
    Pattern,
    Query,
    Repeat,
    Span,
    Token,
    lengths,
    parse_cql,
)
from explorer.corpus.index import Index
from explorer.corpus.query import Hits
from explorer.corpus.spellings import Spelled
from explorer.monitor import Monitor

_UNREACHED = np.iinfo(np.int64).max
_WIDEST_ANCHOR = 16


class _Places(NamedTuple):
    """In order of `at`, then of segment: the end of one segment is also the start of the next.

    `score` is the end reached, negated when the longest is wanted, so that less is always better.
    """

    at: Ints
    segment: Ints
    score: Ints

    def where(self, kept: Mask | Ints) -> "_Places":
        return _Places(self.at[kept], self.segment[kept], self.score[kept])


def _merged(parts: list[_Places]) -> _Places:
    if len(parts) == 1:
        return parts[0]
    every = _Places(*(np.concatenate(column) for column in zip(*parts, strict=True)))
    keys = every.at + every.segment
    order = np.argsort(keys, kind="stable")  # merges the sorted runs
    firsts = run_bounds(keys[order])[:-1]
    scores = np.minimum.reduceat(every.score[order], firsts) if len(keys) else every.score
    return every.where(order[firsts])._replace(score=scores)


class _Matcher:
    def __init__(self, index: Index, query: Query, longest: bool, monitor: Monitor) -> None:
        self._index, self._query, self._monitor = index, query, monitor
        self._sign = -1 if longest else 1
        self._conditions: dict[Token, Bound] = {}
        self._spelled: dict[Token, Spelled] = {}
        self._edges: dict[Edge, Ints] = {}
        self._bind(query.pattern)
        self.starts, self.ends = spans_of(query.text, index, query.within or self._enclosing())
        self._anchor = None if self._spelled else self._best_anchor()  # it counts on fixed lengths

    def _top(self) -> tuple[Pattern, ...]:
        pattern = self._query.pattern
        return pattern.parts if isinstance(pattern, Concatenation) else (pattern,)

    def _enclosing(self) -> Span | None:
        """A query that a span's two tags enclose matches within one such span."""
        first, *inner = self._top()
        edges = [part for part in inner if isinstance(part, Edge)]
        if isinstance(first, Edge) and first.opens and inner and edges == inner[-1:]:
            return (
                first.span if not edges[0].opens and edges[0].span.name == first.span.name else None
            )
        return None

    def _bind(self, pattern: Pattern) -> None:
        match pattern:
            case Token(condition) if condition is not None:
                bound = self._conditions[pattern] = bind(self._query.text, self._index, condition)
                if spelled := spelled_matches(self._query.text, self._index, condition, bound):
                    self._spelled[pattern] = spelled
            case Edge(span, opens):
                self._edges[pattern] = spans_of(self._query.text, self._index, span)[not opens]
            case Concatenation(parts) | Alternation(parts):
                for part in parts:
                    self._bind(part)
            case Repeat(part):
                self._bind(part)

    def _best_anchor(self) -> tuple[Bound, range] | None:
        """The rarest required token that lies a few places from the end, and those distances."""
        sample = slice(None, None, max(len(self._index.tokens) // 4096, 1))
        choices, least, most = [], 0, 0.0
        for part in reversed(self._top()):
            last = part.part if isinstance(part, Repeat) and part.least else part
            if (
                isinstance(last, Token)
                and last in self._conditions
                and most - least < _WIDEST_ANCHOR
            ):
                distances = range(least + 1, int(most) + 2)
                cost = (holds(self._conditions[last], sample).sum() + 1) * len(distances)
                choices.append((cost, self._conditions[last], distances))
            least, most = least + lengths(part)[0], most + lengths(part)[1]
        return min(choices, key=lambda choice: choice[0])[1:] if choices else None

    def _possible_ends(self, shard: slice) -> _Places:
        starts, ends = self.starts[shard], self.ends[shard]
        if self._anchor is None:
            at = positions_in(starts, ends) + 1
            segment = np.repeat(np.arange(len(starts)), ends - starts)
        else:
            condition, distances = self._anchor
            found = np.flatnonzero(holds(condition, slice(starts[0], ends[-1]))) + starts[0]
            at = joined([found + distance for distance in distances])
            at = distinct(at) if len(distances) > 1 else at
            # Both are sorted, so the few bounds are sought among the many places.
            segment = np.repeat(
                np.arange(len(starts)),
                np.diff(np.searchsorted(at, starts, "right"), append=len(at)),
            )
            inside = at <= ends[segment]
            at, segment = at[inside], segment[inside]
        return _Places(at, segment + shard.start, at * self._sign)

    def _before_token(self, token: Token, places: _Places) -> _Places:
        kept = places.at > self.starts[places.segment]
        if token in self._conditions:
            kept &= holds(self._conditions[token], places.at - 1)
        words = places.where(np.flatnonzero(kept))
        words = words._replace(at=words.at - 1)
        if token not in self._spelled:
            return words
        kept, starts = self._spelled[token].from_ends(places.at)
        whole = places.where(kept)._replace(at=starts)
        return _merged([words, whole.where(starts >= self.starts[whole.segment])])

    def _at_edge(self, edge: Edge, places: _Places) -> _Places:
        marks = self._edges[edge]
        if not len(marks):
            return places.where(np.zeros(0, np.int64))
        outside = (self.ends if edge.opens else self.starts)[places.segment]
        found = marks.take(np.searchsorted(marks, places.at), mode="clip")
        return places.where((found == places.at) & (places.at != outside))

    def _before_run(self, token: Token, places: _Places) -> _Places:
        """Any number of one token, in one step: each place reaches back to the start of its run."""
        reach = self.starts[places.segment]
        if token in self._conditions:
            origin = reach[0]
            failing = np.flatnonzero(~holds(self._conditions[token], slice(origin, places.at[-1])))
            stops = np.append(origin, failing + origin + 1)
            reach = np.maximum(reach, stops[np.searchsorted(stops, places.at, "right") - 1])
        runs = run_bounds(reach + places.segment)
        # Raising each run above the last keeps one run's best from leaking into the one before.
        lift = np.repeat(np.arange(len(runs) - 1), np.diff(runs)) << 33
        best = np.minimum.accumulate((places.score + lift)[::-1])[::-1] - lift
        firsts = np.append(0, places.at[:-1] + 1)
        firsts[runs[:-1]] = reach[runs[:-1]]
        counts = places.at + 1 - firsts
        at = positions_in(firsts, places.at + 1)
        return _Places(at, np.repeat(places.segment, counts), np.repeat(best, counts))

    def _before_loop(self, part: Pattern, places: _Places) -> _Places:
        """Any number of a group. Only places whose score improves are followed further."""
        origin = self.starts[places.segment[0]] + places.segment[0]
        best = np.full(places.at[-1] + places.segment[-1] - origin + 1, _UNREACHED)
        found = []
        while len(places.at):
            self._monitor.check()
            best[places.at + places.segment - origin] = places.score
            found.append(places)
            places = self._before(part, places)
            places = places.where(places.score < best[places.at + places.segment - origin])
            found = [_merged(found)] if len(found) > 4096 else found
        return _merged(found)

    def _before_repeat(self, repeat: Repeat, places: _Places) -> _Places:
        for _ in range(repeat.least):
            places = self._before(repeat.part, places)
        if repeat.most == math.inf and len(places.at):
            if isinstance(repeat.part, Token) and repeat.part not in self._spelled:
                return self._before_run(repeat.part, places)
            return self._before_loop(repeat.part, places)
        found = [places]
        for _ in range(int(min(repeat.most, 2**31)) - repeat.least):
            if not len(places.at):
                break
            self._monitor.check()
            places = self._before(repeat.part, places)
            found = [_merged(found), places] if len(found) > 8 else [*found, places]
        return _merged(found)

    def _before(self, pattern: Pattern, places: _Places) -> _Places:
        match pattern:
            case Token():
                return self._before_token(pattern, places)
            case Edge():
                return self._at_edge(pattern, places)
            case Alternation(parts):
                return _merged([self._before(part, places) for part in parts])
            case Repeat():
                return self._before_repeat(pattern, places)
        for part in reversed(pattern.parts):
            places = self._before(part, places)
        return places

    def match(self, shard: slice) -> Hits:
        places = self._before(self._query.pattern, self._possible_ends(shard))
        ends = places.score * self._sign
        is_outer = np.ones(len(ends), bool)
        is_outer[1:] = ends[1:] > np.maximum.accumulate(ends)[:-1]
        return Hits(places.at[is_outer], ends[is_outer])


def find_cql(index: Index, query: str, monitor: Monitor, *, longest: bool = False) -> Hits:
    """The shortest or longest match from each start, less those inside an earlier match."""
    matcher = _Matcher(index, parse_cql(query), longest, monitor)
    shards = segment_shards(bounds_of(matcher.ends - matcher.starts), 4 * SHARD)
    found = list(monitor.map(matcher.match, shards, "Searching"))
    return Hits(joined([hits.starts for hits in found]), joined([hits.ends for hits in found]))
