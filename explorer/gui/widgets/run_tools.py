"""Choosing a kept run of clusters or topics, and naming, saving or deleting it."""

from collections.abc import Callable, Iterable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu, QWidget

from explorer.gui.dialogs.base import Confirmation
from explorer.gui.dialogs.naming import NameDialog
from explorer.gui.session import Session
from explorer.gui.widgets.basics import add_action, button, label, menu_button, row
from explorer.gui.widgets.editors import choice
from explorer.project import runs
from explorer.tasks.runs import EditRun, save_as_field


class RunTools(QWidget):
    recalled = Signal(str)
    editing = Signal()

    def __init__(self, session: Session, noun: str, names: Callable[[], Iterable[str]]) -> None:
        super().__init__()
        self._session, self._noun, self._run = session, noun, ""
        self.box = choice(lambda _: {name: name for name in names()}, self.recalled.emit)
        self.box.widget.setAccessibleName("The run in view")
        self.manage = menu_button("Edit", self._fill_menu, "link")
        self.rename = button(f"Rename {noun}…", None, "link")
        self.setLayout(row(label("Showing", "muted"), self.box.widget, self.manage, self.rename))

    def show_run(self, title: str, is_kept: bool) -> None:
        if is_kept and title not in self._session.corpus.runs:
            self._session.reload()
        self._run = title * is_kept
        self.box.show(title)
        self.manage.setEnabled(is_kept)
        self.rename.setEnabled(is_kept)

    def _edit(self, change: Callable[..., None], notice: str, *details: object) -> None:
        self.editing.emit()
        self._session.edit(EditRun(self._session.corpus.ref, change, self._run, details), notice)

    def rename_group(self, number: int, name: str) -> None:
        if number and self._run:
            edit = partial(self._edit, runs.name_cluster, f"Renamed the {self._noun}.", number)
            title = f"Rename {self._noun} {number}"
            NameDialog.ask(self, title, "The name is used in every view.", name, edit)

    def _delete(self) -> None:
        detail = f"Your names for its {self._noun}s go with it."
        dialog = Confirmation(self, f"Delete the run “{self._run}”?", detail, "Delete")
        dialog.accepted.connect(partial(self._edit, runs.delete_run, "Deleted the run."))
        dialog.open()

    def _fill_menu(self, menu: QMenu) -> None:
        rename = partial(self._edit, runs.rename_run, "Renamed the run.")
        save = partial(self._edit, save_as_field, "Saved the field.")
        hint = f"Each document gets its {self._noun}'s name, in a field that goes with its row."
        add_action(
            menu,
            "Rename this run…",
            partial(NameDialog.ask, self, "Rename this run", "", self._run, rename),
        )
        add_action(
            menu,
            "Save as field…",
            partial(NameDialog.ask, self, "Save as field", hint, self._noun, save),
        )
        add_action(menu, "Delete this run…", self._delete)
