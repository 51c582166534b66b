"""The cell that shows a result's snippet."""

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QPainter

from explorer.corpus.characters import is_right_to_left
from explorer.features.search.reasons import REASONS
from explorer.features.search.snippets import MARKS
from explorer.gui.widgets.cells import CellPainter
from explorer.gui.widgets.text_cells import draw_line, laid_out, text_format


class SnippetPainter(CellPainter):
    """The snippet with the query's words marked, over the terms that made the score."""

    def paint_text(self, painter: QPainter, box: QRect, row: int, column: int) -> None:
        table, colours = self.model.table, self.theme.colours
        if self.model.columns[column].name != "snippet" or table is None:
            super().paint_text(painter, box, row, column)
            return
        backwards = is_right_to_left(self.model.text(row, column))
        source = self.model.source_row(row)
        styles = [
            (m["start"], m["end"], text_format(background=colours.mark))
            for m in table.value(MARKS.name, source)
        ]
        layout = laid_out(table, table.range("snippet", source), styles, painter.font(), backwards)
        if reasons := self.model.value(row, REASONS.name):
            painter.setPen(QColor(colours.muted))
            painter.drawText(
                box.adjusted(0, box.height() // 2, 0, -3), Qt.AlignmentFlag.AlignVCenter, reasons
            )
            painter.setPen(QColor(colours.text))
            box.adjust(0, 3, 0, -box.height() // 2)
        draw_line(painter, box, layout, from_right=backwards)
