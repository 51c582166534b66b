"""A pattern of tokens as a tree.

Conditions and spans are as a parser left them, until they are bound as `Check`s and `Ranges`.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from explorer.algorithms.arrays import Ints, Mask
from explorer.corpus.finding.checks import Marks
from explorer.corpus.finding.ranges import Ranges


@dataclass(frozen=True)
class Token:
    """One token that meets the condition; with None, any token."""

    condition: Any
    labels: tuple[str, ...] = ()


@dataclass(frozen=True)
class Gate:
    """A condition between tokens, on the one that `opens` or `closes` a span or lies `ahead`.

    Looking ahead passes the end of the span that is searched, but not that of the `running` text.
    """

    condition: Any
    kind: Literal["opens", "closes", "ahead"]
    labels: tuple[str, ...] = ()
    running: Any = None

    def seen(self, at: Ints, starts: Ints, ends: Ints) -> Ints:
        """The token that it looks at from each place in a segment, or -1 if there is none."""
        if self.kind == "closes":
            return np.where(at > starts, at - 1, -1)
        is_seen = at < ends
        if self.kind == "ahead":
            last = np.flatnonzero(~is_seen)
            is_seen[last] = self.running.around(at[last] - 1)[1] > at[last]
        return np.where(is_seen, at, -1)

    def passes(self, seen: Ints, marks: Marks) -> Mask:
        """Which of the tokens that it has `seen` let a match go on."""
        if self.condition is None:
            return np.ones(len(seen), bool)
        return (seen >= 0) & self.condition.holds(seen.clip(0), marks)


@dataclass(frozen=True)
class Concatenation:
    """Patterns that must match one directly after another."""

    parts: tuple["Pattern", ...]


@dataclass(frozen=True)
class Alternation:
    """Alternative patterns, any one of which may match."""

    parts: tuple["Pattern", ...]


@dataclass(frozen=True)
class Repeat:
    """A pattern repeated from `least` to `most` times; `most` may be infinite."""

    part: "Pattern"
    least: int
    most: float


@dataclass(frozen=True)
class Enclosed:
    """A pattern that fills one span, from its start to its end."""

    part: "Pattern"
    spans: Any


Pattern = Token | Gate | Concatenation | Alternation | Repeat | Enclosed
ANY_TOKENS = Repeat(Token(None), 1, math.inf)


def nodes_of(pattern: Pattern) -> Iterator[Pattern]:
    """The pattern and all that is inside it."""
    yield pattern
    match pattern:
        case Concatenation(parts) | Alternation(parts):
            for part in parts:
                yield from nodes_of(part)
        case Repeat(part) | Enclosed(part):
            yield from nodes_of(part)


def leaves_of(pattern: Pattern) -> list[Token | Gate]:
    """The parts of the pattern that have a condition."""
    return [node for node in nodes_of(pattern) if isinstance(node, Token | Gate)]


def labels_of(pattern: Pattern) -> set[str]:
    """The labels that the pattern sets."""
    return {label for leaf in leaves_of(pattern) for label in leaf.labels}


def rebuilt(pattern: Pattern, change: Callable[[Pattern], Pattern]) -> Pattern:
    """The pattern with each node changed, the innermost first."""
    if isinstance(pattern, Concatenation | Alternation):
        pattern = replace(pattern, parts=tuple(rebuilt(part, change) for part in pattern.parts))
    elif isinstance(pattern, Repeat | Enclosed):
        pattern = replace(pattern, part=rebuilt(pattern.part, change))
    return change(pattern)


def steps_of(pattern: Pattern) -> tuple[Pattern, ...]:
    """The pattern as a sequence."""
    return pattern.parts if isinstance(pattern, Concatenation) else (pattern,)


def is_one_token(pattern: Pattern) -> bool:
    """Of a bound pattern: whether it always takes one position, as a multiword token does not."""
    return isinstance(pattern, Token) and not (pattern.condition and pattern.condition.spelled)


def lengths(pattern: Pattern) -> tuple[int, float]:
    """The fewest and the most tokens that a pattern can match, a multiword token being one."""
    match pattern:
        case Concatenation(parts):
            each = list(map(lengths, parts))
            return sum(least for least, _ in each), sum(most for _, most in each)
        case Alternation(parts):
            least, most = zip(*map(lengths, parts), strict=True)
            return min(least), max(most)
        case Repeat(part, times_least, times_most):
            low, high = lengths(part)
            return low * times_least, high * times_most if high and times_most else 0
        case Enclosed(part):
            low, high = lengths(part)
            return max(low, 1), high
    return (1, 1) if isinstance(pattern, Token) else (0, 0)


def segments_at(within: list[Ranges], places: Ints) -> tuple[Ints, Ints]:
    """The start and end of what the spans around each place share. With none, the end is -1."""
    starts, ends = within[0].around(places)
    for spans in within[1:]:
        own_starts, own_ends = spans.around(places)
        starts, ends = np.maximum(starts, own_starts), np.minimum(ends, own_ends)
    return starts, ends
