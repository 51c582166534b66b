"""Storing the codes of concordance lines so that they outlive edits of the text.

A line is known by its document's key, its offset, and its text with some context. If that is no
longer at the stored offset, it is sought in the document.
"""

from functools import partial
from itertools import groupby
from typing import Any

import numpy as np
import pyarrow as pa

from explorer.algorithms.arrays import Ints, segment_of
from explorer.algorithms.strings import as_numpy, slices, strings
from explorer.corpus.index import Index
from explorer.corpus.line_codes import LineCodes
from explorer.corpus.query import Hits
from explorer.corpus.spellings import whole_tokens
from explorer.corpus.storage import Columns
from explorer.formats.preparing.markup import offsets_without_markup

_Line = tuple[int, bytes, int, int]  # the context's offset and text, and the coded words within it

_CONTEXT_TOKENS = 4
_TELLING_SIDE = 12  # bytes
_MOST_OCCURRENCES = 2000


def anchored(index: Index, hits: Hits) -> Columns:
    """Columns by which hits can be found again: document key, byte offsets and context."""
    documents = segment_of(index.token_bounds, hits.starts)
    first = np.maximum(hits.starts - _CONTEXT_TOKENS, index.token_bounds[documents])
    last = np.minimum(hits.ends + _CONTEXT_TOKENS, index.token_bounds[documents + 1])
    origin = index.starts_of(first)
    return {
        "key": pa.array(index.keys[documents]),
        "offset": pa.array(origin - index.text_bounds[documents]),
        "context": slices(index.text, origin, index.ends_of(last - 1)),
        "start": pa.array(index.starts_of(hits.starts) - origin),
        "end": pa.array(index.ends_of(hits.ends - 1) - origin),
    }


def _fits(left: bytes, right: bytes, before: bytes, after: bytes) -> bool:
    """Whether a whole side of the context is still there, or half its words on their own sides."""
    sides = left.split(), right.split()
    near = before.split()[-len(sides[0]) - 1 :], after.split()[: len(sides[1]) + 1]
    kept = sum(word in around for side, around in zip(sides, near, strict=True) for word in side)
    has_left = len(left) >= _TELLING_SIDE and before.rstrip().endswith(left.rstrip())
    has_right = len(right) >= _TELLING_SIDE and after.lstrip().startswith(right.lstrip())
    return has_left or has_right or 2 * kept >= max(sum(map(len, sides)), 2)


def _by_part_of_context(text: bytes, left: bytes, words: bytes, right: bytes) -> int:
    if text.count(words) > _MOST_OCCURRENCES:
        return -1
    fitting, place = [], -1
    while (place := text.find(words, place + 1)) >= 0:
        before, after = text[max(place - 2 * len(left), 0) : place], place + len(words)
        if _fits(left, right, before, text[after : after + 2 * len(right)]):
            fitting.append(place)
    return fitting[0] if len(fitting) == 1 else -1


def _start_in(text: bytes, offset: int, context: bytes, start: int, end: int) -> int:
    """Where the coded words start in the text now, or -1 if they are gone or in doubt."""
    if text[offset : offset + len(context)] == context:
        return offset + start
    if found := text.count(context):
        return text.find(context) + start if found == 1 else -1
    return _by_part_of_context(text, context[:start], context[start:end], context[end:])


def _before_markup_went(index: Index, row: int, lines: list[_Line]) -> dict[_Line, int]:
    """The starts of lines that were coded while the text still had its tags and entities."""
    if not lines or (original := index.metadata.origins.originals[row].as_py()) is None:
        return {}
    data, text = original.encode(), index.text_of(row)
    old = {line: line[0] + line[2] for line in lines if data.startswith(line[1], line[0])}
    moved = offsets_without_markup(data, old.values(), text) if old else {}
    return {
        line: moved[start]
        for line, start in old.items()
        if start in moved and text.startswith(line[1][line[2] : line[3]], moved[start])
    }


def starts_in(stored: Columns, documents: Ints, index: Index) -> Ints:
    """Each line's offset in its document's text, or -1. So is its document, if that is gone."""
    cells = zip(
        *(stored[n].to_pylist() for n in ("offset", "context", "start", "end")), strict=True
    )
    lines = [(offset, context.encode(), start, end) for offset, context, start, end in cells]
    starts = np.full(len(lines), -1)
    present = np.argsort(documents)[np.count_nonzero(documents < 0) :].tolist()
    for row, group in groupby(present, lambda place: int(documents[place])):
        text, own = index.text_of(row), {place: lines[place] for place in group}
        shifted = [line for line in own.values() if not text.startswith(line[1], line[0])]
        known = _before_markup_went(index, row, shifted)
        for place, line in own.items():
            starts[place] = known[line] if line in known else _start_in(text, *line)
    return starts


def located(index: Index, stored: Columns) -> Ints:
    """Each stored line as a packed range of the tokens that it reaches into, or -1."""
    documents = index.key_finder.rows(as_numpy(stored["key"]))
    offsets = starts_in(stored, documents, index)
    found = np.flatnonzero(offsets >= 0)
    first = index.text_bounds[documents[found]] + offsets[found]
    last = first + (as_numpy(stored["end"]) - as_numpy(stored["start"]))[found]
    starts, ends = index.tokens_before(first), index.tokens_before(last)
    if len(index.tokens):
        starts -= (starts > 0) & (index.ends_of(starts - 1) > first)
    ranges = np.full(len(offsets), -1)
    ranges[found] = np.where(starts < ends, Hits(starts, ends).packed(), -1)
    return ranges


def line_codes(index: Index, stored: Columns, version: str) -> LineCodes:
    """The stored codes placed in this index, in text order, with a count of the lines lost."""
    ranges = located(index, stored)
    order = np.argsort(ranges, kind="stable")[np.count_nonzero(ranges < 0) :]
    return LineCodes(
        version,
        ranges[order],
        stored["code"].take(order),
        as_numpy(stored["struck"])[order],
        len(ranges) - len(order),
        widen=partial(whole_tokens, index),
    )


def recoded(index: Index, old: Columns | None, hits: Hits, change: dict[str, Any]) -> Columns:
    """The stored lines after `change` sets the code or the strike of some hits."""
    codes, struck = (line_codes(index, old, "") if old else LineCodes()).of(hits)
    hits = Hits(*whole_tokens(index, *hits))
    if "code" in change:
        codes = strings([change["code"].strip() or None] * len(struck))
    struck = np.full(len(struck), change["struck"]) if "struck" in change else struck
    new = anchored(index, hits) | {"code": codes, "struck": pa.array(struck)}
    parts = [{name: c.filter(struck | as_numpy(codes.is_valid())) for name, c in new.items()}]
    if old is not None:
        kept = ~np.isin(located(index, old), hits.packed())
        parts.append({name: column.filter(kept) for name, column in old.items()})
    return {name: pa.concat_arrays([part[name] for part in parts]) for name in new}
