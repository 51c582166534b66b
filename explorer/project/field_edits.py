"""Editing any field: its cells and values, and new fields from bins, a table or file names."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.algorithms.arrays import Ints
from explorer.algorithms.strings import Strings, among, as_numpy, encoded, strings
from explorer.corpus.fields import Field, unused_name
from explorer.corpus.folding import tidy, tidy_all
from explorer.corpus.scope import with_field_renamed, with_values_renamed
from explorer.corpus.scope_syntax import parse_scope
from explorer.corpus.storage import Columns
from explorer.errors import ExplorerError, counted, listing
from explorer.formats.columns import cell_text
from explorer.formats.contents import Unreadable
from explorer.formats.field_types import type_column
from explorer.formats.preparing.joining import table_columns
from explorer.project import work
from explorer.project.catalogue import Catalogue, Rule, checked_name
from explorer.project.field_rules import (
    FieldKeys,
    cell_of,
    join_keys,
    made_by,
    piece_names,
    renamed_values,
)
from explorer.project.name_pieces import Shape, typical_shape
from explorer.project.snapshots import CorpusRef, snapshot


def _editable(ref: CorpusRef, name: str) -> Field:
    corpus = snapshot(ref.per(""))
    if (field := corpus.own_field(name)).name not in (*corpus.every_field, *corpus.part_fields()):
        raise ExplorerError(f"“{field.name}” is not a field that can be edited.")
    return field


def _new_names(ref: CorpusRef, catalogue: Catalogue, names: Sequence[str]) -> tuple[str, ...]:
    taken, own = work.names_in_use(ref, catalogue), [checked_name(name, "field") for name in names]
    for name in own:
        if unused_name(name, taken) != name:
            raise ExplorerError(f"“{name}” is the name of another field or a run. Choose another.")
    return tuple(own)


def _place_for_cells(rules: list[Rule], field: str) -> tuple[int, bool]:
    """After the field's last renaming, and before the bins and joins that should follow the edit.

    Returns the place, and whether an earlier edit of its cells stands there.
    """
    own = [(place, rule.kind) for place, rule in enumerate(rules) if rule.field == field]
    last = max((place for place, kind in own if kind == "values"), default=-1)
    place, kind = next(
        (pair for pair in own if pair[0] > last and pair[1] != "pieces"), (len(rules), "")
    )
    return place, kind == "cells"


def edit_cells(ref: CorpusRef, name: str, value: str, documents: Ints) -> None:
    """An empty value clears them. The source's file is never changed."""
    if (field := _editable(ref, name)).made_by_user:
        return work.set_field(ref, field.name, value, documents)
    if field.unit:
        raise ExplorerError(f"The values of “{field.name}” can be renamed, but not set one by one.")
    if ref.unit:
        raise ExplorerError(f"“{field.name}” describes whole documents. Make them the unit.")
    value = value.strip()
    typed = type_column([cell_of(value, field)], field.kind).values
    each = typed.flatten() if field.is_multiple else typed
    if value and each.null_count:
        wanted = "a number" if field.kind == "number" else "a date such as 2020-03-31"
        raise ExplorerError(f"The field “{field.name}” needs {wanted}, not “{value}”.")
    text = "; ".join(map(cell_text, each.to_pylist())) or None
    keys = ref.open().keys[documents]
    with ref.files.editing(f"Edited “{field.name}” in {counted(len(keys), 'document')}") as kept:
        place, earlier = _place_for_cells(kept.rules, field.name)
        old = work.stored_or_nothing(ref, kept.rules[place].file) if earlier else None
        file = ref.files.store(work.updated(old, keys, strings([text] * len(keys))))
        kept.rules[place : place + earlier] = [Rule("cells", field.name, file=file)]
    return None


def rename_values(ref: CorpusRef, name: str, old: Sequence[str], new: str) -> None:
    """Several values, or one that exists, are merged. Saved scopes follow."""
    field, new = _editable(ref, name), new.strip()
    present = tidy_all(field.pairs()[1].unique().cast(pa.large_string()))
    if missing := [value for value in old if not among(present, [tidy(value)]).any()]:
        raise ExplorerError(
            f"“{field.name}” has no value “{missing[0]}”. It has: {listing(present.to_pylist())}."
        )
    done = f"Renamed {listing(old, 3)} to {new}" if new else f"Cleared {listing(old, 3)}"
    with ref.files.editing(f"{done} in “{field.name}”") as catalogue:
        if field.made_by_user:
            column = ref.files.columns(catalogue.fields[field.name])
            column["value"] = renamed_values(column["value"], old, new)
            kept = column["value"].is_valid()
            catalogue.fields[field.name] = ref.files.store(
                {part: values.filter(kept) for part, values in column.items()}
            )
        else:
            catalogue.rules.append(Rule("values", field.name, terms=tuple(old), value=new))
        for scope, text in catalogue.scopes.items() if new else ():
            catalogue.scopes[scope] = str(
                with_values_renamed(parse_scope(text), field.name, dict.fromkeys(old, new))
            )


def _add_rule(ref: CorpusRef, rule: Rule, description: str, table: Columns | None = None) -> None:
    with ref.files.editing(description) as catalogue:
        made = _new_names(ref, catalogue, rule.made)
        catalogue.rules.append(
            replace(rule, made=made, file=ref.files.store(table) if table else "")
        )


def bins_rule(ref: CorpusRef, name: str, edges: Sequence[str], into: str) -> tuple[Rule, Field]:
    """With the field that it makes."""
    field = _editable(ref, name)
    rule = Rule("bins", field.name, (into or f"{field.name} group",), tuple(map(str.strip, edges)))
    return rule, made_by(ref.open(), rule, field)[0]


def make_bins(ref: CorpusRef, name: str, edges: Sequence[str], into: str = "") -> None:
    """Add a field that groups another's values into ranges, which start at the edges."""
    rule, _ = bins_rule(ref, name, edges, into)
    _add_rule(ref, rule, f"Made “{rule.made[0]}” of ranges of “{rule.field}”")


@dataclass(frozen=True)
class JoinPlan:
    """`headings` are all the table's, and `table` has the keys and then a column for each name.

    `problem` says why the join cannot be made.
    """

    field: str
    column: str
    headings: list[str]
    names: list[str]
    matched: int
    documents: int
    unused: list[str]  # the keys of the rows that matched no document
    table: Columns
    problem: str

    def __str__(self) -> str:
        rest = f" No document has: {listing(self.unused, 5)}." if self.unused else ""
        return f"{self.matched:,} of {counted(self.documents, 'document')} have a row.{rest}"


def _first_rows(keys: Strings, columns: list[pa.Array]) -> tuple[Ints, str]:
    """Each key's first row, and a key that repeats with other cells if there is one."""
    codes, has_key = encoded(keys.fill_null(""))[0], as_numpy(keys.is_valid())
    firsts, differs = np.unique(codes, return_index=True)[1], np.zeros(len(keys), bool)
    again = np.flatnonzero(has_key & (firsts[codes] != np.arange(len(keys))))
    for values in columns:
        cells, first_cells = (
            strings(map(cell_text, values.take(rows).to_pylist()))
            for rows in (again, firsts[codes[again]])
        )
        differs[again] |= as_numpy(pc.not_equal(cells, first_cells))
    return firsts[has_key[firsts]], keys[int(differs.argmax())].as_py() if differs.any() else ""


def plan_join(ref: CorpusRef, path: Path, name: str = "", heading: str = "") -> JoinPlan:
    """Whichever of the field and the column is not named is the one that joins the most."""
    corpus = snapshot(ref.per(""))
    try:
        cells = table_columns(path.name, str(path), heading)
    except Unreadable as error:
        raise ExplorerError(f"Could not read {path}: {error}.") from None
    typed = {own: type_column(column).values for own, column in cells.items()}
    fields = [corpus.field(name)] if name else [corpus.field("id"), *corpus.fields()]
    headings = [h for h in typed if h.casefold() == heading.casefold() or not heading]
    keys = {h: join_keys(typed[h]) for h in headings if not pa.types.is_list(typed[h].type)}

    fields = [field for field in fields if name or not field.is_multiple]
    keys_of = {field.name: FieldKeys(corpus.index, field) for field in fields}
    distinct = {own: values.drop_null().unique() for own, values in keys.items()}

    def merit(pair: tuple[Field, str]) -> tuple[float, bool]:
        """A column that is a key has each value once, and tells many rows apart."""
        field, own = pair
        rows = keys_of[field.name].rows_in(distinct[own])
        share = len(distinct[own]) / max(len(keys[own]) - keys[own].null_count, 1)
        # Row numbers would match any column of small numbers.
        is_count = field.name == "id" and corpus.index.metadata.origins.names.null_count == len(
            rows
        )
        is_namesake = field.name.casefold() == own.casefold()
        return np.count_nonzero(rows >= 0) * share * (1 + is_namesake) / (
            1 + 3 * is_count
        ), is_namesake

    pairs = [(field, own) for field in fields for own in keys]
    if not pairs:
        raise ExplorerError(f"{path.name} has no column to join on. It has: {listing(typed)}.")
    field, heading = max(pairs, key=merit)
    others = {own: values for own, values in typed.items() if own != heading}
    rows, repeated = _first_rows(keys[heading], list(others.values()))
    found = keys_of[field.name].rows_in(keys[heading].take(rows))[corpus.included()]
    taken = work.names_in_use(ref, ref.files.latest().catalogue)
    problem = ""
    if not (found >= 0).any():
        problem = f"No value in “{heading}” of {path.name} is one of “{field.name}”."
    elif not others:
        problem = f"{path.name} has no other column than “{heading}”."
    elif repeated:
        problem = (
            f"{path.name} has different rows for “{repeated}” in its column “{heading}”. "
            "Keep one of them, or join on another column."
        )
    return JoinPlan(
        field.name,
        heading,
        list(typed),
        [unused_name(" ".join(own.split()) or "column", taken) for own in others],
        int(np.count_nonzero(found >= 0)),
        len(found),
        list(map(cell_text, typed[heading].take(np.delete(rows, found[found >= 0])).to_pylist())),
        {"on": typed[heading].take(rows)}
        | {str(place): values.take(rows) for place, values in enumerate(others.values())},
        problem,
    )


def join_table(ref: CorpusRef, path: Path, name: str = "", heading: str = "") -> JoinPlan:
    """Add a table's columns as fields, matching its rows to documents; returns the plan."""
    plan = plan_join(ref, path, name, heading)
    if plan.problem:
        raise ExplorerError(plan.problem)
    rule = Rule("join", plan.field, tuple(plan.names))
    _add_rule(ref, rule, f"Joined {path.name} on “{plan.field}”", plan.table)
    return plan


def name_shape(ref: CorpusRef) -> tuple[str, Shape]:
    """What has pieces: the files' names or, in a single file, the ids."""
    index = ref.open()
    field = "file" if len(index.metadata.origins.files.unique()) > 1 else "id"
    return field, typical_shape(piece_names(index, field).unique().to_pylist())


def pieces_rule(ref: CorpusRef, names: Sequence[str]) -> Rule:
    """The rule, not yet stored, that makes fields of the named pieces of file names or ids."""
    field, shape = name_shape(ref)
    pattern, made = shape.pattern([" ".join(name.split()) for name in names])
    return Rule("pieces", field, tuple(made), (pattern,))


def take_name_pieces(ref: CorpusRef, names: Sequence[str]) -> None:
    """`names` has a field's name, or an empty one, for each piece."""
    if not (rule := pieces_rule(ref, names)).made:
        raise ExplorerError("Name at least one piece.")
    _add_rule(ref, rule, f"Took {listing(rule.made)} from the file names")


def rename_field(ref: CorpusRef, name: str, new: str) -> None:
    """Edits and saved scopes follow. Those that waited for a field of the new name apply again."""
    field, new = _editable(ref, name), checked_name(new, "field")
    if field.name in snapshot(ref).part_fields():
        raise ExplorerError(f"“{field.name}” is an attribute of parts, and keeps its name.")
    shown = dict(zip(snapshot(ref).every_field, ref.open().metadata.fields, strict=False))

    def called(own: str) -> str:
        return new if own == field.name else own

    with ref.files.editing(f"Renamed the field “{field.name}” to “{new}”") as catalogue:
        if new.casefold() != field.name.casefold():
            _new_names(ref, catalogue, [new])
        if field.name in shown:
            catalogue.renamed[shown[field.name]] = new
        catalogue.fields = {called(own): file for own, file in catalogue.fields.items()}
        catalogue.field_units = {called(n): called(u) for n, u in catalogue.field_units.items()}
        catalogue.selection_units = {n: called(u) for n, u in catalogue.selection_units.items()}
        catalogue.runs = {n: replace(r, unit=called(r.unit)) for n, r in catalogue.runs.items()}
        catalogue.excluded_parts = {called(u): f for u, f in catalogue.excluded_parts.items()}
        catalogue.rules = [
            replace(
                r,
                field=r.field if r.kind == "pieces" else called(r.field),
                made=tuple(map(called, r.made)),
            )
            for r in catalogue.rules
        ]
        for scope, text in catalogue.scopes.items():
            catalogue.scopes[scope] = str(with_field_renamed(parse_scope(text), field.name, new))


def drop_edits(ref: CorpusRef, name: str) -> None:
    """Discard all of the user's edits to a field; refused if there are none."""
    with ref.files.editing(f"Dropped the edits of “{name}”") as catalogue:
        kept = [rule for rule in catalogue.rules if not (rule.is_edit and rule.field == name)]
        if kept == catalogue.rules:
            raise ExplorerError(f"“{name}” has no edits.")
        catalogue.rules = kept


def delete_field(ref: CorpusRef, name: str) -> None:
    """What was made from it would be left without a source, so that must go first."""
    with ref.files.editing(f"Deleted the field “{name}”") as catalogue:
        if name not in (*catalogue.fields, *catalogue.made_fields):
            raise ExplorerError(f"“{name}” is not a field that you made.")
        own = [rule for rule in catalogue.rules if rule.field == name and rule.kind != "pieces"]
        if dependent := [made for rule in own for made in rule.made if made]:
            raise ExplorerError(f"Delete {listing(dependent)} first, which come from “{name}”.")
        catalogue.fields.pop(name, None)
        catalogue.field_units.pop(name, None)
        rules = (
            replace(rule, made=tuple("" if made == name else made for made in rule.made))
            for rule in catalogue.rules
            if rule not in own
        )
        catalogue.rules = [rule for rule in rules if not rule.made or any(rule.made)]
