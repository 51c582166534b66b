"""A clustering's scores, each with what it means."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QGridLayout, QScrollArea

from explorer.analyses import group_columns as columns
from explorer.analyses.results import Table, value_text
from explorer.features.clusters.chance import CHANCE_GAIN, GAIN, TESTED_GAIN
from explorer.gui.widgets.basics import STRETCH, clear, column, frame, label

_SECTIONS = {
    "To compare runs": (GAIN,),
    "Against chance": (TESTED_GAIN, CHANCE_GAIN),
    "Against the field or run": tuple(reversed(columns.EXTERNAL)),
    "How tight and how far apart": columns.INTERNAL,
}


class ScoreList(QScrollArea):
    """The defined scores of a summary, in sections."""

    def __init__(self) -> None:
        super().__init__()
        self.values: dict[str, float] = {}
        self._grid = QGridLayout()
        self._grid.setHorizontalSpacing(12)
        self._grid.setColumnStretch(2, 1)
        self.setAccessibleName("Scores")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setWidgetResizable(True)
        self.setWidget(frame(column(self._grid, STRETCH, margins=8), "surface"))

    def show_scores(self, summary: Table) -> None:
        """Replace the list with the scores in the table's one row."""
        clear(grid := self._grid)
        self.values = {n: v for n in summary.names if (v := summary.value(n, 0)) is not None}
        top, place = Qt.AlignmentFlag.AlignTop, 0
        for heading, scores in _SECTIONS.items():
            if not (shown := [summary.columns[s.name] for s in scores if s.name in self.values]):
                continue
            grid.addWidget(label(heading, "heading"), place, 0, 1, 3)
            for line, score in enumerate(shown, place + 1):
                figure = label(value_text(self.values[score.name], score))
                grid.addWidget(label(score.label), line, 0, top)
                grid.addWidget(figure, line, 1, top | Qt.AlignmentFlag.AlignRight)
                grid.addWidget(label(score.help, "note", wraps=True), line, 2)
            place += len(shown) + 1
