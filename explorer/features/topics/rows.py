"""The rows that a topic model reads: documents or passages, as counts and as weights."""

from typing import NamedTuple

import numpy as np

from explorer.algorithms.arrays import Floats, Ints
from explorer.algorithms.vectors import Vectors, indicator
from explorer.analyses.columns import DOCUMENT
from explorer.analyses.results import Result
from explorer.corpus.subcorpus import Subcorpus
from explorer.features.search.matrix import sparse_rows

_FEWEST_CONTEXTS = 20


class Rows(NamedTuple):
    """The matrix's rows that have terms. `owners` are their documents' places in the subcorpus."""

    counts: Vectors
    weights: Vectors
    owners: Ints
    starts: Ints
    matrix: Result

    @classmethod
    def of(cls, matrix: Result, subcorpus: Subcorpus) -> "Rows":
        """Take counts and weights from a document matrix, dropping rows with no terms."""
        weights = sparse_rows(matrix)
        counts = weights.copy()
        counts.data = matrix["cells"].numbers("count").astype(np.float32)
        owners = np.searchsorted(subcorpus.documents, matrix["rows"].numbers(DOCUMENT.name))
        rows = cls(counts, weights, owners, matrix["rows"].numbers("#start"), matrix)
        has_terms = np.diff(counts.indptr) > 0
        return rows if has_terms.all() else rows.where(has_terms)

    def by_document(self, mixtures: Floats, documents: int) -> Floats:
        """Means, weighted by the rows' terms."""
        sizes = self.counts.sum(axis=1, dtype=np.float64)
        totals = np.bincount(self.owners, sizes, documents)
        sums = indicator(self.owners, documents) @ (mixtures * sizes[:, None])
        return sums / np.where(totals > 0, totals, np.nan)[:, None]

    def where(self, kept: np.ndarray) -> "Rows":
        """Only the rows that `kept` picks, with the same source matrix."""
        return Rows(
            self.counts[kept], self.weights[kept], self.owners[kept], self.starts[kept], self.matrix
        )

    @property
    def contexts(self) -> Ints:
        """What coherence is counted over: each row's document or, if those are few, itself."""
        owners = np.unique(self.owners, return_inverse=True)[1]
        return owners if owners.max(initial=0) + 1 >= _FEWEST_CONTEXTS else np.arange(len(owners))

    def holding(self) -> Vectors:
        """A sparse Boolean matrix of which terms occur in each of the `contexts`."""
        contexts = self.contexts
        return (
            indicator(contexts, contexts.max(initial=-1) + 1).astype(np.float32) @ self.counts
        ) > 0
