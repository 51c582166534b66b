"""Going back: undoing an edit of the user's work, and restoring an earlier version of it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from explorer.errors import ExplorerError
from explorer.project.catalogue import Catalogue
from explorer.project.snapshots import CorpusRef
from explorer.project.work_files import Edit, Version, WorkFiles


def _reverted(now: Any, before: Any, after: Any, name: str) -> Any:
    if before == after:
        return now
    if now == after:
        return before
    if not all(isinstance(each, dict) for each in (now, before, after)):
        raise ExplorerError(f"“{name}” has been changed elsewhere since, so it is left as it is.")
    every = {k: _reverted(now.get(k), before.get(k), after.get(k), k) for k in before | after | now}
    return {key: value for key, value in every.items() if value is not None}


def _require_files(files: WorkFiles, names: set[str]) -> None:
    for name in names:
        files.read(name)


def undo(ref: CorpusRef, edits: Sequence[Edit], description: str) -> None:
    """What has been done to other things since stays."""
    files = ref.files
    with files.editing(description) as catalogue:
        present = catalogue.files()
        for _, before, after in reversed(edits):
            for name, now in vars(catalogue).items():
                reverted = _reverted(now, getattr(before, name), getattr(after, name), name)
                setattr(catalogue, name, reverted)
        _require_files(files, catalogue.files() - present)


def history(ref: CorpusRef) -> list[Version]:
    """The versions that the user made, the latest first, and the state before the first."""
    every = ref.files.versions()
    start = [
        replace(v, description="Before any work") for v in every if not (v.number or v.description)
    ]
    return [version for version in every if version.description] + start


def restore(ref: CorpusRef, number: int) -> None:
    """As a new version, so that restoring loses nothing."""
    files = ref.files
    version = next((each for each in files.versions() if each.number == number), None)
    if version is None:
        raise ExplorerError(f"No version {number} of your work is kept.")
    wanted: Catalogue = version.catalogue
    with files.editing(f"Restored the work of {version.when}") as catalogue:
        _require_files(files, wanted.files() - catalogue.files())
        # Views and copied commands may name any selection.
        wanted.selections = catalogue.selections | wanted.selections
        vars(catalogue).update(vars(wanted))
