"""Concordance: the lines of the search box's query, or of a count that was clicked."""

import re

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QFont, QPainter
from PySide6.QtWidgets import QLayout, QWidget

from explorer.analyses.base import Request
from explorer.analyses.columns import DOCUMENT
from explorer.analyses.concordance import END, START, Concordance, SortKeys
from explorer.analyses.results import Result, Table
from explorer.errors import counted, listing
from explorer.gui.panels.document_list import DocumentListPage
from explorer.gui.panels.page import Exportable
from explorer.gui.session import Focus
from explorer.gui.widgets.basics import STRETCH, row
from explorer.gui.widgets.cells import CellPainter
from explorer.gui.widgets.table_model import LEFT, RIGHT

_SPACES = re.compile(r"[\s\x00-\x20]+")
_CENTRE = Qt.AlignmentFlag.AlignCenter


class LinePainter(CellPainter):
    """Contexts run outward from the match, with the words that they are sorted on in colour."""

    keys: SortKeys

    def is_marked(self, row: int, column: int) -> bool:
        return self.model.columns[column].name == "id" and super().is_marked(row, column)

    def _pieces(self, row: int, name: str) -> list[tuple[str, str]]:
        """The context as texts with their colours."""
        table, colours = self.model.table, self.theme.colours
        if table is None:
            return []
        source = self.model.source_row(row)
        start, end = table.range(name, source)
        hit = table.value(START.name, source), table.value(END.name, source)
        ranges = zip(self.keys.ranges(*hit), colours.sort_keys, strict=False)
        keys = [(a, min(b, end), colour) for (a, b), colour in ranges if start <= a < min(b, end)]
        pieces = []
        for first, last, colour in sorted(keys):
            if first >= start:
                pieces += [(start, first, colours.text), (first, last, colour)]
                start = last
        pieces.append((start, end, colours.text))
        return [(_SPACES.sub(" ", table.text_at(a, min(b, a + 2000))), c) for a, b, c in pieces]

    def paint_text(self, painter: QPainter, box: QRect, row: int, column: int) -> None:
        name, colours = self.model.columns[column].name, self.theme.colours
        if name == "match":
            font = painter.font()
            font.setWeight(QFont.Weight.DemiBold)
            painter.setFont(font)
            painter.setPen(QColor(colours.accent))
            painter.drawText(box.adjusted(-6, 0, 6, 0), _CENTRE, self.model.text(row, column))
        elif name in ("left", "right"):
            pieces = self._pieces(row, name)
            widths = [painter.fontMetrics().horizontalAdvance(text) for text, _ in pieces]
            box.adjust(*((0, 0, 8, 0) if name == "left" else (-8, 0, 0, 0)))
            painter.setClipRect(box, Qt.ClipOperation.IntersectClip)
            x = box.right() - sum(widths) if name == "left" else box.left()
            for (text, colour), width in zip(pieces, widths, strict=True):
                painter.setPen(QColor(colour))
                painter.drawText(QRect(x, box.top(), width + 4, box.height()), LEFT, text)
                x += width
        else:
            painter.setPen(QColor(colours.muted))
            super().paint_text(painter, box, row, column)


class ConcordancePage(DocumentListPage):
    analysis = Concordance
    title = "Concordance"
    table_name = "lines"

    def lay_out(self) -> tuple[QLayout, QWidget]:
        form = self.form
        self.document_table(["left", "right"])
        self._painter = LinePainter(self.table.rows, self.session.theme, self.table)
        self.table.setItemDelegate(self._painter)
        more = form.more("context", "stemmer", "keep_case")
        controls = row(form.labelled("sort"), form.labelled("attribute", "Match"), STRETCH, more)
        return controls, self.table

    def emptiness(self, request: Request, result: Result) -> tuple[str, str] | None:
        search = Concordance.like(request.analysis)
        if not (wanted := search.query.strip() or listing(search.item)):
            return "Search for a word or phrase", (
                "Type in the search box above, or click any count. "
                "Use * for any letters, as in walk*, and | for alternatives."
            )
        if not len(result["lines"]):
            return (
                f"No hits for “{wanted[:60]}”",
                "Check the spelling, add a *, or widen the scope.",
            )
        return None

    def headline(self, result: Result) -> str:
        hits, rate, documents = (result["summary"].value(n, 0) for n in result["summary"].names)
        found = f"{counted(hits, 'hit')} in {counted(documents, 'document')}"
        return f"{found}  ·  {rate:,.1f} per million words" if rate else found

    def draw(self, request: Request, result: Result) -> None:
        self._painter.keys = SortKeys(request)
        self.table.show_table(request, result, "lines")
        self.table.rows.alignments[1:3] = [RIGHT, _CENTRE]

    def focus_of(self, request: Request, table: Table, row: int) -> Focus:
        document, start = (table.value(column.name, row) for column in (DOCUMENT, START))
        return Focus(document, start, Concordance.like(request.analysis))

    def exportable(self) -> list[Exportable]:
        return [Exportable("Lines", "lines", self.table.rows.order)]
