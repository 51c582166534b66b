"""Writing to an index's annotation folder. Each shard's file appears whole or not at all."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pyarrow as pa
from filelock import FileLock, Timeout

from explorer.corpus.storage import write_table
from explorer.errors import ExplorerError
from explorer.files import read_json, replacing, write_json


@contextmanager
def sole_writer(folder: Path, kind: str) -> Iterator[None]:
    folder.mkdir(exist_ok=True)
    try:
        lock = FileLock(folder / f".{kind}.lock").acquire(timeout=2)
    except Timeout:
        raise ExplorerError(
            "This corpus is being annotated already. Wait for that to end."
        ) from None
    with lock:
        yield


def point_to(folder: Path, kind: str, about: dict[str, str] | None) -> None:
    """Make `about["folder"]` the model's or the chunks', and delete the one that it replaces."""
    pointer = folder / f"{kind}.json"
    before = read_json(pointer).get("folder") if pointer.is_file() else None
    write_json(pointer, about) if about else pointer.unlink(missing_ok=True)
    for child in folder.iterdir():
        if child.name == before != (about or {}).get("folder"):
            shutil.rmtree(child, ignore_errors=True)


def write_shard(
    folder: Path, start: int, end: int, kind: str, layers: dict[str, pa.DictionaryArray]
) -> None:
    def narrow(layer: pa.DictionaryArray) -> pa.DictionaryArray:
        width = pa.from_numpy_dtype(np.min_scalar_type(-len(layer.dictionary) - 1))
        return pa.DictionaryArray.from_arrays(layer.indices.cast(width), layer.dictionary)

    folder.mkdir(exist_ok=True)
    with replacing(folder / f"{start}-{end}-{kind}.arrow") as draft:
        write_table(draft, {name: narrow(layer) for name, layer in layers.items()})
