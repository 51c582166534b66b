"""Quoted speech, found by its quotation marks and, in some languages, by dashes."""

import numpy as np

from explorer.algorithms.arrays import Ints, Mask, distinct, joined, segment_of
from explorer.corpus.index import Index
from explorer.corpus.parts.dialogue import dash_words, dashed_speech, narrators_clauses
from explorer.corpus.parts.paragraphs import unwrapped_line_bounds
from explorer.corpus.parts.quotation_marks import (
    FAMILIES,
    Marks,
    family_of_words,
    marks_of,
    positions_of,
)

Ranges = tuple[Ints, Ints]


def may_have_quotations(index: Index) -> bool:
    """Whether the corpus has a quotation mark or a dialogue's dash, which is quick to tell."""
    is_mark = (family_of_words(index) >= 0) & ~index.marks_among(["’"])
    return bool((is_mark | dash_words(index)).any())


def _between_marks(index: Index, paragraphs: Ints, marks: Marks) -> Ranges:
    from explorer.corpus.parts.quotation_pairs import paired  # numba is slow to load

    following = np.full(len(marks.firsts), -1)
    for family in range(len(FAMILIES)):
        own = np.flatnonzero(marks.families == family)
        following[own[:-1]] = own[1:]
    paragraph = segment_of(paragraphs, marks.firsts)
    openings, closings = paired(
        marks.families,
        following,
        marks.opens,
        marks.closes,
        paragraph,
        segment_of(index.token_bounds, marks.firsts),
        marks.firsts == paragraphs[paragraph],
    )
    ends = np.where(closings < 0, paragraphs[paragraph[openings] + 1], marks.lasts[closings])
    return marks.firsts[openings], ends


def _inside(ranges: Ranges, positions: Ints) -> Mask:
    """The ranges' starts are in order, and so are their ends."""
    starts, ends = ranges
    return np.searchsorted(starts, positions, "right") > np.searchsorted(ends, positions, "right")


def _taken(ranges: Ranges, kept: Mask) -> Ranges:
    return ranges[0][kept], ranges[1][kept]


def find_quotations(index: Index, paragraphs: Ints) -> Ranges:
    """Ranges of tokens in text order, with their marks. None overlap or leave their paragraph."""
    # Where lines are not wrapped, each is a paragraph, whatever blank lines there are.
    paragraphs = distinct(joined([paragraphs, unwrapped_line_bounds(index)]))
    marks = marks_of(index, paragraphs)
    quoted = _between_marks(index, paragraphs, marks) if marks.opens.any() else (joined([]),) * 2
    dashed = dashed_speech(index, paragraphs)
    dashed = _taken(dashed, ~_inside(quoted, dashed[0]))
    quoted = _taken(quoted, ~_inside(dashed, quoted[0]))
    clauses = narrators_clauses(index)
    edges = distinct(joined([*quoted, *dashed, *clauses, paragraphs]))
    starts, ends = edges[:-1], edges[1:]
    is_speech = (_inside(quoted, starts) | _inside(dashed, starts)) & ~_inside(clauses, starts)
    starts, ends = starts[is_speech], ends[is_speech]
    words = np.append(positions_of(index, index.is_word), len(index.tokens))
    return _taken((starts, ends), words[np.searchsorted(words, starts)] < ends)
