"""Where in a document a word stands: its chapter, page and speaker; and the table of contents."""

from typing import Any, NamedTuple

import numpy as np

from explorer.algorithms.arrays import Ints, distinct, joined, segment_of
from explorer.corpus.corpus import Snapshot
from explorer.corpus.index import Index
from explorer.corpus.parts.kinds import attribute_names, marked_kinds, units_of
from explorer.corpus.parts.stretches import Stretches
from explorer.corpus.parts.view import stretches_in
from explorer.formats.table_files import flat
from explorer.project.snapshots import CorpusRef, snapshot

HEADED = ("act", "chapter", "scene", "section")  # of two with the same text, the first is outer
_SPEECH, _PAGE = "speech", "page"
_TIMES = ("date", "time")
_LONGEST_NAME, _LONGEST_HEADING = 30, 400


def rows_within(parts: Stretches, start: int, end: int) -> Ints:
    """Those of one kind's parts that have some of a range of bytes."""
    return np.arange(
        np.searchsorted(parts.ends, start, "right"), np.searchsorted(parts.starts, end)
    )


def unit_at(index: Index, low: int, high: int, preferred: int | None) -> int | None:
    """A unit with one of these tokens of the whole: the one preferred, or else the earliest."""
    parts = stretches_in(index)
    parts = parts.take((parts.firsts < high) & (parts.lasts > low) & parts.has_tokens)
    if preferred is not None and preferred in parts.units:
        return preferred
    return int(parts.units[parts.firsts.argmin()]) if parts.size else None


def divisions(index: Index) -> list[str]:
    """The kinds that a table of contents lists: the source's, and those that a pattern starts."""
    own = [kind for kind, rule in index.part_rules.items() if rule.how == "starts"]
    return [kind for kind in dict.fromkeys([*HEADED, *own, _PAGE]) if kind in marked_kinds(index)]


def _values(corpus: Snapshot, kind: str, attribute: str, rows: Ints) -> list[Any]:
    """With the user's edits. A document's field of the same name says nothing of the part."""
    if (name := f"{kind}.{attribute}") not in attribute_names(corpus.index, kind):
        return [None] * len(rows)
    if (field := corpus.own_field(name)).unit != kind:
        field = units_of(corpus.index, kind).attribute(name)
    return list(map(flat, field.values.take(rows).to_pylist()))


def _names(corpus: Snapshot, kind: str, rows: Ints, *, with_titles: bool = False) -> list[str]:
    """Such as Chapter 3; or a speech's speaker and time."""
    if kind == _SPEECH:
        columns = (_values(corpus, kind, name, rows) for name in ("speaker", *_TIMES))
        return [
            ", ".join(str(cell) for cell in cells if cell is not None)
            for cells in zip(*columns, strict=True)
        ]
    if kind == _PAGE:  # as it is printed, such as xii
        pairs = zip(*(_values(corpus, kind, n, rows) for n in ("label", "number")), strict=True)
        return [f"Page {label or number}" for label, number in pairs]
    names = []
    for number, title in zip(
        *(_values(corpus, kind, n, rows) for n in ("number", "title")), strict=True
    ):
        numbered = kind.capitalize() + ("" if number is None else f" {number}")
        title = " ".join(str(title or "").split())
        # A scene's number may run through the play, while its title has the one that is cited.
        is_name = kind in ("act", "scene") and len(title) <= _LONGEST_NAME
        if title and (is_name or kind == "section" or number is None):
            names.append(title)
        elif title and with_titles:
            has_number = title.casefold().startswith(kind.casefold())
            names.append(title if has_number else f"{numbered} · {title}")
        else:
            names.append(numbered)
    return names


def places_in_range(corpus: Snapshot, start: int, end: int) -> tuple[Ints, list[str]]:
    """The bytes at which the place changes, from `start` on, and its name from each."""
    index = corpus.index.whole
    kinds = divisions(index) + [_SPEECH] * (_SPEECH in marked_kinds(index))
    named = []
    for kind in kinds:
        rows = rows_within(parts := units_of(index, kind).stretches, start, end)
        if len(rows):
            named.append((parts.take(rows), _names(corpus, kind, rows)))
    edges = joined([edges for parts, _ in named for edges in (parts.starts, parts.ends)])
    edges = distinct(np.append(edges[(edges > start) & (edges < end)], start))
    places: list[list[str]] = [[] for _ in edges]
    for parts, names in named:
        rows = segment_of(parts.starts, edges)
        for place in np.flatnonzero((rows >= 0) & (edges < parts.ends[rows])):
            places[place].append(names[rows[place]])
    return edges, [" · ".join(filter(None, names)) for names in places]


def headings_in_range(index: Index, start: int, end: int) -> Ints:
    """A row of two bytes for each division whose first line ends in its title."""
    found = []
    for kind in divisions(index):
        if (name := f"{kind}.title") not in (units := units_of(index, kind)).attributes:
            continue
        rows = rows_within(units.stretches, start, end)
        titles = units.attribute(name).values.take(rows).to_pylist()
        for first, title in zip(units.stretches.starts[rows].tolist(), titles, strict=True):
            line = index.text[first : first + _LONGEST_HEADING].tobytes().partition(b"\n")[0]
            if title and line.decode(errors="ignore").rstrip().endswith(str(title)):
                found.append((first, first + len(line)))
    return np.array(found, np.int64).reshape(-1, 2)


class Heading(NamedTuple):
    """An entry of a table of contents. `position` is its first token in the whole index."""

    title: str
    level: int
    position: int
    is_page: bool


def contents(ref: CorpusRef, document: int) -> list[Heading]:
    """A whole document's divisions in their order, and then its pages."""
    corpus = snapshot(ref.per(""))
    index, found = corpus.index, []
    last = int(index.token_bounds[document + 1]) - 1
    for rank, kind in enumerate(divisions(index)):
        parts = units_of(index, kind).stretches
        rows = rows_within(parts, *index.text_bounds[document : document + 2])
        titles = _names(corpus, kind, rows, with_titles=True)
        levels = _values(corpus, kind, "level", rows)
        edges = (each[rows].tolist() for each in (parts.starts, parts.ends, parts.firsts))
        for start, end, first, title, level in zip(*edges, titles, levels, strict=True):
            depth = min(max(level - 1, 0), 8) if isinstance(level, int) else 0
            found.append((kind == _PAGE, start, -end, rank, depth, title, min(first, last)))
    headings, open_ends = [], list[int]()
    for is_page, start, end, _, depth, title, first in sorted(found):
        open_ends = [] if is_page else [each for each in open_ends if each > start]
        headings.append(Heading(title, len(open_ends) + depth, first, is_page))
        open_ends.append(-end)
    return headings
