"""The list of panels."""

from functools import partial
from itertools import groupby

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QPushButton, QScrollArea

from explorer import registry
from explorer.declaration import Panel
from explorer.gui.session import Session
from explorer.gui.theme import icon
from explorer.gui.widgets.basics import (
    STRETCH,
    Part,
    button,
    caption,
    column,
    for_font,
    frame,
    label,
    with_role,
)
from explorer.gui.widgets.unit_words import keep_worded


class Navigation(QScrollArea):
    """The sidebar with a button for each panel, grouped by section."""

    chosen = Signal(object)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._of_panel: dict[Panel, QPushButton] = {}
        parts: list[Part] = []
        for section, panels in groupby(registry.panels(), lambda panel: panel.section):
            heading = label(section.upper(), "section")
            heading.setContentsMargins(10, 8, 0, 2)
            parts += [heading, *map(self._button, panels)]
        with_role(self, "side").setWidgetResizable(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setWidget(frame(column(*parts, STRETCH, margins=(8, 2, 8, 6), spacing=0), "window"))
        self.setFixedWidth(for_font(160))

    @property
    def buttons(self) -> dict[str, QPushButton]:
        """The panels' buttons, keyed by title."""
        return {panel.title: each for panel, each in self._of_panel.items()}

    def _button(self, panel: Panel) -> QPushButton:
        made = button("", partial(self.chosen.emit, panel), "nav")
        path = registry.registered(panel.tabs[0]).icon
        made.setIcon(QIcon(str(path)) if path.is_file() else icon("plus"))
        keep_worded(self._session, made, panel.title, lambda t: made.setText(f" {caption(t, 15)}"))
        made.setIconSize(QSize(18, 18))
        made.setCheckable(True)
        self._of_panel[panel] = made
        return made

    def show_current(self, panel: Panel) -> None:
        """Check this panel's button, and uncheck the others."""
        for own, each in self._of_panel.items():
            each.setChecked(own is panel)
