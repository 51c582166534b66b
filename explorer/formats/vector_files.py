"""Word vectors in word2vec's text and binary formats, and in GloVe's."""

import gzip
import re
import zlib
from itertools import chain, islice
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.algorithms.arrays import Floats, bounds_of, even_shards
from explorer.algorithms.strings import Strings, as_numpy, matches, strings
from explorer.errors import ExplorerError
from explorer.files import replacing
from explorer.memory import require_memory
from explorer.monitor import Monitor

VECTOR_KINDS = {".vec": "word2vec text", ".bin": "word2vec binary", ".txt": "GloVe text"}
_HEADER = re.compile(rb"(\d+) (\d+)\s*")
_NUMBER = r"(?i)^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$"
_LINES_AT_ONCE = 5000


def write_vectors(path: Path, words: Strings, vectors: Floats, monitor: Monitor) -> None:
    """Write float32 vectors: word2vec binary for .bin, GloVe for .txt, else word2vec text."""
    suffix, space = path.suffix.lower(), strings([" "])[0]
    with replacing(path) as draft, draft.open("wb") as file:
        file.write(b"" if suffix == ".txt" else b"%d %d\n" % vectors.shape)
        for rows in even_shards(len(words), _LINES_AT_ONCE):
            monitor.progress("Writing the vectors", rows.start, len(words))
            own = np.asarray(vectors[rows], "<f4")
            if suffix == ".bin":
                values = [row.tobytes() for row in own]
            else:
                numbers = pc.cast(pa.array(own.ravel()), pa.large_string())
                lists = pa.LargeListArray.from_arrays(
                    bounds_of(np.full(len(own), own.shape[1])), numbers
                )
                values = pc.binary_join(lists, space).cast(pa.large_binary()).to_pylist()
            names = words[rows].cast(pa.large_binary()).to_pylist()
            file.writelines(b"%s %s\n" % pair for pair in zip(names, values, strict=True))


def _block(path: Path, lines: list[bytes], first: int, size: int) -> tuple[list[str], Floats]:
    """A word may hold spaces, as some of GloVe's do, so the numbers are counted from the end."""
    numbered = [(n, line.rsplit(None, size)) for n, line in enumerate(lines, first) if line.strip()]
    for number, cells in numbered:
        last = cells[0].rpartition(b" ")[2] if b" " in cells[0] else b""
        is_long = b"." in last and re.fullmatch(_NUMBER.encode(), last)
        if len(cells) != size + 1 or is_long:
            raise ExplorerError(f"{path}: line {number:,} does not hold a word and {size} numbers.")
    cells = pa.array(
        list(chain.from_iterable(cells[1:] for _, cells in numbered)), pa.large_binary()
    )
    is_number = matches(cells, _NUMBER)
    values = as_numpy(cells.filter(is_number).cast(pa.large_string()).cast(pa.float32()))
    is_number[is_number] = np.isfinite(values)
    if not is_number.all():
        number = numbered[is_number.argmin() // size][0]
        raise ExplorerError(f"{path}: line {number:,} has something that is no number.")
    return [cells[0].decode(errors="replace") for _, cells in numbered], values.reshape(-1, size)


def _binary(path: Path) -> tuple[Strings, Floats]:
    from gensim.models import KeyedVectors

    try:
        read = KeyedVectors.load_word2vec_format(str(path), binary=True, unicode_errors="replace")
    except (ValueError, EOFError) as error:
        raise ExplorerError(
            f"{path} is damaged, or not in word2vec's binary format: {error}"
        ) from None
    if not (is_finite := np.isfinite(read.vectors).all(axis=1)).all():
        raise ExplorerError(
            f"{path}: vector {is_finite.argmin() + 1:,} has something that is no number."
        )
    return strings(word or "" for word in read.index_to_key), read.vectors


def read_vectors(path: Path, monitor: Monitor) -> tuple[Strings, Floats]:
    """A file's words and a matrix with a row for each; damaged gzip data is refused."""
    try:
        return _read(path, monitor)
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise ExplorerError(
            f"{path} is cut short or damaged, and cannot be unpacked: {error}"
        ) from None


def _read(path: Path, monitor: Monitor) -> tuple[Strings, Floats]:
    from smart_open import open as open_packed  # it unpacks .gz and .bz2

    require_memory(2 * path.stat().st_size, f"Reading {path.name}", "Keep only its first lines.")
    with open_packed(path, "rb") as file:
        opening = file.readline(1 << 20).removeprefix(b"\xef\xbb\xbf")
        header = _HEADER.fullmatch(opening)
        if ".bin" in path.suffixes and header:
            require_memory(
                8 * int(header[1]) * int(header[2]), f"Reading {path.name}", "Use a smaller file."
            )
            return _binary(path)
        size = int(header[2]) if header else len(opening.split()) - 1
        if size < 1:
            raise ExplorerError(f"{path}: line 1 does not hold a word and its numbers.")
        lines, number = chain([] if header else [opening], file), 2 if header else 1
        words, parts = list[str](), [np.zeros((0, size), np.float32)]
        while block := list(islice(lines, _LINES_AT_ONCE)):
            monitor.progress(f"Reading {path.name}", len(words), int(header[1]) if header else 0)
            own, vectors = _block(path, block, number, size)
            words += own
            number += len(block)
            parts.append(vectors)
    if header and int(header[1]) != len(words):
        raise ExplorerError(
            f"{path}: line 1 declares {int(header[1]):,} words, and there are {len(words):,}."
        )
    return strings(words), np.concatenate(parts)
