"""A flow diagram: a column of blocks for each clustering, and ribbons between neighbours."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter, QPainterPath

from explorer.algorithms.arrays import Floats, Ints
from explorer.charts.axes import category_ticks
from explorer.charts.document_specs import Ribbons
from explorer.charts.marks.base import Marks, Pick, Span
from explorer.charts.style import Style, elided, text_width
from explorer.corpus.parts.naming import counted_units

_BLOCK, _NAME, _LONGEST_NAME, _THINNEST, _GAPS = 12, 13, 150, 0.6, 0.14


def _stacked(owners: Ints, keys: Floats, sizes: Floats) -> Floats:
    """Where each item starts within its owner, when the owner's items are stacked by their keys."""
    order, starts = np.lexsort([keys, owners]), np.empty(len(sizes))
    before = np.cumsum(sizes[order]) - sizes[order]
    starts[order] = before - before[np.searchsorted(owners[order], owners[order])]
    return starts


class RibbonMarks(Marks):
    """Heights are shares of the box's."""

    def __init__(self, chart: Ribbons, style: Style) -> None:
        super().__init__(chart, style)
        self._chart, sizes, columns = chart, self.values[:, 0], chart.columns
        self.x_ticks, self.y_ticks = category_ticks(chart.titles), category_ticks([])
        blocks, totals = np.bincount(columns), np.bincount(columns, sizes)
        gap = min(_GAPS / max(blocks.max() - 1, 1), 0.02)
        unit = (1 - gap * (blocks.max() - 1)) / totals.max()
        spare = 1 - totals * unit - gap * (blocks - 1)
        self._heights, keys = sizes * unit, np.nan_to_num(chart.stacking, nan=np.inf)
        self._tops = _stacked(columns, keys, self._heights + gap) + spare[columns] / 2
        sources, targets, counts, _ = chart.flows.T
        self._widths = counts * unit
        self._starts = self._tops[sources] + _stacked(sources, self._tops[targets], self._widths)
        self._ends = self._tops[targets] + _stacked(targets, self._tops[sources], self._widths)
        self._outer = 0.0

    def spans(self, width: float) -> tuple[Span, Span]:
        """The outer columns have their names outside."""
        steps = len(self._chart.titles) - 1
        widest = max(text_width(series.label, 11) for series in self._chart.series)
        self._outer = min(widest + 10, _LONGEST_NAME, width / 5)
        margin = self._outer + _BLOCK / 2
        beyond = steps * margin / max(width - 2 * margin, 1)
        return (-beyond, steps + beyond), (0, 1)

    def _sides(self, column: int) -> tuple[float, float]:
        return self.to_x(column) + _BLOCK / 2, self.to_x(column + 1) - _BLOCK / 2

    def _ribbon(self, flow: int) -> QPainterPath:
        left, right = self._sides(self._chart.columns[self._chart.flows[flow, 0]])
        start, end = self.to_y(self._starts[flow]), self.to_y(self._ends[flow])
        middle = (left + right) / 2
        width = max(self.to_y(self._widths[flow]), _THINNEST)
        path = QPainterPath(QPointF(left, start))
        path.cubicTo(middle, start, middle, end, right, end)
        path.lineTo(right, end + width)
        path.cubicTo(middle, end + width, middle, start + width, left, start + width)
        return path

    def _block(self, block: int) -> QRectF:
        left = self.to_x(self._chart.columns[block]) - _BLOCK / 2
        return QRectF(
            left, self.to_y(self._tops[block]), _BLOCK, max(self.to_y(self._heights[block]), 1)
        )

    def _draw_names(self, painter: QPainter) -> None:
        """A name with no room is cut to its first word, and left out if that is nothing new."""
        written: list[dict[tuple[int | None, str], QRectF]] = [{} for _ in self._chart.titles]
        last, between = len(self._chart.titles) - 1, self.to_x(1) - self.to_x(0) - _BLOCK - 4
        for block, series in enumerate(self._chart.series):
            column, box, name = self._chart.columns[block], self._block(block), series.label
            room = (self._outer if column in (0, last) else min(between, _LONGEST_NAME)) - 8
            if text_width(name, 11) > room and 0 < column < last:
                name = name.partition(", ")[0]
                if (series.group, name) in written[column - 1]:
                    written[column][series.group, name] = QRectF()
                    continue
            width = text_width(text := elided(name, room, 11), 11) + 6
            left = box.right() + 2 if column else box.left() - 2 - width
            spot = QRectF(left, box.center().y() - _NAME / 2, width, _NAME)
            is_legible = len(text) > 2 or text == name
            if is_legible and not any(map(spot.intersects, written[column].values())):
                self.write(painter, spot, text)
                written[column][series.group, name] = spot.adjusted(0, 1, 0, -1)

    def draw(self, painter: QPainter) -> None:
        series, stressed = self._chart.series, self.emphasised
        for flow, (source, target, _, row) in enumerate(self._chart.flows.tolist()):
            is_stressed = not stressed.isdisjoint(
                {("ribbons", row), ("groups", source), ("groups", target)}
            )
            colour = self.style.group_colour(series[source].group or 0)
            colour.setAlphaF(0.85 if is_stressed else 0.2 if stressed else 0.42)
            painter.fillPath(self._ribbon(flow), colour)
        for block, each in enumerate(series):
            painter.fillRect(self._block(block), self.style.group_colour(each.group or 0))
        self._draw_names(painter)

    def pick(self, point: QPointF) -> Pick | None:
        chart, at, last = self._chart, self.to_box(point), len(self._chart.titles) - 1
        column = min(max(round(point.x()), 0), last)
        if not 0 < point.x() < last or abs(at.x() - self.to_x(column)) <= _BLOCK / 2:
            apart = np.abs(self._tops + self._heights / 2 - point.y()) - self._heights / 2
            block = int(np.where(chart.columns == column, apart, np.inf).argmin())
            size = counted_units(int(self.values[block, 0]), chart.counts)
            about = f"{chart.series[block].label}\n{size}"
            return (
                Pick("groups", block, "documents", about) if self.to_y(apart[block]) < 4 else None
            )
        left, right = self._sides(column := int(point.x()))
        steps = np.linspace(0, 1, 40)  # along the ribbons' curve
        along = np.interp(
            (at.x() - left) / (right - left), 1.5 * steps * (1 - steps) + steps**3, steps
        )
        tops = self._starts + (self._ends - self._starts) * along**2 * (3 - 2 * along)
        apart = self.to_y(np.abs(tops + self._widths / 2 - point.y()) - self._widths / 2)
        near = np.flatnonzero((chart.columns[chart.flows[:, 0]] == column) & (apart < 1.5))
        if not len(near):
            return None
        source, target, count, row = chart.flows[near[-1]].tolist()  # the thinnest lies on top
        names = f"{chart.series[source].label} → {chart.series[target].label}"
        return Pick("ribbons", row, "documents", f"{names}\n{counted_units(count, chart.counts)}")
