"""The files under a corpus folder's work/: a catalogue, and columns by documents' keys."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field
from functools import lru_cache
from pathlib import Path

import pyarrow as pa

from explorer.corpus.fields import Field
from explorer.corpus.folder import lock
from explorer.corpus.index import Index, open_index
from explorer.corpus.runs import Run
from explorer.corpus.storage import map_table, write_table
from explorer.errors import ExplorerError
from explorer.files import read_json, replacing, write_json

_STORED_NAME = re.compile(r"[0-9a-f-]+")


@dataclass
class Catalogue:
    fields: dict[str, str] = field(default_factory=dict)  # name → stored name, its version
    scopes: dict[str, str] = field(default_factory=dict)  # name → expression
    excluded: str = ""  # the name of a selection
    codes: str = ""  # the stored name of the coded lines
    judgements: dict[str, dict[str, bool]] = field(default_factory=dict)  # query → key → relevant
    runs: dict[str, Run] = field(default_factory=dict)

    def paths(self, folder: Path) -> set[Path]:
        fields = {column_path(folder, "field", stored) for stored in self.fields.values()}
        runs = {column_path(folder, "run", run.stored) for run in self.runs.values()}
        return fields | runs | ({column_path(folder, "codes", self.codes)} if self.codes else set())


def read_catalogue(folder: Path) -> Catalogue:
    path = folder / "work" / "work.json"
    try:
        stored = read_json(path)
        return Catalogue(
            dict(stored["fields"]),
            dict(stored["scopes"]),
            str(stored["excluded"]),
            str(stored["codes"]),
            dict(stored["judgements"]),
            {name: Run(**run) for name, run in dict(stored.get("runs", {})).items()},
        )
    except FileNotFoundError:
        return Catalogue()
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise ExplorerError(f"{path} cannot be read: {error}.") from None


def column_path(folder: Path, kind: str, stored: str) -> Path:
    if not _STORED_NAME.fullmatch(stored):
        raise ExplorerError(f"“{stored}” is not the name of a {kind} stored in {folder}.")
    return folder / "work" / f"{kind}-{stored}.arrow"


def write_column(path: Path, keys: pa.Array, values: pa.Array) -> None:
    path.parent.mkdir(exist_ok=True)
    with replacing(path) as draft:
        write_table(draft, {"key": keys, "value": values})


@lru_cache(maxsize=64)
def aligned(index_path: Path, path: Path) -> pa.Array:
    """A stored column in the order of an index's documents."""
    try:
        stored = map_table(path)
        places = open_index(index_path).key_finder.places(stored["key"])
        return stored["value"].take(pa.array(places, mask=places < 0))
    except (KeyError, pa.ArrowException) as error:
        raise ExplorerError(f"{path} is damaged: {error}.") from None


class StoredColumns(Mapping[str, Field]):
    """Selections or runs, each named by its content and read when it is wanted."""

    def __init__(self, folder: Path, kind: str, index: Index) -> None:
        self._folder, self._kind, self._index = folder, kind, index

    def __getitem__(self, name: str) -> Field:
        path = column_path(self._folder, self._kind, name)
        if not path.is_file():
            raise KeyError(name)
        return Field(name, aligned(self._index.path, path), name)

    def __iter__(self) -> Iterator[str]:
        stored = (self._folder / "work").glob(f"{self._kind}-*.arrow")
        return (path.stem.removeprefix(f"{self._kind}-") for path in stored)

    def __len__(self) -> int:
        return sum(1 for _ in self)


@contextmanager
def editing(folder: Path) -> Iterator[Catalogue]:
    with lock(folder):
        catalogue = read_catalogue(folder)
        before = catalogue.paths(folder)
        yield catalogue
        (folder / "work").mkdir(exist_ok=True)
        write_json(folder / "work" / "work.json", asdict(catalogue))
        for path in before - catalogue.paths(folder):
            with suppress(OSError):  # Windows keeps a file that is mapped
                path.unlink()


def checked_name(name: str, what: str) -> str:
    if not (name := " ".join(name.split())):
        raise ExplorerError(f"A {what} needs a name.")
    return name
