"""The title, caption and legend above a chart."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter

from explorer.charts.axes import LINE
from explorer.charts.document_specs import Scatter
from explorer.charts.marks.points import draw_points
from explorer.charts.specs import Chart, HeatMap, Lines
from explorer.charts.style import Style, elided, font, text_width
from explorer.charts.ticks import number_text, scale_digits

_SWATCH, _SPACING, _SCALE_STEPS = 22, 16, 24
_WRAPPED = Qt.TextFlag.TextWordWrap.value
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter


class Header(pg.GraphicsWidget):  # type: ignore[misc]
    """Paints a chart's title, caption, and legend or colour scale."""

    def __init__(self, chart: Chart, style: Style, highest: float) -> None:
        super().__init__()
        self._chart, self._style, self._highest = chart, style, highest
        self._title_font = font(size=14, bold=True)
        self._title_height = self._legend_top = 0.0
        is_plain = isinstance(chart, Lines) or all(each.group is None for each in chart.series)
        self._swatch = _SWATCH if is_plain else 10
        self._has_scale = isinstance(chart, HeatMap) or chart.scale
        self._entries: list[tuple[QPointF, str]] = []

    def fit(self, width: float) -> None:
        """Wrap the title, caption and legend to a width, and take the height they need."""
        chart, metrics = self._chart, QFontMetricsF(self._title_font)
        box = metrics.boundingRect(QRectF(0, 0, width, 1000), _WRAPPED, chart.title)
        self._title_height = box.height() + 2 if chart.title else 0
        box = QFontMetricsF(font()).boundingRect(QRectF(0, 0, width, 1000), _WRAPPED, chart.caption)
        top = self._legend_top = self._title_height + (box.height() + 2) * bool(chart.caption) + 4
        self._entries, left = [], 0.0
        if chart.has_legend and not self._has_scale:
            for series in chart.keyed:
                label = elided(series.label, width - _SWATCH - 8)
                needed = self._swatch + 5 + text_width(label)
                if left and left + needed > width:
                    left, top = 0, top + LINE + 2
                self._entries.append((QPointF(left, top), label))
                left += needed + _SPACING
        height = top + (LINE + 4 if chart.has_legend else 0)
        self.setMinimumHeight(height)
        self.setMaximumHeight(height)

    def _paint_entry(self, painter: QPainter, number: int, corner: QPointF, label: str) -> None:
        middle, group, style = corner.y() + LINE / 2, self._chart.keyed[number].group, self._style
        if isinstance(self._chart, Lines):
            painter.setPen(style.line(number, group, is_dashed=self._chart.keyed[number].is_dashed))
            painter.drawLine(QPointF(corner.x() + 1, middle), QPointF(corner.x() + _SWATCH, middle))
        elif isinstance(self._chart, Scatter):
            draw_points(painter, np.array([[corner.x() + 5, middle]]), group or 0, 4.5, style)
        else:
            colour = style.colour(number, group)
            painter.fillRect(QRectF(corner.x(), middle - 5, self._swatch, 10), colour)
        painter.setPen(QColor(self._style.text))
        painter.drawText(
            QRectF(corner.x() + self._swatch + 5, corner.y(), 2000, LINE), _LEFT, label
        )

    def _paint_scale(
        self, painter: QPainter, start: str, end: str, shade: Callable[[float], QColor]
    ) -> None:
        top, left = self._legend_top, text_width(start) + 6
        painter.setPen(QColor(self._style.text))
        painter.drawText(QRectF(0, top, left, LINE), _LEFT, start)
        for step in range(_SCALE_STEPS):
            painter.fillRect(
                QRectF(left + 4 * step, top + 3, 4.6, 10), shade(step / (_SCALE_STEPS - 1))
            )
        painter.drawText(QRectF(left + 4 * _SCALE_STEPS + 6, top, 200, LINE), _LEFT, end)

    def paint(self, painter: QPainter, *_: Any) -> None:
        chart, width = self._chart, self.size().width()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(self._title_font)
        painter.setPen(QColor(self._style.text))
        painter.drawText(QRectF(0, 0, width, self._title_height), _WRAPPED, chart.title)
        painter.setFont(font())
        painter.setPen(QColor(self._style.muted))
        box = QRectF(0, self._title_height + 1, width, self._legend_top - self._title_height)
        painter.drawText(box, _WRAPPED, chart.caption)
        for number, (corner, label) in enumerate(self._entries):
            self._paint_entry(painter, number, corner, label)
        if chart.scale and chart.has_legend:
            shade = self._style.along_ramp if isinstance(chart, Scatter) else self._style.shade
            self._paint_scale(painter, *chart.scale, shade)
        elif isinstance(chart, HeatMap) and chart.has_legend:
            top = self._highest if chart.shares is None else 1
            end = number_text(top, scale_digits(top))
            self._paint_scale(painter, f"{chart.unit}:  0", end, self._style.shade)
