"""The list of panels."""

from functools import partial
from itertools import groupby

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import QPushButton, QScrollArea

from explorer.gui.panels.registry import PANELS, Panel
from explorer.gui.widgets.basics import (
    STRETCH,
    Part,
    button,
    column,
    for_font,
    frame,
    label,
    with_role,
)


class Navigation(QScrollArea):
    chosen = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.buttons: dict[str, QPushButton] = {}
        parts: list[Part] = []
        for section, panels in groupby(PANELS, lambda panel: panel.section):
            heading = label(section.upper(), "section")
            heading.setContentsMargins(10, 8, 0, 2)
            parts += [heading, *map(self._button, panels)]
        with_role(self, "side").setWidgetResizable(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setWidget(frame(column(*parts, STRETCH, margins=(8, 2, 8, 6), spacing=0), "window"))
        self.setFixedWidth(for_font(160))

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
