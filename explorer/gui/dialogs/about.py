"""The program's version, and its libraries' licences."""

from PySide6.QtWidgets import QPlainTextEdit, QTreeWidget, QTreeWidgetItem, QWidget

from explorer.gui.dialogs.base import Dialog
from explorer.gui.jobs import Jobs
from explorer.gui.widgets.basics import column, label
from explorer.tasks.base import Call
from explorer.tasks.licences import Library, list_libraries
from explorer.version import __version__


class AboutDialog(Dialog):
    """Shows the program's version, and each library's version and licence text."""

    def __init__(self, jobs: Jobs, parent: QWidget) -> None:
        super().__init__(parent, "About Corpus Explorer", "Close")
        self.list, self.text = QTreeWidget(), QPlainTextEdit(readOnly=True)
        self.list.setRootIsDecorated(False)
        self.list.setHeaderLabels(["Library", "Version", "Licence"])
        self.list.setColumnWidth(0, 200)
        self.list.setAccessibleName("Libraries")
        self.text.setAccessibleName("The licence's text")
        self.cancel.hide()
        title = label(f"Corpus Explorer {__version__}", "title")
        about = label(
            "Explore a collection of texts, offline. It rests on these libraries.", "muted"
        )
        self.setLayout(column(title, about, self.list, self.text, self.buttons(), margins=18))
        self.resize(760, 600)
        jobs.start("Reading the licences", Call(list_libraries), self, done=self._show)

    def _show(self, libraries: list[Library]) -> None:
        def show_text() -> None:
            self.text.setPlainText(libraries[self.list.currentIndex().row()].text)

        for library in libraries:
            QTreeWidgetItem(self.list, list(library[:3]))
        self.list.currentItemChanged.connect(show_text)
        self.list.setCurrentIndex(self.list.model().index(0, 0))
