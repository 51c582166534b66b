"""A corpus with a scope: what every analysis reads."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from explorer.algorithms.arrays import (
    Ints,
    Mask,
    bounds_of,
    gather,
    segment_of_sorted,
    segment_shards,
    segment_sums,
)
from explorer.algorithms.counting import SparseCounts
from explorer.corpus.corpus import Snapshot
from explorer.corpus.index import Index
from explorer.corpus.query import Hits
from explorer.corpus.scope import Scope
from explorer.corpus.scope_masks import mask_of
from explorer.monitor import Monitor


class TokenReading(NamedTuple):
    """Token i reads as `of_code[codes[i]]`, or as -1 if `words` leaves its word out."""

    codes: Ints
    of_code: Ints
    words: Mask | None = None


@dataclass(frozen=True)
class Subcorpus:
    """`documents` are row numbers: ascending for a scope, in group order for groups."""

    corpus: Snapshot
    documents: Ints

    @classmethod
    def of(cls, corpus: Snapshot, scope: Scope, monitor: Monitor) -> Self:
        """The documents that a scope matches, less the removed and excluded ones."""
        return cls(corpus, np.flatnonzero(mask_of(scope, corpus, monitor) & corpus.included()))

    def __len__(self) -> int:
        return len(self.documents)

    @property
    def index(self) -> Index:
        """The index of the whole corpus, not just of these documents."""
        return self.corpus.index

    @property
    def mask(self) -> Mask:
        """A flag for every document of the corpus, true for those in this subcorpus."""
        mask = np.zeros(len(self.corpus), bool)
        mask[self.documents] = True
        return mask

    def rest(self) -> "Subcorpus":
        """The corpus's included documents that are not in this subcorpus."""
        return Subcorpus(self.corpus, np.flatnonzero(~self.mask & self.corpus.included()))

    def unannotated(self, layers: Iterable[str]) -> tuple[int, list[str]]:
        """How many documents lack one of the layers, and which layers those are."""
        store = self.index.layers.store
        bare = {name: ~store.covered(name)[self.documents] for name in layers}
        names = [name for name, mask in bare.items() if mask.any()]
        return int(np.logical_or.reduce([bare[name] for name in names]).sum()), names

    def _ranges(self, bounds: Ints) -> tuple[Ints, Ints]:
        return bounds[self.documents], bounds[self.documents + 1]

    def token_counts(self) -> Ints:
        """The number of tokens in each document, punctuation included."""
        starts, ends = self._ranges(self.index.token_bounds)
        return ends - starts

    def word_counts(self) -> Ints:
        """The number of words in each document, leaving out punctuation."""
        return self.index.word_counts[self.documents]

    def sentence_counts(self) -> Ints:
        """The number of sentences in each document."""
        starts, ends = self._ranges(self.index.token_bounds)
        bounds = self.index.sentence_bounds
        return np.searchsorted(bounds, ends) - np.searchsorted(bounds, starts)

    def sentence_starts(self) -> Ints:
        """As positions among this input's tokens."""
        starts, ends = self._ranges(self.index.token_bounds)
        bounds = self.index.sentence_bounds
        firsts, lasts = np.searchsorted(bounds, starts), np.searchsorted(bounds, ends)
        shifts = starts - bounds_of(ends - starts)[:-1]
        return gather(bounds, firsts, lasts) - np.repeat(shifts, lasts - firsts)

    def document_counts(self) -> SparseCounts:
        """Each document's count of each word's `norm`."""
        bounds, items, counts = self.index.document_counts
        starts, ends = self._ranges(bounds)
        return SparseCounts(
            bounds_of(ends - starts), gather(items, starts, ends), gather(counts, starts, ends)
        )

    def ids(
        self, reading: TokenReading, monitor: Monitor, *, drop_negative: bool
    ) -> tuple[Ints, Ints]:
        """The ids of the documents' tokens, joined, with the documents' bounds."""
        starts, ends = self._ranges(self.index.token_bounds)
        bounds = bounds_of(ends - starts)

        def read(shard: slice) -> tuple[Ints, Ints]:
            ranges = starts[shard], ends[shard]
            ids = reading.of_code.take(gather(reading.codes, *ranges))
            if reading.words is not None:
                ids[~reading.words.take(gather(self.index.tokens, *ranges))] = -1
            inner = bounds[shard.start : shard.stop + 1] - bounds[shard.start]
            if not drop_negative:
                return ids, np.diff(inner)
            kept = ids >= 0
            return ids[kept], segment_sums(kept, inner)

        every, lengths, filled = np.empty(bounds[-1], np.int32), np.zeros(len(self), np.int64), 0
        shards = segment_shards(bounds)
        for shard, (ids, counts) in zip(shards, monitor.map(read, shards, "Reading"), strict=True):
            every[filled : filled + len(ids)], lengths[shard] = ids, counts
            filled += len(ids)
        return every[:filled], bounds_of(lengths)

    def keep(self, hits: Hits) -> tuple[Hits, Ints]:
        """The hits that lie in these documents, and the document of each."""
        documents = segment_of_sorted(self.index.token_bounds, hits.starts)
        if len(self) == len(self.corpus):
            return hits, documents
        kept = self.mask[documents]
        return hits.where(kept), documents[kept]
