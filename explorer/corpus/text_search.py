"""A regular expression over the raw text. Its matches are widened to whole tokens."""

import numpy as np

from explorer.algorithms.arrays import Ints
from explorer.algorithms.strings import character_offsets
from explorer.corpus.index import Index
from explorer.corpus.patterns import UserPattern
from explorer.corpus.query import Hits
from explorer.monitor import Monitor


def _in_document(index: Index, pattern: UserPattern, document: int, start: int, end: int) -> Ints:
    data = index.text[start:end]
    text = data.tobytes().decode()
    spans: Ints = np.array(pattern.spans(text), np.int64).reshape(-1, 2)
    if not len(spans):
        return spans.ravel()
    if len(text) < len(data):
        spans = character_offsets(data)[spans]
    first, last = index.token_bounds[document : document + 2]
    tokens = np.arange(first, last)
    starts = np.searchsorted(index.ends_of(tokens), spans[:, 0] + start, "right") + first
    ends = np.searchsorted(index.starts_of(tokens), spans[:, 1] + start) + first
    return Hits(starts, ends).packed()[(starts < ends) & (spans[:, 0] < spans[:, 1])]


def find_regex(
    index: Index, documents: Ints, regex: str, monitor: Monitor, *, keep_case: bool
) -> Hits:
    """The matches of a regular expression in the documents' text, as ranges of tokens."""
    pattern, found = UserPattern(regex, "regular expression", ignore_case=not keep_case), []
    for done, place in enumerate(zip(documents, *index.text_ranges(documents), strict=True)):
        monitor.progress("Searching the text", done, len(documents))
        found.append(_in_document(index, pattern, *place))
    return Hits.unpacked(found)
