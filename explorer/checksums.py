"""Checksums, which tell damaged or changed content. They are no defence against forgery."""

import hashlib
import os
import time
from collections.abc import Iterator
from functools import cache, lru_cache
from importlib.metadata import version
from pathlib import Path

import xxhash

# On Windows st_ctime is when a file was made, so a file can change with none of its times.
HAS_CHANGE_TIME = os.name != "nt"
_SETTLED_SECONDS = 2  # the coarsest clock of a file system


def checksum(content: bytes | memoryview) -> str:
    """The 128-bit XXH3 hash of the bytes, as 32 hexadecimal digits."""
    return xxhash.xxh3_128_hexdigest(content)


def read_checksum(path: str | Path) -> str:
    """The checksum of a file's content, read in pieces if the file is large."""
    with open(path, "rb") as file:
        if os.fstat(file.fileno()).st_size < 1 << 18:
            return checksum(file.read())
        return hashlib.file_digest(file, xxhash.xxh3_128).hexdigest()


@lru_cache(maxsize=64)
def _remembered(path: Path, *status: int) -> str:
    return read_checksum(path)


def file_checksum(path: Path) -> str:
    """A large file is read once, where the system can tell that nothing has touched it since."""
    status = path.stat()
    if HAS_CHANGE_TIME and time.time() - status.st_ctime > _SETTLED_SECONDS:
        return _remembered(path, status.st_ino, status.st_size, status.st_ctime_ns)
    return read_checksum(path)


def _code_in(*folders: Path) -> Iterator[bytes]:
    kinds = (".py", ".toml", ".txt")
    files = sorted(p for f in folders for p in f.rglob("*.*") if p.suffix in kinds)
    return map(Path.read_bytes, files)


def folder_checksum(folder: Path) -> str:
    """Changes with the code and the tables of facts in a folder."""
    return checksum(b"\0".join(_code_in(folder)))


@cache
def code_checksum(packages: tuple[str, ...], libraries: tuple[str, ...]) -> str:
    """Changes with the code and data of some of our packages, and with the libraries' versions."""
    code = _code_in(*(Path(__file__).parent / package for package in packages))
    # A feature's pages and widgets compute nothing.
    computing = (file for file in code if b"\nfrom explorer.gui" not in file)
    return checksum(b"\0".join([*(version(name).encode() for name in libraries), *computing]))
