"""A dendrogram: labels, a strip for a field, the branches, and a cut that can be dragged."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from explorer.algorithms.arrays import Ints
from explorer.analyses.group_columns import MOST_CLUSTERS, TITLE
from explorer.charts.axes import LINE
from explorer.charts.document_specs import Branches
from explorer.charts.marks.base import LEFT, Pick, Span
from explorer.charts.marks.tree_painter import TreePainter
from explorer.charts.marks.zooming import ZoomingMarks
from explorer.charts.style import Style, elided, text_width
from explorer.charts.ticks import ticks

_STRIP, _BAR, _GAP, _READABLE, _GRIP = 26, 4, 5, 11, 6
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


def _apart_from_strip(chart: Branches, style: Style) -> Ints | None:
    """Colours for any cut's clusters that the strip does not use; grey if it leaves too few."""
    if chart.strip is None:
        return None
    free = np.setdiff1d(np.arange(1, len(style.group_colours)), style.group_places(chart.strip))
    return np.append(0, np.resize(free if len(free) > 1 else 0, max(MOST_CLUSTERS, chart.cut.k)))


class BranchMarks(ZoomingMarks):
    """Paints a zoomable dendrogram with its labels, colour strip and movable cut."""

    def __init__(self, chart: Branches, style: Style) -> None:
        super().__init__(chart, style, len(chart.leaves))
        self._chart, self._tree = chart, chart.cut.tree
        self.cut = self._first_cut = replace(chart.cut, colours=_apart_from_strip(chart, style))
        self._height = self._tree.height_for(self.cut.k)
        self.x_ticks = lambda span, length: ticks("linear", 0, span[1], int(length / 110))

    def spans(self, width: float) -> tuple[Span, Span]:
        """Heights reach as far as the highest fork in view, so that a close look shows detail."""
        tree = self._tree
        low, high = (share * len(self.cut.documents) for share in self.shares_in_view)
        forks = tree.places[tree.children]
        in_view = ((forks >= low) & (forks <= high)).all(axis=1)
        top = 1.06 * float(tree.heights[tree.leaves :][in_view].max(initial=0)) or 1
        gutter = min(0.4 * width, 330)
        return (-top * gutter / max(width - gutter, 1), top), (low, high)

    def _painter(self) -> TreePainter:
        return TreePainter(
            self.cut,
            self.style,
            self.to_x,
            self.to_y,
            self.parentItem().height(),
            self._chart.counts,
        )

    def holds_cut(self, point: QPointF) -> bool:
        """Whether a point in the box is near enough to the cut to drag it."""
        return bool(abs(point.x() - self.to_x(self._height)) <= _GRIP)

    def move_cut(self, point: QPointF) -> None:
        """Drag the cut to a point, within the heights allowed, and update its clusters."""
        top = self.parentItem().viewRange()[0][1]
        height = (point.x() - self.to_x(0)) / (self.to_x(1) - self.to_x(0))
        lowest = self._tree.height_for(min(MOST_CLUSTERS, self._tree.leaves))
        self._height = min(max(height, lowest, top / 1000), top)
        k = self._tree.clusters_at(self._height)
        self.cut = self._first_cut if k == self._first_cut.k else replace(self.cut, k=k, names=[])

    def _leaf_label(self, position: int) -> str:
        leaves = self._chart.leaves
        title = TITLE.name in leaves.columns and leaves.value(TITLE.name, position)
        text = " ".join(str(title or leaves.value("opening", position, most_bytes=300)).split())
        name = leaves.value("id", position)
        # Chapter IV needs no “chapter 4” before it.
        is_named = title and text.casefold().startswith(f"{name.rpartition(' ')[0]} ")
        return text if is_named else f"{name} · {text}"

    def _draw_strip(self, painter: QPainter, tree: TreePainter, left: float) -> None:
        """Where a band holds many documents, each value takes its share of the width."""
        assert self._chart.strip is not None
        bands, colours = tree.bands(), self.style.group_colours
        places = self.style.group_places(self._chart.strip[bands[0] : bands[-1]])
        owners = np.repeat(np.arange(len(bands) - 1), np.diff(bands))
        counts = np.bincount(
            owners * len(colours) + places, minlength=(len(bands) - 1) * len(colours)
        )
        widths = counts.reshape(-1, len(colours)) / np.diff(bands)[:, None] * _STRIP
        lefts, edges = left + widths.cumsum(axis=1) - widths, self.to_y(bands).tolist()
        # Bands overlap a little, or smoothing would leave pale seams between them.
        for band, place in np.argwhere(widths).tolist():
            height = edges[band + 1] - edges[band] + 0.6
            part = QRectF(lefts[band, place], edges[band], widths[band, place], height)
            painter.fillRect(part, QColor(colours[place]))

    def _draw_labels(self, painter: QPainter, tree: TreePainter, right: float) -> None:
        painter.setPen(QColor(self.style.text))
        if tree.row_height >= _READABLE:
            for position in range(tree.first, tree.last):
                box = QRectF(0, self.to_y(position + 0.5) - LINE / 2, right, LINE)
                painter.drawText(box, LEFT, elided(self._leaf_label(position), right, 11))
            return
        edges, free = self.to_y(tree.bounds).clip(0, self.parentItem().height()), 0.0
        for place in np.flatnonzero(np.diff(edges) >= 3).tolist():
            top = max((edges[place] + edges[place + 1] - _READABLE) / 2, free)
            if top < edges[place + 1] and top + _READABLE <= self.parentItem().height() + 2:
                size = f"  {tree.bounds[place + 1] - tree.bounds[place]:,}"
                name = elided(tree.name_of(tree.numbers[place]), right - text_width(size, 11), 11)
                painter.drawText(QRectF(0, top - 2, right, _READABLE + 4), _RIGHT, name + size)
                free = top + _READABLE + 1

    def _draw_cut(self, painter: QPainter) -> None:
        x, box, text = self.to_x(self._height), self.parentItem().rect(), f"k = {self.cut.k}"
        painter.setPen(QPen(QColor(self.style.text), 1.2, Qt.PenStyle.DashLine))
        painter.drawLine(QLineF(x, LINE, x, box.height()))
        if x <= box.width() + 1:
            width = text_width(text, 11) + 12
            grip = QRectF(min(x - width / 2, box.width() - width - 1), 1, width, LINE)
            self.write(painter, grip, text)
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(grip, 3, 3)

    def draw(self, painter: QPainter) -> None:
        tree, box, left = self._painter(), self.parentItem().rect(), self.to_x(0) - 2
        painter.setClipRect(box, Qt.ClipOperation.IntersectClip)
        if self.selected is not None:
            tree.draw_selection(painter, self.selected, 0, box.width())
        if self._chart.strip is not None:
            self._draw_strip(painter, tree, left := left - _STRIP)
        tree.draw_clusters(painter, left := left - _BAR - 3, _BAR)
        self._draw_labels(painter, tree, left - _GAP)
        tree.draw(painter)
        self._draw_cut(painter)

    def pick(self, point: QPointF) -> Pick | None:
        tree, position = self._painter(), int(np.clip(point.y(), 0, len(self.cut.documents) - 1))
        if point.x() >= 0:
            return tree.pick(self.to_box(point))
        if tree.row_height < _READABLE:
            return tree.pick_cluster(position)
        documents = self.cut.documents[position : position + 1]
        return Pick("leaves", position, "", self._leaf_label(position), documents)
