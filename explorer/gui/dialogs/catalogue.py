"""The catalogue of teaching corpora."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QPushButton, QWidget

from explorer.formats.catalogue import CATALOGUE
from explorer.gui.dialogs.base import Dialog
from explorer.gui.dialogs.files import ask_for_folder
from explorer.gui.jobs import Jobs
from explorer.gui.widgets.basics import Line, button, column, frame, label, row
from explorer.tasks.library import ListCatalogue, OpenCatalogued


class CatalogueDialog(Dialog):
    """Lists the teaching corpora, and emits the task that fetches and opens the chosen one."""

    chosen = Signal(object)  # the task that opens a corpus

    def __init__(self, jobs: Jobs, parent: QWidget) -> None:
        super().__init__(parent, "Catalogue", "Close")
        self._jobs = jobs
        self.openers: dict[str, QPushButton] = {}
        self.cancel.hide()
        self.pack = button(
            "Add a pack…", lambda: ask_for_folder(self, "Add a pack", self._add_pack)
        )
        about = label(
            "Downloads come from the NLTK project. Each corpus has terms of its own.", "muted"
        )
        entries = column(*map(self._entry, CATALOGUE), spacing=6)
        parts = (label("Teaching corpora", "title"), about, entries, self.error)
        self.setLayout(column(*parts, self.buttons(self.pack), margins=18))
        self.setMinimumWidth(940)
        self._list(ListCatalogue())

    def _entry(self, name: str) -> QWidget:
        entry = CATALOGUE[name]
        opener = self.openers[name] = button("Open", partial(self._open, name))
        opener.setFixedWidth(160)
        opener.setEnabled(False)  # until it is known whether a click means a download
        heading = row(label(entry.title, "heading"), Line(entry.terms, "note"), spacing=12)
        content = row(
            column(heading, Line(entry.description), spacing=1), opener, margins=(12, 7, 10, 7)
        )
        content.setStretch(0, 1)
        return frame(content, "card")

    def _list(self, task: ListCatalogue) -> None:
        self._jobs.start(
            "Looking for corpora", task, self, done=self._show, failed=self.error.setText
        )

    def _show(self, installed: set[str]) -> None:
        self.error.clear()
        for name, opener in self.openers.items():
            opener.setText("Open" if name in installed else "Download and open")
            opener.setEnabled(True)

    def _add_pack(self, folders: list[Path]) -> None:
        self._list(ListCatalogue(folders[0]))

    def _open(self, name: str) -> None:
        self.accept()
        self.chosen.emit(OpenCatalogued(name))
