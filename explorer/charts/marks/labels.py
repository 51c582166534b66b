"""A map of words or topics, with as many labels as have room."""

from dataclasses import replace
from itertools import product

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from explorer.algorithms.arrays import Floats, Ints
from explorer.charts.document_specs import Labelled, Pane, Zoom
from explorer.charts.marks.base import LEFT, Pick
from explorer.charts.marks.scatter import ScatterMarks
from explorer.charts.style import Style, elided, text_width
from explorer.charts.ticks import number_text

_HEIGHT, _LONGEST, _REACH, _CELL = 13, 150, 7, 3
_MOST_TRIED = 1500


class LabelMarks(ScatterMarks):
    """Paints a map of words or topics, with as many labels as fit without overlapping."""

    def __init__(self, chart: Labelled, style: Style) -> None:
        super().__init__(chart, style)
        self._labelled = chart
        self._texts: dict[int, tuple[str, float]] = {}
        self.written: list[tuple[QRectF, int]] = []

    @property
    def _items(self) -> Ints:
        return np.arange(len(self._chart.places))

    def as_shown(self) -> Labelled:
        return replace(self._labelled, zoom=self.zoom)

    def seek(self, word: str) -> bool:
        """Bring a word to the middle and mark it, if it is on the map."""
        chart = self._labelled = replace(self._labelled, sought=word)
        if word not in chart.labels:
            return False
        x, y = self._as_shares(chart.places[[chart.labels.index(word)]])[0].tolist()
        self.zoom = Zoom(x, y, max(self.zoom.factor, 1 + len(chart.labels) ** 0.5 / 15))
        return True

    def _scales(self, box: QRectF) -> Floats:
        """The whole box is used, with room for the last labels and for discs."""
        margins = [110, 20] if self._labelled.areas is None else [170, 90]
        return (np.array([box.width(), box.height()]) - margins).clip(10) * self.zoom.factor

    def _radii(self, box: QRectF) -> Floats:
        if (areas := self._labelled.areas) is None:
            return np.full(len(self._order), self._radius(box))
        largest = self._labelled.disc_scale * min(box.width(), box.height(), 400) / 14
        return np.sqrt(areas / (areas.max() or 1)) * largest + 2

    def _radius(self, box: QRectF) -> float:
        return min(super()._radius(box), 2.2)

    def _draw_points(self, painter: QPainter, pane: Pane, box: QRectF) -> None:
        self.selected = None  # it holds documents
        if self._labelled.areas is None:
            return super()._draw_points(painter, pane, box)
        places = self._placed(self._as_shares(self._chart.places), box).tolist()
        for place, radius, group in zip(places, self._radii(box), pane.colours, strict=True):
            painter.setPen(QPen(colour := self.style.group_colour(group), 1.2))
            colour.setAlphaF(0.55)
            painter.setBrush(colour)
            painter.drawEllipse(QPointF(*place), radius, radius)
        return None

    def _text(self, row: int) -> tuple[str, float]:
        if row not in self._texts:
            text = elided(self._labelled.labels[row], _LONGEST, 11)
            self._texts[row] = text, text_width(text, 11) + 2
        return self._texts[row]

    def _draw_names(self, painter: QPainter, pane: Pane, box: QRectF) -> None:
        """Marked labels first, then by importance; the others wait for a closer zoom."""
        chart, (rows, places), radii = self._labelled, self._in_view(box), self._radii(box)
        wanted = self.marked | {chart.sought}
        is_marked = np.array([chart.labels[row] in wanted for row in rows.tolist()], bool)
        taken = np.zeros((int(box.height()) // _CELL + 2, int(box.width()) // _CELL + 2), bool)
        self.written = []
        for place in np.lexsort((rows, ~is_marked))[:_MOST_TRIED].tolist():
            row, (x, y) = int(rows[place]), places[place].tolist()
            if (
                taken[int(y - box.top()) // _CELL, int(x - box.left()) // _CELL]
                and chart.areas is None
            ):
                continue
            text, width = self._text(row)
            # A disc is never left without its name because another lies on it.
            lines = (0,) if chart.areas is None else (0, -1, 1, -2, 2)
            for line, left in product(lines, (x + radii[row] + 1, x - radii[row] - 1 - width)):
                spot = QRectF(left, y + line * (_HEIGHT + _CELL) - _HEIGHT / 2, width, _HEIGHT)
                a, b, c, d = (int(n) // _CELL for n in spot.translated(-box.topLeft()).getCoords())  # type: ignore[attr-defined]
                if box.contains(spot) and not taken[b : d + 1, a : c + 1].any():
                    taken[b : d + 1, max(a - 2, 0) : c + 3] = True
                    self._write_label(painter, spot, text, is_marked[place])
                    self.written.append((spot, row))
                    break

    def _write_label(self, painter: QPainter, spot: QRectF, text: str, is_marked: bool) -> None:
        patch = QColor(self.style.text if is_marked else self.style.background)
        patch.setAlphaF(1 if is_marked else 0.88)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(patch)
        painter.drawRoundedRect(spot, 2, 2)
        painter.setPen(QColor(self.style.background if is_marked else self.style.text))
        painter.drawText(spot.adjusted(1, 0, 4, 0), LEFT, text)

    def pick(self, point: QPointF) -> Pick | None:
        point, chart, box = self.to_box(point), self._labelled, self.boxes()[0]
        row = next((row for spot, row in self.written if spot.contains(point)), None)
        if row is None:
            rows, places = self._in_view(box)
            apart = np.hypot(places[:, 0] - point.x(), places[:, 1] - point.y())
            apart[apart > self._radii(box)[rows].clip(_REACH)] = np.inf
            if not np.isfinite(apart).any():
                return None
            row = int(rows[apart.argmin()])
        about = chart.points.columns[chart.about]
        value = number_text(chart.points.value(about.name, row), about.digits)
        return Pick(chart.table, row, about.name, f"{chart.labels[row]}\n{about.label}: {value}")
