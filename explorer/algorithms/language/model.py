"""A trained model, which scores text and gives the distribution of the next symbol."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from explorer.algorithms.arrays import Floats, Ints, Mask, joined
from explorer.algorithms.language.counts import Counts, contexts_of, rows_of
from explorer.algorithms.language.smoothing import Level
from explorer.algorithms.language.text import END, START, Text
from explorer.monitor import Monitor

_PARTS = ("keys", "probabilities", "factors", "counts", "totals")


class Scored(NamedTuple):
    """For each symbol: the length of the n-gram that gave its probability, and of the longest
    that could have; and that n-gram's count and its context's, or -1 in a model without counts."""

    probabilities: Floats
    orders: Ints
    available: Ints
    counts: Ints
    totals: Ints


def predictable(size: int, *, framed: bool) -> Mask:
    """Which symbols a model may predict: never the start, and the end only if `framed`."""
    return ~np.isin(np.arange(size), [START] if framed else [START, END])


@dataclass(frozen=True)
class Model:
    """Lists by length, from 1. `factors` and `totals` go by the rows of the length before.

    With `added`, even of 0, only the longest context counts. `penalty` scales each step back.
    """

    keys: list[Ints]
    probabilities: list[Floats]
    factors: list[Floats]
    counts: list[Ints]
    totals: list[Ints]
    framed: bool
    added: float | None = None
    penalty: float = 1.0

    @classmethod
    def of(cls, counts: Counts, levels: Iterable[Level], **settings: Any) -> Self:
        """Build a model from counts and each level's probabilities and factors."""
        probabilities, factors = map(list, zip(*levels, strict=True))
        seen = [counts.predicted(level) for level in range(len(factors))]
        totals: list[Ints] = [
            counts.per_context(n, own).astype(np.int64) for n, own in enumerate(seen)
        ]
        return cls(counts.keys, probabilities, factors, seen, totals, **settings)

    def arrays(self) -> dict[str, Any]:
        """The arrays to store, each named by its part and level."""
        return {f"{part}{n}": own for part in _PARTS for n, own in enumerate(getattr(self, part))}

    def settings(self) -> dict[str, Any]:
        """The values besides the arrays that `stored` needs to rebuild the model."""
        return {"framed": self.framed, "added": self.added, "penalty": self.penalty}

    @classmethod
    def stored(cls, arrays: Mapping[str, Any], settings: Mapping[str, Any]) -> Self:
        """Rebuild a model from what `arrays` and `settings` gave."""
        parts: Any = {
            part: [arrays[name] for name in arrays if name[:-1] == part] for part in _PARTS
        }
        return cls(**parts, **settings)

    @property
    def order(self) -> int:
        """The length of the longest n-grams."""
        return len(self.keys)

    @property
    def size(self) -> int:
        """The number of symbols, including the sentence markers."""
        return len(self.keys[0])

    @property
    def outcomes(self) -> int:
        """How many symbols can be predicted: never the start, and the end only if framed."""
        return self.size - (1 if self.framed else 2)

    def _added_to(self, counts: Any, totals: Any) -> Floats:
        whole = np.broadcast_to(totals + (added := self.added or 0) * self.outcomes, counts.shape)
        return np.divide(counts + added, whole, out=np.zeros(len(counts)), where=whole > 0)

    def score(self, text: Text) -> Scored:
        """The text has its start and end symbols already, if the model has them."""
        rows, available = text.ids, np.minimum(text.places() + 1, self.order)
        found, orders = self.probabilities[0][rows], np.ones(len(rows), np.int8)
        counts, totals = np.full((2, len(rows)), -1)
        if self.counts:
            counts[:], totals[:] = self.counts[0][rows], self.totals[0][0]
        for level in range(1, self.order):
            contexts = contexts_of(rows, text)
            rows = rows_of(self.keys[level], contexts, text.ids, self.size)
            seen, known = np.flatnonzero(rows >= 0), np.flatnonzero(contexts >= 0)
            seen = seen[~np.isnan(self.probabilities[level][rows[seen]])]  # a pruned model's gaps
            found[known] *= self.factors[level][contexts[known]]
            found[available > level] *= self.penalty
            found[seen], orders[seen] = self.probabilities[level][rows[seen]], level + 1
            if self.added is not None:
                counts[available > level] = totals[available > level] = 0
            if self.counts:
                counts[seen] = self.counts[level][rows[seen]]
                shown = seen if self.added is None else known
                totals[shown] = self.totals[level][contexts[shown]]
        if self.added is not None:
            return Scored(self._added_to(counts, totals), available, available, counts, totals)
        return Scored(found, orders, available, counts, totals)

    def log10_probabilities(self, text: Text, monitor: Monitor) -> Floats:
        """0 for the start symbol, which is given."""

        def own(shard: slice) -> Floats:
            part = text.part(shard)
            with np.errstate(divide="ignore"):
                return np.where(part.ids == START, 0, np.log10(self.score(part).probabilities))

        return joined(list(monitor.map(own, text.shards(), "Scoring")), np.float64)

    def _context_row(self, symbols: Ints) -> int:
        row = symbols[:1]
        for level in range(1, len(symbols)):
            row = rows_of(self.keys[level], row, symbols[level : level + 1], self.size)
        return int(row[0])

    def following(self, history: Ints) -> tuple[Floats, Ints]:
        """Every symbol's probability, and its count after the longest context."""
        found, total = self.probabilities[0].copy(), self.totals[0][0] if self.counts else 0
        counts = self.counts[0] if self.counts else np.full(self.size, -1)
        for level in range(1, min(len(history) + 1, self.order)):
            found *= self.penalty
            counts, total = np.full(self.size, 0 if self.counts else -1), 0
            if (row := self._context_row(history[-level:])) >= 0:
                own = slice(
                    *np.searchsorted(self.keys[level], [row * self.size, (row + 1) * self.size])
                )
                ids, stored = self.keys[level][own] % self.size, self.probabilities[level][own]
                found *= self.factors[level][row]
                found[ids] = np.where(np.isnan(stored), found[ids], stored)
                if self.counts:
                    counts[ids], total = self.counts[level][own], self.totals[level][row]
        if self.added is not None:
            found = self._added_to(counts, total)
        return found * predictable(self.size, framed=self.framed), counts
