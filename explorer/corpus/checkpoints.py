"""The finished steps of an import, on disk, so that they cost no memory and outlast a crash."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import xxhash
from numpy.typing import NDArray

from explorer.corpus.storage import DAMAGE

_DIGEST_BYTES = 16


class Checkpoints:
    """Lists of flat arrays. A name must be a checksum of everything that they depend on.

    No file is flushed to disk: one that a crash has torn fails its checksum, and is made again.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def save(self, name: str, arrays: Sequence[NDArray[Any]]) -> None:
        """Store the arrays under the name."""
        self.folder.mkdir(exist_ok=True)
        header = json.dumps([(array.dtype.str, len(array)) for array in arrays]).encode() + b"\n"
        digest = xxhash.xxh3_128(header)
        with (self.folder / name).open("wb") as file:
            file.write(header)
            for array in map(np.ascontiguousarray, arrays):
                digest.update(array.data)
                file.write(array.data)
            file.write(digest.digest())

    def find(self, name: str) -> list[NDArray[Any]] | None:
        """The arrays, or None if they are missing or damaged."""
        try:
            content = (self.folder / name).read_bytes()
            digest = xxhash.xxh3_128_digest(memoryview(content)[:-_DIGEST_BYTES])
            if digest != content[-_DIGEST_BYTES:]:
                return None
            arrays, offset = [], content.index(b"\n") + 1
            for dtype, length in json.loads(content[:offset]):
                arrays.append(np.frombuffer(content, dtype, length, offset))
                offset += arrays[-1].nbytes
        except DAMAGE:
            return None
        return arrays

    def load(self, name: str) -> list[NDArray[Any]]:
        """Arrays that this import has saved or found."""
        if (arrays := self.find(name)) is None:
            raise OSError(f"{self.folder / name} was changed or removed during the import")
        return arrays


class HeldCheckpoints(Checkpoints):
    """In memory, for a small text."""

    def __init__(self) -> None:
        self._held: dict[str, list[NDArray[Any]]] = {}

    def save(self, name: str, arrays: Sequence[NDArray[Any]]) -> None:
        self._held[name] = list(arrays)

    def find(self, name: str) -> list[NDArray[Any]] | None:
        return self._held.get(name)
