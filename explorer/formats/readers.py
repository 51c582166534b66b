"""Which reader takes which file."""

from collections.abc import Callable
from importlib import import_module
from pathlib import PurePath

from explorer.corpus.options import ReadOptions
from explorer.formats.contents import Contents, Unreadable

Reader = Callable[[bytes, ReadOptions], Contents]

# By name, so that a format's libraries load only when a file needs them.
_READERS = {
    "plain_text:read": ["", ".txt", ".text"],
    "delimited:read_csv": [".csv"],
    "delimited:read_tsv": [".tsv", ".tab"],
    "json_records:read_lines": [".jsonl", ".ndjson"],
}
_BY_SUFFIX = {suffix: reader for reader, suffixes in _READERS.items() for suffix in suffixes}
SUFFIXES = [suffix for suffix in _BY_SUFFIX if suffix]


def reader_for(name: str) -> Reader:
    suffix = PurePath(name).suffix.lower()
    # The "suffix" of letter.1802 or of "Mr. Smith" is part of its name.
    suffix = suffix if suffix[1:].isalnum() and not suffix[1:].isdigit() else ""
    if suffix not in _BY_SUFFIX:
        raise Unreadable(f"{suffix} files are not a kind that can be read")
    module, function = _BY_SUFFIX[suffix].split(":")
    reader: Reader = getattr(import_module(f"explorer.formats.{module}"), function)
    return reader
