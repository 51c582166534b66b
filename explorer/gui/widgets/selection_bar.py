"""What can be done with the selection."""

from PySide6.QtWidgets import QFrame

from explorer.corpus.scope import Scope
from explorer.gui.dialogs.naming import FieldDialog
from explorer.gui.session import Selection, Session
from explorer.gui.widgets.basics import STRETCH, button, icon_button, label, row, with_role
from explorer.tasks.editing import StoreSelection


class SelectionBar(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.summary = label()
        self.lines = button("Show lines", lambda: session.show(session.selection.lines), "link")
        self.as_scope = button("Use as scope", self._use_as_scope, "link")
        self.as_field = button("Save as field…", self._save_as_field, "link")
        dismiss = icon_button("close", "Clear the selection", lambda: session.select(Selection()))
        parts = (self.summary, 8, self.lines, self.as_scope, self.as_field, STRETCH, dismiss)
        with_role(self, "banner").setLayout(row(*parts, margins=(10, 1, 2, 1), spacing=2))
        session.selection_changed.connect(self._refresh)
        self.hide()

    def _refresh(self) -> None:
        selection = self._session.selection
        self.setVisible(bool(str(selection)))
        self.summary.setText(f"{selection} selected")
        self.lines.setVisible(selection.lines is not None)

    def _use_as_scope(self) -> None:
        session = self._session

        def stored(scope: Scope) -> None:
            session.select(Selection())
            session.set_scope(scope)

        if (chosen := session.selection.chosen) is not None:
            task = StoreSelection(session.corpus.ref, chosen)
            session.jobs.start("Storing the selection", task, self, done=stored)

    def _save_as_field(self) -> None:
        selection = self._session.selection
        subject = f"the documents that contain {selection}" if selection.words else str(selection)
        if (chosen := selection.chosen) is not None:
            FieldDialog(self._session, chosen, subject, self).open()
