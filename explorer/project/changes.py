"""What a new reading changed, and the user's word on the matches that are in doubt."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from os.path import commonprefix
from pathlib import Path
from typing import Any, Literal

import numpy as np
import pyarrow as pa

from explorer.algorithms.arrays import Ints
from explorer.algorithms.strings import among, as_numpy, strings
from explorer.corpus.keys import KeyFinder, new_keys
from explorer.corpus.matching.pairing import Pairs
from explorer.corpus.matching.reading import Documents
from explorer.corpus.storage import DAMAGE, Columns, packed, read_packed
from explorer.errors import counted
from explorer.files import write_file
from explorer.project import work
from explorer.project.catalogue import Catalogue
from explorer.project.known import Earlier, Known, keys_with_work, write_gone
from explorer.project.snapshots import CorpusRef

Kind = Literal["doubtful", "edited", "new", "gone"]
KINDS: tuple[Kind, ...] = ("doubtful", "edited", "new", "gone")
_FILE = "changes.arrow"
_EXCERPT, _LEAD = 400, 120  # characters, and those before the first difference
_SHOWN_CELLS = 6


@dataclass(frozen=True)
class Change:
    """A document as it was and as it is: an id, some cells and some text, of either or both.

    `key` is the document's now. `former` is that of the earlier one or, for an edited document,
    the key that its work goes to if the user says that it is another.
    """

    kind: Kind
    key: int
    former: int
    old_id: str
    old_cells: str
    old_text: str
    new_id: str
    new_cells: str
    new_text: str


@dataclass(frozen=True)
class Summary:
    """Since the reading before. `doubtful` counts the documents that wait for an answer."""

    kept: int = 0
    edited: int = 0
    new: int = 0
    gone: int = 0
    doubtful: int = 0
    is_fresh: bool = False  # found by this index's own import
    notes: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.edited or self.new or self.gone or self.doubtful)

    def __str__(self) -> str:
        others = [f"{n:,} {kind}" for kind in KINDS[1:] if (n := getattr(self, kind))]
        return ", ".join([f"{counted(self.kept, 'document')} kept", *others])


def _excerpt(text: str, start: int) -> str:
    part = text[start : start + _EXCERPT]
    return ("…" if start else "") + part + ("…" if start + _EXCERPT < len(text) else "")


def _side(documents: Documents, rows: Ints) -> tuple[list[str], list[str], list[str]]:
    shown = [(n, v.take(rows).to_pylist()) for n, v in documents.cells.items() if n.isprintable()]
    cells = [
        ", ".join(
            f"{n}: {own[row]}"[:60] for n, own in shown[:_SHOWN_CELLS] if own[row] is not None
        )
        for row in range(len(rows))
    ]
    return documents.ids.take(rows).to_pylist(), cells, documents.texts(rows).to_pylist()


def _rows(kind: Kind, old: Documents | None, new: Documents | None, keys: Pairs) -> Columns:
    """`keys` are what `Change` calls former and key."""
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


def _read(index: Path) -> tuple[Columns, Any] | None:
    """It can be done without, so a damaged one counts as none."""
    try:
        return read_packed(index / _FILE)
    except DAMAGE:
        return None


def _where(columns: Columns, kept: np.ndarray) -> Columns:
    return {name: column.filter(kept) for name, column in columns.items()}


def _since(index: Path, before: Earlier, new: Documents, known: Known) -> list[Columns]:
    old = before.documents
    rows = KeyFinder(old.keys).rows(new.keys)
    both = Pairs(rows, np.arange(len(new))).where(rows >= 0)
    edited = both.where(
        (old.read_hashes[both.old] != new.read_hashes[both.new])
        & (old.text_hashes[both.old] != new.text_hashes[both.new])
    )
    fresh, gone = (
        new.take(np.flatnonzero(rows < 0)),
        old.take(np.flatnonzero(~np.isin(old.keys, new.keys))),
    )
    was, formers = old.take(edited.old), new_keys(len(edited.old))
    if len(was):
        # Should the user say that one is another document, its work then has somewhere to wait.
        has_work = np.flatnonzero(np.isin(was.keys, known.worked))
        write_gone(index.parent, replace(was, keys=formers).take(has_work), before.sequence)
    return [
        _rows("edited", was, new.take(edited.new), Pairs(formers, was.keys)),
        _rows("new", None, fresh, Pairs(np.full(len(fresh), -1), fresh.keys)),
        _rows("gone", gone, None, Pairs(gone.keys, np.full(len(gone), -1))),
    ]


def record_changes(
    index: Path, new: Documents, doubts: Pairs, known: Known, before: Earlier | None
) -> None:
    """Beside the reading `before`. Doubts of earlier readings stay until they are settled."""
    parts = _since(index, before, new, known) if before else []
    edited, fresh, gone = (len(part["key"]) for part in parts) if parts else (0, 0, 0)
    about: dict[str, object] = {
        "index": index.name,
        "counts": [len(new) - edited - fresh, edited, fresh, gone],
    }
    if not (edited or fresh or gone) and before and before.reading:
        last = _read(index.parent / before.reading.index)
        parts, about = (
            ([_where(last[0], ~among(last[0]["kind"], ["doubtful"]))], last[1])
            if last
            else ([], about)
        )
    doubts = doubts.where(np.isin(doubts.old, known.worked)) if len(doubts.old) else doubts
    for each in known.earlier:
        rows = KeyFinder(each.documents.keys).rows(doubts.old) if len(doubts.old) else doubts.old
        own, doubts = doubts.where(rows >= 0), doubts.where(rows < 0)
        sides = each.documents.take(rows[rows >= 0]), new.take(own.new)
        parts.append(_rows("doubtful", *sides, Pairs(own.old, new.keys[own.new])))
        if each.reading and (last := _read(index.parent / each.reading.index)):
            stands = np.isin(last[0]["key"], new.keys) & ~np.isin(last[0]["former"], new.keys)
            parts.append(_where(last[0], stands & among(last[0]["kind"], ["doubtful"])))
    if parts or known.notes:
        parts.append(_rows("new", None, None, Pairs(new.keys[:0], new.keys[:0])))
        columns = {name: pa.concat_arrays([part[name] for part in parts]) for name in parts[0]}
        write_file(index / _FILE, packed(columns, about | {"notes": known.notes}))


def _answered(ref: CorpusRef, catalogue: Catalogue) -> set[tuple[int, int]]:
    settled = work.stored_or_nothing(ref, catalogue.settled)
    return (
        set(zip(*(column.to_pylist() for column in settled.values()), strict=True))
        if settled
        else set()
    )


def _open_rows(ref: CorpusRef, columns: Columns, kind: Kind) -> Ints:
    """Without those that the user has answered, and doubts on which no work hangs."""
    rows = np.flatnonzero(among(columns["kind"], [kind]))
    if kind in ("new", "gone") or not len(rows):
        return rows
    catalogue = ref.files.latest().catalogue
    formers, keys = (as_numpy(columns[name])[rows] for name in ("former", "key"))
    seen, is_open = _answered(ref, catalogue), np.ones(len(rows), bool)
    for place, pair in enumerate(zip(formers.tolist(), keys.tolist(), strict=True)):
        is_open[place] = pair not in seen
        seen.add(pair)
    if kind == "doubtful":
        is_open &= np.isin(
            formers, keys_with_work(ref.folder, catalogue, sorted(catalogue.files()))
        )
    return rows[is_open]


def summary(ref: CorpusRef) -> Summary:
    if (stored := _read(ref.folder / ref.index)) is None:
        return Summary()
    columns, about = stored
    doubtful = len(columns["key"].take(_open_rows(ref, columns, "doubtful")).unique())
    kept, edited, new, gone = about["counts"]
    return Summary(
        kept, edited, new, gone, doubtful, about["index"] == ref.index, tuple(about["notes"])
    )


def list_changes(ref: CorpusRef, kind: Kind, most: int | None = None) -> list[Change]:
    if (stored := _read(ref.folder / ref.index)) is None:
        return []
    rows = _open_rows(ref, stored[0], kind)[:most]
    return [Change(**row) for row in pa.table(stored[0]).take(rows).to_pylist()]


def _moved(keys: Ints, moves: dict[int, int], *, once_each: bool) -> Ints:
    """Where a document has a value of its own already, that stays and the other is kept apart."""
    sources, targets = (np.array(list(side), np.int64) for side in (moves, moves.values()))
    is_free = ~np.isin(targets, keys) if once_each else np.ones(len(moves), bool)
    places = KeyFinder(sources[is_free]).rows(keys)
    return np.where(places < 0, keys, np.append(targets[is_free], -1)[places])


def _move_work(ref: CorpusRef, catalogue: Catalogue, moves: dict[int, int]) -> None:
    def moved(file: str, *, once_each: bool = True) -> str:
        columns = work.stored_or_nothing(ref, file)
        if (
            columns is None
            or "key" not in columns
            or not np.isin(columns["key"], list(moves)).any()
        ):
            return file
        keys = _moved(as_numpy(columns["key"]), moves, once_each=once_each)
        return ref.files.store(columns | {"key": pa.array(keys)})

    for table in (catalogue.fields, catalogue.selections, catalogue.run_columns):
        table.update({name: moved(file) for name, file in table.items()})
    catalogue.excluded, catalogue.removed = moved(catalogue.excluded), moved(catalogue.removed)
    catalogue.codes = moved(catalogue.codes, once_each=False)
    catalogue.rules = [replace(rule, file=moved(rule.file)) for rule in catalogue.rules]
    for query, marks in catalogue.judgements.items():
        keys = _moved(np.array(list(map(int, marks)), np.int64), moves, once_each=True)
        catalogue.judgements[query] = dict(
            zip(map(str, keys.tolist()), marks.values(), strict=True)
        )


def settle(ref: CorpusRef, changes: Sequence[Change], is_same: bool) -> None:
    """Say of doubtful or edited documents whether each is the earlier one, and so has its work."""
    moves: dict[int, int] = {}
    taken: set[int] = set()
    for change in changes:
        if change.kind == "edited" and not is_same:
            moves[change.key] = change.former
        elif change.kind == "doubtful" and is_same and not {change.former, change.key} & taken:
            moves[change.former] = change.key
            taken |= {change.former, change.key}
    answer = "the same" if is_same else "different"
    with ref.files.editing(f"Marked {counted(len(changes), 'pair')} as {answer}") as catalogue:
        if moves:
            _move_work(ref, catalogue, moves)
        # A document is only one of the earlier ones, so its other doubts end too.
        rivals = [c for c in list_changes(ref, "doubtful") if {c.former, c.key} & taken]
        pairs = _answered(ref, catalogue) | {(c.former, c.key) for c in (*changes, *rivals)}
        formers, keys = np.array(sorted(pairs), np.int64).reshape(-1, 2).T
        catalogue.settled = ref.files.store({"former": pa.array(formers), "now": pa.array(keys)})
