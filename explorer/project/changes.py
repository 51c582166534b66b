"""Recording what a new reading changed: a row for each document that is not as it was."""

from dataclasses import replace
from os.path import commonprefix
from pathlib import Path
from typing import Any, Literal

import numpy as np
import pyarrow as pa

from explorer.algorithms.arrays import Ints, is_in
from explorer.algorithms.strings import among, strings
from explorer.corpus.keys import KeyFinder, new_keys
from explorer.corpus.matching.pairing import Pairs, codes_of
from explorer.corpus.matching.reading import FILE, ReadDocuments, as_text
from explorer.corpus.storage import DAMAGE, Columns, packed, read_packed
from explorer.errors import listing
from explorer.files import write_file
from explorer.project.known import Earlier, Known, write_gone

Kind = Literal["doubtful", "edited", "new", "gone"]
KINDS: tuple[Kind, ...] = ("doubtful", "edited", "new", "gone")
_FILE = "changes.arrow"
_EXCERPT, _LEAD = 400, 120  # characters, and those before the first difference
_SHOWN_CELLS = 6


def _excerpt(text: str, start: int) -> str:
    part = text[start : start + _EXCERPT]
    return ("…" if start else "") + part + ("…" if start + _EXCERPT < len(text) else "")


def _side(documents: ReadDocuments, rows: Ints) -> tuple[list[str], list[str], list[str]]:
    shown = [(n, v.take(rows).to_pylist()) for n, v in documents.cells.items() if n.isprintable()]
    cells = [
        ", ".join(
            f"{n}: {own[row]}"[:60] for n, own in shown[:_SHOWN_CELLS] if own[row] is not None
        )
        for row in range(len(rows))
    ]
    return documents.ids.take(rows).to_pylist(), cells, documents.texts(rows).to_pylist()


def _rows(kind: Kind, old: ReadDocuments | None, new: ReadDocuments | None, keys: Pairs) -> Columns:
    """`keys` are each row's earlier and present key."""
    rows, blank = np.arange(len(keys.old)), ([""] * len(keys.old),) * 3
    before, now = (blank if side is None else _side(side, rows) for side in (old, new))
    texts = list(zip(before[2], now[2], strict=True))
    starts = [
        0 if max(map(len, t)) <= _EXCERPT else max(len(commonprefix(t)) - _LEAD, 0) for t in texts
    ]
    columns = {
        "kind": strings([kind] * len(rows)),
        "key": pa.array(keys.new),
        "former": pa.array(keys.old),
    }
    for prefix, (ids, cells, own) in (("old", before), ("new", now)):
        columns |= {f"{prefix}_id": strings(ids), f"{prefix}_cells": strings(cells)}
        columns[f"{prefix}_text"] = strings(map(_excerpt, own, starts))
    return columns


def read_changes(index: Path) -> tuple[Columns, Any] | None:
    """It can be done without, so a damaged one counts as none."""
    try:
        return read_packed(index / _FILE)
    except DAMAGE:
        return None


def _where(columns: Columns, kept: np.ndarray) -> Columns:
    return {name: column.filter(kept) for name, column in columns.items()}


def _details(old: ReadDocuments, new: ReadDocuments, both: Pairs) -> list[str]:
    """What has changed in the documents that both have, apart from their text."""

    def differing(before: pa.Array, now: pa.Array) -> int:
        codes = codes_of(as_text(before.take(both.old)), as_text(now.take(both.new)))
        return int(np.count_nonzero(codes[0] != codes[1]))

    before, now = ([name for name in side.cells if name != FILE] for side in (old, new))
    counts = {name: differing(old.cells[name], new.cells[name]) for name in before if name in now}
    counts = {"id": differing(old.names, new.names)} | counts
    lists = {
        "Changed cells": [f"{name} ({count:,})" for name, count in counts.items() if count],
        "New fields": [name for name in now if name not in before],
        "Fields that are gone": [name for name in before if name not in now],
    }
    return [
        f"{title}: {listing(names)}." for title, names in lists.items() if names and old.sizes.any()
    ]


def _since(
    index: Path, before: Earlier, new: ReadDocuments, known: Known
) -> tuple[list[Columns], list[str]]:
    old = before.documents
    rows = KeyFinder(old.keys).rows(new.keys)
    both = Pairs(rows, np.arange(len(new))).where(rows >= 0)
    edited = both.where(
        (old.read_hashes[both.old] != new.read_hashes[both.new])
        & (old.text_hashes[both.old] != new.text_hashes[both.new])
    )
    fresh = new.take(np.flatnonzero(rows < 0))
    gone = old.take(np.flatnonzero(~is_in(old.keys, new.keys)))
    was, formers = old.take(edited.old), new_keys(len(edited.old))
    if len(was):
        # Should the user say that one is another document, its work then has somewhere to wait.
        has_work = np.flatnonzero(is_in(was.keys, known.worked))
        write_gone(index.parent, replace(was, keys=formers).take(has_work), before.sequence)
    return [
        _rows("edited", was, new.take(edited.new), Pairs(formers, was.keys)),
        _rows("new", None, fresh, Pairs(np.full(len(fresh), -1), fresh.keys)),
        _rows("gone", gone, None, Pairs(gone.keys, np.full(len(gone), -1))),
    ], _details(old, new, both)


def record_changes(
    index: Path,
    new: ReadDocuments,
    doubts: Pairs,
    known: Known,
    before: Earlier | None,
    *,
    is_copy: bool,
) -> None:
    """Beside the reading `before`. Doubts of earlier readings stay until they are settled.

    A copy with other tokens has the record of its original.
    """
    parts, details = _since(index, before, new, known) if before else ([], [])
    about = {"index": index.name, "details": details}
    if is_copy and before and before.reading and not any(len(part["key"]) for part in parts):
        columns, about = read_changes(index.parent / before.reading.index) or (parts[0], about)
        parts = [_where(columns, ~among(columns["kind"], ["doubtful"]))]
    doubts = doubts.where(np.isin(doubts.old, known.worked)) if len(doubts.old) else doubts
    for each in known.earlier:
        rows = KeyFinder(each.documents.keys).rows(doubts.old) if len(doubts.old) else doubts.old
        own, doubts = doubts.where(rows >= 0), doubts.where(rows < 0)
        sides = each.documents.take(rows[rows >= 0]), new.take(own.new)
        parts.append(_rows("doubtful", *sides, Pairs(own.old, new.keys[own.new])))
        if each.reading and (last := read_changes(index.parent / each.reading.index)):
            stands = np.isin(last[0]["key"], new.keys) & ~np.isin(last[0]["former"], new.keys)
            parts.append(_where(last[0], stands & among(last[0]["kind"], ["doubtful"])))
    if parts or known.notes:
        parts.append(_rows("new", None, None, Pairs(new.keys[:0], new.keys[:0])))
        columns = {name: pa.concat_arrays([part[name] for part in parts]) for name in parts[0]}
        write_file(index / _FILE, packed(columns, about | {"notes": known.notes}))
