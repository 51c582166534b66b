"""The user's fields as they were before an edit, and putting them back."""

from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa

from explorer.corpus.storage import map_table
from explorer.errors import ExplorerError
from explorer.project.work_files import column_path, editing, read_catalogue, write_column

Columns = dict[str, tuple[str, pa.Array, pa.Array]]  # by name: the stored name, keys and values


@dataclass(frozen=True, eq=False)
class FieldEdit:
    """`after` has the stored name of each field that changed, or None if it was deleted."""

    before: Columns
    after: dict[str, str | None]


def fields_now(folder: Path) -> Columns:
    """They are mapped, and so outlast their files."""
    return {
        name: (stored, table["key"], table["value"])
        for name, stored in read_catalogue(folder).fields.items()
        for table in [map_table(column_path(folder, "field", stored))]
    }


def edit_since(folder: Path, before: Columns) -> FieldEdit | None:
    old, now = {name: own[0] for name, own in before.items()}, read_catalogue(folder).fields
    changed = {name: now.get(name) for name in old | now if old.get(name) != now.get(name)}
    return FieldEdit({n: before[n] for n in changed if n in before}, changed) if changed else None


def undo(folder: Path, edit: FieldEdit) -> None:
    with editing(folder) as catalogue:
        for name, expected in edit.after.items():
            if catalogue.fields.get(name) != expected or name in catalogue.runs:
                raise ExplorerError(
                    f"“{name}” has been changed elsewhere since, so it is left as it is."
                )
            if name in edit.before:
                catalogue.fields[name], keys, values = edit.before[name]
                write_column(column_path(folder, "field", catalogue.fields[name]), keys, values)
            else:
                del catalogue.fields[name]
