"""An archive as the files inside it. Nothing is unpacked to disk."""

import io
import os
import stat
import tarfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from importlib import import_module
from typing import IO, NamedTuple
from zipfile import BadZipFile, ZipFile

from explorer.formats.contents import Unreadable, as_unreadable
from explorer.formats.limits import DEEPEST_ARCHIVE, Allowance, check_file_size, too_deep
from explorer.formats.readers import is_archive
from explorer.formats.sources import (
    PackedTable,
    SourceFile,
    is_hidden,
    is_metadata_table,
    printable,
)
from explorer.formats.zips import member_name, read_member, unpacked_size

_COMPRESSIONS = {".gz": "gzip", ".tgz": "gzip", ".bz2": "bz2", ".xz": "lzma"}
_CHUNK = 2**20


class Member(NamedTuple):
    """A file inside an archive, with its bytes or the reason that they cannot be read."""

    file: SourceFile
    data: bytes | Unreadable
    done: float = 0  # the share of the archive that comes before it


class _Entry(NamedTuple):
    name: str
    load: Callable[[], bytes] | None  # None for a link or a device


def _zip_entries(stream: IO[bytes], allowance: Allowance) -> Iterator[_Entry]:
    archive = ZipFile(stream)
    allowance.spend(unpacked_size(archive))
    for member in archive.infolist():
        name = member_name(member).replace("\\", "/")
        if stat.S_ISLNK(member.external_attr >> 16):
            yield _Entry(name, None)
        elif not name.endswith("/"):
            yield _Entry(name, partial(read_member, archive, member))


def _tar_entries(stream: IO[bytes]) -> Iterator[_Entry]:
    def load(member: tarfile.TarInfo) -> bytes:
        check_file_size(member.size)
        stream.seek(member.offset_data)
        return stream.read(member.size)

    with tarfile.open(fileobj=stream, mode="r:") as archive:
        for member in archive:
            if not member.isdir():
                ordinary = member.isfile() and not member.issparse()
                yield _Entry(printable(member.name), partial(load, member) if ordinary else None)


def _decompress(stream: IO[bytes], library: str, allowance: Allowance) -> bytes:
    unpacked = io.BytesIO()
    with import_module(library).open(stream) as file:
        while chunk := file.read(_CHUNK):
            allowance.spend(len(chunk))
            check_file_size(unpacked.tell() + len(chunk))
            unpacked.write(chunk)
    return unpacked.getvalue()


def _parts(name: str) -> list[str]:
    return [part for part in name.split("/") if part not in ("", ".", "..")]


def _load(entry: _Entry, allowance: Allowance) -> bytes | Unreadable:
    if entry.load is None:
        return Unreadable("it is not an ordinary file")
    try:
        data = entry.load()
        if data.startswith(b"PK") and not is_archive(entry.name):
            # An office document is a zip too, and must not multiply the allowance.
            with suppress(BadZipFile):
                allowance.spend(unpacked_size(ZipFile(io.BytesIO(data))))
    except Exception as error:
        return as_unreadable(error)
    return data


def _unpack(file: SourceFile, stream: IO[bytes], allowance: Allowance) -> Iterator[Member]:
    stem, suffix = os.path.splitext(file.name)
    suffix = suffix.lower()
    if suffix in _COMPRESSIONS:
        data = _decompress(stream, _COMPRESSIONS[suffix], allowance)
        name = f"{stem}.tar" if suffix == ".tgz" else stem
        yield Member(file.member(name, len(data), is_source=file.is_source), data)
        return
    found = _zip_entries(stream, allowance) if suffix == ".zip" else _tar_entries(stream)
    entries = [entry for entry in found if not any(map(is_hidden, _parts(entry.name)))]
    if not entries:
        raise Unreadable("it holds no files")
    entries.sort(key=lambda entry: _parts(entry.name))
    prefix = [] if file.is_source else [file.name]
    names = ["/".join(prefix + _parts(entry.name)) for entry in entries]
    # A table must be known before the files that sort ahead of it.
    tables = [
        PackedTable(name, table, names)
        for name, entry in zip(names, entries, strict=True)
        if is_metadata_table(name) and isinstance(table := _load(entry, allowance), bytes)
    ]
    file = replace(file, tables=(*file.tables, *tables))
    for place, (name, entry) in enumerate(zip(names, entries, strict=True)):
        loaded = _load(entry, allowance)
        size = len(loaded) if isinstance(loaded, bytes) else 0
        yield Member(file.member(name, size), loaded, place / len(entries))


def _members(
    file: SourceFile, data: bytes | None, allowance: Allowance, depth: int
) -> Iterator[Member]:
    try:
        if depth > DEEPEST_ARCHIVE:
            raise too_deep("archives", DEEPEST_ARCHIVE)
        with open(file.path, "rb") if data is None else io.BytesIO(data) as stream:
            for member in _unpack(file, stream, allowance):
                if isinstance(member.data, bytes) and is_archive(member.file.name):
                    for inner in _members(member.file, member.data, allowance, depth + 1):
                        yield inner._replace(done=member.done or inner.done)
                else:
                    yield member
    except Exception as error:
        yield Member(file, as_unreadable(error))


def members(archive: SourceFile) -> Iterator[Member]:
    """Sorted by path, as a folder's files are. An archive that cannot be read yields itself."""
    return _members(archive, None, Allowance(archive.size), 1)
