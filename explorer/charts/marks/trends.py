"""Trends with their bands, as small multiples."""

from itertools import pairwise

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from explorer.algorithms.arrays import run_bounds
from explorer.charts.estimate_specs import Trends, value_span
from explorer.charts.marks.base import Marks, Pick, Span, draw_overflow, faded
from explorer.charts.marks.curves import draw_band, draw_curve
from explorer.charts.marks.panels import (
    BETWEEN_PANELS,
    FOOT,
    TICK_SIZE,
    Panel,
    headings,
    most_columns,
    panel_colour,
)
from explorer.charts.scales import NumberScale, number_scale, padded
from explorer.charts.style import Style
from explorer.charts.text import Anchor, Role, Text, wrapped

_NARROWEST, _LOWEST, _BESIDE, _UNDER_HEADING, _BETWEEN_ROWS = 115, 56, 4, 7, 8


class TrendMarks(Marks):
    """Paints a grid of panels, each with a scale of its own."""

    def __init__(self, chart: Trends, style: Style) -> None:
        super().__init__(chart, style)
        self._chart = chart
        xs = np.append(chart.x, chart.curve_x)
        margin = 0.03 * np.ptp(xs) or 1
        usual = xs.min() - margin, xs.max() + margin
        # Bins lie at their means, but are years all the same.
        like = chart.x.round() if np.ptp(chart.x) > 4 else chart.x
        self._across = number_scale(chart.x_scale, like, usual, chart.x_range, is_log=chart.x_log)
        self._scales = [self._scale(number) for number in range(len(chart.series))]

    def _scale(self, number: int) -> NumberScale:
        chart, values = self._chart, self.values[number]
        low, high = value_span(chart.series[number], from_zero=chart.from_zero)
        drawn = np.isfinite(chart.curves[number].value)
        if len(curve := chart.curves[number].value[drawn]):
            # Beside a curve the points' intervals are faint, and may run out of the panel.
            seen = np.append(values[(values >= low) & (values <= high)], curve)
            band = np.nanmedian(np.nan_to_num(chart.curves[number].high[drawn] - curve))
            high = max(min(high, seen.max() + band), curve.max())
            low = min(low if chart.from_zero else max(low, seen.min() - band), curve.min())
        usual, shown = padded((low, high), 0.04), np.append(values, high)
        return number_scale(chart.value_scale, shown, usual, chart.y_range, is_log=chart.y_log)

    def spans(self, width: float) -> tuple[Span, Span]:
        return (0, 1), (0, 1)

    def _rows(self, width: float, columns: int) -> tuple[float, list[Text], list[float]]:
        """A cell's width, the headings, and the room for those in each row."""
        cell = (width + BETWEEN_PANELS) / columns - BETWEEN_PANELS
        texts = headings(self._chart, cell)
        starts = range(0, len(texts), columns)
        tops = [max(t.height for t in texts[n : n + columns]) + _UNDER_HEADING for n in starts]
        return cell, texts, tops

    def _around(self, width: float, columns: int) -> tuple[float, int]:
        """The height of all but the plots, and the number of rows."""
        tops = self._rows(width, columns)[2]
        return sum(tops) + len(tops) * (FOOT + _BETWEEN_ROWS) - _BETWEEN_ROWS, len(tops)

    def least_height(self, width: float) -> float:
        around, rows = self._around(width, most_columns(self._chart, width, _NARROWEST))
        return around + rows * _LOWEST

    def _panels(self) -> list[tuple[Panel, QPointF, Text]]:
        """Each with the corner of its heading, in the grid whose plots come out largest."""
        box = self.parentItem().rect()

        def plot_height(columns: int) -> float:
            around, rows = self._around(box.width(), columns)
            return float(box.height() - around) / rows

        choices = range(1, most_columns(self._chart, box.width(), _NARROWEST) + 1)
        columns = max(choices, key=lambda n: min(box.width() / n, 1.8 * plot_height(n)))
        (cell, texts, tops), height = self._rows(box.width(), columns), plot_height(columns)
        labels = (text for scale in self._scales for _, text in scale.ticks(height / 30))
        left = max((wrapped(text, size=TICK_SIZE).width for text in labels), default=0) + _BESIDE
        panels = []
        for number, (scale, text) in enumerate(zip(self._scales, texts, strict=True)):
            row, column = divmod(number, columns)
            x = column * (cell + BETWEEN_PANELS)
            y = sum(tops[: row + 1]) + row * (height + FOOT + _BETWEEN_ROWS)
            panel = Panel(QRectF(x + left, y, max(cell - left, 1), height), self._across, scale)
            indent = min(left, cell - text.width)
            panels.append((panel, QPointF(x + indent, y - _UNDER_HEADING), text))
        return panels

    def _draw_points(self, painter: QPainter, panel: Panel, number: int, colour: QColor) -> None:
        chart, box = self._chart, panel.box
        largest = float(np.clip(box.width() / len(chart.x) * 0.55, 2, 6))
        radii = np.maximum(largest * np.sqrt(chart.sizes / max(chart.sizes.max(), 1)), 1)
        has_curve, xs = bool(len(chart.curve_x)), panel.x(self._across.position(chart.x))
        ys = panel.y(panel.upwards.position(np.array(chart.series[number].ends)))
        values, lows, highs = ys.clip(box.top(), box.bottom())
        shown = np.isfinite(values) & (xs >= box.left()) & (xs <= box.right())
        for place in np.flatnonzero(shown).tolist():
            at = QPointF(xs[place], values[place])
            painter.setPen(QPen(faded(colour, 0.22 if has_curve else 0.7), 1))
            painter.drawLine(QLineF(at.x(), lows[place], at.x(), highs[place]))
            for end, down in ((2, -1), (1, 1)):  # an interval that runs out of the panel
                edge = box.top() if down < 0 else box.bottom()
                if (ys[end, place] - edge) * down > 0.5:
                    draw_overflow(painter, QPointF(at.x(), edge), 0, down, faded(colour, 0.35))
            if abs(beyond := ys[0, place] - at.y()) > 0.01:
                draw_overflow(painter, at, 0, int(np.sign(beyond)), colour)
                continue
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(faded(colour, 0.6 if has_curve else 1))
            painter.drawEllipse(at, radii[place], radii[place])

    def _draw_curve(self, painter: QPainter, panel: Panel, number: int, colour: QColor) -> None:
        chart = self._chart
        xs = panel.x(self._across.position(chart.curve_x))
        ys, lows, highs = (panel.y(panel.upwards.position(each)) for each in chart.curves[number])
        is_drawn = np.isfinite(chart.curves[number].value)
        stretches = [slice(*run) for run in pairwise(run_bounds(is_drawn)) if is_drawn[run[0]]]
        for own in stretches:
            draw_band(painter, panel.box, xs[own], lows[own], highs[own], colour)
        if not len(xs):
            xs = panel.x(self._across.position(chart.x))
            ys, stretches = panel.y(panel.upwards.position(self.values[number])), [slice(None)]
        pen = QPen(colour, 1.8 if len(lows) else 1, j=Qt.PenJoinStyle.RoundJoin)
        for own in stretches:
            draw_curve(
                painter, panel.box, np.column_stack([xs, ys])[own][np.isfinite(ys[own])], pen
            )

    def draw(self, painter: QPainter) -> None:
        style = self.style
        for number, (panel, corner, heading) in enumerate(self._panels()):
            box, colour = panel.box, panel_colour(self._chart.series[number], style)
            for place, text in panel.upwards.ticks(box.height() / 30):
                painter.setPen(QPen(QColor(style.grid), 1))
                painter.drawLine(QLineF(box.left(), y := panel.y(place), box.right(), y))
                at = QPointF(box.left() - _BESIDE, y)
                wrapped(text, size=TICK_SIZE).draw(painter, at, Anchor.RIGHT, Role.TICK, style.text)
            shown = self._across.ticks(max(box.width() / 30, 3))
            painter.setPen(QPen(QColor(style.muted), 0.7))
            painter.drawLine(QLineF(box.bottomLeft(), box.bottomRight()))
            for place, _ in shown:
                painter.drawLine(QLineF(x := panel.x(place), box.bottom(), x, box.bottom() + 3))
            self._draw_curve(painter, panel, number, colour)
            self._draw_points(painter, panel, number, colour)
            heading.draw(painter, corner, Anchor.BOTTOM_LEFT, Role.PANEL_TITLE, style.text)
            panel.draw_ticks(painter, shown, style.text)

    def pick(self, point: QPointF) -> Pick | None:
        at, chart = self.to_box(point), self._chart
        for series, (panel, *_) in zip(chart.series, self._panels(), strict=True):
            if panel.box.adjusted(-6, -6, 6, 6).contains(at):
                place = int(np.abs(panel.x(self._across.position(chart.x)) - at.x()).argmin())
                return Pick.of(series, place, chart.names[place])
        return None
