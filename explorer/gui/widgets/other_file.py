"""Choosing between the corpus's own documents and another file's."""

from pathlib import Path

from PySide6.QtWidgets import QLayout

from explorer.gui.dialogs.files import ask_for_files, ask_for_folder
from explorer.gui.session import Session
from explorer.gui.widgets.basics import STRETCH, row
from explorer.gui.widgets.editors import Editor, choice
from explorer.gui.widgets.form import Form

_FILE, _FOLDER = "\0file", "\0folder"


def other_file_row(form: Form, session: Session, own: str) -> QLayout:
    """The editors of an `OtherFile`. `own` names the documents that are taken without one."""

    def entries(current: str) -> dict[str, str]:
        known = {current: Path(current).name} if current else {}
        others = {_FILE: "Another file…", _FOLDER: "A folder…"}
        return {"": session.worded(own)} | known | others

    def take(paths: list[Path]) -> None:
        form.values["apply_column"] = ""
        form.set("apply_to", str(paths[0]))
        form.show_again()

    def picked(value: str) -> None:
        show(form.values["apply_to"])
        if value == _FILE:
            ask_for_files(box.widget, "Apply to another file", take)
        elif value == _FOLDER:
            ask_for_folder(box.widget, "Apply to a folder", take)
        else:
            form.set("apply_to", value)

    def show(value: str) -> None:
        box.show(value)
        if text_column.parent() or not value:  # with no parent yet, it would open as a window
            text_column.setHidden(not value)

    box, text_column = choice(entries, picked), form.widget("apply_column", "Text column")
    text_column.setMaximumWidth(130)
    form.use("apply_to", Editor(box.widget, show))
    return row(form.labelled("apply_to"), text_column, STRETCH)
