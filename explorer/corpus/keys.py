"""A document's key: a number that it gets when it enters the corpus, and that work is tied to.

Keys say nothing about the text. An index's keys cannot be derived again, so they are stored twice.
"""

import hashlib
import secrets
from pathlib import Path

import numpy as np
import pyarrow as pa

from explorer.algorithms.arrays import Ints
from explorer.algorithms.strings import Strings
from explorer.corpus.documents import Metadata
from explorer.corpus.storage import DAMAGE, Columns, packed, read_packed
from explorer.errors import Damaged
from explorer.files import write_file

SAVED = "saved"  # the folder, beside the indexes, of all that cannot be made again


def text_hash(text: bytes) -> int:
    """The first 64 bits of the text's SHA-256, as an unsigned integer."""
    return int.from_bytes(hashlib.sha256(text).digest()[:8])


def format_1_hashes(text_hashes: Ints, names: Strings) -> Ints:
    """What format 1 knew a document by, which is all that it kept of one that was gone."""
    pairs = zip(text_hashes.tolist(), names.to_pylist(), strict=True)
    hashes = (text_hash(f"{own:016x}{name}".encode()) if name else own for own, name in pairs)
    return np.fromiter(hashes, np.uint64, len(names))


def new_keys(count: int) -> Ints:
    """From a random start, so that no counter has to be kept."""
    return secrets.randbits(62) + np.arange(count, dtype=np.int64)


def spare_keys_file(index: Path) -> Path:
    """The path of the second copy of an index's keys, outside the index's own folder."""
    return index.parent / SAVED / "keys" / f"{index.name}.arrow"


def write_keys(index: Path, keys: Ints, metadata: Metadata) -> None:
    """With enough to recognise the documents by, should the rest of the index be lost."""
    origins = metadata.origins
    content = packed(
        {
            "key": pa.array(keys),
            "name": origins.names,
            "text_hash": origins.text_hashes,
            "read_hash": origins.read_hashes,
        }
    )
    spare_keys_file(index).parent.mkdir(parents=True, exist_ok=True)
    for path in (index / "keys.arrow", spare_keys_file(index)):
        write_file(path, content)


def read_keys(index: Path) -> Columns:
    """An index's table of keys, from the copy if need be; raises Damaged if both are lost."""
    for path in (index / "keys.arrow", spare_keys_file(index)):
        try:
            return read_packed(path)[0]
        except DAMAGE:
            continue
    raise Damaged(f"{index / 'keys.arrow'} is damaged or missing, and so is its copy.")


class KeyFinder:
    """Finds documents' rows from their keys, by binary search."""

    def __init__(self, keys: Ints) -> None:
        self._order = np.argsort(keys, kind="stable")
        self._sorted = keys[self._order]

    def rows(self, keys: Ints) -> Ints:
        """Each key's row, or -1."""
        if not len(self._sorted):
            return np.full(len(keys), -1)
        places = np.searchsorted(self._sorted, keys).clip(max=len(self._sorted) - 1)
        return np.where(self._sorted[places] == keys, self._order[places], -1)

    def aligned(self, stored: Columns) -> pa.Array:
        """A stored column of keys and values, as a value or null for each row."""
        rows, places = self.rows(np.asarray(stored["key"])), np.full(len(self._order), -1)
        places[rows[rows >= 0]] = np.flatnonzero(rows >= 0)
        return stored["value"].take(pa.array(places, mask=places < 0))
