"""The bars, cells and lines of a chart.

They are painted in the view box's own units, not the data's, so that pens keep their width in an
SVG or PDF at any size.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF, qGray

from explorer.algorithms.arrays import Floats
from explorer.charts.axes import LINE, TickSource, category_ticks
from explorer.charts.specs import Barcode, Bars, Chart, HeatMap, Lines, Scale, Series
from explorer.charts.style import Style, font, text_width
from explorer.charts.ticks import number_text, scale_digits, ticks

Span = tuple[float, float]
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_MOST_DOTS = 80


@dataclass(frozen=True)
class Pick:
    """The value under the pointer."""

    table: str
    row: int
    column: str
    description: str

    @classmethod
    def of(cls, series: Series, place: int, name: str) -> "Pick":
        value = number_text(series.values[place], series.digits) or "undefined"
        row = int(series.rows[place])
        return cls(series.table, row, series.column, f"{name}\n{series.label}: {value}")


def _number_ticks(scale: Scale, values: Floats, room: float) -> TickSource:
    whole = bool((values[np.isfinite(values)] % 1 == 0).all()) and scale != "percent"
    return lambda span, length: ticks(scale, span[0], span[1], int(length / room), whole=whole)


class Marks(pg.GraphicsObject):  # type: ignore[misc]
    x_ticks: TickSource
    y_ticks: TickSource
    runs_downward = True

    def __init__(self, chart: Chart, style: Style) -> None:
        super().__init__()
        self.style, self.values = style, np.array([series.values for series in chart.series])
        self.highest = float(np.nanmax(self.values))
        self.marked: frozenset[str] = frozenset()

    def spans(self, width: float) -> tuple[Span, Span]:
        raise NotImplementedError

    def pick(self, point: QPointF) -> Pick | None:
        raise NotImplementedError

    def draw(self, painter: QPainter) -> None:
        raise NotImplementedError

    def each_value(self) -> list[tuple[tuple[int, ...], float]]:
        return [(place, float(value)) for place, value in np.ndenumerate(self.values)]

    def boundingRect(self) -> QRectF:
        return QRectF(self.parentItem().rect()).adjusted(-4, -4, 4, 4)

    def to_x(self, value: Any) -> Any:
        low, high = self.parentItem().viewRange()[0]
        return (value - low) / (high - low) * self.parentItem().width()

    def to_y(self, value: Any) -> Any:
        low, high = self.parentItem().viewRange()[1]
        share = (value - low) / (high - low)
        return (share if self.runs_downward else 1 - share) * self.parentItem().height()

    def paint(self, painter: QPainter, *_: Any) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(font(size=11))
        self.draw(painter)


class BarMarks(Marks):
    def __init__(self, chart: Bars, style: Style) -> None:
        super().__init__(chart, style)
        self._chart = chart
        self.x_ticks = _number_ticks("linear", self.values, 80)
        self.y_ticks = category_ticks(chart.categories)

    def spans(self, width: float) -> tuple[Span, Span]:
        label = text_width(number_text(self.highest, self._chart.series[0].digits)) + 8
        end = (max(self.highest, 0) or 1) / max(1 - label / max(width, 1), 0.4)
        # A few bars keep their thickness, and do not swell to fill the chart.
        rows = max(len(self._chart.categories), 5)
        return (min(float(np.nanmin(self.values)), 0), end), (-0.5, rows - 0.5)

    def draw(self, painter: QPainter) -> None:
        box = self.parentItem().rect()
        painter.setPen(QPen(QColor(self.style.grid), 1))
        for value, _ in self.x_ticks(self.parentItem().viewRange()[0], box.width()):
            painter.drawLine(QLineF(self.to_x(value), 0, self.to_x(value), box.height()))
        thickness = 0.74 * (self.to_y(1) - self.to_y(0)) / len(self.values)
        any_marked = not self.marked.isdisjoint(self._chart.categories)
        painter.setPen(QColor(self.style.muted))
        for (number, place), value in self.each_value():
            if np.isfinite(value):
                top = self.to_y(place - 0.37) + number * thickness
                colour = self.style.colour(number)
                if any_marked and self._chart.categories[place] not in self.marked:
                    colour.setAlphaF(0.4)
                bar = QRectF(self.to_x(0), top, self.to_x(value) - self.to_x(0), thickness)
                painter.fillRect(bar.normalized(), colour)
                if thickness >= (8 if len(self.values) == 1 else 11):
                    beside = QRectF(bar.normalized().right() + 4, bar.center().y() - 8, 200, LINE)
                    text = number_text(value, self._chart.series[number].digits)
                    painter.drawText(beside, _LEFT, text)

    def pick(self, point: QPointF) -> Pick | None:
        place = round(point.y())
        if not 0 <= place < len(self._chart.categories):
            return None
        number = min(int((point.y() - place + 0.5) * len(self.values)), len(self.values) - 1)
        return Pick.of(self._chart.series[number], place, self._chart.categories[place])


class BarcodeMarks(Marks):
    def __init__(self, chart: Barcode, style: Style) -> None:
        super().__init__(chart, style)
        self._chart = chart
        self.x_ticks = lambda _, length: ticks("percent", 0, 1, int(length / 80))
        self.y_ticks = category_ticks(chart.categories)

    def spans(self, width: float) -> tuple[Span, Span]:
        label = text_width(number_text(self.highest, 0)) + 8
        return (0, 1 / max(1 - label / max(width, 1), 0.4)), (
            -0.5,
            max(len(self._chart.places), 5) - 0.5,
        )

    def draw(self, painter: QPainter) -> None:
        for row, places in enumerate(self._chart.places):
            strip = QRectF(
                QPointF(0, self.to_y(row - 0.37)), QPointF(self.to_x(1), self.to_y(row + 0.37))
            )
            painter.fillRect(strip, QColor(self.style.heat[0]))
            painter.setPen(QPen(self.style.colour(0), 0.9, c=Qt.PenCapStyle.FlatCap))
            strokes = np.unique((2 * self.to_x(places)).round()) / 2
            painter.drawLines([QLineF(x, strip.top(), x, strip.bottom()) for x in strokes.tolist()])
            painter.setPen(QColor(self.style.muted))
            beside = QRectF(strip.right() + 5, strip.center().y() - 8, 200, LINE)
            painter.drawText(beside, _LEFT, number_text(len(places), 0))

    def pick(self, point: QPointF) -> Pick | None:
        if not 0 <= (row := round(point.y())) < len(self._chart.places):
            return None
        return Pick.of(self._chart.series[0], row, self._chart.categories[row])


class HeatMarks(Marks):
    def __init__(self, chart: HeatMap, style: Style) -> None:
        super().__init__(chart, style)
        self._chart = chart
        self._digits = scale_digits(self.highest)
        self.x_ticks = category_ticks(chart.categories)
        self.y_ticks = category_ticks([series.label for series in chart.series])

    def spans(self, width: float) -> tuple[Span, Span]:
        rows, columns = self.values.shape
        return (-0.5, columns - 0.5), (-0.5, rows - 0.5)

    def draw(self, painter: QPainter) -> None:
        left, top = self.to_x(-0.5), self.to_y(-0.5)
        width, height = self.to_x(0.5) - left, self.to_y(0.5) - top
        room = text_width(number_text(self.highest, self._digits)) + 2 < width and height >= 13
        for (row, column), value in self.each_value():
            if np.isfinite(value):
                cell = QRectF(left + column * width, top + row * height, width, height)
                shade = self.style.shade(value / (self.highest or 1))
                painter.fillRect(cell.adjusted(0.5, 0.5, -0.5, -0.5), shade)
                if room:
                    painter.setPen(QColor("#ffffff" if qGray(shade.rgb()) < 128 else "#111111"))
                    text = number_text(value, self._digits or (1 if 0 < value < 1 else 0))
                    painter.drawText(cell, Qt.AlignmentFlag.AlignCenter, text)

    def pick(self, point: QPointF) -> Pick | None:
        row, column = round(point.y()), round(point.x())
        if not (0 <= row < self.values.shape[0] and 0 <= column < self.values.shape[1]):
            return None
        if np.isnan(self.values[row, column]):
            return None
        return Pick.of(self._chart.series[row], column, self._chart.categories[column])


class LineMarks(Marks):
    runs_downward = False

    def __init__(self, chart: Lines, style: Style) -> None:
        super().__init__(chart, style)
        self._chart = chart
        self._x = np.log10(chart.x) if chart.x_scale == "log" else chart.x
        self._y = np.log10(self.values) if chart.y_scale == "log" else self.values
        self.x_ticks = _number_ticks(chart.x_scale, chart.x, 55)
        self.y_ticks = _number_ticks(chart.y_scale, self.values, 28)

    def spans(self, width: float) -> tuple[Span, Span]:
        low, high = float(self._x.min()), float(self._x.max())
        if self._chart.names is None:
            x_span = (0.0, high or 1)
        else:
            margin = 0.03 * (high - low) or 1
            x_span = (low - margin, high + margin)
        top = float(np.nanmax(self._y)) * (1 if self._chart.y_scale == "percent" else 1.05)
        return x_span, (0, top or 1)

    def _draw_line(self, painter: QPainter, xs: Floats, ys: Floats) -> None:
        moved = np.ones(len(xs), bool)
        moved[1:-1] = (np.diff((2 * xs).round()) != 0)[:-1] | (np.diff((2 * ys).round()) != 0)[:-1]
        points = [QPointF(x, y) for x, y in zip(xs[moved], ys[moved], strict=True)]
        # Qt takes far longer over one long outline that crosses itself than over its pieces.
        for start in range(0, len(points), 40):
            painter.drawPolyline(QPolygonF(points[start : start + 41]))

    def draw(self, painter: QPainter) -> None:
        box, xs = self.parentItem().rect(), self.to_x(self._x)
        painter.setPen(QPen(QColor(self.style.grid), 1))
        for value, _ in self.y_ticks(self.parentItem().viewRange()[1], box.height()):
            painter.drawLine(QLineF(0, self.to_y(value), box.width(), self.to_y(value)))
        has_dots = len(xs) <= (1 if self._chart.names is None else _MOST_DOTS)
        for number, ys in reversed(list(enumerate(self.to_y(self._y)))):
            defined = np.isfinite(ys)
            painter.setPen(self.style.line(number))
            self._draw_line(painter, xs[defined], ys[defined])
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(self.style.colour(number))
            for x, y in zip(xs[defined], ys[defined], strict=True) if has_dots else ():
                painter.drawEllipse(QPointF(x, y), 2.8, 2.8)
        if callout := self._chart.callout:
            x, y = self.to_x(callout.x), self.to_y(callout.y)
            painter.setPen(QPen(QColor(self.style.muted), 1, Qt.PenStyle.DashLine))
            painter.drawLines([QLineF(0, y, x, y), QLineF(x, y, x, box.height())])
            painter.setPen(QColor(self.style.text))
            painter.setBrush(QColor(self.style.text))
            painter.drawEllipse(QPointF(x, y), 2.5, 2.5)
            left = x + 8 if x < box.width() * 0.5 else 8
            text_box = QRectF(left, y + 6, box.width() - left, 3 * LINE)
            painter.drawText(text_box, Qt.TextFlag.TextWordWrap.value, callout.text)

    def pick(self, point: QPointF) -> Pick | None:
        across = self.to_x(self._x) - self.to_x(point.x())
        distances = np.hypot(across, self.to_y(self._y) - self.to_y(point.y()))
        number, place = divmod(int(np.nanargmin(distances)), len(across))
        if distances[number, place] > 24:
            return None
        chart, x = self._chart, self._chart.x[place]
        at = f"{x:.1%}" if chart.x_scale == "percent" else f"{x:,.0f}"
        name = chart.names[place] if chart.names else f"{chart.x_label}: {at}"
        return Pick.of(chart.series[number], place, name)


def marks_for(chart: Chart, style: Style) -> Marks:
    kinds: dict[type, Any] = {
        Bars: BarMarks,
        Barcode: BarcodeMarks,
        HeatMap: HeatMarks,
        Lines: LineMarks,
    }
    marks: Marks = kinds[type(chart)](chart, style)
    return marks
