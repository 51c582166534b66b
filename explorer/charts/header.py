"""The title, caption and legend above a chart."""

from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter

from explorer.charts.axes import LINE
from explorer.charts.specs import Chart, HeatMap, Lines
from explorer.charts.style import Style, elided, font, text_width
from explorer.charts.ticks import number_text, scale_digits

_SWATCH, _SPACING, _SCALE_STEPS = 22, 16, 24
_WRAPPED = Qt.TextFlag.TextWordWrap.value
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter


class Header(pg.GraphicsWidget):  # type: ignore[misc]
    def __init__(self, chart: Chart, style: Style, highest: float) -> None:
        super().__init__()
        self._chart, self._style, self._highest = chart, style, highest
        self._title_font = font(size=14, bold=True)
        self._title_height = self._legend_top = 0.0
        self._entries: list[tuple[QPointF, str]] = []

    def fit(self, width: float) -> None:
        chart, metrics = self._chart, QFontMetricsF(self._title_font)
        box = metrics.boundingRect(QRectF(0, 0, width, 1000), _WRAPPED, chart.title)
        self._title_height = box.height() + 2 if chart.title else 0
        top = self._legend_top = self._title_height + (LINE if chart.caption else 0) + 4
        self._entries, left = [], 0.0
        if chart.has_legend and not isinstance(chart, HeatMap):
            for series in chart.series:
                label = elided(series.label, width - _SWATCH - 8)
                needed = _SWATCH + 5 + text_width(label)
                if left and left + needed > width:
                    left, top = 0, top + LINE + 2
                self._entries.append((QPointF(left, top), label))
                left += needed + _SPACING
        height = top + (LINE + 4 if chart.has_legend else 0)
        self.setMinimumHeight(height)
        self.setMaximumHeight(height)

    def _paint_entry(self, painter: QPainter, number: int, corner: QPointF, label: str) -> None:
        middle = corner.y() + LINE / 2
        if isinstance(self._chart, Lines):
            painter.setPen(self._style.line(number))
            painter.drawLine(QPointF(corner.x() + 1, middle), QPointF(corner.x() + _SWATCH, middle))
        else:
            painter.fillRect(
                QRectF(corner.x(), middle - 5, _SWATCH, 10), self._style.colour(number)
            )
        painter.setPen(QColor(self._style.text))
        painter.drawText(QRectF(corner.x() + _SWATCH + 5, corner.y(), 2000, LINE), _LEFT, label)

    def _paint_scale(self, painter: QPainter, unit: str) -> None:
        top, start = self._legend_top, f"{unit}:  0"
        left = text_width(start) + 6
        painter.setPen(QColor(self._style.text))
        painter.drawText(QRectF(0, top, left, LINE), _LEFT, start)
        for step in range(_SCALE_STEPS):
            shade = self._style.shade(step / (_SCALE_STEPS - 1))
            painter.fillRect(QRectF(left + 4 * step, top + 3, 4.6, 10), shade)
        end = QRectF(left + 4 * _SCALE_STEPS + 6, top, 200, LINE)
        painter.drawText(end, _LEFT, number_text(self._highest, scale_digits(self._highest)))

    def paint(self, painter: QPainter, *_: Any) -> None:
        chart, width = self._chart, self.size().width()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(self._title_font)
        painter.setPen(QColor(self._style.text))
        painter.drawText(QRectF(0, 0, width, self._title_height), _WRAPPED, chart.title)
        painter.setFont(font())
        painter.setPen(QColor(self._style.muted))
        painter.drawText(QRectF(0, self._title_height, width, LINE), _LEFT, chart.caption)
        for number, (corner, label) in enumerate(self._entries):
            self._paint_entry(painter, number, corner, label)
        if isinstance(chart, HeatMap) and chart.has_legend:
            self._paint_scale(painter, chart.unit)
