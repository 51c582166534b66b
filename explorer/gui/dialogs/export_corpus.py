"""Exporting the documents of the scope in another format."""

from pathlib import Path

from PySide6.QtWidgets import QWidget

from explorer.corpus.parts.wording import UnitText
from explorer.corpus.scope import EVERYTHING
from explorer.formats.corpus_files import CORPUS_KINDS
from explorer.gui.dialogs.base import Dialog
from explorer.gui.dialogs.files import ask_for_folder, ask_where_to_save
from explorer.gui.session import Session
from explorer.gui.widgets.basics import STRETCH, label, row
from explorer.gui.widgets.tabs import Tabs
from explorer.tasks.library import ExportCorpus

_FOLDER = "folder"


class ExportCorpusDialog(Dialog):
    """Asks for a format and a place, then writes the documents of the subcorpus there."""

    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent, "Export corpus", "Export…")
        self._session = session
        self.kind = Tabs(CORPUS_KINDS | {_FOLDER: "Folder of texts"})
        what = "every {unit}" if session.scope == EVERYTHING else "the {units} in the scope"
        hint = (
            "All four keep the texts, ids and fields. The first two keep tokens and tags as well."
        )
        self.lay_out(
            label(session.worded(UnitText(f"Export {what}")), "heading"),
            row(self.kind, STRETCH),
            label(hint, "note", wraps=True),
        )

    def confirm(self) -> None:
        if (kind := self.kind.current) == _FOLDER:
            ask_for_folder(self, "Choose an empty folder", lambda paths: self._export(paths[0]))
        else:
            ask_where_to_save(
                self, self._session.corpus.name, {kind: CORPUS_KINDS[kind]}, self._export
            )

    def _export(self, path: Path) -> None:
        session = self._session
        session.jobs.start(
            f"Exporting {path.name}",
            ExportCorpus(session.corpus.ref, session.scope, path),
            session,
            done=lambda notes: session.noticed.emit("  ".join([f"Exported {path}", *notes])),
        )
        self.accept()
