"""What keywords are compared with, when it is not part of the same corpus."""

import re
from pathlib import Path
from typing import Any

import numpy as np

from explorer.algorithms.arrays import Ints
from explorer.algorithms.strings import Strings, encoded
from explorer.corpus.options import FilePath, ReadOptions
from explorer.errors import ExplorerError
from explorer.formats.columns import cell_text
from explorer.formats.contents import Cell, Contents, Unreadable
from explorer.formats.readers import read_file
from explorer.project.inputs import inputs_of, state_of
from explorer.project.teaching import PREFIX, resolve_source

_COUNT_HEADING = re.compile(r"(raw[ _]?)?(count|freq(uency)?|f|n|hits|occurrences)", re.IGNORECASE)
_ITEM_HEADING = re.compile(
    r"(word|item|token|lemma|term|type|form|n-?gram|keyword)s?", re.IGNORECASE
)
# No full stops, since 600.123 may as well be a rate.
_COUNT = re.compile(r"\d{1,15}|\d{1,3}([, \u00a0]\d{3}){1,4}")


class SourcePath(FilePath):
    """Another corpus, which the cache knows by the state of its files."""

    metavar = "SOURCE"

    def read(self, given: Any) -> str:
        return str(given) if str(given).startswith(PREFIX) else super().read(given)

    def identity(self, value: Any) -> Any:
        if not value:
            return value
        return [value, state_of(resolve_source(Path(value)).resolve())]

    def paths(self, value: Any) -> list[Path]:
        return inputs_of(resolve_source(Path(value)).resolve()) if value else []


def _read(path: str, read_as: str) -> Contents:
    contents = read_file(Path(path).name, path, ReadOptions(read_as=read_as))
    if isinstance(contents, Unreadable):
        raise ExplorerError(f"Could not read the frequency list {path}: {contents}.")
    return contents


def _spaced_columns(text: str) -> dict[str, list[str]]:
    """Lines of an item and its count, in one order throughout, perhaps under a heading."""
    lines = [line.split() for line in text.split("\n") if line.strip()]
    lines = lines[1:] if lines and not any(map(_COUNT.fullmatch, lines[0])) else lines
    for count, item in ((-1, slice(-1)), (0, slice(1, None))):
        if all(len(line) > 1 and _COUNT.fullmatch(line[count]) for line in lines):
            return {
                "item": [" ".join(line[item]) for line in lines],
                "count": [line[count] for line in lines],
            }
    return {}


def _columns(path: str) -> dict[str, list[str]]:
    is_text = Path(path).suffix.lower() in ("", ".txt")
    if is_text and "\t" not in (text := _read(path, "txt").texts[0]):
        return _spaced_columns(text)
    table = _read(path, "tsv" if is_text else "")
    every: dict[str, list[Cell]] = {table.text_heading: table.texts} | table.columns
    return {
        heading: [cell_text(cell).strip() for cell in every[heading]] for heading in table.headings
    }


def read_frequency_list(path: str) -> tuple[list[str], Ints]:
    """Columns go by their headings; else the items are the most varied, and ranks are no counts."""
    columns = _columns(path)
    whole = {
        heading: np.array([int(re.sub(r"\D", "", text)) for text in column], np.int64)
        for heading, column in columns.items()
        if column and all(map(_COUNT.fullmatch, column)) and not _ITEM_HEADING.fullmatch(heading)
    }
    named = [heading for heading in whole if _COUNT_HEADING.fullmatch(heading)]
    unnamed = [h for h, counts in whole.items() if len(whole) == 1 or (np.diff(counts) <= 0).any()]
    texts = [heading for heading in columns if heading not in whole]
    if (
        not texts
        or not (named or len(unnamed) == 1)
        or (not named and unnamed[0].lower() == "rank")
    ):
        raise ExplorerError(
            f"{path} needs a column of words, and one of whole numbers headed count."
        )
    best = max(
        texts,
        key=lambda h: (bool(_ITEM_HEADING.fullmatch(h)), len(set(filter(_has_letter, columns[h])))),
    )
    return columns[best], whole[(named or unnamed)[0]]


def _has_letter(text: str) -> bool:
    return any(map(str.isalpha, text))


def summed(items: Strings, counts: Ints) -> tuple[Strings, Ints]:
    """Rows that fold to one item, added up."""
    ids, distinct = encoded(items)
    return distinct, np.bincount(ids, counts, len(distinct)).astype(np.int64)
