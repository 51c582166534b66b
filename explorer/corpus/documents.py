"""What an index keeps about its documents apart from their text."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import pyarrow as pa

from explorer.algorithms.strings import Strings


@dataclass(frozen=True)
class SourceColumn:
    """A column of the user's table, in order, with where its cells are kept."""

    heading: str
    role: str  # "text", or the name of a column in `written` or else in `fields`
    label: str = ""  # such as a survey question's wording


class Origins(NamedTuple):
    """Where each document came from, and what a new reading recognises it by.

    A name is the document's own id or its path, and null if it has only a row number. The text
    as it was read has a hash of its own, and is among the `originals` if cleaning changed it.
    """

    sources: Strings
    files: Strings
    names: Strings
    text_hashes: pa.Array
    read_hashes: pa.Array
    originals: Strings


@dataclass(frozen=True)
class Segment:
    """Documents that came in together. `source_field` names the field made of their sources."""

    documents: int
    layout: tuple[SourceColumn, ...]
    notes: tuple[str, ...] = ()
    source_field: str = ""
    has_skipped: bool = False  # files or records that could not be read


@dataclass(frozen=True)
class Metadata:
    """`written` has the cells as the source spells them, for those columns whose typed values
    would not print the same."""

    ids: Strings
    origins: Origins
    fields: dict[str, pa.Array]
    written: dict[str, pa.Array]
    layout: tuple[SourceColumn, ...]
    segments: tuple[Segment, ...]

    @property
    def notes(self) -> tuple[str, ...]:
        """The import notes of every segment, in order and without repeats."""
        return tuple(dict.fromkeys(note for segment in self.segments for note in segment.notes))

    def rows_of(self, segment: int) -> range:
        """The document rows that belong to one segment."""
        first = sum(each.documents for each in self.segments[:segment])
        return range(first, first + self.segments[segment].documents)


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
