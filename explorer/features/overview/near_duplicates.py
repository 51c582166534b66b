"""Documents that share most of their runs of three words, found by MinHash and then checked."""

from functools import lru_cache

import numpy as np

from explorer.algorithms.arrays import Floats, Ints, distinct, joined, run_bounds, segment_shards
from explorer.monitor import Monitor

SHINGLE = 3
# A pair with a similarity of 0.8 shares a band in all but 2 cases in 10,000.
_BANDS, _ROWS = 16, 4
_SLACK = 0.25  # five standard errors of a signature's estimate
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

    def sign(shard: slice) -> Ints:
        own = documents[slice(*np.searchsorted(documents, [shard.start, shard.stop]))]
        origin = bounds[shard.start]
        hashes = (_shingles(ids[origin : bounds[shard.stop]]) >> np.uint64(32)).astype(np.uint32)
        if not len(own):
            return np.zeros((0, len(multipliers)), np.uint32)
        cuts = np.stack([bounds[own], bounds[own + 1] - SHINGLE + 1], axis=1).ravel() - origin
        return np.stack([np.minimum.reduceat(hashes * m, cuts)[::2] for m in multipliers], axis=1)

    return np.concatenate(list(monitor.map(sign, segment_shards(bounds), "Comparing documents")))


def _candidates(signatures: Ints, least: float) -> Ints:
    """Pairs packed as later << 32 | earlier: each with the first and the last few of its bucket."""
    pairs = []
    for band in np.split(signatures.astype(np.uint64), _BANDS, axis=1):
        keys = np.zeros(len(band), np.uint64)
        for row in band.T:
            keys = (keys + row) * _MIX
        order = np.argsort(keys, kind="stable")
        runs, places = run_bounds(keys[order]), np.arange(len(order))
        firsts = np.repeat(runs[:-1], np.diff(runs))
        for earlier in (firsts, *(np.maximum(places - back, firsts) for back in (1, 2, 3))):
            later, first = order[earlier < places], order[earlier[earlier < places]]
            close = (signatures[later] == signatures[first]).mean(axis=1) >= least - _SLACK
            pairs.append(later[close] << 32 | first[close])
    return distinct(joined(pairs))


def near_duplicates(
    ids: Ints, bounds: Ints, least: float, seed: int, monitor: Monitor
) -> tuple[Ints, Floats]:
    """For each segment, an earlier one that is kept and has this Jaccard similarity, or -1."""
    originals, similarities = np.full(len(bounds) - 1, -1), np.full(len(bounds) - 1, np.nan)
    documents = np.flatnonzero(np.diff(bounds) >= SHINGLE)
    if len(documents) < 2:
        return originals, similarities
    pairs = _candidates(_signatures(ids, bounds, documents, seed, monitor), least)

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
