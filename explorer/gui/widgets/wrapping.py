"""Rows of controls that go on to further lines when the font or the window leaves no room."""

from itertools import chain

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtWidgets import QHBoxLayout, QLabel, QLayout, QLayoutItem, QVBoxLayout

Items = list[QLayoutItem]


def _is_gap(item: QLayoutItem) -> bool:
    return item.spacerItem() is not None


def _grows(item: QLayoutItem) -> bool:
    return bool(item.expandingDirections() & Qt.Orientation.Horizontal)


def _is_stretch(item: QLayoutItem) -> bool:
    return _is_gap(item) and _grows(item)


def _needed(item: QLayoutItem) -> int:
    """An item that can wrap too is kept whole for as long as possible."""
    return (item.sizeHint() if item.hasHeightForWidth() else item.minimumSize()).width()


def _wanted(item: QLayoutItem) -> int:
    return item.sizeHint().width()


def _height(item: QLayoutItem, width: int) -> int:
    return item.heightForWidth(width) if item.hasHeightForWidth() else item.sizeHint().height()


class Wrapping(QVBoxLayout):
    """Holds one row, which lays itself out for as long as it fits."""

    def __init__(self, row: QHBoxLayout) -> None:
        super().__init__()
        self._row = row
        self.setContentsMargins(0, 0, 0, 0)
        self.addLayout(row)

    def _items(self) -> Items:
        every = (self._row.itemAt(place) for place in range(self._row.count()))
        return [item for item in every if item and (_is_gap(item) or not item.isEmpty())]

    def _spacing(self, items: Items) -> int:
        return self._row.spacing() * max(sum(not _is_gap(item) for item in items) - 1, 0)

    def _fits(self, width: int) -> bool:
        items = self._items()
        return sum(map(_needed, items)) + self._spacing(items) <= width

    def _span(self, items: Items) -> int:
        return sum(map(_wanted, items)) + self._spacing(items)

    def _groups(self, width: int) -> list[Items]:
        """What stays on one line if it can: a label with its control, and the closing buttons."""
        groups: list[Items] = []
        for item in self._items():
            last = groups[-1] if groups else []
            holds_on = last and (isinstance(last[-1].widget(), QLabel) or _is_stretch(last[0]))
            if holds_on or (last and _is_gap(item) and not _is_stretch(item)):
                last.append(item)
            else:
                groups.append([item])
        # Alone on a line, the closing buttons would seem to belong to nothing.
        has_closing = len(groups) > 2 and _is_stretch(groups[-1][0])
        if has_closing and self._span(closing := groups[-2] + groups[-1]) <= width:
            groups[-2:] = [closing]
        return list(
            chain.from_iterable(
                [group] if self._span(group) <= width else [[item] for item in group]
                for group in groups
            )
        )

    def _lines(self, width: int) -> list[Items]:
        lines: list[Items] = []
        for group in self._groups(width):
            if lines and (all(map(_is_gap, group)) or self._span(lines[-1] + group) <= width):
                lines[-1] += group
            else:
                lines.append(group)
        return lines

    def _places(self, width: int) -> list[tuple[QLayoutItem, QRect]]:
        places, top, spacing = [], 0, self._row.spacing()
        for line in self._lines(width):
            growing = list(filter(_is_stretch, line)) or list(filter(_grows, line))
            share = max(width - self._span(line), 0) // max(len(growing), 1)
            widths = [min(_wanted(item) + share * (item in growing), width) for item in line]
            height, left = max(map(_height, line, widths)), 0
            for item, own in zip(line, widths, strict=True):
                places.append((item, QRect(left, top, own, height)))
                left += own + (0 if _is_gap(item) else spacing)
            top += height + spacing
        return places

    def minimumSize(self) -> QSize:
        widest = max((item.minimumSize().width() for item in self._items()), default=0)
        return QSize(widest, self._row.minimumSize().height())

    def hasHeightForWidth(self) -> bool:
        return True

    def heightForWidth(self, width: int) -> int:
        if self._fits(width):
            return _height(self._row, width)
        return max((place.bottom() + 1 for _, place in self._places(width)), default=0)

    def minimumHeightForWidth(self, width: int) -> int:
        return self.heightForWidth(width)

    def setGeometry(self, rect: QRect) -> None:
        QLayout.setGeometry(self, rect)
        if self._fits(rect.width()):
            self._row.setGeometry(rect)
            return
        QLayout.setGeometry(self._row, QRect())  # or it would skip a return to its last place
        for item, place in self._places(rect.width()):
            item.setGeometry(place.translated(rect.topLeft()))


def wrapping(controls: QLayout) -> QLayout:
    """A row, or a column in which each row wraps."""
    if isinstance(controls, QHBoxLayout):
        return Wrapping(controls)
    if isinstance(controls, QVBoxLayout):
        for place in range(controls.count()):
            if (item := controls.itemAt(place)) and (inner := item.layout()):
                controls.takeAt(place)
                controls.insertLayout(place, wrapping(inner))
    return controls
