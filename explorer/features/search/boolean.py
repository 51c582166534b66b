"""Boolean queries: words and quoted phrases joined by AND, OR and NOT."""

import re
from collections.abc import Callable

import numpy as np

from explorer.algorithms.arrays import Mask
from explorer.corpus.scope import AllOf, AnyOf, Contains, Not, Scope
from explorer.corpus.scope_syntax import parse_scope
from explorer.errors import ExplorerError

_PIECE = re.compile(r'"([^"]*)"|“([^”]*)”|([()]|[^\s()]+)')


def parse_boolean(query: str) -> Scope:
    """As a scope of `contains` conditions. Operators are in capitals, and AND may be left out."""
    words: list[str] = []
    for straight, curly, bare in _PIECE.findall(query):
        is_syntax = bare in ("AND", "OR", "NOT", "(", ")")
        if words and words[-1] not in ("AND", "OR", "NOT", "(") and bare not in ("AND", "OR", ")"):
            words.append("AND")
        words.append(bare if is_syntax else str(Contains(straight or curly or bare)))
    try:
        return parse_scope(" ".join(words))
    except ExplorerError:
        raise ExplorerError(
            f"In {query}, a bracket has no pair, or AND, OR or NOT lacks a word beside it."
        ) from None


def satisfying(scope: Scope, holding: Callable[[str, bool], Mask], wanted: bool = True) -> Mask:
    """`holding` gives the documents with a phrase, and is told whether the query wants it."""
    match scope:
        case Contains(query):
            return holding(query, wanted)
        case Not(part):
            return ~satisfying(part, holding, not wanted)
        case AllOf(parts) | AnyOf(parts):
            join = np.logical_and if isinstance(scope, AllOf) else np.logical_or
            return join.reduce([satisfying(part, holding, wanted) for part in parts])
    raise TypeError(scope)
