"""Two widgets with a handle between them."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter, QWidget


def side_by_side(left: QWidget, right: QWidget, shares: tuple[int, int]) -> QSplitter:
    """A splitter with two widgets left and right, their widths in the given proportions."""
    splitter = QSplitter(Qt.Orientation.Horizontal, handleWidth=10, childrenCollapsible=False)
    for place, widget in enumerate((left, right)):
        splitter.addWidget(widget)
        splitter.setStretchFactor(place, shares[place])
    splitter.setSizes([1000 * share for share in shares])
    return splitter


def stacked(upper: QWidget, lower: QWidget, shares: tuple[int, int]) -> QSplitter:
    """A splitter with one widget above another, their heights in the given proportions."""
    splitter = side_by_side(upper, lower, shares)
    splitter.setOrientation(Qt.Orientation.Vertical)
    return splitter
