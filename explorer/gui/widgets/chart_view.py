"""A chart in a panel: follows the theme and the selection, and leads to the evidence."""

from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QFrame, QStackedLayout, QToolTip

from explorer.analyses.base import Cell, Request
from explorer.analyses.results import Result
from explorer.charts.canvas import Canvas
from explorer.charts.catalogue import chart_of
from explorer.charts.marks.base import Pick
from explorer.charts.options import View
from explorer.charts.specs import Chart
from explorer.errors import ExplorerError
from explorer.gui.session import Session
from explorer.gui.widgets.basics import tooltip, with_role
from explorer.gui.widgets.message import Message


class _PickingCanvas(Canvas):
    def __init__(self, owner: "ChartView") -> None:
        super().__init__()
        self._owner = owner

    def _pick(self, event: QMouseEvent) -> Pick | None:
        point = self.mapToScene(event.position().toPoint())
        return self.drawing.pick(point) if self.drawing else None

    def mouseMoveEvent(self, event: Any) -> None:
        pick = self._pick(event)
        shape = Qt.CursorShape.PointingHandCursor if pick else Qt.CursorShape.ArrowCursor
        self.viewport().setCursor(shape)
        text = tooltip(pick.description) if pick else ""
        QToolTip.showText(event.globalPosition().toPoint(), text, self)

    def mouseReleaseEvent(self, event: Any) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (pick := self._pick(event)):
            QToolTip.hideText()
            self._owner.open(pick)


class ChartView(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        with_role(self, "card").setMinimumSize(200, 160)
        self._session = session
        self._shown: tuple[Request, Result] | None = None
        self.chart: Chart | None = None
        self.canvas, self.message = _PickingCanvas(self), Message()
        self._stack = QStackedLayout(self)
        self.setContentsMargins(4, 4, 4, 4)
        self._stack.addWidget(self.canvas)
        self._stack.addWidget(self.message)
        session.theme.changed.connect(self._draw)
        session.selection_changed.connect(self._mark)

    def show_chart(self, request: Request, result: Result, view: View) -> None:
        self._shown = (request, result)
        try:
            self.chart = chart_of(request.analysis.name, result, view)
        except ExplorerError as error:
            self.chart = None
            self.message.say("No chart", str(error))
        self._stack.setCurrentWidget(self.canvas if self.chart else self.message)
        self.setAccessibleName(self.chart.title if self.chart else "")
        self._draw()

    def _draw(self) -> None:
        self.canvas.draw(self.chart, self._session.theme.chart_style)
        self._mark()

    def _mark(self) -> None:
        if self.canvas.drawing is not None:
            self.canvas.drawing.marks.marked = self._session.selection.words
            self.canvas.drawing.marks.update()

    def open(self, pick: Pick) -> None:
        if self._shown is not None:
            request, result = self._shown
            self._session.show(request.evidence(Cell(result, pick.table, pick.row, pick.column)))
