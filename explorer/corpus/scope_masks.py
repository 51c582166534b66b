"""Which documents a scope picks."""

import math
import re
from datetime import date

import numpy as np
import pyarrow as pa

from explorer.algorithms.arrays import Floats, Mask, segment_of
from explorer.algorithms.strings import among, as_numpy
from explorer.corpus.corpus import Snapshot
from explorer.corpus.fields import Field
from explorer.corpus.folding import tidy, tidy_all
from explorer.corpus.query import find_query
from explorer.corpus.scope import (
    AllOf,
    AnyOf,
    Compare,
    Contains,
    Missing,
    Not,
    Range,
    Saved,
    Scope,
    Selected,
    Values,
)
from explorer.corpus.scope_syntax import parse_scope
from explorer.errors import ExplorerError
from explorer.monitor import Monitor


def span_of(field: Field, text: str) -> tuple[float, float]:
    """The lowest and highest value that the text stands for, with dates as day numbers."""
    try:
        if field.kind == "number" and math.isfinite(number := float(text)):
            return number, number
        if field.kind == "date" and re.fullmatch(r"\d{4}(-\d\d){0,2}", text):
            date.fromisoformat((text + "-01-01")[:10])
            period = np.datetime64(text)
            first, following = np.array([period, period + 1], "datetime64[D]").astype(np.int64)
            return first, following - 1
    except ValueError:
        pass
    wanted = "a number" if field.kind == "number" else "a date such as 2020, 2020-03 or 2020-03-31"
    raise ExplorerError(f"The field “{field.name}” needs {wanted}, not “{text}”.")


def numbers_of(field: Field, values: pa.Array) -> Floats:
    """The values of a number or date field as floats, dates being days since 1970."""
    return as_numpy(values.cast(pa.int32()) if field.kind == "date" else values).astype(np.float64)


def _passing(field: Field, values: pa.Array, scope: Values | Range | Compare) -> Mask:
    if field.kind == "text":
        if not isinstance(scope, Values):
            raise ExplorerError(f"The field “{field.name}” holds text, so it has no ranges.")
        if field.name == "id" and (exact := among(values, scope.values)).any():
            return exact
        # Typed by hand, a value may differ unseen from the stored one in how it encodes accents.
        return among(tidy_all(values), map(tidy, scope.values))
    numbers = numbers_of(field, values)
    if isinstance(scope, Compare):
        low, high = span_of(field, scope.value)
        if scope.operator.startswith("<"):
            return numbers < low if scope.operator == "<" else numbers <= high
        return numbers > high if scope.operator == ">" else numbers >= low
    ends = [(scope.low, scope.high)] if isinstance(scope, Range) else [(v, v) for v in scope.values]
    passing = np.zeros(len(numbers), bool)
    for first, last in ends:
        passing |= (numbers >= span_of(field, first)[0]) & (numbers <= span_of(field, last)[1])
    return passing


def mask_of(scope: Scope, corpus: Snapshot, monitor: Monitor, within: tuple[str, ...] = ()) -> Mask:
    """`within` names the saved scopes that are being expanded."""
    mask = np.zeros(len(corpus), bool)
    match scope:
        case AllOf(parts):
            mask[:] = True
            for part in parts:
                mask &= mask_of(part, corpus, monitor, within)
        case AnyOf(parts):
            for part in parts:
                mask |= mask_of(part, corpus, monitor, within)
        case Not(part):
            mask = ~mask_of(part, corpus, monitor, within)
        case Saved(name):
            if name in within:
                raise ExplorerError(f"The saved scope “{name}” cannot contain itself.")
            mask = mask_of(parse_scope(corpus.saved_scope(name)), corpus, monitor, (*within, name))
        case Selected(name):
            mask = as_numpy(corpus.selection(name).values.is_valid())
        case Contains(query):
            hits = find_query(corpus.index, query, "norm", monitor)
            mask[segment_of(corpus.index.token_bounds, hits.starts)] = True
        case Missing(name):
            mask[corpus.field(name).pairs()[0]] = True
            mask = ~mask
        case Values(name) | Range(name) | Compare(name):
            field = corpus.field(name)
            documents, values = field.pairs()
            mask[documents[_passing(field, values, scope)]] = True
    return mask
