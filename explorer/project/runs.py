"""Keeping clusterings under names, with the user's names for their clusters."""

from dataclasses import replace
from typing import NamedTuple

import pyarrow as pa

from explorer.algorithms.arrays import Ints
from explorer.corpus.fields import unused_name
from explorer.corpus.runs import Run
from explorer.errors import ExplorerError, counted
from explorer.project.catalogue import Catalogue, checked_name
from explorer.project.snapshots import CorpusRef, units_of_ref
from explorer.project.work import names_in_use, updated, with_documents


def _run(catalogue: Catalogue, name: str) -> Run:
    if name not in catalogue.runs:
        raise ExplorerError(f"There is no run “{name}”.")
    return catalogue.runs[name]


def require_free(ref: CorpusRef, name: str) -> None:
    """Refuse a name for a clustering if it is empty, or a field or another run has it."""
    if checked_name(name, "run").casefold() in names_in_use(ref, ref.files.latest().catalogue):
        raise ExplorerError(f"A field or another run is called “{name}” already.")


def keep_run(ref: CorpusRef, name: str, run: Run, documents: Ints, labels: Ints) -> str:
    """Returns its name, which is numbered if taken. A run that is kept already stays as it is."""
    units = units_of_ref(ref)
    with ref.files.editing(f"Kept the run “{name}”") as catalogue:
        for known, kept in catalogue.runs.items():
            if kept.stored == run.stored:
                return known
        column = {"key": pa.array(units.keys[documents]), "value": pa.array(labels)}
        catalogue.run_columns[run.stored] = ref.files.store(with_documents(column, units))
        name = unused_name(checked_name(name, "run"), names_in_use(ref, catalogue))
        catalogue.runs[name] = replace(run, unit=units.name)
        return name


class Revision(NamedTuple):
    """A run after a correction: what each earlier number became, then some documents' new ones.

    The run's `stored` is still that of the one that was corrected, or empty for a field.
    """

    run: Run
    renumbered: Ints
    documents: Ints
    labels: Ints


def revise_run(ref: CorpusRef, name: str, revision: Revision, new_name: str) -> str:
    """Returns its name. Under another name, numbered if taken, it is kept beside the first."""
    units, run = units_of_ref(ref), revision.run
    with ref.files.editing(run.edits[-1].rstrip(".")) as catalogue:
        old, before = None, catalogue.runs.get(name)
        if run.stored != (before.stored if before else ""):
            raise ExplorerError(f"“{name}” has changed meanwhile. Try again.")
        if before is not None:
            # Documents that have left the source are renumbered too, in case they return.
            old = ref.files.columns(catalogue.run_columns[before.stored])
            old = old | {"value": pa.array(revision.renumbered).take(old["value"])}
        column = updated(old, units.keys[revision.documents], pa.array(revision.labels))
        file = ref.files.store(with_documents(column, units, old))
        if before is not None and new_name == name:
            del catalogue.run_columns[before.stored]
        else:
            name = unused_name(checked_name(new_name, "run"), names_in_use(ref, catalogue))
            run = replace(run, origin=run.stored)
        stored = unused_name(file[:16], set(catalogue.run_columns))
        catalogue.run_columns[stored] = file
        catalogue.runs[name] = replace(run, stored=stored, unit=units.name)
        return name


def rename_run(ref: CorpusRef, name: str, new_name: str) -> None:
    """Give a saved clustering another name, keeping its place; a name in use is refused."""
    new_name = checked_name(new_name, "run")
    with ref.files.editing(f"Renamed the run “{name}” to “{new_name}”") as catalogue:
        _run(catalogue, name)
        if new_name.casefold() != name.casefold():
            require_free(ref, new_name)
        catalogue.runs = {new_name if n == name else n: run for n, run in catalogue.runs.items()}


def naming_record(before: Run, after: Run, cluster: int) -> str:
    """The sentence for a new name, among a corrected run's edits."""
    return f"Renamed {cluster} “{before.clusters[cluster]}” to “{after.clusters[cluster]}”."


def name_cluster(ref: CorpusRef, name: str, cluster: int, text: str) -> None:
    """An empty text brings back the name from the keywords."""
    with ref.files.editing(f"Named cluster {cluster} of “{name}”") as catalogue:
        run = _run(catalogue, name)
        if not 1 <= cluster <= len(run.names):
            raise ExplorerError(f"“{name}” has {counted(len(run.names), 'cluster')}, from 1.")
        if cluster not in run.clusters:
            raise ExplorerError(f"Cluster {cluster} of “{name}” was merged or emptied.")
        renamed = run.renamed | {str(cluster): " ".join(text.split())}
        named = replace(run, renamed={n: t for n, t in renamed.items() if t})
        if run.edits and named != run:
            named = replace(named, edits=[*run.edits, naming_record(run, named, cluster)])
        catalogue.runs[name] = named


def delete_run(ref: CorpusRef, name: str) -> None:
    """Remove a saved clustering and its column of clusters; an unknown name is refused."""
    with ref.files.editing(f"Deleted the run “{name}”") as catalogue:
        del catalogue.run_columns[_run(catalogue, name).stored], catalogue.runs[name]
