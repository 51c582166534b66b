"""The sums from which a ratio and its variation between units follow."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np

from explorer.algorithms.arrays import Floats, Ints, ratio, segment_sums


class Sums(NamedTuple):
    """Over units that each have an amount y, such as a word's count, and a size n.

    The first four differ from item to item, and the last three are the same for all items.
    """

    total: Any  # Σ y
    squares: Any  # Σ y²
    products: Any  # Σ y n
    holders: Any  # the units with y > 0
    size: Any  # Σ n
    size_squares: Any  # Σ n²
    units: Any  # those with n > 0

    @classmethod
    def of(cls, amounts: Floats | Ints, sizes: Floats | Ints, bounds: Ints | None = None) -> "Sums":
        """The sums of each segment of the units, or else of all."""
        y, n = np.where(sizes > 0, amounts, 0.0), sizes.astype(np.float64)
        terms = (y, y * y, y * n, y > 0, n, n * n, n > 0)
        if bounds is None:
            return cls(*(np.asarray(term.sum(), np.float64) for term in terms))
        return cls(*(segment_sums(term, bounds).astype(np.float64) for term in terms))

    @classmethod
    def of_totals(cls, by_item: Iterable[Any], sizes: Floats | Ints) -> "Sums":
        """From the four sums that go by item, and the units' sizes."""
        return cls._make([*by_item, *cls.of(sizes, sizes)[4:]])

    def of_items(self, change: Callable[[Any], Any]) -> "Sums":
        """With the arrays that go by item selected or rearranged."""
        return Sums._make([*map(change, self[:4]), *self[4:]])

    def less(self, other: "Sums") -> "Sums":
        """The sums without some of their units."""
        return Sums(*(ours - theirs for ours, theirs in zip(self, other, strict=True)))

    @property
    def value(self) -> Floats:
        """Σ y / Σ n, or NaN where there are no units."""
        return ratio(np.asarray(self.total), self.size)

    @property
    def effective_units(self) -> Floats:
        """Kish's: how many units of one size would weigh as these do."""
        return np.nan_to_num(ratio(np.asarray(self.size * self.size), self.size_squares))

    @property
    def freedom(self) -> Floats:
        """The degrees of freedom of the variance."""
        freedom = self.effective_units - 1
        return np.where(freedom > 1e-9, freedom, 0)

    @property
    def unspent(self) -> Floats:
        """The share of the units' variance that is left in the residuals."""
        return self.freedom / np.maximum(self.effective_units, 1)

    def residuals(self, value: Any = None) -> Floats:
        """Σ (y − value × n)², by default about the sums' own value."""
        if value is None:
            value = self.total / np.where(self.size > 0, self.size, 1)
        # Rounding leaves a little where there is none, which would make any difference certain.
        left = self.squares - value * (2 * self.products - value * self.size_squares)
        return np.maximum(left, 1e-12 * self.squares)
