"""Documents grouped by a field's values, for comparisons and trends."""

from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.algorithms.arrays import Floats, Ints, distinct, run_bounds, segment_of
from explorer.algorithms.strings import Strings, as_numpy, places_in, strings
from explorer.checksums import checksum
from explorer.corpus.fields import Field
from explorer.corpus.folding import sorted_vocabulary, tidy_all
from explorer.corpus.parts.units import Units
from explorer.corpus.parts.view import stretches_in
from explorer.corpus.scope import Missing, Scope, Values
from explorer.corpus.scope_masks import numbers_of
from explorer.corpus.subcorpus import Subcorpus

PERIODS = {"auto": "Automatic", "day": "Day", "month": "Month", "year": "Year"}
_UNITS = {"day": "D", "month": "M", "year": "Y"}
# The automatic period is the finest that spans no more steps than this.
_MOST_STEPS = 60


@dataclass(frozen=True)
class Groups:
    """Group i holds `documents[bounds[i]:bounds[i + 1]]`, in corpus order.

    A document with several values is in several groups, and those with none make a last group
    whose label is null. `positions` places numbers and dates (as day numbers) on an axis.
    """

    labels: Strings
    positions: Floats
    bounds: Ints
    documents: Ints
    period: str = ""

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def numbers(self) -> Ints:
        """The group of each entry in `documents`."""
        return np.repeat(np.arange(len(self)), np.diff(self.bounds))


def group_scope(field: str, label: str | None) -> Scope:
    """The scope of documents with that value in the field or, for None, with no value."""
    return Missing(field) if label is None else Values(field, (label,))


def _fitting_period(days: np.ndarray) -> str:
    for period in ("day", "month"):
        steps = days.astype(f"datetime64[{_UNITS[period]}]").astype(np.int64)
        if not len(steps) or np.ptp(steps) < _MOST_STEPS:
            return period
    return "year"


def group_documents(field: Field, documents: Ints, period: str = "auto") -> Groups:
    """The documents grouped by value, or dates by period; those with no value come last."""
    owners, values = field.pairs()
    in_scope = np.zeros(len(field.values), bool)
    in_scope[documents] = True
    values, owners = values.filter(in_scope[owners]), owners[in_scope[owners]]
    if field.kind == "text":
        numbers, labels = sorted_vocabulary(tidy_all(values))
        positions = np.full(len(labels), np.nan)
        if field.order:
            order = np.argsort(places_in(labels, strings(field.order)), kind="stable")
            numbers, labels = np.argsort(order)[numbers], labels.take(order)
    elif field.kind == "number":
        keys, numbers = np.unique(as_numpy(values), return_inverse=True)
        labels, positions = pc.cast(pa.array(keys), pa.large_string()), keys.astype(np.float64)
    else:
        days = numbers_of(field, values).astype(np.int64).astype("datetime64[D]")
        period = _fitting_period(days) if period == "auto" else period
        keys, numbers = np.unique(days.astype(f"datetime64[{_UNITS[period]}]"), return_inverse=True)
        labels = strings(keys.astype(str).tolist())
        positions = keys.astype("datetime64[D]").astype(np.float64)
    in_scope[owners] = False
    if in_scope.any():
        owners = np.append(owners, np.flatnonzero(in_scope))
        numbers = np.append(numbers, np.full(in_scope.sum(), len(labels)))
        labels, positions = (
            pa.concat_arrays([labels, strings([None])]),
            np.append(positions, np.nan),
        )
    packed = distinct(numbers.astype(np.int64) << 32 | owners)
    bounds = np.searchsorted(packed >> 32, np.arange(len(labels) + 1))
    period = period if field.kind == "date" else ""
    return Groups(labels, positions, bounds, packed & 0xFFFFFFFF, period)


def _regrouped(subcorpus: Subcorpus, pieces: Subcorpus, groups: Groups) -> tuple[Subcorpus, Groups]:
    """A unit for the text that each of the subcorpus's units has in each group."""
    stretches = stretches_in(pieces.index).take(groups.documents)
    firsts = pieces.index.token_bounds[groups.documents]
    owners = segment_of(subcorpus.index.token_bounds[:-1], firsts)
    is_empty = ~stretches.has_tokens
    owners[is_empty] = stretches_in(subcorpus.index).holding(stretches.take(is_empty))
    runs = run_bounds(groups.numbers << 32 | owners)
    count = len(runs) - 1
    stretches = stretches._replace(units=np.repeat(np.arange(count), np.diff(runs)))
    stretches = stretches.joined_up(stretches.units)
    version = checksum(b"".join(each.tobytes() for each in stretches))
    units = Units(pieces.index.whole, "grouped pieces", version, count, stretches)
    grouped = Subcorpus(subcorpus.corpus.viewing(units), np.arange(count))
    bounds = np.searchsorted(runs, groups.bounds)
    return grouped, replace(groups, bounds=bounds, documents=grouped.documents)


def group_text(subcorpus: Subcorpus, name: str, period: str = "auto") -> tuple[Subcorpus, Groups]:
    """The text in the order of its groups. By an attribute of parts, a document is divided."""
    pieces = subcorpus.cut_by(name)
    groups = group_documents(pieces.corpus.field(name), pieces.documents, period)
    if pieces is subcorpus:
        return Subcorpus(subcorpus.corpus, groups.documents), groups
    return _regrouped(subcorpus, pieces, groups)
