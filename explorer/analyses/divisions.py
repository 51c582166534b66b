"""The fields along which a scope is most worth dividing, for views that choose one unasked."""

import re
from enum import IntEnum, auto
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.corpus.corpus import SPEAKER_FIELD, Snapshot
from explorer.corpus.fields import Field
from explorer.corpus.subcorpus import Subcorpus

_FEW_GROUPS, _MOST_GROUPS, _FEW_UNITS = 12, 500, 40
_YEARS = (1000, 2100)
_OF_TIME = re.compile(r"(?i)year|month|week|day|wave|decade|\.number$")
# When an author lived, or a transcription was made, is no time of writing.
_OF_OTHER_TIMES = re.compile(r"(?i)birth|death|(?<![a-z])(born|died|dob|yob|file_date)(?![a-z])")
_MOST_STEPS = 500  # of a number that is taken for a time unasked


class Divisions(NamedTuple):
    """The names of fields, or empty where there is none.

    `groups` holds names or codes, `time` dates, years or the numbers of parts, and `best` is one
    of those, or else whatever else varies.
    """

    groups: str
    time: str
    best: str


class _Kind(IntEnum):
    """What a field holds, from the most worth dividing by to the least."""

    SPEAKERS = auto()
    FEW_GROUPS = auto()
    TIMES = auto()
    LIKELY_YEARS = auto()
    MANY_GROUPS = auto()
    OTHER_NUMBERS = auto()


def _kind_of_scale(field: Field, values: pa.Array) -> _Kind:
    if _OF_OTHER_TIMES.search(field.name):
        return _Kind.OTHER_NUMBERS
    if field.kind == "date" or _OF_TIME.search(field.name):
        return _Kind.TIMES
    low, high = (end.as_py() for end in pc.min_max(values).values())
    could_be_years = _YEARS[0] <= low and high <= _YEARS[1] and high - low > 1
    return _Kind.LIKELY_YEARS if could_be_years else _Kind.OTHER_NUMBERS


def likely_scale(corpus: Snapshot) -> str:
    """The field of dates or numbers that is most like a time; empty if there is none."""
    scales = [
        field
        for field in corpus.fields()
        if (field.kind == "date" and len(field.pairs()[1].unique()) > 1)
        or (field.kind == "number" and 2 < len(field.pairs()[1].unique()) <= _MOST_STEPS)
    ]
    scales.sort(key=lambda each: (_kind_of_scale(each, each.pairs()[1]), each.kind != "date"))
    return scales[0].name if scales else ""


def _kind_of(field: Field, subcorpus: Subcorpus, most: float) -> _Kind | None:
    """None for a field that does not divide the scope, or has more names than `most`."""
    rows, values = field.pairs()
    is_in_scope, words = subcorpus.mask[rows], subcorpus.index.word_counts
    covered, values = words[rows[is_in_scope]].sum(), values.filter(is_in_scope)
    count = pc.count_distinct(values).as_py()
    if count < 2 or 2 * covered < subcorpus.word_counts().sum():
        return None
    if field.kind == "text" or count == 2:
        if count > most:
            return None
        if field.name == SPEAKER_FIELD:
            return _Kind.SPEAKERS
        if count <= _FEW_GROUPS and len(values) >= 3 * count:
            return _Kind.FEW_GROUPS
        return _Kind.MANY_GROUPS if count <= min(_MOST_GROUPS, 0.8 * len(values)) else None
    return _kind_of_scale(field, values)


def likely_divisions(subcorpus: Subcorpus, most_names: float = np.inf) -> Divisions:
    """Of those that vary in the scope and describe half of it. Failing any, few units go by id."""
    corpus = subcorpus.corpus
    kinds = {f.name: _kind_of(f, subcorpus, most_names) for f in corpus.fields()}
    for name in corpus.part_fields():
        is_wanted = name == SPEAKER_FIELD or (name.endswith(".number") and len(subcorpus) == 1)
        if is_wanted and name not in kinds:
            pieces = subcorpus.cut_by(name)
            kinds[name] = _kind_of(pieces.corpus.field(name), pieces, most_names)

    def first(*wanted: _Kind) -> str:
        return next((name for kind in wanted for name in kinds if kinds[name] == kind), "")

    by_id = "id" if 1 < np.count_nonzero(subcorpus.word_counts()) <= _FEW_UNITS else ""
    return Divisions(
        groups=first(_Kind.SPEAKERS, _Kind.FEW_GROUPS, _Kind.MANY_GROUPS),
        time=first(_Kind.TIMES, _Kind.LIKELY_YEARS),
        best=first(*_Kind) or by_id,
    )
