"""Cells that show a stretch of the corpus's text, such as concordance lines."""

import re
from collections.abc import Iterable

from PySide6.QtCore import QPointF, QRect, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QTextCharFormat, QTextLayout, QTextOption

from explorer.analyses.concordance import END, START, STRUCK, SortKeys
from explorer.analyses.results import Table
from explorer.corpus.characters import is_right_to_left
from explorer.gui.widgets.cells import PADDING, CellPainter

_SPACES = re.compile(r"[\s\x00-\x20]+")
_LONGEST_PIECE = 2000
Styled = tuple[int, int, QTextCharFormat]


def text_format(colour: str = "", background: str = "") -> QTextCharFormat:
    """A character format with a text colour, a background colour, both or neither."""
    look = QTextCharFormat()
    if colour:
        look.setForeground(QColor(colour))
    if background:
        look.setBackground(QColor(background))
    return look


def laid_out(
    table: Table, ends: tuple[int, int], styles: Iterable[Styled], font: QFont, backwards: bool
) -> QTextLayout:
    """One line of text with byte ranges styled. Qt orders and joins the letters across them."""
    (start, end), text, formats = ends, "", []

    def append(first: int, last: int) -> int:
        nonlocal text
        text += _SPACES.sub(" ", table.text_at(first, min(last, first + _LONGEST_PIECE)))
        return len(text.encode("utf-16-le")) // 2

    for first, last, look in sorted(styles, key=lambda style: style[0]):
        if start <= first < min(last, end):
            styled = QTextLayout.FormatRange()
            styled.start = append(start, first)
            styled.length = append(first, start := min(last, end)) - styled.start
            styled.format = look
            formats.append(styled)
    append(start, end)
    layout = QTextLayout(text, font)
    option = QTextOption(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignAbsolute)
    option.setWrapMode(QTextOption.WrapMode.NoWrap)
    option.setTextDirection(
        Qt.LayoutDirection.RightToLeft if backwards else Qt.LayoutDirection.LeftToRight
    )
    layout.setTextOption(option)
    layout.setFormats(formats)
    layout.beginLayout()
    layout.createLine()
    layout.endLayout()
    return layout


def draw_line(painter: QPainter, box: QRect, layout: QTextLayout, *, from_right: bool) -> None:
    """Paint one laid-out line in a box, clipped, and aligned to its left or right edge."""
    line = layout.lineAt(0)
    extent = line.naturalTextRect()
    x = box.right() - extent.right() if from_right else box.left() - extent.left()
    painter.setClipRect(box, Qt.ClipOperation.IntersectClip)
    layout.draw(painter, QPointF(x, box.top() + (box.height() - line.height()) / 2))


class LinePainter(CellPainter):
    """Contexts run outward from the match, with the words that they are sorted on in colour.

    In a line that is written from right to left, what comes before the match is on its right.
    """

    keys: SortKeys | None = None

    def _paint_context(
        self, painter: QPainter, box: QRect, table: Table, row: int, side: str
    ) -> None:
        texts = (table.value(name, row, most_bytes=200) for name in ("match", "right", "left"))
        backwards = is_right_to_left("".join(texts))
        name = {"left": "right", "right": "left"}[side] if backwards else side
        keys = (
            self.keys.ranges(*(table.value(c.name, row) for c in (START, END))) if self.keys else []
        )
        # A key's range runs up to the next token, and so over any label or direction after it.
        words = (table.text_at(start, min(end, start + 200)).split()[:1] for start, end in keys)
        styles = [
            (start, start + len("".join(word).encode()), text_format(colour))
            for (start, _), word, colour in zip(
                keys, words, self.theme.colours.sort_keys, strict=False
            )
        ]
        layout = laid_out(table, table.range(name, row), styles, painter.font(), backwards)
        box.adjust(*((0, 0, PADDING, 0) if side == "left" else (-PADDING, 0, 0, 0)))
        draw_line(painter, box, layout, from_right=side == "left")

    def paint_text(self, painter: QPainter, box: QRect, row: int, column: int) -> None:
        name, colours, font = self.model.columns[column].name, self.theme.colours, painter.font()
        if self.model.value(row, STRUCK.name):
            font.setStrikeOut(True)
            painter.setOpacity(0.5)
        font.setWeight(QFont.Weight.DemiBold if name == "match" else QFont.Weight.Normal)
        painter.setFont(font)
        if name in ("left", "right") and self.model.table is not None:
            self._paint_context(painter, box, self.model.table, self.model.source_row(row), name)
            return
        painter.setPen(QColor(colours.accent if name == "match" else colours.muted))
        super().paint_text(
            painter, box.adjusted(-6, 0, 6, 0) if name == "match" else box, row, column
        )
