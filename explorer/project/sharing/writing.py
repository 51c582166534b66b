"""Writing a shared file. It is put together anew, and no stored file is copied into it."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np

from explorer.algorithms.arrays import is_in
from explorer.corpus.layers import MODEL_LAYERS
from explorer.corpus.manifest import FORMAT, read_manifest
from explorer.corpus.options import IndexOptions
from explorer.corpus.storage import packed
from explorer.corpus.texts import plain_layout
from explorer.errors import ExplorerError, counted, listing
from explorer.files import replacing
from explorer.monitor import Monitor
from explorer.project.annotation_files import (
    Runs,
    annotation_folder,
    patch_files,
    pointer,
    read_patch,
)
from explorer.project.settling import maybe_removed
from explorer.project.sharing.documents import SharedDocuments
from explorer.project.sharing.receiving import CONTENTS
from explorer.project.sharing.scrubbing import pattern_for
from explorer.project.sharing.work import SharedWork, without_folders
from explorer.project.snapshots import CorpusRef, snapshot


def _write_annotation(
    archive: ZipFile, folder: Path, kind: str, documents: SharedDocuments, monitor: Monitor
) -> dict[str, str]:
    """Only that of the texts as they are shared. Returns which model or grammar made it."""
    hashes, files = np.array(documents.hashes, np.uint64), patch_files(folder, kind)
    for number, path in enumerate(files):
        monitor.progress("Writing the annotation", number, len(files))
        columns, runs, about = read_patch(path)
        if len(kept := np.flatnonzero(is_in(runs.texts, hashes))):
            columns = {name: column.take(runs.token_rows(kept)) for name, column in columns.items()}
            for name in (name for name in MODEL_LAYERS if name in columns):
                # A dictionary keeps the values that no row uses.
                columns[name] = columns[name].dictionary_decode().dictionary_encode()
            about |= Runs(*(each[kept] for each in runs)).plain()
            archive.writestr(f"{kind}/{number}.arrow", packed(columns, about))
    return {n: without_folders(v) if n == "model" else v for n, v in pointer(folder, kind).items()}


def _notes(
    documents: SharedDocuments, left_out: list[str], asked: dict[str, str], names: Sequence[str]
) -> list[str]:
    """`asked` has each pattern as the user gave it."""
    scrubber, notes = documents.scrubber, []
    if idle := [f"“{given}”" for pattern, given in asked.items() if pattern in scrubber.unmatched]:
        notes.append(f"Nothing matched {listing(idle)}. Check the spelling.")
    if rest := dict.fromkeys(f"“{word}”" for name in names for word in scrubber.remaining(name)):
        notes.append(f"Still in the texts, apart from the whole name: {listing(rest, 30)}.")
    if changed := [
        f"{what} ({count:,})" for what, count in scrubber.changed.items() if what and count
    ]:
        notes.append(f"Matches were removed from {', '.join(changed)}.")
    if scrubber.changed["the texts"] and documents.index.layers.added.patches:
        notes.append("The texts that changed need annotating again.")
    if left_out:
        notes.append(f"Left out: {'; '.join(left_out)}.")
    if scrubber.other_cases:
        notes.append(
            f"A match in other letter case remains in {counted(scrubber.other_cases, 'text')}. "
            "Start the pattern with (?i) to remove those too."
        )
    return notes


def write_shared(
    path: Path, ref: CorpusRef, remove: Sequence[str], names: Sequence[str], monitor: Monitor
) -> list[str]:
    """The patterns and the names are removed, beside the import's patterns. Returns notes."""
    if path.suffix.lower() != ".zip":
        raise ExplorerError(f"{path.name}: the name of a shared file must end in .zip.")
    corpus = snapshot(ref := ref.per(""))
    manifest = read_manifest(ref.folder)
    folder = annotation_folder(ref.folder)
    if corpus.damage:
        raise ExplorerError(f"Part of your work would be missing. {corpus.damage[0]}")
    rules = ref.files.latest().catalogue.rules
    # Such an edit may have been what hid a name.
    if idle := [note for place, note in corpus.idle_edits.items() if rules[place].is_edit]:
        raise ExplorerError(f"{idle[0]} Or drop its edits, to share it as it is.")
    asked = {pattern_for(name): name for name in sorted(names, key=len, reverse=True)}
    asked |= {pattern: pattern for pattern in remove}
    documents = SharedDocuments(corpus, manifest, list(asked), maybe_removed(ref))
    with replacing(path) as draft, ZipFile(draft, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        with archive.open("text.bin", "w", force_zip64=True) as member:
            documents.write_texts(member, monitor)
        work = SharedWork(ref.files, documents)
        if held := int(corpus.present().sum()) - len(documents.rows):
            work.left_out.append(
                f"{counted(held, 'document')} that you may have removed before its text changed"
            )
        parts = work.parts.tables()
        for number, columns in enumerate(parts.values()):
            archive.writestr(f"parts-{number}.arrow", packed(columns))
        table, (fields, written, layout) = documents.table(), documents.fields()
        tables = {"documents": table, "fields": fields, "written": written}
        for name, columns in (tables | {"tokens": documents.own_tokens()}).items():
            archive.writestr(f"{name}.arrow", packed(columns))
        contents = {
            "format": FORMAT,
            "name": documents.scrubber.plain(manifest.name).strip() or "Shared corpus",
            "options": IndexOptions.like(corpus.index.options).plain(),
            "layout": plain_layout(layout),
            "parts": list(parts),
            "work": asdict(work.catalogue()),
            "annotation": {
                kind: _write_annotation(archive, folder, kind, documents, monitor)
                for kind in ("model", "chunks")
            },
        }
        for name, content in work.files.items():
            archive.writestr(f"work/{name}.arrow", content)
        archive.writestr(CONTENTS, json.dumps(contents, indent=1))
    return _notes(documents, work.left_out, asked, names)
