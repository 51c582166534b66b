"""Says what the colours in the reader's text mean."""

from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QWidget

from explorer.analyses.base import Highlighting
from explorer.charts.style import Style
from explorer.gui.widgets.basics import Line, clear, column, frame, label, row


class HighlightKey(QWidget):
    """The legend of the reader's highlighting: a caption, and each colour's name and share."""

    def __init__(self) -> None:
        super().__init__()
        self.caption, self._shares = label(role="note", wraps=True), column(spacing=1)
        self.caption.setMinimumWidth(1)
        self.setLayout(column(self.caption, self._shares, spacing=2))

    def show_highlighting(self, highlighting: Highlighting | None, style: Style) -> None:
        """Rebuild the legend for a highlighting, or hide it for None."""
        self.setVisible(highlighting is not None)
        clear(self._shares)
        self.caption.setText(highlighting.caption if highlighting else "")
        for name, group, share in highlighting.shares if highlighting else ():
            (patch := QPixmap(10, 10)).fill(style.group_colour(group))
            (swatch := label()).setPixmap(patch)
            self._shares.addWidget(
                frame(row(swatch, Line(name, "note"), label(f"{share:.0%}", "note"), spacing=6))
            )
