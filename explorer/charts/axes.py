"""Axes that paint plain text straight onto the device.

pyqtgraph's own read labels as HTML, and replay a QPicture, which an export scales wrongly.
"""

import math
from collections.abc import Callable, Sequence
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from explorer.charts.style import Style, elided, font, text_width
from explorer.charts.ticks import Ticks

LINE = 16
_GAP = 6
LONGEST_LABEL = 170
_SLANT = 40
_CENTRED = Qt.AlignmentFlag.AlignCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter

# From the visible range and the axis's length.
TickSource = Callable[[Sequence[float], float], Ticks]


def category_ticks(names: list[str]) -> TickSource:
    """A source of ticks that puts each name, elided, at its index on the axis."""
    every: Ticks = [(place, elided(name, LONGEST_LABEL)) for place, name in enumerate(names)]
    return lambda span, length: every


class Axis(pg.AxisItem):  # type: ignore[misc]
    """A left or bottom axis in plain text, whose labels slant, shrink or thin when crowded."""

    def __init__(self, side: str, title: str, source: TickSource, style: Style) -> None:
        super().__init__(side)
        self._title, self._source, self._style = title, source, style
        self._is_left = side == "left"
        self._is_slanted = False

    def _span(self) -> Sequence[float]:
        """From low to high; `range` runs backwards when the view is inverted."""
        return sorted(self.range)

    def fit(self, length: float) -> None:
        """Take as much room as the labels need, on an axis of about this length."""
        labels = [label for _, label in self._source(self._span(), length)]
        widest = max(map(text_width, labels), default=0)
        title = LINE + _GAP if self._title else 0
        if self._is_left:
            self.setWidth(widest + _GAP * bool(labels) + title + 2)
            return
        self._is_slanted = widest + 4 > length / max(len(labels), 1)
        slanted = widest * math.sin(math.radians(_SLANT)) + LINE / 2
        written = max(slanted, LINE) if self._is_slanted else LINE * bool(labels)
        self.setHeight(written + _GAP + title)

    def boundingRect(self) -> QRectF:
        return QRectF(self.rect()).adjusted(-LONGEST_LABEL, -LINE, LONGEST_LABEL, LINE)

    def _paint_label(self, painter: QPainter, place: float, label: str) -> None:
        if self._is_left:
            box = QRectF(0, place - LINE / 2, self.size().width() - _GAP, LINE)
            painter.drawText(box, _RIGHT, label)
        elif self._is_slanted:
            painter.save()
            painter.translate(place, _GAP + 2)
            painter.rotate(-_SLANT)
            painter.drawText(QRectF(-LONGEST_LABEL, -LINE / 2, LONGEST_LABEL, LINE), _RIGHT, label)
            painter.restore()
        else:
            box = QRectF(place - LONGEST_LABEL / 2, _GAP - 1, LONGEST_LABEL, LINE)
            painter.drawText(box, _CENTRED, label)

    def paint(self, painter: QPainter, *_: Any) -> None:
        width, height = self.size().width(), self.size().height()
        length = height if self._is_left else width
        (low, high), shown = self._span(), self._source(self._span(), length)
        spacing = length / max(len(shown), 1)
        # Crowded labels shrink a little; past that, only every second or third is written.
        size = 12 if spacing >= 13 else max(int(spacing) - 1, 8)
        stride = math.ceil((size + (0 if self._is_left else 4)) / max(spacing, 0.01))
        painter.setFont(font(size=size))
        painter.setPen(QColor(self._style.text))
        flipped = self._is_left and not self.linkedView().yInverted()
        for value, label in shown[::stride]:
            share = (value - low) / (high - low)
            self._paint_label(painter, length * (1 - share if flipped else share), label)
        painter.setFont(font())
        painter.setPen(QColor(self._style.muted))
        if self._is_left:
            painter.rotate(-90)
            painter.drawText(QRectF(-height, 0, height, LINE), _CENTRED, self._title)
            painter.rotate(90)
        else:
            painter.drawText(QRectF(0, height - LINE, width, LINE), _CENTRED, self._title)
