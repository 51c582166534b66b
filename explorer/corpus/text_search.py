"""A regular expression over the raw text. Its matches are widened to whole tokens."""

import numpy as np

from explorer.algorithms.arrays import Ints
from explorer.algorithms.strings import character_offsets
from explorer.corpus.index import Index
from explorer.corpus.parts.view import stretches_in
from explorer.corpus.patterns import UserPattern
from explorer.corpus.query import Hits
from explorer.monitor import Monitor


def _in_stretch(index: Index, pattern: UserPattern, stretch: int, start: int, end: int) -> Ints:
    data = index.text[start:end]
    text = data.tobytes().decode()
    spans: Ints = np.array(pattern.spans(text), np.int64).reshape(-1, 2)
    if not len(spans):
        return spans.ravel()
    if len(text) < len(data):
        spans = character_offsets(data)[spans]
    first, last = index.stretch_bounds[stretch : stretch + 2]
    tokens = np.arange(first, last)
    starts = np.searchsorted(index.ends_of(tokens), spans[:, 0] + start, "right") + first
    ends = np.searchsorted(index.starts_of(tokens), spans[:, 1] + start) + first
    return Hits(starts, ends).packed()[(starts < ends) & (spans[:, 0] < spans[:, 1])]


def find_regex(
    index: Index, documents: Ints, regex: str, monitor: Monitor, *, keep_case: bool
) -> Hits:
    """The matches of a regular expression in the documents' text, as ranges of tokens."""
    pattern, found = UserPattern(regex, "regular expression", ignore_case=not keep_case), []
    own = stretches_in(index)
    rows = np.flatnonzero(np.isin(own.units, documents))
    for done, place in enumerate(
        np.column_stack([rows, own.starts[rows], own.ends[rows]]).tolist()
    ):
        monitor.progress("Searching the text", done, len(rows))
        found.append(_in_stretch(index, pattern, *place))
    return Hits.unpacked(found)
