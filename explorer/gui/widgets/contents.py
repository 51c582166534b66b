"""A document's table of contents."""

from PySide6.QtCore import QModelIndex, QStringListModel, Qt, Signal
from PySide6.QtWidgets import QListView, QWidget

from explorer.gui.widgets.basics import column, for_font, shortened
from explorer.gui.widgets.popup import Popup
from explorer.tasks.places import Heading

_MOST_IN_VIEW = 16


class ContentsPopup(Popup):
    """Lists the headings, from the one that holds a token. Emits the chosen one's token."""

    chosen = Signal(object)

    def __init__(self, headings: list[Heading], position: int, parent: QWidget) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._headings, self.list = headings, QListView(uniformItemSizes=True)
        titles = ["      " * each.level + shortened(each.title, 120) for each in headings]
        self.list.setModel(model := QStringListModel(titles, self))
        self.list.setAccessibleName("Contents")
        self.list.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.ensurePolished()
        rows = min(len(headings), _MOST_IN_VIEW)
        self.list.setFixedSize(for_font(380), rows * self.list.sizeHintForRow(0) + 6)
        passed = [row for row, each in enumerate(headings) if each.position <= position]
        here = max(passed, key=lambda row: (not headings[row].is_page, row), default=0)
        self.list.setCurrentIndex(model.index(here))
        self.list.clicked.connect(self._choose)
        self.list.activated.connect(self._choose)
        self.setLayout(column(self.list, margins=1))

    def _choose(self, index: QModelIndex) -> None:
        if self.isVisible():  # some desktops also activate on a click
            self.close()
            self.chosen.emit(self._headings[index.row()].position)
