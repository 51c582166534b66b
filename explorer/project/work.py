"""The user's fields, selections and saved scopes, kept in the corpus folder under work/.

Everything is tied to documents' keys, never to rows, so it outlives a new import.
"""

import hashlib
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field
from functools import lru_cache
from itertools import compress
from pathlib import Path
from typing import Any

import pyarrow as pa

from explorer.algorithms.arrays import Ints
from explorer.algorithms.strings import strings
from explorer.corpus.corpus import Corpus
from explorer.corpus.fields import Field
from explorer.corpus.folder import lock
from explorer.corpus.index import Index, open_index
from explorer.corpus.line_codes import LineCodes
from explorer.corpus.query import Hits
from explorer.corpus.scope import Scope, Selected
from explorer.corpus.storage import map_table, write_table
from explorer.errors import ExplorerError
from explorer.files import read_json, replacing, unique_name, write_json
from explorer.project import coding

_STORED_NAME = re.compile(r"[0-9a-f-]+")


@dataclass(frozen=True)
class CorpusRef:
    """Names one index of a corpus folder, across processes."""

    folder: Path
    index: str


@dataclass
class _Catalogue:
    fields: dict[str, str] = field(default_factory=dict)  # name → stored name, its version
    scopes: dict[str, str] = field(default_factory=dict)  # name → expression
    excluded: str = ""  # the name of a selection
    codes: str = ""  # the stored name of the coded lines
    judgements: dict[str, dict[str, bool]] = field(default_factory=dict)  # query → key → relevant

    def paths(self, folder: Path) -> set[Path]:
        fields = {_column_path(folder, "field", stored) for stored in self.fields.values()}
        return fields | ({_column_path(folder, "codes", self.codes)} if self.codes else set())


def _read_catalogue(folder: Path) -> _Catalogue:
    path = folder / "work" / "work.json"
    try:
        stored = read_json(path)
        return _Catalogue(
            dict(stored["fields"]),
            dict(stored["scopes"]),
            str(stored["excluded"]),
            str(stored["codes"]),
            dict(stored["judgements"]),
        )
    except FileNotFoundError:
        return _Catalogue()
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise ExplorerError(f"{path} cannot be read: {error}.") from None


def _column_path(folder: Path, kind: str, stored: str) -> Path:
    if not _STORED_NAME.fullmatch(stored):
        raise ExplorerError(f"“{stored}” is not the name of a {kind} stored in {folder}.")
    return folder / "work" / f"{kind}-{stored}.arrow"


def _write_column(path: Path, keys: pa.Array, values: pa.Array) -> None:
    path.parent.mkdir(exist_ok=True)
    with replacing(path) as draft:
        write_table(draft, {"key": keys, "value": values})


@lru_cache(maxsize=64)
def _aligned(index_path: Path, path: Path) -> pa.Array:
    """A stored column in the order of an index's documents."""
    try:
        stored = map_table(path)
        places = open_index(index_path).key_finder.places(stored["key"])
        return stored["value"].take(pa.array(places, mask=places < 0))
    except (KeyError, pa.ArrowException) as error:
        raise ExplorerError(f"{path} is damaged: {error}.") from None


class _Selections(Mapping[str, Field]):
    def __init__(self, folder: Path, index: Index) -> None:
        self._folder, self._index = folder, index

    def __getitem__(self, name: str) -> Field:
        path = _column_path(self._folder, "selection", name)
        if not path.is_file():
            raise KeyError(name)
        return Field(name, _aligned(self._index.path, path), name)

    def __iter__(self) -> Iterator[str]:
        stored = (self._folder / "work").glob("selection-*.arrow")
        return (path.stem.removeprefix("selection-") for path in stored)

    def __len__(self) -> int:
        return sum(1 for _ in self)


def snapshot(ref: CorpusRef) -> Corpus:
    """The corpus as it is now. Later edits do not show in it."""
    if not (ref.folder / ref.index).is_dir():
        raise ExplorerError(
            f"{ref.folder.name} was imported again or removed meanwhile. Open it again."
        )
    index = open_index(ref.folder / ref.index)
    while True:
        catalogue = _read_catalogue(ref.folder)
        try:
            fields = {
                name: Field(name, _aligned(index.path, path), stored, made_by_user=True)
                for name, stored in catalogue.fields.items()
                for path in [_column_path(ref.folder, "field", stored)]
            }
            codes = LineCodes()
            if catalogue.codes:
                codes = coding.line_codes(
                    index.path, _column_path(ref.folder, "codes", catalogue.codes)
                )
        except FileNotFoundError:
            if _read_catalogue(ref.folder) == catalogue:
                raise
            continue  # a field was edited between the two reads
        return Corpus(
            index,
            fields,
            _Selections(ref.folder, index),
            catalogue.scopes,
            catalogue.excluded,
            codes,
            catalogue.judgements,
        )


def unmatched_values(ref: CorpusRef) -> dict[str, int]:
    """For each of the user's fields, how many values belong to documents that are now gone."""
    finder = open_index(ref.folder / ref.index).key_finder
    counts = {
        name: int((finder.documents(map_table(path)["key"]) < 0).sum())
        for name, stored in _read_catalogue(ref.folder).fields.items()
        for path in [_column_path(ref.folder, "field", stored)]
    }
    return {name: count for name, count in counts.items() if count}


@contextmanager
def _editing(folder: Path) -> Iterator[_Catalogue]:
    with lock(folder):
        catalogue = _read_catalogue(folder)
        before = catalogue.paths(folder)
        yield catalogue
        (folder / "work").mkdir(exist_ok=True)
        write_json(folder / "work" / "work.json", asdict(catalogue))
        for path in before - catalogue.paths(folder):
            with suppress(OSError):  # Windows keeps a file that is mapped
                path.unlink()


def _checked_name(name: str, what: str) -> str:
    if not (name := " ".join(name.split())):
        raise ExplorerError(f"A {what} needs a name.")
    return name


def set_field(ref: CorpusRef, name: str, value: str | None, documents: Ints) -> None:
    """Give the documents a value in one of the user's fields, made if need be. None clears."""
    index = open_index(ref.folder / ref.index)
    metadata = index.metadata
    name = _checked_name(name, "field")
    keys = metadata.keys.take(documents)
    value = value.strip() if value else None
    values = pa.repeat(pa.scalar(value, pa.large_string()), len(keys))
    with _editing(ref.folder) as catalogue:
        name = next((own for own in catalogue.fields if own.casefold() == name.casefold()), name)
        if name in catalogue.fields:
            old = map_table(_column_path(ref.folder, "field", catalogue.fields[name]))
            kept = index.key_finder.apart_from(old["key"], documents)
            keys = pa.concat_arrays([old["key"].filter(kept), keys])
            values = pa.concat_arrays([old["value"].filter(kept), values])
        elif name.casefold() in {own.casefold() for own in ("id", "text", *metadata.fields)}:
            raise ExplorerError(f"“{name}” is a column of the source. Choose another name.")
        catalogue.fields[name] = unique_name()
        path = _column_path(ref.folder, "field", catalogue.fields[name])
        _write_column(path, keys.filter(values.is_valid()), values.drop_null())


def delete_field(ref: CorpusRef, name: str) -> None:
    with _editing(ref.folder) as catalogue:
        if catalogue.fields.pop(name, None) is None:
            raise ExplorerError(f"“{name}” is not a field that you made.")


def _store_keys(folder: Path, keys: pa.Array) -> str:
    keys = keys.unique()
    digest = hashlib.sha256("\0".join(sorted(keys.to_pylist())).encode()).hexdigest()[:12]
    name = f"{len(keys)}-{digest}"
    if not (path := _column_path(folder, "selection", name)).exists():
        _write_column(path, keys, pa.repeat(strings([""])[0], len(keys)))
    return name


def store_selection(ref: CorpusRef, documents: Ints) -> Selected:
    keys = open_index(ref.folder / ref.index).metadata.keys.take(documents)
    return Selected(_store_keys(ref.folder, keys))


def exclude(ref: CorpusRef, documents: Ints | None) -> None:
    """Leave documents out of every scope from now on. None brings them all back."""
    with _editing(ref.folder) as catalogue:
        if documents is None:
            catalogue.excluded = ""
            return
        keys = open_index(ref.folder / ref.index).metadata.keys.take(documents)
        if catalogue.excluded:
            before = map_table(_column_path(ref.folder, "selection", catalogue.excluded))["key"]
            keys = pa.concat_arrays([before, keys])
        catalogue.excluded = _store_keys(ref.folder, keys)


def code_lines(ref: CorpusRef, hits: Hits, **change: Any) -> None:
    """Set the `code` of concordance lines, or whether they are `struck`."""
    with _editing(ref.folder) as catalogue:
        old = _column_path(ref.folder, "codes", catalogue.codes) if catalogue.codes else None
        lines = coding.recoded(open_index(ref.folder / ref.index), old, hits, change)
        catalogue.codes = unique_name()
        (ref.folder / "work").mkdir(exist_ok=True)
        with replacing(_column_path(ref.folder, "codes", catalogue.codes)) as draft:
            write_table(draft, lines)


def judge(ref: CorpusRef, query: str, documents: Ints, relevant: bool | None) -> None:
    """Mark documents as relevant to a query or not. None takes the mark away."""
    index = open_index(ref.folder / ref.index)
    keys = index.metadata.keys.take(documents).to_pylist()
    query = _checked_name(query, "judged query")
    with _editing(ref.folder) as catalogue:
        old = catalogue.judgements.get(query, {})
        others = compress(old.items(), index.key_finder.apart_from(strings(old), documents))
        marks = dict(others) | dict.fromkeys(keys, relevant)
        catalogue.judgements[query] = {key: mark for key, mark in marks.items() if mark is not None}
        if not catalogue.judgements[query]:
            del catalogue.judgements[query]


def save_scope(ref: CorpusRef, name: str, scope: Scope) -> None:
    with _editing(ref.folder) as catalogue:
        catalogue.scopes[_checked_name(name, "saved scope")] = str(scope)


def delete_scope(ref: CorpusRef, name: str) -> None:
    with _editing(ref.folder) as catalogue:
        catalogue.scopes.pop(name, None)
