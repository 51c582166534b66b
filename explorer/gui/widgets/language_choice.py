"""Choosing a corpus's language: from a list of the usual ones, or by any ISO code."""

from PySide6.QtWidgets import QWidget

from explorer.corpus.languages import language_code, language_name, language_names
from explorer.errors import ExplorerError
from explorer.gui.dialogs.naming import NameDialog
from explorer.gui.widgets.editors import Editor, Report, choice

_ANOTHER = "\0another"


class _CodeDialog(NameDialog):
    def __init__(self, parent: QWidget) -> None:
        hint = "Its ISO 639 code, such as tpi, or its English name, such as Tok Pisin."
        super().__init__(parent, "Another language", hint)
        self.name.setPlaceholderText("Code or name")

    def confirm(self) -> None:
        try:
            code = language_code(self.name.text())
        except ExplorerError as error:
            self.error.setText(str(error))
            return
        self.accept()
        self.named.emit(code)


def language_choice(report: Report) -> Editor:
    """An editor whose value is a language's code, or empty for the one that is found."""
    shown = ""

    def labels(current: str) -> dict[str, str]:
        nonlocal shown
        shown = current
        names = language_names() | ({current: language_name(current)} if current else {})
        ordered = dict(sorted(names.items(), key=lambda pair: pair[1]))
        return {"": "Find it from the text"} | ordered | {_ANOTHER: "Another language…"}

    def picked(value: str) -> None:
        if value != _ANOTHER:
            report(value)
            return
        editor.show(shown)
        dialog = _CodeDialog(editor.widget.window())
        dialog.named.connect(report)
        dialog.open()

    editor = choice(labels, picked)
    return editor
