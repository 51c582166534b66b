"""A row of exclusive choices."""

from collections.abc import Mapping

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from explorer.gui.widgets.basics import button, row
from explorer.gui.widgets.wrapping import Wrapping

_MOST_AT_EASE = 6


class Tabs(QWidget):
    """A wrapping row of buttons of which one is chosen; emits the name of a clicked one."""

    chosen = Signal(str)

    def __init__(self, labels: Mapping[str, str]) -> None:
        super().__init__()
        self.buttons = {name: button(text, None, "tab") for name, text in labels.items()}
        for name, each in self.buttons.items():
            each.setCheckable(True)
            each.setProperty("crowded", len(labels) > _MOST_AT_EASE)
            each.clicked.connect(lambda _=False, name=name: self._choose(name))
        self.setLayout(Wrapping(row(*self.buttons.values(), spacing=2)))
        self.current = ""
        self.show_choice(next(iter(labels)))

    def show_choice(self, name: str) -> None:
        """Check the named tab without emitting; an unknown name changes nothing."""
        self.current = name if name in self.buttons else self.current
        for other, each in self.buttons.items():
            each.setChecked(other == self.current)

    def _choose(self, name: str) -> None:
        self.show_choice(name)
        self.chosen.emit(name)
