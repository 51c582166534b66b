"""Changing the user's own fields, selections, marks and saved scopes.

Everything is tied to documents' keys, never to rows, so it outlives a new import.
"""

from contextlib import suppress
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.algorithms.arrays import Floats, Ints, distinct, is_in
from explorer.algorithms.strings import as_numpy
from explorer.checksums import checksum
from explorer.corpus.corpus import Snapshot
from explorer.corpus.folder import ReadOnly
from explorer.corpus.keys import KeyFinder
from explorer.corpus.parts.naming import counted_units
from explorer.corpus.parts.units import Units
from explorer.corpus.scope import Scope, Selected
from explorer.corpus.storage import Columns, packed
from explorer.errors import Damaged, ExplorerError, counted
from explorer.files import write_file
from explorer.project.catalogue import Catalogue, checked_name
from explorer.project.snapshots import CorpusRef, passing_selection_file, units_of_ref


def stored_or_nothing(ref: CorpusRef, file: str | None) -> Columns | None:
    """What is damaged starts afresh. The user has been told, and earlier versions stay."""
    with suppress(Damaged):
        return ref.files.columns(file) if file else None
    return None


def updated(old: Columns | None, keys: Ints, values: pa.Array) -> Columns:
    """A column of keys and values, with these in place of those that it had for the keys."""
    new = {"key": pa.array(keys), "value": values}
    if old is None:
        return new
    kept = ~is_in(as_numpy(old["key"]), keys)
    return {name: pa.concat_arrays([old[name].filter(kept), new[name]]) for name in new}


def with_documents(column: Columns, units: Units, old: Columns | None = None) -> Columns:
    """Work on parts also names their documents, which are then kept in mind if they go."""
    if not units.name or units.is_across:
        return column
    keys = as_numpy(column["key"])
    rows = units.key_finder.rows(keys)
    documents = np.append(units.index.keys[units.documents], -1)[rows]
    if old is not None and "document" in old:
        earlier = KeyFinder(as_numpy(old["key"])).rows(keys[rows < 0])
        documents[rows < 0] = np.append(as_numpy(old["document"]), -1)[earlier]
    return column | {"document": pa.array(documents)}


def names_in_use(ref: CorpusRef, catalogue: Catalogue) -> set[str]:
    """The case-folded names that a new field cannot take: id, text, all fields and runs."""
    own = (*catalogue.fields, *catalogue.made_fields, *catalogue.runs)
    sources = (catalogue.renamed.get(name, name) for name in ref.open().metadata.fields)
    parts = Snapshot(ref.open().with_rules(catalogue.parts)).part_fields()
    return {name.casefold() for name in ("id", "text", *sources, *own, *parts)}


def set_field(ref: CorpusRef, name: str, value: str | None, documents: Ints) -> None:
    """Give the documents a value in one of the user's fields, made if need be. None clears."""
    value = value.strip() or None if value else None
    set_values(ref, name, pa.repeat(pa.scalar(value, pa.large_string()), len(documents)), documents)


def _as_stored(values: pa.Array, stored: pa.DataType, name: str) -> pa.Array:
    """In a field that holds lists, semicolons divide a text."""
    if pa.types.is_floating(values.type) and not pa.types.is_floating(stored):
        raise ExplorerError(f"“{name}” is a field that holds no measure. Choose another name.")
    if pa.types.is_list(stored):
        values = pc.split_pattern_regex(values, r"\s*;\s*")
    try:
        return values.cast(stored)
    except pa.ArrowInvalid:
        raise ExplorerError(f"The field “{name}” holds numbers, and takes nothing else.") from None


def set_measure(ref: CorpusRef, name: str, values: Floats, documents: Ints) -> None:
    """Store a number for each of the documents, or none where it is NaN, as a field."""
    numbers = np.asarray(values, np.float64)
    set_values(ref, name, pa.array(numbers, mask=~np.isfinite(numbers)), documents)


def set_values(ref: CorpusRef, name: str, values: pa.Array, documents: Ints) -> None:
    """Give each of the documents its value in one of the user's fields; the others keep theirs."""
    name, units = checked_name(name, "field"), units_of_ref(ref)
    keys, unit = units.keys[documents], units.name
    with ref.files.editing(f"Set “{name}” for {counted_units(len(keys), unit)}") as catalogue:
        name = next((own for own in catalogue.fields if own.casefold() == name.casefold()), name)
        if name.casefold() in map(str.casefold, catalogue.runs):
            raise ExplorerError(f"“{name}” is the name of a run. Choose another name.")
        if name not in catalogue.fields and name.casefold() in names_in_use(ref, catalogue):
            raise ExplorerError(f"“{name}” is a column of the source. Choose another name.")
        if name in catalogue.fields and (own := catalogue.field_units.get(name, "")) != unit:
            raise ExplorerError(
                f"“{name}” has a value for each {own or 'document'}. Make that the unit, or "
                "choose another name."
            )
        catalogue.field_units |= {name: unit} if unit else {}
        old = stored_or_nothing(ref, catalogue.fields.get(name))
        if old is not None:
            values = _as_stored(values, old["value"].type, name)
        column = with_documents(updated(old, keys, values), units, old)
        has_value = column["value"].is_valid()
        catalogue.fields[name] = ref.files.store(
            {n: c.filter(has_value) for n, c in column.items()}
        )


def marked(keys: Ints) -> Columns:
    """A set of documents, as a column."""
    keys = distinct(keys)
    return {"key": pa.array(keys), "value": pa.array(np.ones(len(keys), bool))}


def store_selection(ref: CorpusRef, documents: Ints) -> Selected:
    """Store a set of documents by their keys, and return the scope that picks them."""
    units = units_of_ref(ref)
    column, unit = with_documents(marked(units.keys[documents]), units), units.name
    name = (
        f"{len(column['key'])}-{checksum(as_numpy(column['key']).tobytes() + unit.encode())[:12]}"
    )
    try:
        with ref.files.editing("") as catalogue:
            if name not in catalogue.selections:
                catalogue.selections[name] = ref.files.store(column)
                catalogue.selection_units |= {name: unit} if unit else {}
    except ReadOnly:
        (path := passing_selection_file(ref, name)).parent.mkdir(parents=True, exist_ok=True)
        write_file(path, packed(column, unit))
    return Selected(name)


def set_aside(ref: CorpusRef, how: Literal["excluded", "removed"], documents: Ints | None) -> None:
    """Leave documents out of every scope from now on. None brings them all back."""
    units = units_of_ref(ref)
    keys, unit = units.keys[slice(0) if documents is None else documents], units.name
    if unit and how == "removed" and documents is not None:
        raise ExplorerError("Only whole documents can be removed. Make the document the unit.")
    description = f"Brought back the {how} documents"
    if documents is not None:
        description = f"{how.capitalize()} {counted_units(len(keys), unit)}"
    with ref.files.editing(description) as catalogue:
        if documents is None:
            setattr(catalogue, how, "")
            catalogue.excluded_parts = {} if how == "excluded" else catalogue.excluded_parts
            return
        file = catalogue.excluded_parts.get(unit) if unit else getattr(catalogue, how)
        old = stored_or_nothing(ref, file)
        column = marked(np.append(keys, as_numpy(old["key"])) if old else keys)
        file = ref.files.store(with_documents(column, units, old))
        if unit:
            catalogue.excluded_parts[unit] = file
        else:
            setattr(catalogue, how, file)


def judge(ref: CorpusRef, query: str, documents: Ints, relevant: bool | None) -> None:
    """Mark documents as relevant to a query or not. None takes the mark away."""
    keys, query = units_of_ref(ref).keys[documents].tolist(), checked_name(query, "judged query")
    with ref.files.editing(f"Judged {counted(len(keys), 'result')} of “{query}”") as catalogue:
        marks = catalogue.judgements.get(query, {}) | dict.fromkeys(map(str, keys), relevant)
        catalogue.judgements[query] = {key: mark for key, mark in marks.items() if mark is not None}
        if not catalogue.judgements[query]:
            del catalogue.judgements[query]


def save_scope(ref: CorpusRef, name: str, scope: Scope) -> None:
    """Store a scope under a name, replacing any that has that name."""
    name = checked_name(name, "saved scope")
    with ref.files.editing(f"Saved the scope “{name}”") as catalogue:
        catalogue.scopes[name] = str(scope)


def delete_scope(ref: CorpusRef, name: str) -> None:
    """Remove a saved scope; an unknown name is no error."""
    with ref.files.editing(f"Deleted the scope “{name}”") as catalogue:
        catalogue.scopes.pop(name, None)
