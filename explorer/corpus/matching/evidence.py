"""What, beside the text, tells documents apart: names, other cells and the order of the rows.

But for a survey's question, none of it is taken on trust. Each kind counts only if it held for
the documents whose text already says which they are.
"""

from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.algorithms.arrays import Ints, Mask, distinct
from explorer.algorithms.strings import Strings, as_numpy, strings
from explorer.corpus.matching.pairing import Pairs, Signatures, codes_of, combined
from explorer.corpus.matching.reading import ANSWERS, TELLING_BYTES, ReadDocuments, as_text
from explorer.corpus.storage import Columns

_MOST_RENAMED = 0.1  # of names that are no counter, before none is believed
_FEWEST_FOR_ORDER = 5  # fewer documents may stay in order by chance


def _last_numbers(names: Strings) -> Ints:
    """The last number in each name, or -1."""
    found = pc.struct_field(pc.extract_regex(names, r"(?P<number>\d{1,15})\D*$"), 0)
    return as_numpy(found.cast(pa.int64()).fill_null(-1))


def _is_counter(numbers: Ints) -> bool:
    """Whether most follow one another closely, as numbers do that may be dealt out again."""
    steps = np.diff(distinct(numbers[numbers >= 0]))
    return bool(2 * (np.count_nonzero(steps <= 2) + 1) > len(numbers))


def _agreement(codes: Signatures, anchors: Pairs) -> float:
    """Among the anchors or, with too few of them, the share of values that both sides have."""
    old, new = codes
    shares = [np.mean(old[anchors.old] == new[anchors.new])] if len(anchors.old) else []
    if len(anchors.old) < 3:
        shares += [np.isin(old, new).mean(), np.isin(new, old).mean()]
    return float(max(shares))


def _without_counters(cells: Columns, others: Columns) -> Columns:
    def counts(values: pa.Array | None) -> bool:
        if values is None or not pa.types.is_integer(values.type) or len(values) < 3:
            return False
        numbers = as_numpy(values.fill_null(-1))
        return len(distinct(numbers)) == len(numbers) > 0.9 * (np.ptp(numbers) + 1)

    return {n: v for n, v in cells.items() if not (counts(v) or counts(others.get(n)))}


def _questions(old: ReadDocuments, new: ReadDocuments) -> Signatures | None:
    """Where a row was one document, it answered the question that heads its text column."""
    is_another = old.is_survey and new.is_survey and old.text_heading.casefold() in new.cells
    if not is_another and ANSWERS not in old.cells and ANSWERS not in new.cells:
        return None
    before, now = (
        side.cells[ANSWERS] if ANSWERS in side.cells else strings([side.text_heading] * len(side))
        for side in (old, new)
    )
    return codes_of(before, now)


class Evidence:
    """`anchors` are the pairs known so far. A signature has a number for every row."""

    def __init__(self, old: ReadDocuments, new: ReadDocuments, anchors: Pairs) -> None:
        self._old, self._new, self.anchors = old, new, anchors
        self.columns: list[Signatures] = []
        self._uncompared: list[Ints] = []
        before, now = (
            _without_counters(old.cells, new.cells),
            _without_counters(new.cells, old.cells),
        )
        # One person often says "No" to several questions, so the question always counts.
        self._questions = _questions(old, new)
        if self._questions is not None:
            self.columns.append(self._questions)
            before.pop(ANSWERS, None)
            now.pop(ANSWERS, None)
        fresh = [name for name in now if name not in before]
        for name, values in before.items():
            # A column that is gone may have been renamed.
            rivals = [name] if name in now else fresh
            codes = [codes_of(as_text(values), as_text(now[rival])) for rival in rivals]
            best = max(codes, key=lambda each: _agreement(each, anchors), default=None)
            if best is not None and _agreement(best, anchors) > 0.5:
                self.columns.append(best)
            else:
                self._uncompared.append(codes_of(as_text(values), as_text(values[:0]))[0])
        self._blank = np.zeros(len(old), np.uint64), np.zeros(len(new), np.uint64)
        self.cells = combined(self._blank, *self.columns)

    def learn(self, anchors: Pairs) -> None:
        """Judge the names and the order anew, by more pairs."""
        self.anchors = anchors
        for name in ("_lasting", "places"):
            vars(self).pop(name, None)

    @property
    def lost_cells(self) -> Ints:
        """A signature of the old rows' cells that have nothing to be compared with."""
        return combined(self._blank, *((each, self._blank[1]) for each in self._uncompared))[0]

    def differing(self, pairs: Pairs) -> Ints:
        """In how many of the compared columns each pair differs."""
        each = (old[pairs.old] != new[pairs.new] for old, new in self.columns)
        return sum(each, np.zeros(len(pairs.old), np.int64))

    def other_question(self, pairs: Pairs) -> Mask:
        """Which pairs are answers to different questions of a survey."""
        old, new = self._questions or self._blank
        return old[pairs.old] != new[pairs.new]

    @cached_property
    def _names(self) -> tuple[Strings, Strings]:
        """With no names, a column of row numbers does their job."""
        old, new = self._old, self._new
        if old.names.null_count == len(old) and new.names.null_count == len(new):
            kept = _without_counters(old.cells, new.cells)
            for name in (n for n in old.cells if n in new.cells and n not in kept):
                return as_text(old.cells[name]), as_text(new.cells[name])
        return old.names, new.names

    @cached_property
    def names(self) -> Signatures:
        """The old and the new documents' names as numbers that can be compared."""
        return codes_of(*self._names)

    @cached_property
    def are_named(self) -> tuple[Mask, Mask]:
        """Masks of the old and of the new documents that have a name."""
        return as_numpy(self._names[0].is_valid()), as_numpy(self._names[1].is_valid())

    @cached_property
    def _numbers(self) -> Signatures:
        return _last_numbers(self._names[0]), _last_numbers(self._names[1])

    def _named_anchors(self) -> Pairs:
        """A short text may be another person's, and so says little about a change of name."""
        old, new = self.are_named
        anchors = self.anchors.where(old[self.anchors.old] & new[self.anchors.new])
        telling = anchors.where(self._new.sizes[anchors.new] >= TELLING_BYTES)
        return (
            anchors if len(anchors.old) - len(telling.old) > max(len(telling.old), 2) else telling
        )

    @cached_property
    def _lasting(self) -> tuple[Mask, Mask] | None:
        """The rows whose names cannot have been dealt out again. None if names mean nothing."""
        (old, new), anchors = self.names, self._named_anchors()
        changed = anchors.where(old[anchors.old] != new[anchors.new])
        # A name that passed to another document, or changed only in its digits, was dealt anew.
        shapes = (
            pc.replace_substring_regex(names.take(rows), r"\d+", "")
            for names, rows in zip(self._names, changed, strict=True)
        )
        dealt = np.isin(new[changed.new], old) | as_numpy(pc.equal(*shapes))
        if 2 * len(changed.old) > len(anchors.old) > 2:
            return None
        if not _is_counter(self._numbers[1]):
            return None if dealt.sum() > _MOST_RENAMED * len(anchors.old) else self.are_named
        # Counting anew shifts all that follows, so a number holds if a higher one has held.
        highest = self._numbers[1][anchors.new].max() if len(anchors.old) > 2 else -1
        before, now = ((numbers >= 0) & (numbers < highest) for numbers in self._numbers)
        return None if dealt.any() else (before, now)

    def same_name(self, pairs: Pairs) -> Mask:
        """Which pairs share a name; none do if names are not lasting."""
        same = self.names[0][pairs.old] == self.names[1][pairs.new]
        return same & self.are_named[0][pairs.old] & (self._lasting is not None)

    def _has_lasting_name(self, pairs: Pairs) -> Mask:
        if self._lasting is None:
            return np.zeros(len(pairs.old), bool)
        return self._lasting[0][pairs.old] & self.are_named[1][pairs.new]

    def same_id(self, pairs: Pairs) -> Mask:
        """Which pairs have the same name, and one that lasts."""
        return self.same_name(pairs) & self._has_lasting_name(pairs)

    def other_id(self, pairs: Pairs) -> Mask:
        """Which pairs have lasting ids that differ. A renamed file is no such case."""
        are_ids = not (self._old.are_files and self._new.are_files)
        differ = self._has_lasting_name(pairs) & ~self.same_name(pairs) & are_ids
        if len(self.anchors.old) < 3:
            # With nothing to confirm the ids, one that is in use may have been dealt anew.
            differ &= ~np.isin(self.names[0][pairs.old], self.names[1])
        if differ.any() and _is_counter(self._numbers[1]):
            # Between two anchors, numbers may shift and shift back unseen.
            differ &= ~np.isin(self.names[1][pairs.new], self.names[0])
        return differ

    @cached_property
    def places(self) -> Signatures | None:
        """How many anchors precede each row, unless the rows have been sorted."""
        old, new = self.anchors.where(np.argsort(self.anchors.old))
        if (np.diff(new) < 0).any():
            return None
        return (
            np.searchsorted(old, np.arange(len(self._old))),
            np.searchsorted(new, np.arange(len(self._new))),
        )

    @property
    def is_order_certain(self) -> bool:
        """Whether places are known, with enough anchors for the order to be trusted."""
        return self.places is not None and len(self.anchors.old) >= _FEWEST_FOR_ORDER
