"""A score's contingency table, and its formula with the numbers filled in."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QWidget

from explorer.analyses.scores import Explanation, figure
from explorer.gui.widgets.basics import STRETCH, column, label, row, shortened
from explorer.gui.widgets.popup import Popup


class ExplanationPopup(Popup):
    """Explains a score by its observed and expected counts and its filled-in formula."""

    def __init__(self, explanation: Explanation, parent: QWidget) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.grid = QGridLayout()
        self.grid.setHorizontalSpacing(26)
        o, e = explanation.observed, explanation.expected
        lines = [
            ["", *(shortened(name, 24) for name in explanation.columns), "Total"],
            [
                shortened(explanation.rows[0], 24),
                figure(o[0]),
                figure(o[1]),
                f"R = {figure(o[0] + o[1])}",
            ],
            ["expected", figure(e[0]), figure(e[1]), ""],
            [explanation.rows[1], figure(o[2]), figure(o[3]), figure(o[2] + o[3])],
            ["expected", figure(e[2]), figure(e[3]), ""],
            ["Total", f"C = {figure(o[0] + o[2])}", figure(o[1] + o[3]), f"N = {figure(sum(o))}"],
        ]
        for number, line in enumerate(lines):
            for place, text in enumerate(line):
                role = "note" if line[0] == "expected" else "" if number and place else "muted"
                side = Qt.AlignmentFlag.AlignRight if place else Qt.AlignmentFlag.AlignLeft
                self.grid.addWidget(label(text, role), number, place, side)
        self.steps = label("\n".join(explanation.steps), wraps=True)
        self.steps.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.steps.setFixedWidth(520)
        title = label(shortened(explanation.title, 70), "heading")
        self.setLayout(
            column(title, row(self.grid, STRETCH), 4, self.steps, margins=16, spacing=10)
        )
