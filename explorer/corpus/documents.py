"""What an index keeps about its documents apart from their text."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

import pyarrow as pa

from explorer.algorithms.strings import Strings


@dataclass(frozen=True)
class SourceColumn:
    """A column of the user's table, in order, with where its cells are kept."""

    heading: str
    role: str  # "text", or the name of a column in `written` or else in `fields`


@dataclass(frozen=True)
class Metadata:
    """`keys` tie the user's work to documents across imports; `ids` are what is shown.

    `written` has the cells as the source spells them, for those columns whose typed values would
    not print the same.
    """

    ids: Strings
    keys: Strings
    fields: dict[str, pa.Array] = field(default_factory=dict)
    written: dict[str, pa.Array] = field(default_factory=dict)
    layout: tuple[SourceColumn, ...] = ()
    notes: tuple[str, ...] = ()
    texts: str = ""  # a hash of the texts, in any order


def made_distinct(names: Iterable[str]) -> list[str]:
    """Names in order, a repeat numbered by which occurrence it is."""
    every = list(names)
    taken = set(every)
    if len(taken) == len(every):
        return every
    seen: Counter[str] = Counter()
    distinct = []
    for name in every:
        seen[name] += 1
        unique = name
        if seen[name] > 1:
            while (unique := f"{name} ({seen[name]})") in taken:
                seen[name] += 1
            taken.add(unique)
        distinct.append(unique)
    return distinct
