"""Writing documents as CoNLL-U, vertical text, JSON Lines or a folder of texts."""

import json
import re
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from explorer.algorithms.arrays import bounds_of, even_shards, positions_in
from explorer.corpus.fields import unused_name
from explorer.corpus.index import Index
from explorer.corpus.parts.stored import ASIDE, END, START, Part, ranges_of
from explorer.corpus.parts.view import BETWEEN_STRETCHES
from explorer.corpus.subcorpus import Subcorpus
from explorer.errors import ExplorerError, listing
from explorer.files import draft_of, patiently, replacing
from explorer.formats.annotated.writing import (
    Written,
    conllu_lines,
    vertical_header,
    vertical_lines,
)
from explorer.formats.contents import Markup
from explorer.formats.decoding import with_line_feeds
from explorer.formats.preparing.markup import VERBATIM, without_markup
from explorer.formats.record_files import kind_of
from explorer.monitor import Monitor

CORPUS_KINDS = {".conllu": "CoNLL-U", ".vrt": "Vertical text", ".jsonl": "JSON Lines"}

Document = tuple[int, bytes, dict[str, Any]]


def _documents(subcorpus: Subcorpus, monitor: Monitor) -> Iterator[Document]:
    columns = {"id": subcorpus.index.metadata.ids} | {
        f.name: f.values for f in subcorpus.corpus.fields()
    }
    for shard in even_shards(len(subcorpus), 256):
        rows = subcorpus.documents[shard]
        values = {name: column.take(rows).to_pylist() for name, column in columns.items()}
        for place, row in enumerate(rows.tolist()):
            monitor.progress("Writing documents", shard.start + place, len(subcorpus))
            fields = {name: cells[place] for name, cells in values.items()}
            yield row, subcorpus.index.text_of(row), fields


def _parts_in(index: Index, row: int) -> list[Part]:
    """The stored parts in a document or a unit, cut to its stretches, in bytes of its own text."""
    _, starts, ends = index.stretches_of(np.array([row]))
    origins = starts - bounds_of(ends - starts + len(BETWEEN_STRETCHES))[:-1]
    parts: list[Part] = []
    for kind, table in index.whole.stored_parts.items():
        low, high = ranges_of(table)
        firsts, lasts = np.searchsorted(high, starts), np.searchsorted(low, ends, "right")
        rows, own = positions_in(firsts, lasts), np.repeat(np.arange(len(starts)), lasts - firsts)
        cut = np.maximum(low[rows], starts[own]), np.minimum(high[rows], ends[own])
        is_inside = (cut[0] < cut[1]) | (low[rows] == high[rows])
        rows, (begins, stops) = (
            rows[is_inside],
            ((e - origins[own])[is_inside].tolist() for e in cut),
        )
        cells = {n: v.take(rows).to_pylist() for n, v in table.items() if n not in (START, END)}
        for place in range(len(rows)):
            if place and rows[place] == rows[place - 1]:  # it goes on after text that is left out
                parts[-1] = parts[-1]._replace(end=stops[place])
            else:
                attributes = {n: values[place] for n, values in cells.items() if values[place]}
                parts.append(Part(kind, begins[place], stops[place], attributes))
    return parts


def _notes(suffix: str, subcorpus: Subcorpus) -> list[str]:
    """What the format cannot hold."""
    index, notes = subcorpus.index, []
    has_tokens = suffix in (".conllu", ".vrt")
    if index.annotated.any() and not has_tokens:
        notes.append("The source's own tokens and tags are kept only by CoNLL-U and vertical text.")
    if suffix != ".vrt" and (kinds := [k for k in index.whole.stored_parts if k != ASIDE]):
        notes.append(f"Only vertical text keeps the source's parts: {listing(kinds)}.")
    if (
        not has_tokens
        and index.whole.has_asides(*index.stretches_of(subcorpus.documents)[1:]).any()
    ):
        notes.append(
            "The texts include labels, directions or notices, which will be counted if they are "
            "read again. CoNLL-U and vertical text keep them uncounted."
        )
    return notes


def _json_line(record: dict[str, Any]) -> str:
    return json.dumps(record, ensure_ascii=False, default=str)


def _verbatim(text: str, markup: Markup) -> dict[str, bool]:
    """The mark for a text that a reader would otherwise take to hold markup."""
    return {VERBATIM: True} if without_markup(text, markup)[1] else {}


def _lines(suffix: str, subcorpus: Subcorpus, monitor: Monitor) -> Iterator[str]:
    if suffix == ".vrt":
        yield vertical_header(subcorpus.index.layers.primary())
    for row, text, fields in _documents(subcorpus, monitor):
        if suffix == ".jsonl":
            own = text.decode()
            yield _json_line(fields | {"text": own} | _verbatim(own, "html"))
        else:
            parts = _parts_in(subcorpus.index, row) if suffix == ".vrt" else []
            document = Written.of(text, subcorpus.index.annotation(row), fields, parts)
            yield from (vertical_lines if suffix == ".vrt" else conllu_lines)(document)


def _file_name(place: int, total: int, name: str) -> str:
    """Numbered, so that the files sort in the corpus's order and no id can leave the folder."""
    plain = re.sub(r"[^\w-]+", "_", name.removesuffix(".txt")).strip("_")[:50]
    return f"{place:0{len(str(total))}}_{plain}"


def _write_folder(folder: Path, subcorpus: Subcorpus, monitor: Monitor) -> None:
    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise ExplorerError(f"{folder} is not empty. Choose a new or an empty folder.")
    draft = draft_of(folder)
    try:
        draft.mkdir()
        with (draft / "metadata.jsonl").open("w", encoding="utf-8", newline="\n") as table:
            for place, (_, text, fields) in enumerate(_documents(subcorpus, monitor), start=1):
                own = with_line_feeds(text.decode())
                # A .text file is never taken for an export of many records.
                ending = ".text" if kind_of(own) else ".txt"
                name = _file_name(place, len(subcorpus), fields["id"]) + ending
                (draft / name).write_bytes(text)
                key = unused_name("file", set(map(str.casefold, fields)))
                print(_json_line({key: name} | fields | _verbatim(own, "entities")), file=table)
        if folder.exists():
            folder.rmdir()
        patiently(draft.rename, folder)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def write_corpus(path: Path, subcorpus: Subcorpus, monitor: Monitor) -> list[str]:
    """A name with no suffix makes a folder. Returns notes on what the format cannot hold."""
    suffix = "" if path.is_dir() else path.suffix.lower()
    if suffix in CORPUS_KINDS:
        with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="\n") as file:
            file.writelines(f"{line}\n" for line in _lines(suffix, subcorpus, monitor))
    elif not suffix:
        _write_folder(path, subcorpus, monitor)
    else:
        kinds = ", ".join(CORPUS_KINDS)
        raise ExplorerError(f"{path.name}: a corpus is written as {kinds}, or as a folder.")
    return _notes(suffix, subcorpus)
