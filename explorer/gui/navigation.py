"""The list of panels."""

from functools import partial
from itertools import groupby

from PySide6.QtCore import QSize, Signal
from PySide6.QtWidgets import QFrame, QPushButton

from explorer.gui.panels.registry import PANELS, Panel
from explorer.gui.widgets.basics import STRETCH, Part, button, column, label, with_role


class Navigation(QFrame):
    chosen = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.buttons: dict[str, QPushButton] = {}
        parts: list[Part] = []
        for section, panels in groupby(PANELS, lambda panel: panel.section):
            heading = label(section.upper(), "section")
            heading.setContentsMargins(10, 10, 0, 3)
            parts += [heading, *map(self._button, panels)]
        with_role(self, "side").setLayout(column(*parts, STRETCH, margins=(8, 6, 8, 8), spacing=2))
        self.setFixedWidth(160)

    def _button(self, panel: Panel) -> QPushButton:
        made = button("", partial(self.chosen.emit, panel), "nav", glyph=panel.title.lower())
        made.setText(f" {panel.title}")
        made.setIconSize(QSize(18, 18))
        made.setCheckable(True)
        self.buttons[panel.title] = made
        return made

    def show_current(self, panel: Panel) -> None:
        for title, each in self.buttons.items():
            each.setChecked(title == panel.title)
