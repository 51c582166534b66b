"""The keys that tie the user's work to documents across imports, and never to rows.

A key has three parts, which are tried in turn. Any but the second may be empty:

1. for a text that repeats, a hash of it with the other cells of its row;
2. a hash of the text and the document's id, and which occurrence of those it is;
3. the id, if the document has one of its own that no other has.
"""

import hashlib
from collections import Counter
from collections.abc import Callable

import numpy as np
import pyarrow.compute as pc

from explorer.algorithms.arrays import Ints, Mask
from explorer.algorithms.strings import Strings, as_numpy, places_in, strings
from explorer.corpus.documents import made_distinct


def short_hash(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def make_keys(
    text_hashes: list[str], ids: list[str], is_whole: list[bool], row: Callable[[int], object]
) -> Strings:
    """`ids` are empty where there is none. The parts of a split share theirs, and are not whole."""
    named = [
        short_hash(f"{text}{name}".encode()) if name else text
        for text, name in zip(text_hashes, ids, strict=True)
    ]
    repeats, uses = Counter(named), Counter(ids)
    with_row = made_distinct(
        short_hash(ascii((text, row(place))).encode()) if repeats[text] > 1 else text
        for place, text in enumerate(named)
    )
    first = (key if repeats[text] > 1 else "" for key, text in zip(with_row, named, strict=True))
    third = (
        name if whole and uses[name] == 1 else "" for name, whole in zip(ids, is_whole, strict=True)
    )
    return strings(map("\t".join, zip(first, made_distinct(named), third, strict=True)))


def _parts(keys: Strings) -> list[Strings]:
    split = pc.split_pattern(keys, "\t", max_splits=2)
    return [pc.list_element(split, level) for level in range(3)]


class KeyFinder:
    def __init__(self, keys: Strings) -> None:
        self._parts = _parts(keys)

    def places(self, stored: Strings) -> Ints:
        """For each document, its place among the stored keys, or -1. No key serves two."""
        places = np.full(len(self._parts[0]), -1)
        is_free = np.ones(len(stored), bool)
        for own, theirs in zip(self._parts, _parts(stored), strict=True):
            candidates = np.flatnonzero(is_free & (as_numpy(pc.binary_length(theirs)) > 0))
            if len(candidates):
                found = places_in(own, theirs.take(candidates))
                new = (found >= 0) & (places < 0)
                places[new] = candidates[found[new]]
                is_free[places[new]] = False
        return places

    def documents(self, stored: Strings) -> Ints:
        """For each stored key, which may repeat, its document or -1."""
        distinct = stored.unique()
        places, documents = self.places(distinct), np.full(len(distinct), -1)
        documents[places[places >= 0]] = np.flatnonzero(places >= 0)
        return documents[places_in(stored, distinct)]

    def apart_from(self, stored: Strings, documents: Ints) -> Mask:
        """Which stored keys belong to none of these documents."""
        return ~np.isin(self.documents(stored), documents)
