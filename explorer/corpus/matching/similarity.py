"""How alike two texts are, in any script, and which of many are worth comparing."""

from os.path import commonprefix

import numpy as np
import pyarrow.compute as pc

from explorer.algorithms.arrays import (
    Floats,
    Ints,
    Mask,
    bounds_of,
    distinct,
    joined,
    segment_shards,
)
from explorer.algorithms.strings import Strings, as_numpy
from explorer.corpus.matching.pairing import Pairs, SignatureGroups
from explorer.monitor import Monitor

_MIX = np.uint64(0x9E3779B97F4A7C15)
_SKETCH, _SKETCH_RUN = 32, 8  # about this many runs of this many characters stand for a text
_FEWEST_SHARED, _MOST_RIVALS, _COMMON = 3, 4, 20


def loose(texts: Strings) -> Strings:
    """Without differences of case, spacing and how accents are encoded."""
    lowered = pc.utf8_lower(pc.utf8_normalize(texts, "NFKC"))
    return pc.utf8_trim_whitespace(pc.replace_substring_regex(lowered, r"\s\s+|[\t\n\r]", " "))


def _runs(text: str, length: int) -> Ints:
    """A hash of each run of characters."""
    codes = np.frombuffer(text.encode("utf-32-le"), "<u4")
    hashes = np.zeros(max(len(codes) - length + 1, 0), np.uint64)
    for offset in range(length):
        hashes += codes[offset : offset + len(hashes)]
        hashes *= _MIX
    return hashes


def _dice(first: str, second: str) -> float:
    if first == second:
        return 1.0
    first, second, size = f" {first} ", f" {second} ", max(len(first), len(second))
    if size <= 150:
        a, b = ({t[i : i + 3] for i in range(len(t) - 2)} for t in (first, second))
        return 2 * len(a & b) / (len(a) + len(b))
    # Long texts share most short runs by chance.
    length = 5 if size <= 3000 else 8 if size <= 50_000 else 16
    both = np.concatenate([distinct(_runs(text, length)) for text in (first, second)])
    return 2 - 2 * len(distinct(both)) / len(both)


def _differ_in_one_place(first: str, second: str) -> bool:
    """As a correction does, and a paraphrase does not."""
    start = len(commonprefix([first, second]))
    end = len(commonprefix([first[start:][::-1], second[start:][::-1]]))
    return start + end >= 0.75 * max(len(first), len(second))


def similarities(old: Strings, new: Strings, pairs: Pairs, monitor: Monitor) -> tuple[Floats, Mask]:
    """Dice's coefficient on the texts' runs of characters, and which differ in one place only."""
    found, in_one_place = np.zeros(len(pairs.old)), np.zeros(len(pairs.old), bool)
    for done, (first, second) in enumerate(zip(*pairs, strict=True)):
        if not done % 256:
            monitor.progress("Comparing changed texts", done, len(found))
        texts = old[first].as_py(), new[second].as_py()
        found[done] = _dice(*texts)
        in_one_place[done] = found[done] > 0.5 and _differ_in_one_place(*texts)
    return found, in_one_place


def _sketches(texts: Strings, monitor: Monitor) -> tuple[Ints, Ints]:
    """The runs with the lowest hashes, which alike texts share, and the text of each."""
    lengths = as_numpy(pc.utf8_length(texts))

    def sketch(shard: slice) -> tuple[Ints, Ints]:
        hashes = _runs("".join(texts[shard].to_pylist()) + " " * (_SKETCH_RUN - 1), _SKETCH_RUN)
        own, bounds = lengths[shard], bounds_of(lengths[shard])
        limits = (2**32 * _SKETCH // own.clip(1)).astype(np.uint64)
        places = np.flatnonzero(hashes >> np.uint64(32) < np.repeat(limits, own))
        owners = np.searchsorted(bounds, places, "right") - 1
        inside = places + _SKETCH_RUN <= bounds[owners + 1]
        return hashes[places[inside]], owners[inside] + shard.start

    parts = list(monitor.map(sketch, segment_shards(bounds_of(lengths)), "Comparing changed texts"))
    return joined([hashes for hashes, _ in parts], np.uint64), joined([own for _, own in parts])


def likely_pairs(old: Strings, new: Strings, monitor: Monitor) -> Pairs:
    """For each new text, the few old ones that share the most of its sketch, in linear time."""
    (old_runs, old_owners), (new_runs, new_owners) = (_sketches(t, monitor) for t in (old, new))
    groups = SignatureGroups(
        (old_runs, new_runs), np.arange(len(old_runs)), np.arange(len(new_runs))
    )
    rare = np.flatnonzero(groups.old_sizes[groups.new_group] <= _COMMON)
    shared = SignatureGroups((old_runs, new_runs), groups.old, rare).every_pair(_COMMON)
    packed, counts = np.unique(
        new_owners[shared.new] << 32 | old_owners[shared.old], return_counts=True
    )
    packed, counts = packed[counts >= _FEWEST_SHARED], counts[counts >= _FEWEST_SHARED]
    packed = packed[np.lexsort([-counts, packed >> 32])]
    ranks = np.arange(len(packed)) - np.searchsorted(packed >> 32, packed >> 32)
    return Pairs(packed & 0xFFFFFFFF, packed >> 32).where(ranks < _MOST_RIVALS)
