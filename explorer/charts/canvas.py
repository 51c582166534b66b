"""A pyqtgraph view that lays out one chart: header, axes and marks."""

from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QGraphicsGridLayout, QGraphicsItem

from explorer.charts.axes import Axis
from explorer.charts.document_specs import Branches, FacingTrees, Labelled, Ribbons, Scatter
from explorer.charts.estimate_specs import Intervals, Trends
from explorer.charts.header import Header
from explorer.charts.marks.arcs import ArcMarks
from explorer.charts.marks.bars import BarcodeMarks, BarMarks, StackMarks
from explorer.charts.marks.base import Marks, Pick
from explorer.charts.marks.branches import BranchMarks
from explorer.charts.marks.estimates import IntervalMarks, TrendMarks
from explorer.charts.marks.facing_trees import FacingTreeMarks
from explorer.charts.marks.heat import HeatMarks
from explorer.charts.marks.labels import LabelMarks
from explorer.charts.marks.lines import LineMarks
from explorer.charts.marks.phrases import PhraseMarks
from explorer.charts.marks.ribbons import RibbonMarks
from explorer.charts.marks.scatter import ScatterMarks
from explorer.charts.marks.words import WordMarks
from explorer.charts.sheet_specs import Arcs, PhraseTree, TaggedWords
from explorer.charts.specs import Barcode, Bars, Chart, HeatMap, Lines, Stacks
from explorer.charts.style import Style

_MARKS: dict[type, Any] = {
    Bars: BarMarks,
    Barcode: BarcodeMarks,
    HeatMap: HeatMarks,
    Lines: LineMarks,
    Stacks: StackMarks,
    Intervals: IntervalMarks,
    Trends: TrendMarks,
    Scatter: ScatterMarks,
    Labelled: LabelMarks,
    Branches: BranchMarks,
    FacingTrees: FacingTreeMarks,
    Ribbons: RibbonMarks,
    TaggedWords: WordMarks,
    Arcs: ArcMarks,
    PhraseTree: PhraseMarks,
}
_MARGIN = 10
_RIGHT_MARGIN = 22  # for half of the last tick's label


class Drawing(pg.GraphicsWidget):  # type: ignore[misc]
    """The graphics item that lays out one chart's header, axes and marks at a given size."""

    def __init__(self, chart: Chart, style: Style) -> None:
        super().__init__()
        self.marks: Marks = _MARKS[type(chart)](chart, style)
        self._box = pg.ViewBox(
            enableMouse=False, enableMenu=False, invertY=self.marks.runs_downward
        )
        self._box.setFlag(QGraphicsItem.GraphicsItemFlag.ItemClipsChildrenToShape, False)
        self.marks.setParentItem(self._box)
        self._header = Header(chart, style, self.marks.highest)
        self._left = Axis("left", chart.y_label, self.marks.y_ticks, style)
        self._bottom = Axis("bottom", chart.x_label, self.marks.x_ticks, style)
        self._grid = QGraphicsGridLayout(self)
        self._grid.setContentsMargins(_MARGIN, _MARGIN, _RIGHT_MARGIN, _MARGIN)
        self._grid.setSpacing(0)
        self._grid.setRowSpacing(0, 8 + self.marks.room[0])
        self._grid.setRowSpacing(1, self.marks.room[1])
        self._grid.addItem(self._header, 0, 0, 1, 2)
        self._grid.addItem(self._left, 1, 0)
        self._grid.addItem(self._box, 1, 1)
        self._grid.addItem(self._bottom, 2, 1)
        self._left.linkToView(self._box)
        self._bottom.linkToView(self._box)

    def fit(self, width: float, height: float) -> None:
        """Lay out the header, axes and marks to fill the given size."""
        inner = width - _MARGIN - _RIGHT_MARGIN
        self._header.fit(inner)
        # The axes' sizes and the ranges depend on each other, and settle in two rounds.
        for _ in range(2):
            across = inner - self._left.minimumWidth()
            x_span, y_span = self.marks.spans(across)
            self._box.setRange(xRange=x_span, yRange=y_span, padding=0)
            self._left.fit(height * 0.8)
            self._bottom.fit(across)
        self.setGeometry(0, 0, width, height)
        self._grid.activate()

    def pick(self, scene_point: QPointF) -> Pick | None:
        """What lies under a point of the scene; None outside the plot and left axis."""
        if not self._box.sceneBoundingRect().united(self._left.geometry()).contains(scene_point):
            return None
        return self.marks.pick(self._box.mapSceneToView(scene_point))

    def box_point(self, scene_point: QPointF) -> QPointF:
        """Convert a point of the scene to the plot box's own coordinates."""
        point: QPointF = self._box.mapFromScene(scene_point)
        return point

    def scene_point(self, x: float, y: float) -> QPointF:
        """Where a pair of data values lies in the scene."""
        point: QPointF = self._box.mapViewToScene(QPointF(x, y))
        return point


class Canvas(pg.GraphicsView):  # type: ignore[misc]
    """A view that draws one chart, and fits it again whenever it is resized."""

    drawing: Drawing | None = None

    def __init__(self) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setMouseTracking(True)

    def draw(self, chart: Chart | None, style: Style) -> None:
        """Replace the drawing with one of this chart, or clear it for None."""
        if self.drawing is not None:
            self.scene().removeItem(self.drawing)
            self.drawing.deleteLater()
        self.setBackground(style.background)
        self.drawing = Drawing(chart, style) if chart else None
        if self.drawing is not None:
            self.scene().addItem(self.drawing)
        self.refit()

    def refit(self) -> None:
        """Fit the drawing, if any, to the view's present size, and repaint."""
        if self.drawing is not None:
            self.drawing.fit(self.width(), self.height())
            self.viewport().update()

    def resizeEvent(self, event: Any) -> None:
        super().resizeEvent(event)
        self.refit()
