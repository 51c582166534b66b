"""Listing the files of the sources, and telling whether they have changed."""

import hashlib
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from explorer.checksums import HAS_CHANGE_TIME, checksum, code_checksum, read_checksum
from explorer.corpus.documents import made_distinct
from explorer.corpus.folder import SUFFIX
from explorer.errors import ExplorerError, describe_os_error
from explorer.monitor import Monitor

_READING_LIBRARIES = (
    "beautifulsoup4",
    "chardet",
    "conllu",
    "lxml",
    "markdown-it-py",
    "pypdfium2",
    "pyreadstat",
    "python-calamine",
    "striprtf",
    "unicode-rbnf",
    "trafilatura",
)
_QUICK_TO_READ = 64 << 20  # bytes, of which each file counts for at least a thousandth
_SYSTEM_FILES = {"__macosx", "thumbs.db", "desktop.ini", "icon\r"}
_METADATA_TABLES = {f"metadata.{kind}" for kind in ("csv", "tsv", "xlsx", "ods", "jsonl")}


@dataclass(frozen=True, eq=False)
class PackedTable:
    """A table named metadata in an archive, with the names of all the archive's files."""

    name: str
    data: bytes
    file_names: list[str]


@dataclass(frozen=True, slots=True)
class SourceFile:
    """`name` is the path within the source. `problem` says why the file cannot be read."""

    path: str
    name: str
    source: str
    size: int = 0
    stamp: str = ""
    problem: str = ""
    is_source: bool = False  # chosen itself, as opposed to found in a folder or an archive
    tables: tuple[PackedTable, ...] = ()  # those of the archives that it is in

    def member(self, name: str, size: int, *, is_source: bool = False) -> "SourceFile":
        """A file inside this archive."""
        return SourceFile(
            self.path, name, self.source, size, self.stamp, "", is_source, self.tables
        )


def is_hidden(name: str) -> bool:
    """What operating systems and office programs leave beside the user's files."""
    return name.startswith((".", "~$")) or name.lower() in _SYSTEM_FILES


def is_metadata_table(name: str) -> bool:
    """Whether a file is called metadata, in any case, with a table's ending such as .csv."""
    return name.rpartition("/")[2].lower() in _METADATA_TABLES


def printable(name: str) -> str:
    """A file name as text, even if its bytes are in no encoding that the locale knows."""
    return os.fsencode(name).decode("utf-8", "replace")


def _file(path: str, name: str, source: str, status: os.stat_result) -> SourceFile:
    stamp = f"{status.st_mtime_ns}:{status.st_ctime_ns}"
    return SourceFile(path, printable(name), source, status.st_size, stamp)


def _walk(root: Path, source: str, monitor: Monitor) -> Iterator[SourceFile]:
    waiting = [(str(root), "")]
    while waiting:
        monitor.progress("Listing files")
        folder, prefix = waiting.pop()
        try:
            entries = [entry for entry in os.scandir(folder) if not is_hidden(entry.name)]
        except OSError as error:
            yield SourceFile(folder, printable(prefix), source, problem=error.strerror or "")
            continue
        for entry in entries:
            name, problem = prefix + entry.name, ""
            if entry.is_symlink() and not Path(os.path.realpath(entry)).is_relative_to(root):
                problem = "it is a link to a place outside the folder"
            elif entry.is_dir(follow_symlinks=False):
                if not entry.name.endswith(SUFFIX):
                    waiting.append((entry.path, f"{name}/"))
            elif entry.is_file():
                yield _file(entry.path, name, source, entry.stat())
            else:
                problem = "it is not an ordinary file"
            if problem:
                yield SourceFile(entry.path, printable(name), source, problem=problem)


def list_files(sources: Sequence[Path], monitor: Monitor) -> list[SourceFile]:
    """Sources in the order given, and each one's files sorted by path. Paths are resolved."""
    files = []
    labels = made_distinct(printable(source.name) for source in sources)
    for source, label in zip(sources, labels, strict=True):
        try:
            status = source.stat()
        except OSError as error:
            raise ExplorerError(describe_os_error(error)) from None
        if source.is_dir():
            files += sorted(_walk(source, label, monitor), key=lambda file: file.name.split("/"))
        elif source.is_file():
            files.append(replace(_file(str(source), source.name, label, status), is_source=True))
        else:
            raise ExplorerError(f"{source} is not an ordinary file or a folder.")
    return files


def stamp_of(files: Sequence[SourceFile]) -> str:
    """Changes when a file is touched, whether or not its text does."""
    state = [(file.source, file.name, file.size, file.stamp) for file in files]
    return hashlib.sha256(ascii(state).encode()).hexdigest()[:24]


def is_stamp_enough(files: Sequence[SourceFile]) -> bool:
    """Windows cannot tell a file that was replaced at the same size and time, so read a few."""
    cost = sum(max(file.size, _QUICK_TO_READ // 1000) for file in files)
    return HAS_CHANGE_TIME or cost > _QUICK_TO_READ


def digest_of(files: Sequence[SourceFile]) -> str:
    """Their size, a checksum of their content, and one of which name has which content."""

    def content(file: SourceFile) -> str:
        try:
            return file.problem or read_checksum(file.path)
        except OSError:
            return "unreadable"

    sums = list(map(content, files))
    named = [(file.source, file.name, own) for file, own in zip(files, sums, strict=True)]
    parts = (checksum(ascii(each).encode()) for each in (sorted(sums), named))
    return "-".join([str(sum(file.size for file in files)), *parts])


def size_part(digest: str) -> int:
    """The bytes of the sources that have this digest, or 0 if it does not say."""
    size = digest.partition("-")[0]
    return int(size) if size.isdecimal() else 0


def content_part(digest: str) -> str:
    """A digest of sources without its last part, so that the files' names do not count."""
    return digest.rpartition("-")[0]


def reader_version() -> str:
    """Changes with the code that reads files."""
    return code_checksum(("formats",), _READING_LIBRARIES)
