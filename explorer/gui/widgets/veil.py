"""Fades a result that is outdated, and keeps clicks from it, until the new one comes."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from explorer.gui.theme import Theme


class Veil(QWidget):
    """An overlay that fades an outdated result and blocks clicks until the new one comes."""

    def __init__(self, covered: QWidget, theme: Theme) -> None:
        super().__init__(covered)
        self._theme = theme
        covered.installEventFilter(self)
        self.hide()

    def eventFilter(self, covered: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and isinstance(covered, QWidget):
            self.resize(covered.size())
        return False

    def showEvent(self, event: QEvent) -> None:
        self.raise_()

    def paintEvent(self, event: QPaintEvent) -> None:
        wash = QColor(self._theme.colours.surface)
        wash.setAlphaF(0.85)
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), wash)
            painter.setPen(QColor(self._theme.colours.muted))
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, "Working…")
