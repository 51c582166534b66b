"""The user's fields, selections and saved scopes, kept in the corpus folder under work/.

Everything is tied to documents' keys, never to rows, so it outlives a new import.
"""

import hashlib
from dataclasses import dataclass
from itertools import compress
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from explorer.algorithms.arrays import Ints
from explorer.algorithms.strings import strings
from explorer.corpus.corpus import Corpus
from explorer.corpus.fields import Field
from explorer.corpus.index import open_annotated, open_index
from explorer.corpus.line_codes import LineCodes
from explorer.corpus.query import Hits
from explorer.corpus.scope import Scope, Selected
from explorer.corpus.storage import map_table, write_table
from explorer.errors import ExplorerError
from explorer.files import replacing, unique_name
from explorer.project import coding
from explorer.project.work_files import (
    StoredColumns,
    aligned,
    checked_name,
    column_path,
    editing,
    read_catalogue,
    write_column,
)


@dataclass(frozen=True)
class CorpusRef:
    """Names one index of a corpus folder, across processes."""

    folder: Path
    index: str


def snapshot(ref: CorpusRef) -> Corpus:
    """The corpus as it is now. Later edits do not show in it."""
    if not (ref.folder / ref.index).is_dir():
        raise ExplorerError(
            f"{ref.folder.name} was imported again or removed meanwhile. Open it again."
        )
    index = open_annotated(ref.folder / ref.index)
    while True:
        catalogue = read_catalogue(ref.folder)
        try:
            fields = {
                name: Field(name, aligned(index.path, path), stored, made_by_user=True)
                for name, stored in catalogue.fields.items()
                for path in [column_path(ref.folder, "field", stored)]
            }
            codes = LineCodes()
            if catalogue.codes:
                codes = coding.line_codes(
                    index.path, column_path(ref.folder, "codes", catalogue.codes)
                )
        except FileNotFoundError:
            if read_catalogue(ref.folder) == catalogue:
                raise
            continue  # a field was edited between the two reads
        return Corpus(
            index,
            fields,
            StoredColumns(ref.folder, "selection", index),
            catalogue.scopes,
            catalogue.excluded,
            codes,
            catalogue.judgements,
            catalogue.runs,
            StoredColumns(ref.folder, "run", index),
        )


def unmatched_values(ref: CorpusRef) -> dict[str, int]:
    """For each field and run of the user's, how many values belong to documents that are gone."""
    catalogue, index = read_catalogue(ref.folder), ref.folder / ref.index
    paths = {
        f"field “{n}”": column_path(ref.folder, "field", s) for n, s in catalogue.fields.items()
    }
    paths |= {
        f"run “{n}”": column_path(ref.folder, "run", r.stored) for n, r in catalogue.runs.items()
    }
    counts = {
        name: len(map_table(path)["key"]) - len(aligned(index, path).drop_null())
        for name, path in paths.items()
    }
    return {name: count for name, count in counts.items() if count}


def set_field(ref: CorpusRef, name: str, value: str | None, documents: Ints) -> None:
    """Give the documents a value in one of the user's fields, made if need be. None clears."""
    value = value.strip() if value else None
    set_values(ref, name, pa.repeat(pa.scalar(value, pa.large_string()), len(documents)), documents)


def set_values(ref: CorpusRef, name: str, values: pa.Array, documents: Ints) -> None:
    """In a field that holds lists, semicolons divide a text."""
    index = open_index(ref.folder / ref.index)
    metadata = index.metadata
    name = checked_name(name, "field")
    keys = metadata.keys.take(documents)
    with editing(ref.folder) as catalogue:
        name = next((own for own in catalogue.fields if own.casefold() == name.casefold()), name)
        if name in catalogue.fields:
            old = map_table(column_path(ref.folder, "field", catalogue.fields[name]))
            kept = index.key_finder.apart_from(old["key"], documents)
            if pa.types.is_list(old["value"].type):
                values = pc.split_pattern_regex(values, r"\s*;\s*").cast(old["value"].type)
            keys = pa.concat_arrays([old["key"].filter(kept), keys])
            values = pa.concat_arrays([old["value"].filter(kept), values])
        elif name.casefold() in {own.casefold() for own in ("id", "text", *metadata.fields)}:
            raise ExplorerError(f"“{name}” is a column of the source. Choose another name.")
        elif name.casefold() in map(str.casefold, catalogue.runs):
            raise ExplorerError(f"“{name}” is the name of a run. Choose another name.")
        catalogue.fields[name] = unique_name()
        path = column_path(ref.folder, "field", catalogue.fields[name])
        write_column(path, keys.filter(values.is_valid()), values.drop_null())


def delete_field(ref: CorpusRef, name: str) -> None:
    with editing(ref.folder) as catalogue:
        if catalogue.fields.pop(name, None) is None:
            raise ExplorerError(f"“{name}” is not a field that you made.")


def _store_keys(folder: Path, keys: pa.Array) -> str:
    keys = keys.unique()
    digest = hashlib.sha256("\0".join(sorted(keys.to_pylist())).encode()).hexdigest()[:12]
    name = f"{len(keys)}-{digest}"
    if not (path := column_path(folder, "selection", name)).exists():
        write_column(path, keys, pa.repeat(strings([""])[0], len(keys)))
    return name


def store_selection(ref: CorpusRef, documents: Ints) -> Selected:
    keys = open_index(ref.folder / ref.index).metadata.keys.take(documents)
    return Selected(_store_keys(ref.folder, keys))


def exclude(ref: CorpusRef, documents: Ints | None) -> None:
    """Leave documents out of every scope from now on. None brings them all back."""
    with editing(ref.folder) as catalogue:
        if documents is None:
            catalogue.excluded = ""
            return
        keys = open_index(ref.folder / ref.index).metadata.keys.take(documents)
        if catalogue.excluded:
            before = map_table(column_path(ref.folder, "selection", catalogue.excluded))["key"]
            keys = pa.concat_arrays([before, keys])
        catalogue.excluded = _store_keys(ref.folder, keys)


def code_lines(ref: CorpusRef, hits: Hits, **change: Any) -> None:
    """Set the `code` of concordance lines, or whether they are `struck`."""
    with editing(ref.folder) as catalogue:
        old = column_path(ref.folder, "codes", catalogue.codes) if catalogue.codes else None
        lines = coding.recoded(open_index(ref.folder / ref.index), old, hits, change)
        catalogue.codes = unique_name()
        (ref.folder / "work").mkdir(exist_ok=True)
        with replacing(column_path(ref.folder, "codes", catalogue.codes)) as draft:
            write_table(draft, lines)


def judge(ref: CorpusRef, query: str, documents: Ints, relevant: bool | None) -> None:
    """Mark documents as relevant to a query or not. None takes the mark away."""
    index = open_index(ref.folder / ref.index)
    keys = index.metadata.keys.take(documents).to_pylist()
    query = checked_name(query, "judged query")
    with editing(ref.folder) as catalogue:
        old = catalogue.judgements.get(query, {})
        others = compress(old.items(), index.key_finder.apart_from(strings(old), documents))
        marks = dict(others) | dict.fromkeys(keys, relevant)
        catalogue.judgements[query] = {key: mark for key, mark in marks.items() if mark is not None}
        if not catalogue.judgements[query]:
            del catalogue.judgements[query]


def save_scope(ref: CorpusRef, name: str, scope: Scope) -> None:
    with editing(ref.folder) as catalogue:
        catalogue.scopes[checked_name(name, "saved scope")] = str(scope)


def delete_scope(ref: CorpusRef, name: str) -> None:
    with editing(ref.folder) as catalogue:
        catalogue.scopes.pop(name, None)
