"""Documents that share most of their runs of three words, found by MinHash and then checked."""

from functools import lru_cache

import numpy as np

from explorer.algorithms.arrays import (
    Floats,
    Ints,
    distinct,
    even_shards,
    joined,
    run_bounds,
    segment_shards,
)
from explorer.monitor import Monitor

SHINGLE = 3
# A pair with a similarity of 0.8 shares a band in all but 2 cases in 10,000.
_BANDS, _ROWS = 16, 4
_SLACK = 0.25  # five standard errors of a signature's estimate
_WORDS_IN_A_SHARD, _PAIRS_IN_A_SHARD = 1 << 17, 1 << 14
_MIX = np.uint64(0x9E3779B97F4A7C15)


def _shingles(ids: Ints) -> Ints:
    """A hash of the words from each position on. The last two run past the end."""
    hashes = np.zeros(len(ids), np.uint64)
    for offset in range(min(SHINGLE, len(ids))):
        hashes[: len(ids) - offset] += ids[offset:].astype(np.uint64) + np.uint64(1)
        hashes *= _MIX
        hashes ^= hashes >> np.uint64(29)
    return hashes


def _signatures(ids: Ints, bounds: Ints, documents: Ints, seed: int, monitor: Monitor) -> Ints:
    multipliers = np.random.default_rng(seed).integers(0, 2**31, _BANDS * _ROWS, np.uint32) * 2 + 1

    signatures = np.empty((len(documents), len(multipliers)), np.uint32)

    def sign(shard: slice) -> None:
        rows = slice(*np.searchsorted(documents, [shard.start, shard.stop]))
        if not len(own := documents[rows]):
            return
        origin = bounds[shard.start]
        hashes = (_shingles(ids[origin : bounds[shard.stop]]) >> np.uint64(32)).astype(np.uint32)
        cuts = np.stack([bounds[own], bounds[own + 1] - SHINGLE + 1], axis=1).ravel() - origin
        least = [np.minimum.reduceat(hashes * each, cuts)[::2] for each in multipliers]
        signatures[rows] = np.array(least).T

    monitor.each(sign, segment_shards(bounds, _WORDS_IN_A_SHARD), "Comparing documents")
    return signatures


def _candidates(signatures: Ints, least: float, monitor: Monitor) -> Ints:
    """Pairs packed as later << 32 | earlier: each with the first and the last few of its bucket."""
    bits = np.uint64(len(signatures).bit_length())
    numbers = np.arange(len(signatures), dtype=np.uint64)

    def pairs_in(band: Ints) -> Ints:
        keys = np.zeros(len(band), np.uint64)
        for row in np.ascontiguousarray(band).T:
            keys = (keys + row) * _MIX
        # With each document's number in its key, a plain sort does for the slower stable one.
        keys = np.sort(keys >> bits << bits | numbers)
        buckets = keys >> bits
        order = (keys - (buckets << bits)).astype(np.int64)
        runs = run_bounds(buckets)
        firsts = np.repeat(runs[:-1], np.diff(runs))
        places = np.flatnonzero(firsts < np.arange(len(order)))
        later, pairs = order[places], []
        for back in (len(order), 1, 2, 3):
            earlier = order[np.maximum(places - back, firsts[places])]
            pairs.append(later << 32 | earlier)
        return distinct(joined(pairs))

    bands = np.split(signatures, _BANDS, axis=1)
    pairs = distinct(joined(list(monitor.map(pairs_in, bands, "Finding similar documents"))))

    def close(shard: slice) -> Ints:
        own = pairs[shard]
        agree = signatures[own >> 32] == signatures[own & 0xFFFFFFFF]
        return own[agree.mean(axis=1) >= least - _SLACK]

    shards = even_shards(len(pairs), _PAIRS_IN_A_SHARD)
    return joined(list(monitor.map(close, shards, "Finding similar documents")))


def near_duplicates(
    ids: Ints, bounds: Ints, least: float, seed: int, monitor: Monitor
) -> tuple[Ints, Floats]:
    """For each segment, an earlier one that is kept and has this Jaccard similarity, or -1."""
    originals, similarities = np.full(len(bounds) - 1, -1), np.full(len(bounds) - 1, np.nan)
    documents = np.flatnonzero(np.diff(bounds) >= SHINGLE)
    if len(documents) < 2:
        return originals, similarities
    pairs = _candidates(_signatures(ids, bounds, documents, seed, monitor), least, monitor)

    @lru_cache(maxsize=256)
    def shingles_of(document: int) -> Ints:
        return distinct(_shingles(ids[bounds[document] : bounds[document + 1]])[: 1 - SHINGLE])

    for done, (later, earlier) in enumerate(
        documents[np.stack([pairs >> 32, pairs & 0xFFFFFFFF], 1)]
    ):
        monitor.progress("Checking similar documents", done, len(pairs))
        if originals[later] < 0:
            kept = earlier if originals[earlier] < 0 else originals[earlier]
            both = np.concatenate([shingles_of(later), shingles_of(kept)])
            union = len(distinct(both))
            if (similarity := (len(both) - union) / union) >= least:
                originals[later], similarities[later] = kept, similarity
    return originals, similarities
