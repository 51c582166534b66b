"""A pop-up panel under a button."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QFrame, QWidget

from explorer.gui.widgets.basics import with_role


class Popup(QFrame):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        with_role(self, "popup")

    def show_under(self, anchor: QWidget) -> None:
        self.adjustSize()
        corner = anchor.mapToGlobal(QPoint(0, anchor.height() + 4))
        window = anchor.window().geometry()
        self.move(
            max(min(corner.x(), window.right() - self.width() - 8), window.left()), corner.y()
        )
        self.show()
        self.focusNextChild()
