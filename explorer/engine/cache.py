"""Results on disk, mapped by whoever reads them. Deleting any of it loses nothing."""

import hashlib
import json
import math
import mmap
import os
import struct
import threading
import weakref
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa
import xxhash

from explorer.algorithms.arrays import Bytes
from explorer.analyses.base import Analysis
from explorer.analyses.results import Column, Result, Table
from explorer.checksums import code_checksum
from explorer.corpus.storage import map_bytes
from explorer.corpus.subcorpus import Subcorpus
from explorer.files import RESOURCES, replacing
from explorer.formats.sources import reader_version
from explorer.project.library import cache_prefix
from explorer.registry import plugin_version

MOST_BYTES = 4 << 30
MOST_FILES = 2000
_SLOW_TO_UNMAP = 50 << 20
_TRAILER = struct.Struct("<QQ")  # the footer's length, and the checksum of all before
_PACKAGES = ("algorithms", "corpus", "annotation", "project", "analyses", "features")
_LIBRARIES = (
    "corpus-explorer",
    "numpy",
    "pyarrow",
    "icu4py",
    "nltk",
    "PyStemmer",
    "vaderSentiment",
    "scikit-learn",
    "fastcluster",
    "numba",
    "onnxruntime",
    "spacy",
    "tomotopy",
    "gensim",
)


def code_version() -> str:
    """Changes with the code that computes results, and with the libraries that it rests on."""
    return code_checksum((*_PACKAGES, str(RESOURCES / "languages")), _LIBRARIES) + reader_version()


class _Summed:
    """A file that sums what is written to it."""

    closed = False

    def __init__(self, file: BinaryIO) -> None:
        self.tell, self._file, self.sum = file.tell, file, xxhash.xxh3_64()

    def write(self, content: Any) -> int:
        self.sum.update(content)
        return self._file.write(content)


def write_result(path: Path, result: Result, reads: dict[str, str]) -> None:
    """The tables as Arrow streams, the arrays, a JSON footer that places them, and a checksum."""
    tables, arrays = {}, {}
    with replacing(path, durable=False) as draft, draft.open("wb") as plain:
        file = _Summed(plain)
        for name, table in result.tables.items():
            data, start = pa.table(table.arrays), file.tell()
            with pa.ipc.new_stream(file, data.schema) as writer:
                writer.write_table(data)
            columns = [asdict(column) for column in table.columns.values()]
            tables[name] = [start, columns, table.text_file and str(table.text_file)]
        for name, values in result.arrays.items():
            file.write(bytes(-file.tell() % 64))
            arrays[name] = [file.tell(), values.dtype.str, values.shape]
            file.write(np.ascontiguousarray(values).ravel().data)
        about = {
            name: getattr(result, name)
            for name in ("notes", "facts", "documents", "gap_note", "unit")
        }
        footer = json.dumps(about | {"tables": tables, "arrays": arrays, "reads": reads}).encode()
        file.write(footer)
        plain.write(_TRAILER.pack(len(footer), file.sum.intdigest()))


def _is_intact(path: Path) -> bool:
    """Read and not mapped, which keeps a large file out of the process's memory."""
    with path.open("rb") as file:
        total, left = xxhash.xxh3_64(), os.fstat(file.fileno()).st_size - _TRAILER.size
        while left > 0 and (block := file.read(min(left, 1 << 18))):
            total.update(block)
            left -= len(block)
        return bool(_TRAILER.unpack(file.read())[1] == total.intdigest())


def _unmapped_later(content: mmap.mmap | bytes) -> Bytes:
    """Unmapping a file of gigabytes can take a second, which the window must not wait for."""
    view = np.frombuffer(content, np.uint8)
    if len(view) > _SLOW_TO_UNMAP:
        keeper = threading.Timer(0.2, lambda _: None, [content])
        weakref.finalize(view, keeper.start).atexit = False
    return view


def read_result(path: Path) -> tuple[Result, dict[str, str]]:
    """The result, and the versions of what it read."""
    content = map_bytes(path)
    whole = pa.py_buffer(_unmapped_later(content))
    length, _ = _TRAILER.unpack(content[-_TRAILER.size :])
    about: dict[str, Any] = json.loads(content[-_TRAILER.size - length : -_TRAILER.size])
    tables = {
        name: Table.stored(
            [Column(**column) for column in columns],
            pa.ipc.open_stream(whole[start:]).read_all(),
            Path(text_file) if text_file else None,
        )
        for name, (start, columns, text_file) in about["tables"].items()
    }
    arrays = {
        name: np.frombuffer(whole, dtype, math.prod(shape), start).reshape(shape)
        for name, (start, dtype, shape) in about["arrays"].items()
    }
    notes, facts, documents = tuple(about["notes"]), about["facts"], about["documents"]
    result = Result(tables, notes, facts, arrays, documents, path, about["gap_note"], about["unit"])
    return result, about["reads"]


class ResultCache:
    """A folder of results, keyed by analysis, subcorpus and code version, and kept to size."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def path_for(self, analysis: Analysis, subcorpus: Subcorpus) -> Path:
        """The file for a result, named by a hash of the code, parameters and documents."""
        version = code_version() + plugin_version(type(analysis).__module__)
        question = [version, analysis.name, analysis.identity(), str(subcorpus.index.path)]
        digest = hashlib.sha256(
            json.dumps(question).encode() + np.packbits(subcorpus.mask).tobytes()
        )
        return self._folder / f"{subcorpus.index.id}-{digest.hexdigest()[:32]}.result"

    def side_file(self, name: str, subcorpus: Subcorpus) -> Path:
        """A path in the cache for a corpus's extra file, making the folder if it can."""
        with suppress(OSError):
            self._folder.mkdir(parents=True, exist_ok=True)
        return self._folder / f"{cache_prefix(subcorpus.index.path.parent)}-{name}"

    def load(self, path: Path, subcorpus: Subcorpus) -> tuple[Result, dict[str, str]] | None:
        """None if it is absent or damaged, or if a field that it read has changed since."""
        try:
            if not _is_intact(path):
                return None
            result, reads = read_result(path)
        except (OSError, ValueError, KeyError, struct.error, pa.ArrowException):
            return None
        is_current = all(subcorpus.corpus.version_of(part) == seen for part, seen in reads.items())
        with suppress(OSError):
            os.utime(path) if is_current else path.unlink()
        return (result, reads) if is_current else None

    def store(self, path: Path, result: Result, reads: dict[str, str]) -> Result:
        """The stored result; or the one given, if the disk is full or the file is in use."""
        try:
            write_result(path, result, reads)
            stored, _ = read_result(path)
        except OSError:
            return result
        self._trim(keep=path)
        return stored

    def _trim(self, keep: Path) -> None:
        """Delete the least recently used files past the limits."""
        files = []
        for entry in os.scandir(self._folder):
            with suppress(OSError):
                files.append((entry.stat().st_mtime, entry.stat().st_size, entry.name))
        total = 0
        for number, (_, size, name) in enumerate(sorted(files, reverse=True)):
            total += size
            if (total > MOST_BYTES or number >= MOST_FILES) and name != keep.name:
                with suppress(OSError):
                    (self._folder / name).unlink()
