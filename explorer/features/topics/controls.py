"""The editors of a topic model's detail and seed words."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QSlider

from explorer.features.topics.model import MOST_DETAIL
from explorer.gui.widgets.basics import column, for_font, frame, label, row
from explorer.gui.widgets.editors import Editor, Report, line_list

_EXAMPLE = "Prices: cost, expensive, fee*\nStaff: friendly, rude, helpful"
_HOW = (
    "One topic a line: a name, a colon and a few words. A * stands for any letters. "
    "The other topics are found as usual."
)


def detail_slider(report: Report) -> Editor:
    """From coarse to fine. It reports when it is let go, since each step fits a model."""
    bar = QSlider(Qt.Orientation.Horizontal)
    bar.setRange(-MOST_DETAIL, MOST_DETAIL)
    bar.setPageStep(1)
    bar.setTracking(False)
    bar.setFixedWidth(110)
    bar.valueChanged.connect(report)

    def show(value: int) -> None:
        with QSignalBlocker(bar):
            bar.setValue(value)

    ends = label("Coarse", "muted"), label("Fine", "muted")
    return Editor(frame(row(ends[0], bar, ends[1], spacing=6)), show)


def seed_editor(report: Report) -> Editor:
    """A line for each topic, with a word on how to write it."""
    lines = line_list(_EXAMPLE, report)
    lines.widget.setFixedHeight(for_font(130))
    box = frame(column(lines.widget, label(_HOW, "muted", wraps=True)))
    box.setFixedWidth(for_font(420))
    box.setFocusProxy(lines.widget)
    return Editor(box, lines.show, is_typed=True)
