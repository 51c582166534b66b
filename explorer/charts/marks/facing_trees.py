"""Two trees with their leaves towards each other, and a line for each document."""

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter, QPen

from explorer.charts.axes import LONGEST_LABEL
from explorer.charts.document_specs import FacingTrees
from explorer.charts.marks.base import Pick, Span
from explorer.charts.marks.tree_painter import TreePainter, draw_lines
from explorer.charts.marks.zooming import ZoomingMarks
from explorer.charts.style import Style, elided, mixed

_TREE, _BAR = 0.3, 6  # a tree's share of the width, and the width of its clusters' bar
_MOST_LINES = 2500


class FacingTreeMarks(ZoomingMarks):
    """Paints a tanglegram: two facing dendrograms, with lines joining the same documents."""

    def __init__(self, chart: FacingTrees, style: Style) -> None:
        super().__init__(chart, style, len(chart.links))
        self._chart = chart
        titles = [elided(title, LONGEST_LABEL) for title in chart.titles]
        self.x_ticks = lambda span, length: list(
            zip((_TREE / 2, 1 - _TREE / 2), titles, strict=True)
        )

    def spans(self, width: float) -> tuple[Span, Span]:
        return (0, 1), self.shares_in_view

    def _painter(self, side: int) -> TreePainter:
        cut = self._chart.sides[side]
        top, count = cut.tree.heights[-1] * 1.02 or 1, len(cut.documents)
        return TreePainter(
            cut,
            self.style,
            lambda heights: self.to_x(abs(side - _TREE * (1 - heights / top))),
            lambda positions: self.to_y(positions / count),
            self.parentItem().height(),
            self._chart.counts,
        )

    def _draw_links(self, painter: QPainter, first: TreePainter) -> None:
        links, height = self._chart.links, self.parentItem().height()
        ys = self.to_y((links + 0.5) / [len(side.documents) for side in self._chart.sides])
        inside = np.flatnonzero(((ys >= 0) & (ys <= height)).any(axis=1))
        ys, places = ys[inside], self.style.group_places(first.colours_at(links[inside, 0]))
        if self.selected is not None:
            places = places * self.selected[self._chart.sides[0].documents[links[inside, 0]]]
        # Lines that all but coincide are drawn as one, on as fine a grid as is quick.
        step, kept = 0.5, np.arange(len(ys))
        while len(kept) > _MOST_LINES * (4 if self.is_exported else 1):
            step *= 1.5
            cells = (ys[kept] / step).astype(np.int64)
            kept = kept[np.unique((cells[:, 0] << 32) + (cells[:, 1] << 8) + places[kept], True)[1]]
        left, right = self.to_x(_TREE) + _BAR + 3, self.to_x(1 - _TREE) - _BAR - 3
        for place in np.unique(places).tolist():
            own = ys[kept[places[kept] == place]]
            colour = mixed(
                self.style.group_colours[place], self.style.background, 0.0 if place else 0.5
            )
            colour.setAlphaF(0.8 if len(kept) < 150 else 0.3)
            ends = np.insert(own, [0, 1], [left, right], axis=1)
            draw_lines(painter, ends, QPen(colour, 1))

    def draw(self, painter: QPainter) -> None:
        painter.setClipRect(self.parentItem().rect(), Qt.ClipOperation.IntersectClip)
        trees = [self._painter(side) for side in range(2)]
        self._draw_links(painter, trees[0])
        for side, tree in enumerate(trees):
            outer, inner = self.to_x(side), self.to_x(abs(side - _TREE))
            if self.selected is not None:
                tree.draw_selection(painter, self.selected, *sorted((outer, inner)))
            tree.draw_clusters(painter, inner - _BAR - 1 if side else inner + 1, _BAR)
            tree.draw(painter)

    def pick(self, point: QPointF) -> Pick | None:
        side = int(point.x() > 0.5)
        tree, count = self._painter(side), len(self._chart.sides[side].documents)
        if _TREE < point.x() < 1 - _TREE:
            return tree.pick_cluster(int(np.clip(point.y() * count, 0, count - 1)))
        return tree.pick(self.to_box(point))
