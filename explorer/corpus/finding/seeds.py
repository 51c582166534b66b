"""Where a search starts: the rarest runs of tokens, one of which every match must hold."""

from itertools import groupby
from typing import NamedTuple

import numpy as np

from explorer.algorithms.arrays import Ints, distinct, joined, positions_in
from explorer.corpus.finding.checks import Boundary, Check
from explorer.corpus.finding.patterns import (
    Alternation,
    Concatenation,
    Enclosed,
    Gate,
    Pattern,
    Repeat,
    Token,
    is_one_token,
    leaves_of,
)
from explorer.corpus.finding.ranges import Ranges

_WALK = 8  # following a pattern from a place costs about as much as this many checks


class Seed(NamedTuple):
    """Conditions on consecutive tokens, of `total` in the index, and what follows in a match."""

    run: tuple[Check | None, ...]
    rest: tuple[Pattern, ...]
    total: int

    def _rarest_first(self) -> list[tuple[int, Check]]:
        checks = [(offset, check) for offset, check in enumerate(self.run) if check]
        return sorted(checks, key=lambda pair: pair[1].count)

    def _counts(self) -> list[float]:
        return [min(check.count, self.total) for _, check in self._rarest_first()] or [self.total]

    @property
    def tried(self) -> float:
        """At how many places it is tried."""
        return self._counts()[0]

    @property
    def cost(self) -> float:
        """In checks of a token, guessing that neighbours are somewhat dependent."""
        first, *others = self._counts()
        shares = np.sqrt(np.array(others) / max(self.total, 1))
        return float(first * (1 + _WALK * shares.prod() * (1 + 2 * len(self.rest))))

    def ends(self, area: Ranges) -> Ints:
        """The ascending ends of the runs whose rarest token is in the area, whatever they cross."""
        checks, length = self._rarest_first(), len(self.run)
        lead, check = checks[0] if checks else (0, None)
        found = check.within(area) if check else positions_in(*area)
        found = found[slice(*np.searchsorted(found, [lead, self.total - length + lead + 1]))]
        for offset, other in checks[1:]:
            found = found.compress(other.holds(found + (offset - lead)))
        if check and check.spelled:
            ends = check.spelled.ends[area.hold(check.spelled.starts)]
            return distinct(joined([found + 1, ends]))
        return found + (length - lead)


def _of_sequence(
    parts: tuple[Pattern, ...], rest: tuple[Pattern, ...], total: int
) -> list[Seed] | None:
    choices: list[list[Seed] | None] = []
    for is_run, group in groupby(range(len(parts)), lambda place: is_one_token(parts[place])):
        places = list(group)
        if is_run:
            run = tuple(leaves_of(parts[place])[0].condition for place in places)
            choices.append([Seed(run, parts[places[-1] + 1 :] + rest, total)])
        else:
            choices += [seeds_of(parts[p], total, parts[p + 1 :] + rest) for p in places]
    return min(filter(None, choices), key=lambda own: sum(s.cost for s in own), default=None)


def seeds_of(pattern: Pattern, total: int, rest: tuple[Pattern, ...] = ()) -> list[Seed] | None:
    """The cheapest seeds of a pattern that `rest` follows, or None if it may match no token."""
    match pattern:
        case Token(condition):
            return [Seed((condition,), rest, total)]
        case Concatenation(parts):
            return _of_sequence(parts, rest, total)
        case Alternation(parts):
            each = [seeds_of(part, total, rest) for part in parts]
            return [seed for own in each for seed in own or ()] if all(each) else None
        case Repeat(part, least) if least:  # in its last round
            return seeds_of(part, total, rest)
        case Enclosed(part, spans):
            last = Boundary(spans, is_first=False)
            inner = seeds_of(part, total, (Gate(last, "closes"), *rest))
            choices = filter(None, [inner, [Seed((last,), rest, total)]])
            return min(choices, key=lambda own: sum(seed.cost for seed in own))
    return None
