"""Delta: distances between z-scores of the commonest words' rates, on arrays alone."""

from typing import NamedTuple

import numpy as np

from explorer.algorithms.arrays import Floats, Ints, Mask, bounds_of
from explorer.algorithms.vectors import Vectors, indicator, row_blocks, unit
from explorer.memory import require_memory

DELTAS = {"cosine": "Cosine Delta", "burrows": "Burrows's Delta", "eder": "Eder's Delta"}
MOST_WORKS_ALONE, FOLDS = 500, 20
_ROUNDING = 1e-10  # of a sum of squares, under which what is left of it is no variation


def delta(scores: Floats, others: Floats, kind: str) -> Floats:
    """From each row of z-scores to each of the others. Columns run from the commonest word."""
    if kind == "cosine":
        return (1 - unit(scores) @ unit(others).T).clip(0, 2)
    from scipy.spatial.distance import cdist

    words = scores.shape[1]
    weights = (np.arange(words + 1, 1, -1) if kind == "eder" else 1) / max(words, 1)
    return cdist(scores * weights, others * weights, "cityblock")


class Scaling(NamedTuple):
    """Some columns of a table of rates, from the commonest, with what makes z-scores of them."""

    columns: Ints
    means: Floats
    deviations: Floats

    def scores(self, rates: Floats) -> Floats:
        """The z-scores of rows of that table."""
        scores = rates.take(self.columns, axis=1)
        scores -= self.means
        scores /= self.deviations
        return scores


def _lengths(scores: Floats) -> Floats:
    """Of rows. One that is nothing but rounding points nowhere."""
    squares = np.einsum("ij,ij->i", scores, scores)
    return np.where(squares > _ROUNDING, np.sqrt(squares), np.inf)


def _added(rows: Vectors, groups: Ints) -> Vectors:
    """The sum of each group's rows."""
    if np.array_equal(groups, np.arange(len(groups))):
        return rows
    return indicator(groups, int(groups.max()) + 1) @ rows


def _highest(matrix: Vectors) -> Floats:
    """Of each column of compressed rows that hold nothing negative."""
    most = np.zeros(matrix.shape[1], matrix.dtype)
    np.maximum.at(most, matrix.indices, matrix.data)
    return most


def _require_tables(copies: float, texts: int, words: int) -> None:
    work = f"A table of {texts:,} texts by {words:,} words"
    require_memory(8 * copies * texts * words, work, "Take fewer words or texts.")


class Norms:
    """What is usual in some samples: which words are commonest, their means and deviations.

    Samples belong to `works`, numbered from 0. Each work is a fold, unless there are too many. Any
    one fold can be taken out again, and then bears on none of that. `pool` has the words that
    could be chosen, with or without any one.
    """

    def __init__(
        self, counts: Vectors, sizes: Floats, works: Ints, commonest: int, culling: int
    ) -> None:
        self._commonest, self._culling = commonest, culling
        self.works = count = int(works.max(initial=-1)) + 1
        self.folds = count if count <= MOST_WORKS_ALONE else FOLDS
        self.fold_of, of_works = works % max(self.folds, 1), np.arange(count) % max(self.folds, 1)
        self._in_folds = np.bincount(of_works)
        by_work = _added(counts, works)
        by_fold, having = (_added(each, of_works) for each in (by_work, by_work.sign()))
        totals, holders = by_fold.sum(axis=0), having.sum(axis=0)
        # No word can be chosen that is rarer than enough others are at their rarest.
        is_safe = self._survives(holders - _highest(having), count - 1)
        least = np.sort((totals - _highest(by_fold))[is_safe])
        floor = least[-commonest] if len(least) >= commonest else 0
        may_survive = self._survives(holders, count - self._in_folds.max(initial=0))
        self.pool = np.flatnonzero((totals >= floor) & may_survive)
        _require_tables(2.5, len(sizes), len(self.pool))  # the rates, and perhaps their z-scores
        self.totals, self._holders = totals[self.pool], holders[self.pool]
        self._by_fold, self._having = (each[:, self.pool].toarray() for each in (by_fold, having))
        self.rates = self.rates_of(counts, sizes)
        self._sums = self.rates.sum(axis=0)
        self._squares = np.einsum("ij,ij->j", self.rates, self.rates)

    def _survives(self, holders: Floats, works: int) -> Mask:
        return (100 * holders >= self._culling * works) & (holders > 0)

    def rates_of(self, counts: Vectors, sizes: Floats) -> Floats:
        """The rates of the pool's words in any samples."""
        rates = counts[:, self.pool].astype(np.float64).toarray()
        rates /= sizes[:, None]
        return rates

    def scaling(self, without: int | None = None) -> Scaling:
        """Ties go to the earlier column. A word whose rate never varies has no z-score."""
        totals, holders, works = self.totals, self._holders, self.works
        if without is not None:
            totals, holders = totals - self._by_fold[without], holders - self._having[without]
            works -= self._in_folds[without]
            _require_tables(4, int(np.count_nonzero(self.fold_of == without)), len(self.pool))
        kept = np.flatnonzero(self._survives(holders, works))
        columns = kept[np.argsort(-totals[kept], kind="stable")[: self._commonest]]
        own = self.rates[self.fold_of == without][:, columns]
        count = max(len(self.rates) - len(own), 1)
        means = (self._sums[columns] - own.sum(axis=0)) / count
        squares = self._squares[columns] - (own**2).sum(axis=0) - count * means**2
        varies = squares > _ROUNDING * self._squares[columns]
        deviations = np.sqrt(squares[varies] / max(count - 1, 1))
        return Scaling(columns[varies], means[varies], deviations)


class Candidates:
    """The authors of the samples of some `Norms`, numbered from 0, less one fold if it is named.

    An author is as far as their samples are on average or, `by_nearest`, as the nearest of them.
    """

    def __init__(
        self, norms: Norms, authors: Ints, kind: str, without: int | None, *, by_nearest: bool
    ) -> None:
        self._kind, self._by_nearest, self._scaling = kind, by_nearest, norms.scaling(without)
        left, self._centre = norms.fold_of != without, 0.0
        sizes = np.bincount(authors[left], minlength=authors.max(initial=-1) + 1)
        self._present = (sizes > 0) & bool(len(self._scaling.columns))
        if not self._present.any():
            return
        if by_nearest:
            _require_tables(4, *norms.rates.shape)
            by_author = np.flatnonzero(left)[np.argsort(authors[left], kind="stable")]
            self._known = self._scaling.scores(norms.rates[by_author])
            self._firsts = bounds_of(sizes[self._present])[:-1]
            return
        members = indicator(np.where(left, authors, -1), len(sizes))[self._present]
        members = (members / sizes[self._present, None]).tocsc()
        self._known = self._scaling.scores(members @ norms.rates)
        if kind == "cosine":
            # From the mean of all texts, an author who wrote most of them would lie nowhere.
            self._centre = self._known.mean(axis=0)
            self._known[:] = 0
            for block in row_blocks(*norms.rates.shape):
                scores = self._centred(norms.rates[block])
                self._known += (members[:, block] / _lengths(scores)) @ scores

    def _centred(self, rates: Floats) -> Floats:
        scores = self._scaling.scores(rates)
        scores -= self._centre
        return scores

    def deltas(self, rates: Floats) -> Floats:
        """A column for each author, with NaN where there is nothing to compare with."""
        found = np.full((len(rates), len(self._present)), np.nan)
        if not self._present.any():
            return found
        scores = self._centred(rates)
        if self._by_nearest:
            apart = np.minimum.reduceat(delta(scores, self._known, self._kind), self._firsts, 1)
        elif self._kind == "cosine":  # the mean of the cosines, in one product
            apart = 1 - scores @ self._known.T / _lengths(scores)[:, None]
        else:
            apart = delta(scores, self._known, self._kind)
        found[:, self._present] = apart
        return found


class Verdicts(NamedTuple):
    """For rows of Deltas: the two nearest columns or -1, the least Delta, and its lead."""

    nearest: Ints
    second: Ints
    least: Floats
    margins: Floats

    @classmethod
    def of(cls, deltas: Floats) -> "Verdicts":
        """NaN stands for no distance."""
        padded = np.column_stack([deltas, np.full((len(deltas), 2), np.nan)])
        best = np.argsort(padded, axis=1, kind="stable")[:, :2]
        values = np.take_along_axis(padded, best, axis=1)
        best[np.isnan(values)] = -1
        return cls(best[:, 0], best[:, 1], values[:, 0], values[:, 1] - values[:, 0])
