"""What keywords are compared with, when it is not part of the same corpus."""

import hashlib
import re
from pathlib import Path
from typing import Any

import numpy as np

from explorer.algorithms.arrays import Ints
from explorer.algorithms.strings import Strings, encoded
from explorer.corpus.folder import is_corpus, read_manifest
from explorer.corpus.options import FilePath, ReadOptions
from explorer.errors import ExplorerError
from explorer.formats.columns import cell_text
from explorer.formats.contents import Cell, Unreadable
from explorer.formats.readers import read_file
from explorer.formats.sources import fingerprint, list_files
from explorer.monitor import Monitor
from explorer.project.teaching import PREFIX, resolve_source

_COUNT_HEADING = re.compile(r"(raw[ _]?)?(count|freq(uency)?|f|n|hits|occurrences)", re.IGNORECASE)
_COUNT = re.compile(r"\d+|\d{1,3}([,. \u00a0]\d{3})+")


class SourcePath(FilePath):
    """Another corpus, which the cache knows by the state of its files."""

    metavar = "SOURCE"

    def read(self, given: Any) -> str:
        return str(given) if str(given).startswith(PREFIX) else super().read(given)

    def identity(self, value: Any) -> Any:
        if not value:
            return value
        path = resolve_source(Path(value)).resolve()
        if is_corpus(path):
            work = path / "work" / "work.json"
            excluded = hashlib.sha256(work.read_bytes()).hexdigest() if work.exists() else ""
            return [value, read_manifest(path).current.index, excluded]
        return [value, fingerprint(list_files([path], Monitor()))]


def _columns(path: str) -> dict[str, list[Cell]]:
    is_text = Path(path).suffix.lower() in ("", ".txt")
    contents = read_file(Path(path).name, path, ReadOptions(read_as="tsv" if is_text else ""))
    if isinstance(contents, Unreadable):
        raise ExplorerError(f"Could not read the frequency list {path}: {contents}.")
    if len(contents.headings) == 1:  # a word and its count, with a space between
        text = read_file("list.txt", path, ReadOptions())
        rows = [
            line.split()
            for line in ([] if isinstance(text, Unreadable) else text.texts[0].split("\n"))
        ]
        pairs = [
            row[::-1] if row[0].isdigit() and not row[1].isdigit() else row
            for row in rows
            if len(row) == 2
        ]
        pairs = pairs[1:] if pairs and not pairs[0][1].isdigit() else pairs
        return {"item": [word for word, _ in pairs], "count": [count for _, count in pairs]}
    return {contents.text_heading: list(contents.texts)} | contents.columns


def read_frequency_list(path: str) -> tuple[list[str], Ints]:
    """The items and counts of a table. A column of ranks is not taken for the counts."""
    (_, items), *others = _columns(path).items()
    texts = {heading: [cell_text(cell).strip() for cell in cells] for heading, cells in others}
    whole = {
        heading: np.array([int(re.sub(r"\D", "", text)) for text in column], np.int64)
        for heading, column in texts.items()
        if column and all(map(_COUNT.fullmatch, column))
    }
    named = [heading for heading in whole if _COUNT_HEADING.fullmatch(heading)]
    unnamed = [h for h, counts in whole.items() if len(counts) < 2 or (np.diff(counts) <= 0).any()]
    if not named and len(unnamed) != 1:
        raise ExplorerError(
            f"{path} needs a column of words, and one of whole numbers headed count."
        )
    # An apostrophe before - or = is how this program's own CSV keeps them from being formulas.
    words = [re.sub(r"^'(?=[=+@-])", "", cell_text(item).strip()) for item in items]
    return words, whole[(named or unnamed)[0]]


def summed(items: Strings, counts: Ints) -> tuple[Strings, Ints]:
    """Rows that fold to one item, added up."""
    ids, distinct = encoded(items)
    return distinct, np.bincount(ids, counts, len(distinct)).astype(np.int64)
