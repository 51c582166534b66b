"""Painting a table's cells: plain values, links, and the lines of a concordance."""

from typing import Any

from PySide6.QtCore import QObject, QRect, Qt
from PySide6.QtGui import QColor, QPainter, QPen
from PySide6.QtWidgets import QStyle, QStyledItemDelegate

from explorer.gui.theme import Theme
from explorer.gui.widgets.table_model import Index, TableModel

PADDING = 8


class CellPainter(QStyledItemDelegate):
    """Qt's own delegate asks the model seven questions a cell, each a call into Python."""

    def __init__(self, model: TableModel, theme: Theme, parent: QObject) -> None:
        super().__init__(parent)
        self.model, self.theme = model, theme

    def paint(self, painter: QPainter, option: Any, index: Index) -> None:
        row, column, colours = index.row(), index.column(), self.theme.colours
        box, state = option.rect, option.state
        painter.save()
        if state & QStyle.StateFlag.State_Selected:
            painter.fillRect(box, QColor(colours.soft))
        elif self.is_marked(row, column):
            painter.fillRect(box, QColor(colours.mark))
        elif row % 2:
            painter.fillRect(box, QColor(colours.window))
        is_link = self.model.columns[column].link
        painter.setPen(QColor(colours.accent if is_link else colours.text))
        if (
            state & QStyle.StateFlag.State_HasFocus
            and state & QStyle.StateFlag.State_KeyboardFocusChange
        ):
            painter.drawRect(box.adjusted(0, 0, -1, -1))
        self.paint_text(painter, box.adjusted(PADDING, 0, -PADDING, 0), row, column)
        painter.restore()

    def is_marked(self, row: int, column: int) -> bool:
        """Where rows hold running text, only the id is tinted, so that the text stays clear."""
        has_text = any(each.excerpt == "line" or each.hidden for each in self.model.columns)
        return (not has_text or self.model.columns[column].name == "id") and self.model.is_marked(
            row
        )

    def paint_text(self, painter: QPainter, box: QRect, row: int, column: int) -> None:
        """Paint a cell's elided text, with any group swatch or dotted underline."""
        text = self.model.text(row, column)
        if (about := self.model.columns[column]).numbers_groups:
            colour = self.theme.chart_style.group_colour(self.model.value(row, about.name))
            painter.fillRect(QRect(box.left() - 2, box.center().y() - 4, 10, 10), colour)
        shown = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, box.width())
        drawn = painter.drawText(box, self.model.alignments[column].value, shown)
        if self.model.columns[column].explained and shown:
            painter.setPen(QPen(QColor(self.theme.colours.muted), 1, Qt.PenStyle.DotLine))
            painter.drawLine(drawn.bottomLeft(), drawn.bottomRight())
