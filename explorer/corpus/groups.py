"""Documents grouped by a field's values, for comparisons and trends."""

from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from explorer.algorithms.arrays import Floats, Ints, distinct, run_bounds, segment_of
from explorer.algorithms.strings import Strings, as_numpy, places_in, strings
from explorer.checksums import checksum
from explorer.corpus.bins import RANGE_MARK, Binned, Width, binned_dates, binned_numbers
from explorer.corpus.fields import Field
from explorer.corpus.folding import sorted_vocabulary, tidy_all
from explorer.corpus.ordinal import own_order
from explorer.corpus.parts.units import Units
from explorer.corpus.parts.view import stretches_in
from explorer.corpus.scope import Missing, Range, Scope, Values
from explorer.corpus.scope_masks import numbers_of
from explorer.corpus.subcorpus import Subcorpus


@dataclass(frozen=True)
class Groups:
    """Group i holds `documents[bounds[i]:bounds[i + 1]]`, in corpus order.

    A document with several values is in several groups, and those with none make a last group
    whose label is null. `positions` places numbers and dates (as day numbers) on an axis, and
    `places` has the documents' own. `step` names the width of a bin.
    """

    field: str
    labels: Strings
    positions: Floats
    bounds: Ints
    documents: Ints
    places: Floats
    period: str = ""
    step: str = ""
    is_ordered: bool = False

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def numbers(self) -> Ints:
        """The group of each entry in `documents`."""
        return np.repeat(np.arange(len(self)), np.diff(self.bounds))


def group_scope(field: str, label: str | None, kind: str = "text") -> Scope:
    """The scope of documents with that value or bin in the field or, for None, with no value."""
    if label is None:
        return Missing(field)
    low, is_bin, high = label.partition(RANGE_MARK)
    return Range(field, low, high) if is_bin and kind != "text" else Values(field, (label,))


def _of_text(field: Field, values: pa.Array) -> tuple[Binned, bool]:
    numbers, labels = sorted_vocabulary(tidy_all(values))
    if wanted := field.order or own_order(labels):
        order = np.argsort(places_in(labels, strings(wanted)), kind="stable")
        numbers, labels = np.argsort(order)[numbers], labels.take(order)
    return Binned(numbers, labels), bool(wanted)


def group_documents(
    field: Field, documents: Ints, period: str = "auto", width: Width = None
) -> Groups:
    """The documents grouped by value, period or bin; those with no value come last."""
    owners, values = field.pairs()
    in_scope = np.zeros(len(field.values), bool)
    in_scope[documents] = True
    values, owners = values.filter(in_scope[owners]), owners[in_scope[owners]]
    is_ordered = True
    places = np.full(len(owners), np.nan) if field.kind == "text" else numbers_of(field, values)
    if field.kind == "text":
        found, is_ordered = _of_text(field, values)
    elif field.kind == "number":
        found = binned_numbers(as_numpy(values), width)
    else:
        found = binned_dates(places.astype(np.int64).astype("datetime64[D]"), period, width)
    numbers, labels = found.numbers, found.labels
    # A bin stands where its values do, since the first and the last may be nearly empty.
    positions = np.bincount(numbers, places, len(labels)) / np.bincount(
        numbers, minlength=len(labels)
    )

    in_scope[owners] = False
    if without := int(in_scope.sum()):
        owners = np.append(owners, np.flatnonzero(in_scope))
        numbers = np.append(numbers, np.full(without, len(labels)))
        places = np.append(places, np.full(without, np.nan))
        labels = pa.concat_arrays([labels, strings([None])])
        positions = np.append(positions, np.nan)
    packed: Ints = numbers.astype(np.int64) << 32 | owners
    if field.kind == "text":  # which has no places to keep in step, and a plain sort is quicker
        places = places[: len(packed := distinct(packed))]
    else:
        packed, firsts = np.unique(packed, return_index=True)
        places = places[firsts]
    bounds = np.searchsorted(packed >> 32, np.arange(len(labels) + 1))
    members = packed & 0xFFFFFFFF, places
    return Groups(
        field.name, labels, positions, bounds, *members, found.period, found.step, is_ordered
    )


def owners_of(subcorpus: Subcorpus, pieces: Subcorpus, rows: Ints) -> Ints:
    """The unit of the subcorpus that each of these pieces of it was cut from."""
    if pieces is subcorpus:
        return rows
    stretches = stretches_in(pieces.index).take(rows)
    owners = segment_of(subcorpus.index.token_bounds[:-1], pieces.index.token_bounds[rows])
    is_empty = ~stretches.has_tokens
    owners[is_empty] = stretches_in(subcorpus.index).holding(stretches.take(is_empty))
    return owners


def _regrouped(subcorpus: Subcorpus, pieces: Subcorpus, groups: Groups) -> tuple[Subcorpus, Groups]:
    """A unit for the text that each of the subcorpus's units has in each group."""
    stretches = stretches_in(pieces.index).take(groups.documents)
    runs = run_bounds(groups.numbers << 32 | owners_of(subcorpus, pieces, groups.documents))
    count = len(runs) - 1
    stretches = stretches._replace(units=np.repeat(np.arange(count), np.diff(runs)))
    stretches = stretches.joined_up(stretches.units)
    version = checksum(b"".join(each.tobytes() for each in stretches))
    units = Units(pieces.index.whole, "grouped pieces", version, count, stretches)
    grouped = Subcorpus(subcorpus.corpus.viewing(units), np.arange(count))
    bounds = np.searchsorted(runs, groups.bounds)
    return grouped, replace(
        groups, bounds=bounds, documents=grouped.documents, places=groups.places[runs[:-1]]
    )


def group_text(
    subcorpus: Subcorpus, name: str, period: str = "auto", width: Width = None
) -> tuple[Subcorpus, Groups]:
    """The text in the order of its groups. By an attribute of parts, a document is divided."""
    pieces = subcorpus.cut_by(name)
    groups = group_documents(pieces.corpus.field(name), pieces.documents, period, width)
    if pieces is subcorpus:
        return Subcorpus(subcorpus.corpus, groups.documents), groups
    return _regrouped(subcorpus, pieces, groups)
