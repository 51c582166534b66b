"""Sharing the corpus and its work as one file."""

from pathlib import Path

from PySide6.QtWidgets import QPlainTextEdit, QWidget

from explorer.errors import counted
from explorer.gui.dialogs.base import Dialog, Notice
from explorer.gui.dialogs.files import ask_where_to_save
from explorer.gui.session import Session
from explorer.gui.widgets.basics import label
from explorer.tasks.library import Share


class ShareDialog(Dialog):
    """Saves the corpus and its work as one zip file, leaving out any listed words."""

    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent, "Share", "Save…")
        self._session, corpus = session, session.corpus
        self.words = QPlainTextEdit(
            placeholderText="Names or other words, one on each line", tabChangesFocus=True
        )
        self.words.setPlainText(session.stored.get("left_out", ""))
        self.words.setAccessibleName("Leave out")
        about = (
            f"It holds {counted(corpus.whole_documents, 'document')} with their fields, "
            "your labels, codes, runs and annotation. A colleague opens it like any other file. "
            "Removed documents, earlier versions and your folders' names stay behind."
        )
        hint = (
            "They are taken out of the texts, fields and all else in the file, in any letter case. "
            "Your own corpus keeps them. If anything is removed, the report stays behind too."
        )
        if corpus.options.remove:
            hint += " What the import removes is left out too."
        self.lay_out(
            label("Share this corpus as one file", "heading"),
            label(about, "muted", wraps=True),
            label("Leave out"),
            self.words,
            label(hint, "note", wraps=True),
        )
        self.resize(520, 400)

    def confirm(self) -> None:
        ask_where_to_save(self, self._session.corpus.name, {".zip": "Shared corpus"}, self._share)

    def _share(self, path: Path) -> None:
        session, parent = self._session, self.parentWidget() or self

        def done(notes: list[str]) -> None:
            session.noticed.emit(f"Saved {path}")
            if notes:
                Notice(parent, f"{path.name} is ready", "\n\n".join(notes)).open()

        names = tuple(filter(None, map(str.strip, self.words.toPlainText().splitlines())))
        session.stored.set("left_out", "\n".join(names))
        task = Share(session.corpus.ref, path, names=names)
        session.jobs.start(f"Writing {path.name}", task, session, done=done)
        self.accept()
