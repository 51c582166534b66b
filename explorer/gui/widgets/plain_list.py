"""A short table of text, for dialogs."""

from collections.abc import Iterable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem

from explorer.gui.widgets.basics import shortened

_WIDEST = 260


class PlainList(QTreeWidget):
    """A small read-only table of strings for dialogs, with one or several rows selectable."""

    def __init__(self, name: str, *, several: bool = False) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        self.setAllColumnsShowFocus(True)
        self.header().setDefaultAlignment(
            Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
        )
        if several:
            self.setSelectionMode(QTreeWidget.SelectionMode.ExtendedSelection)

    def show_rows(self, headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
        """Replace the contents, shortening long cells and fitting the columns."""
        self.clear()
        self.setColumnCount(len(headings))
        self.setHeaderLabels([shortened(heading, 40) for heading in headings])
        self.addTopLevelItems([QTreeWidgetItem([shortened(c, 200) for c in row]) for row in rows])
        for place in range(len(headings) - 1):
            self.resizeColumnToContents(place)
            self.setColumnWidth(place, min(self.columnWidth(place) + 24, _WIDEST))

    def chosen(self) -> list[int]:
        """The numbers of the selected rows, in ascending order."""
        return sorted(index.row() for index in self.selectionModel().selectedRows())

    def choose(self, row: int) -> None:
        """Make a row current, or the last one if the number is past the end."""
        self.setCurrentIndex(self.model().index(min(row, self.topLevelItemCount() - 1), 0))
