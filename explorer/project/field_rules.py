"""The fields that each of the user's rules makes or changes."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.algorithms.arrays import Floats, Ints
from explorer.algorithms.strings import Strings, among, as_numpy, encoded, places_in, strings
from explorer.checksums import checksum
from explorer.corpus.fields import Field
from explorer.corpus.folding import fold_all, tidy, tidy_all
from explorer.corpus.index import Index, open_index
from explorer.corpus.patterns import UserPattern
from explorer.corpus.scope_masks import numbers_of, span_of
from explorer.errors import ExplorerError
from explorer.formats.contents import Cell
from explorer.formats.field_types import type_column
from explorer.project.catalogue import Rule
from explorer.project.work_files import WorkFiles


def _texts(values: pa.Array) -> Strings:
    return values.cast(pa.large_string())


def _with_nulls(values: pa.Array, places: Ints) -> pa.Array:
    return values.take(pa.array(places, mask=places < 0))


def _retyped(texts: Strings, kind: str) -> pa.Array:
    """An empty kind is found from the values."""
    codes, distinct = encoded(texts.fill_null(""))
    return type_column(distinct.to_pylist(), kind).values.take(codes)


def cell_of(text: str | None, field: Field) -> Cell:
    """In a field that holds lists, semicolons divide a text."""
    if text is None or not field.is_multiple:
        return text
    return [part.strip() for part in text.split(";") if part.strip()]


def _cells(index: Index, rule: Rule, field: Field) -> list[pa.Array]:
    stored = WorkFiles(index.path.parent).columns(rule.file)
    rows = index.key_finder.rows(as_numpy(stored["key"]))
    cells = [cell_of(text, field) for text in stored["value"].filter(rows >= 0).to_pylist()]
    places = np.arange(len(index))
    places[rows[rows >= 0]] = len(index) + np.arange(len(cells))
    if field.is_multiple:
        return [type_column(field.values.to_pylist() + cells, field.kind).values.take(places)]
    both = pa.concat_arrays([_texts(field.values), strings(cells)]).take(places)
    return [both if field.kind == "text" else _retyped(both, field.kind)]


def renamed_values(values: pa.Array, old: Sequence[str], new: str) -> pa.Array:
    """Numbers that are given a name make the field one of text."""
    if pa.types.is_list(values.type):
        inner = renamed_values(values.flatten(), old, new)
        cells, ends = inner.to_pylist(), pc.subtract(values.offsets, values.offsets[0]).to_pylist()
        lists = [[v for v in dict.fromkeys(cells[a:b]) if v is not None] for a, b in pairwise(ends)]
        return pa.array(lists, pa.list_(inner.type))
    texts = _texts(values)
    texts = pc.if_else(among(tidy_all(texts), map(tidy, old)), strings([new or None])[0], texts)
    return texts if pa.types.is_large_string(values.type) else _retyped(texts, "")


def _values(index: Index, rule: Rule, field: Field) -> list[pa.Array]:
    return [renamed_values(field.values, rule.terms, rule.value)]


def as_ranges(field: Field) -> Field:
    """In a field of text, the values that are numbers count, and the others are missing."""
    if field.kind == "text" and not field.is_multiple:
        field = replace(field, values=_retyped(field.values, "number"))
    if field.is_multiple or field.values.null_count == len(field.values):
        raise ExplorerError(f"“{field.name}” holds no single numbers or dates.")
    return field


def bin_edges(field: Field, edges: Sequence[str]) -> Floats:
    """The values at which bins start, as numbers; refused if there are none or they do not rise."""
    numbers = np.array([span_of(field, edge)[0] for edge in edges], float)
    if not len(numbers) or (np.diff(numbers) <= 0).any():
        raise ExplorerError("Give the values at which bins start, from the lowest to the highest.")
    return numbers


def bin_labels(field: Field, edges: Sequence[str]) -> tuple[str, ...]:
    """A bin holds its lower edge and not its upper one."""
    if field.kind == "date":
        inner = (f"{low} to before {high}" for low, high in pairwise(edges))
        return (f"before {edges[0]}", *inner, f"from {edges[-1]}")
    numbers = bin_edges(field, edges)
    if pa.types.is_integer(field.values.type) and (numbers % 1 == 0).all():
        ranges = pairwise(map(int, numbers))
        inner = (f"{low}" if low + 1 == high else f"{low}–{high - 1}" for low, high in ranges)
    else:
        inner = (f"{low} to under {high}" for low, high in pairwise(edges))
    return (f"under {edges[0]}", *inner, f"{edges[-1]} and over")


def _bins(index: Index, rule: Rule, field: Field) -> list[pa.Array]:
    edges, (documents, values) = bin_edges(field, rule.terms), field.pairs()
    places = np.full(len(field.values), -1)
    places[documents] = np.searchsorted(edges, numbers_of(field, values), "right")
    return [_with_nulls(strings(bin_labels(field, rule.terms)), places)]


def join_keys(values: pa.Array) -> Strings:
    """Case, spaces around a value and zeros before a number make no difference to a join."""
    folded = fold_all(pc.utf8_trim_whitespace(_texts(values)))
    return pc.replace_substring_regex(folded, r"^0+(\d+)$", r"\1")


class FieldKeys:
    """A field's values as keys, made once however many columns are tried against them."""

    def __init__(self, index: Index, field: Field) -> None:
        if field.is_multiple:
            raise ExplorerError(
                f"“{field.name}” has several values in a document, so it joins nothing."
            )
        spellings = [_texts(field.values)]
        if field.name == "id":
            # Ids that repeat are numbered, and a table may name a file without folder or ending.
            names = _texts(index.metadata.origins.names)
            bare = pc.replace_substring_regex(names, r"\.[A-Za-z]\w{0,7}$", "")
            spellings += [names, bare]
            spellings += [pc.replace_substring_regex(each, ".*/", "") for each in (names, bare)]
        coded = (
            spelling.dictionary_encode("encode")
            for place, spelling in enumerate(spellings)
            if not any(map(spelling.equals, spellings[:place]))
        )
        self._keys = [(join_keys(each.dictionary), as_numpy(each.indices)) for each in coded]

    def rows_in(self, keys: Strings) -> Ints:
        """Each document's row in a table with these keys, or -1."""
        rows, *others = (places_in(own, keys)[codes] for own, codes in self._keys)
        for other in others:
            rows = np.where(rows < 0, other, rows)
        return rows


def _join(index: Index, rule: Rule, field: Field) -> list[pa.Array]:
    table = WorkFiles(index.path.parent).columns(rule.file)
    rows = FieldKeys(index, field).rows_in(join_keys(table.pop("on")))
    return [_with_nulls(values, rows) for values in table.values()]


def piece_names(index: Index, field: str) -> Strings:
    """The name to cut up for each document: its id if `field` is id, else its file's name."""
    return index.metadata.ids if field == "id" else index.metadata.origins.files


def _piece_kind(cells: list[str | None]) -> str:
    """Numbers in file names have zeros in front so that they sort, and are numbers all the same."""
    distinct = set(filter(None, cells))
    are_numbers = all(cell.isascii() and cell.isdigit() and len(cell) < 7 for cell in distinct)
    return (
        "number"
        if distinct and are_numbers and len(set(map(int, distinct))) == len(distinct)
        else ""
    )


def _pieces(index: Index, rule: Rule, field: Field) -> list[pa.Array]:
    pattern = UserPattern(rule.terms[0], "pattern for file names")
    codes, names = encoded(piece_names(index, rule.field))
    found = list(map(pattern.first, names.to_pylist()))
    columns = ([each and each[group] for each in found] for group in pattern.names)
    return [type_column(cells, _piece_kind(cells)).values.take(codes) for cells in columns]


_KINDS: dict[str, Callable[[Index, Rule, Field], list[pa.Array]]] = {
    "cells": _cells,
    "values": _values,
    "bins": _bins,
    "join": _join,
    "pieces": _pieces,
}


def made_by(index: Index, rule: Rule, field: Field | None) -> list[Field]:
    """`field` is the rule's own, or None for the ids and file names."""
    field = field or Field("id", index.metadata.ids, index.id)
    if rule.kind == "order":
        return [replace(field, order=rule.terms)]
    field = as_ranges(field) if rule.kind == "bins" else field
    columns = _KINDS[rule.kind](index, rule, field)
    version = checksum(ascii((field.version, rule)).encode())
    if not rule.made:
        order = tuple(rule.value if each in rule.terms else each for each in field.order)
        return [replace(field, values=columns[0], version=version, is_edited=True, order=order)]
    order = bin_labels(field, rule.terms) if rule.kind == "bins" else ()
    named = zip(rule.made, columns, strict=True)
    return [
        Field(n, values, version, is_derived=True, order=order, unit=field.unit)
        for n, values in named
        if n
    ]


@lru_cache(maxsize=256)
def applied(index: Path, rule: Rule, field: Field | None) -> list[Field]:
    """The fields that a rule makes or changes in the index at that path, cached in memory."""
    return made_by(open_index(index), rule, field)
