"""Painting the branches of a tree that are large enough to see, and finding one by its place."""

from collections.abc import Callable
from typing import Any

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from explorer.algorithms.arrays import Floats, Ints, Mask, segment_of
from explorer.charts.document_specs import CutTree
from explorer.charts.marks.base import Pick
from explorer.charts.style import Style
from explorer.corpus.parts.naming import counted_units

_LEAST_SPAN, _REACH = 2.0, 7


def draw_lines(painter: QPainter, ends: Floats, pen: QPen) -> None:
    """Rows of x, y, x, y. Those that would lie on one another are drawn once."""
    painter.setPen(pen)
    painter.drawLines(
        [QLineF(*line) for line in (np.unique((2 * ends).round(), axis=0) / 2).tolist()]
    )


class TreePainter:
    """`to_x` places a height, and `to_y` a position along the tree's order."""

    def __init__(
        self,
        cut: CutTree,
        style: Style,
        to_x: Callable[[Any], Any],
        to_y: Callable[[Any], Any],
        length: float,
        unit: str,
    ) -> None:
        self._unit = unit
        self._cut, self._style, self._length = cut, style, length
        self._tree, self._to_x, self._to_y = cut.tree, to_x, to_y
        self.bounds, self.numbers = cut.tree.stretches(cut.k)
        self.row_height = to_y(1) - to_y(0)
        self.first = max(int(-to_y(0) / self.row_height), 0)
        self.last = min(int(np.ceil((length - to_y(0)) / self.row_height)), len(cut.documents))
        self._first_undone = len(cut.tree.heights) - cut.k + 1

    def colours_at(self, positions: Ints) -> Ints:
        """The colour number of the cluster at each position in the tree's order."""
        numbers = self.numbers[segment_of(self.bounds, positions)]
        return numbers if self._cut.colours is None else self._cut.colours[numbers]

    def _is_open(self, nodes: Ints) -> Mask:
        """Whether a node's two branches are drawn. Otherwise it is a single line."""
        spans = (self._tree.ends[nodes] - self._tree.starts[nodes]) * self.row_height
        return ((spans >= _LEAST_SPAN) | (nodes >= self._first_undone)) & (
            nodes >= self._tree.leaves
        )

    def _lines(self) -> tuple[Floats, Ints]:
        """Each line's ends, and the node that it stands for."""
        tree = self._tree
        nodes = np.flatnonzero((tree.ends > self.first) & (tree.starts < self.last))
        nodes = nodes[self._is_open(nodes)]
        children, xs = tree.children[nodes - tree.leaves], self._to_x(tree.heights[nodes])
        ys, below = self._to_y(tree.places[children]).clip(-9, self._length + 9), children.ravel()
        tips = self._to_x(np.where(self._is_open(below), tree.heights[below], 0))
        forks = np.column_stack([xs, ys[:, 0], xs, ys[:, 1]])
        stems = np.column_stack([tips, ys.ravel(), np.repeat(xs, 2), ys.ravel()])
        return np.concatenate([forks, stems]), np.append(nodes, below)

    def draw(self, painter: QPainter) -> None:
        """Paint the branches in their clusters' colours, and muted above the cut."""
        (lines, nodes), style = self._lines(), self._style
        places = style.group_places(self.colours_at(self._tree.starts[nodes]))
        places[nodes >= self._first_undone] = 0
        for place in np.unique(places).tolist():
            colour = style.group_colours[place] if place else style.muted
            draw_lines(painter, lines[places == place], QPen(QColor(colour), 1))

    def bands(self) -> Ints:
        """Bounds that cut the documents in view into bands at least a line thick."""
        step = int(np.ceil(1.5 / self.row_height))
        return np.append(np.arange(self.first // step * step, self.last, step), self.last)

    def draw_selection(self, painter: QPainter, selected: Mask, left: float, right: float) -> None:
        """Tint each band of the tree by the share of its documents that are selected."""
        bands = self.bands()
        chosen = selected[self._cut.documents[: bands[-1]]]
        shares = np.add.reduceat(chosen, bands[:-1], dtype=int) / np.diff(bands)
        edges, wash = self._to_y(bands).round().tolist(), QColor(self._style.colours[1])
        for band in np.flatnonzero(shares).tolist():
            wash.setAlphaF(0.08 + 0.2 * shares[band])
            painter.fillRect(
                QRectF(QPointF(left, edges[band]), QPointF(right, edges[band + 1])), wash
            )

    def draw_clusters(self, painter: QPainter, left: float, width: float) -> None:
        """Paint a strip with a bar of colour for each cluster in view."""
        edges = self._to_y(self.bounds).clip(0, self._length).tolist()
        painter.setPen(Qt.PenStyle.NoPen)
        for place, colour in enumerate(self.colours_at(self.bounds[:-1]).tolist()):
            if (height := edges[place + 1] - edges[place]) > 0:
                bar = QRectF(left, edges[place], width, max(height - 1, height / 2))
                painter.fillRect(bar, self._style.group_colour(colour))

    def name_of(self, number: int) -> str:
        """While the cut is dragged, the clusters have no names yet."""
        return self._cut.names[number] if self._cut.names else f"Cluster {number}"

    def pick_cluster(self, position: int) -> Pick:
        """The cluster at a position in the tree's order, with its documents."""
        place = int(segment_of(self.bounds, np.array(position)))
        documents = self._cut.documents[self.bounds[place] : self.bounds[place + 1]]
        about = f"{self.name_of(self.numbers[place])}\n{counted_units(len(documents), self._unit)}"
        return Pick("clusters", int(self.numbers[place]) - 1, "", about, documents)

    def pick(self, point: QPointF) -> Pick | None:
        """The node whose branch is nearest a point, or None if none is within reach."""
        lines, nodes = self._lines()
        xs, ys = np.sort(lines[:, ::2]), np.sort(lines[:, 1::2])
        apart = np.hypot(
            np.clip(point.x(), *xs.T) - point.x(), np.clip(point.y(), *ys.T) - point.y()
        )
        if not len(apart) or apart.min() > _REACH:
            return None
        node, tree = int(nodes[apart.argmin()]), self._tree
        documents = self._cut.documents[tree.starts[node] : tree.ends[node]]
        about = f"{counted_units(len(documents), self._unit)}\nHeight: {tree.heights[node]:.4g}"
        return Pick("nodes", node, "", about, documents)
