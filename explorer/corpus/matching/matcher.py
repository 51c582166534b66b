"""Pairing new documents with known ones: by equal text first, and then by a close text."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from explorer.algorithms.arrays import Floats, Ints, Mask, joined
from explorer.algorithms.strings import Strings, as_numpy
from explorer.corpus.keys import format_1_hashes, new_keys
from explorer.corpus.matching.evidence import Evidence
from explorer.corpus.matching.pairing import (
    Pairs,
    SignatureGroups,
    Signatures,
    are_clearly_best,
    codes_of,
    combined,
    joined_pairs,
)
from explorer.corpus.matching.reading import TELLING_BYTES, ReadDocuments
from explorer.corpus.matching.similarity import likely_pairs, loose, similarities
from explorer.monitor import Monitor

# With strong evidence; with weak evidence; with none, if the texts differ in one place; with none.
_LEAST_SIMILARITY = (0.5, 0.7, 0.8, 0.9)
_RARE, _RELATED = 0.02, 0.1  # shares of the documents
_DOUBTFUL = (0.75, 0.4)  # the similarity to ask about, if something speaks against it and if not
_MARGIN = 0.03
_MOST_TWINS, _MOST_DOUBTS = 20, 3
_ADDRESS = r" ?(https?://|www\.)\S+"


class Matched(NamedTuple):
    """A key for each new document, and pairs of a known key and a new row that may be one."""

    keys: Ints
    doubts: Pairs


class _Candidates(NamedTuple):
    pairs: Pairs
    similarity: Floats
    differ_in_one_place: Mask
    is_telling: Mask
    has_strong_evidence: Mask
    has_weak_evidence: Mask


class _Comparison:
    """The new documents beside those of one earlier reading. `keys` is shared, and -1 if free."""

    def __init__(
        self, old: ReadDocuments, new: ReadDocuments, keys: Ints, monitor: Monitor
    ) -> None:
        self.old, self._new, self._keys, self._monitor = old, new, keys, monitor
        self._partners = np.full(len(old), -1)
        self.waiting = np.zeros(len(old), bool)  # until close texts are compared
        self._close: list[Pairs] = []
        self._loose: tuple[Pairs, Strings, Strings] | None = None

    @property
    def is_done(self) -> bool:
        return bool((self._partners >= 0).all() or (self._keys >= 0).all())

    def _groups(self, signatures: Signatures, held: Mask | None = None) -> SignatureGroups:
        free = self._keys < 0 if held is None else (self._keys < 0) & ~held
        old = np.flatnonzero((self._partners < 0) & ~self.waiting)
        return SignatureGroups(signatures, old, np.flatnonzero(free))

    def _accept(self, pairs: Pairs) -> None:
        self._partners[pairs.old], self._keys[pairs.new] = pairs.new, self.old.keys[pairs.old]

    def _accepted(self) -> Pairs:
        old = np.flatnonzero(self._partners >= 0)
        return Pairs(old, self._partners[old])

    @cached_property
    def _evidence(self) -> Evidence:
        unique = self._groups(self.equal_texts("read")).unique()
        return Evidence(self.old, self._new, joined_pairs(self._accepted(), unique))

    def _learn(self, texts: Signatures) -> Evidence:
        evidence, unique = self._evidence, self._groups(texts).unique()
        is_safe = evidence.differing(unique) == 0
        evidence.learn(joined_pairs(self._accepted(), unique.where(is_safe)))
        return evidence

    def _free_texts(self) -> tuple[Pairs, Strings, Strings]:
        old, new = np.flatnonzero(self._partners < 0), np.flatnonzero(self._keys < 0)
        if self._loose is None:
            self._loose = Pairs(old, new), loose(self.old.texts(old)), loose(self._new.texts(new))
        read, old_texts, new_texts = self._loose
        return (
            Pairs(old, new),
            old_texts.take(np.searchsorted(read.old, old)),
            new_texts.take(np.searchsorted(read.new, new)),
        )

    def equal_texts(self, sense: str) -> Signatures:
        """Equal as they were read, as they are stored, or apart from case and spacing."""
        old, new = self.old, self._new
        if old.is_format_1:
            return old.text_hashes, format_1_hashes(new.text_hashes, new.names)
        if sense == "read":
            return old.read_hashes, new.read_hashes
        # Texts that are lost, or that cleaning has emptied, equal nothing.
        before, now = -1 - np.arange(len(old)), -1 - len(old) - np.arange(len(new))
        if sense == "stored":
            before = np.where(old.sizes > 0, old.text_hashes, before.astype(np.uint64))
            return before, new.text_hashes
        rows, *texts = self._free_texts()
        codes, known = codes_of(*texts), old.sizes[rows.old] > 0
        before[rows.old[known]], now[rows.new] = codes[0][known], codes[1]
        return before, now

    def match_telling(self, texts: Signatures, elsewhere: Ints) -> None:
        """Texts of some length that each side has once, and no other reading has."""
        pairs = self._groups(texts).unique()
        is_sole = self._new.are_telling[pairs.new] & ~np.isin(texts[0][pairs.old], elsewhere)
        pairs = pairs.where(is_sole)
        # A text under a fresh id may be a copy, made before the original was corrected.
        namesakes = self._namesakes(pairs)
        self.waiting[namesakes.old] = True
        self._accept(pairs.where(~self.waiting[pairs.old]))
        if len(namesakes.old):
            self.waiting[namesakes.old] = self._evidence.same_id(namesakes)
            self._accept(pairs.where(~self.waiting[pairs.old]))

    def _namesakes(self, pairs: Pairs) -> Pairs:
        """Old rows that the pairs give a fresh name, each with the free row that has its own."""
        free = self._keys < 0
        free[pairs.new] = False
        if not free.any():
            return pairs.where(np.zeros(0, int))
        names = codes_of(self.old.names, self._new.names)
        renamed = pairs.old[~np.isin(names[1][pairs.new], names[0])]
        return SignatureGroups(names, renamed, np.flatnonzero(free)).unique()

    def match_named(self, texts: Signatures) -> None:
        """Rows of equal text, cells and lasting name."""
        evidence = self._learn(texts)
        pairs = self._groups(combined(texts, evidence.cells, evidence.names)).unique()
        self._accept(pairs.where(evidence.same_id(pairs)))
        # A twin whose name now has another text may have been corrected, and is no rival yet.
        twins, named = self._groups(texts), self._groups(evidence.names).unique()
        is_contested = (twins.old_sizes > 1) & (twins.new_sizes > 0)
        has_twin = np.isin(named.old, twins.old[is_contested[twins.old_group]])
        is_changed = texts[0][named.old] != texts[1][named.new]
        self.waiting[named.old[has_twin & is_changed & evidence.same_id(named)]] = True

    def match_twins(self, texts: Signatures, held: Mask) -> None:
        """Rows of equal text and cells. `held` gains the new rows that could be any of several."""
        rows = combined(texts, self._evidence.cells)

        def accept(pairs: Pairs) -> None:
            is_telling = self._new.are_telling[pairs.new]
            self._accept(pairs.where(is_telling | ~self._evidence.other_id(pairs)))

        def surplus(groups: SignatureGroups) -> Ints:
            """The new rows that have more old twins than new ones."""
            return groups.new[(groups.old_sizes > groups.new_sizes)[groups.new_group]]

        self._learn(texts)
        accept(self._groups(rows, held).unique())
        evidence = self._learn(texts)
        named = self._groups(combined(rows, evidence.names), held).unique()
        # Deleting one twin and counting anew gives its number to the next.
        is_sure = evidence.same_id(named) | ~np.isin(named.new, surplus(self._groups(rows, held)))
        accept(named.where(evidence.same_name(named) & is_sure))
        if evidence.places is not None and evidence.is_order_certain:
            groups = self._groups(combined(rows, evidence.places), held)
            accept(groups.in_order(groups.old_sizes <= groups.new_sizes))
        groups = self._groups(rows, held)
        alike = np.ones(len(groups.old_sizes), bool)
        if not evidence.is_order_certain:
            # Rows that differed in a column that is now lost would be swapped unseen.
            finer = self._groups(combined(rows, (evidence.lost_cells, rows[1])), held)
            splits = finer.old_sizes[finer.old_group] < groups.old_sizes[groups.old_group]
            alike[groups.old_group[splits]] = False
        accept(groups.in_order(alike & (groups.old_sizes <= groups.new_sizes)))
        left = self._groups(rows, held)
        held[left.new[left.old_sizes[left.new_group] > 0]] = True

    def _in_place(self) -> Pairs:
        """Free rows that stand where as many stood before."""
        groups = self._groups(self._evidence.places or self._evidence.cells)
        has_places = self._evidence.places is not None
        return groups.in_order((groups.old_sizes == groups.new_sizes) & has_places)

    def _candidates(self) -> _Candidates:
        """The pairs that something speaks for: their cells, name or place, or their text itself."""
        evidence, (free, *texts) = self._evidence, self._free_texts()
        old, new = (pc.replace_substring_regex(each, _ADDRESS, "") for each in texts)
        everyone = SignatureGroups(
            evidence.cells, np.arange(len(self.old)), np.arange(len(self._new))
        )
        by_cells = self._still_free(everyone.unique())
        by_name, in_place = self._groups(evidence.names).unique(), self._in_place()
        likely = likely_pairs(old, new, self._monitor)
        pairs = joined_pairs(
            by_cells,
            by_name.where(evidence.same_name(by_name)),
            in_place,
            self._groups(self.equal_texts("loose")).every_pair(_MOST_TWINS),
            Pairs(free.old[likely.old], free.new[likely.new]),
        )
        places = Pairs(np.searchsorted(free.old, pairs.old), np.searchsorted(free.new, pairs.new))
        is_rare = everyone.old_sizes[everyone.old_group[pairs.old]] <= _RARE * len(self.old)
        has_cells = (evidence.differing(pairs) == 0) & bool(evidence.columns)
        return _Candidates(
            pairs,
            *similarities(old, new, places, self._monitor),
            as_numpy(pc.binary_length(new))[places.new] >= TELLING_BYTES,
            evidence.same_id(pairs) | (pairs.among(by_cells) & has_cells),
            evidence.same_name(pairs) | pairs.among(in_place) | (has_cells & is_rare),
        )

    def match_close(self, held: Mask) -> None:
        self._learn(self.equal_texts("read"))
        self.waiting[:] = False
        if self.old.split != self._new.split or not self.old.sizes.any():
            return
        pairs, similarity, in_one_place, is_telling, strong, weak = self._candidates()
        evidence = self._evidence
        same_id, differing = evidence.same_id(pairs), evidence.differing(pairs)
        is_equal = self.old.read_hashes[pairs.old] == self._new.read_hashes[pairs.new]
        few_differ = differing <= np.maximum(len(evidence.columns) // 3, weak)
        is_opposed = (
            evidence.other_id(pairs) | evidence.other_question(pairs) | ~(few_differ | same_id)
        )
        least = np.select([strong, weak, in_one_place], _LEAST_SIMILARITY[:3], _LEAST_SIMILARITY[3])
        fits = (similarity >= least) & (strong | weak | is_telling | is_equal) & ~held[pairs.new]
        fits &= ~is_opposed | (is_equal & self._new.are_telling[pairs.new])
        scores = similarity + 0.2 * strong + 0.1 * weak - 0.1 * differing
        # What is in doubt between recent documents must not fall to one that left earlier.
        held[pairs.new[fits]] = True
        fits[fits] = are_clearly_best(pairs.where(fits), scores[fits], _MARGIN)
        # Among documents that are nearly all different, the few that are alike are so by chance.
        found = np.count_nonzero(self._partners >= 0) + np.count_nonzero(fits)
        is_related = found >= _RELATED * min(len(self.old), len(self._new))
        self._accept(pairs.where(fits & (is_related | same_id | is_equal)))
        order = np.argsort(-scores, kind="stable")
        is_likely = similarity >= np.where(is_opposed | self.old.have_left, *_DOUBTFUL)
        is_likely |= same_id | (strong & (len(evidence.columns) > 2) & (not self.old.have_left))
        self._close.append(pairs.where(order[is_likely[order]]))

    def _still_free(self, pairs: Pairs) -> Pairs:
        return pairs.where((self._partners[pairs.old] < 0) & (self._keys[pairs.new] < 0))

    def doubts(self) -> Pairs:
        """As a key and a new row, the likeliest first."""
        twins = self._groups(self.equal_texts("read")).every_pair(_MOST_DOUBTS)
        old, new = (joined(list(side)) for side in zip(*self._close, twins, strict=True))
        pairs = self._still_free(Pairs(old, new))
        return Pairs(self.old.keys[pairs.old], pairs.new)


def _first_doubts(every: list[Pairs]) -> Pairs:
    """Each pair once, and few for any one document."""
    kept: dict[int, list[int]] = {}
    for pairs in every:
        for key, row in zip(pairs.old.tolist(), pairs.new.tolist(), strict=True):
            if key not in (own := kept.setdefault(row, [])) and len(own) < _MOST_DOUBTS:
                own.append(key)
    flat = [(key, row) for row, keys in kept.items() for key in keys]
    return Pairs(*np.array(flat, np.int64).reshape(-1, 2).T)


def match(new: ReadDocuments, known: Sequence[ReadDocuments], monitor: Monitor) -> Matched:
    """`known` come newest first, and share no key. A new document with a key of -1 gets one."""
    keys = new.keys.copy()
    comparisons = [_Comparison(old, new, keys, monitor) for old in known if len(old)]

    def unfinished() -> Iterator[_Comparison]:
        monitor.progress("Recognising documents")
        return (each for each in comparisons if not each.is_done)

    def match_equal(*senses: str) -> Mask:
        held = np.zeros(len(new), bool)
        for sense in senses:
            for each in unfinished():
                each.match_twins(each.equal_texts(sense), held)
        return held

    for each in unfinished():
        others = [other.old.read_hashes for other in comparisons if other is not each]
        each.match_telling(each.equal_texts("read"), joined(others, np.uint64))
    for each in unfinished():
        each.match_named(each.equal_texts("read"))
    held = match_equal("read", "stored", "loose")
    is_postponed = held.any() or any(each.waiting.any() for each in comparisons)
    for each in unfinished():
        each.match_close(held)
    # A corrected twin is now known, which may leave no doubt about the others.
    if is_postponed:
        match_equal("read")
    doubts = _first_doubts([each.doubts() for each in unfinished()])
    keys[keys < 0] = new_keys(int((keys < 0).sum()))
    return Matched(keys, doubts)
