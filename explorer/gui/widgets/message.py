"""What a panel shows in place of a result: an empty state or an error, and what to do next."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from explorer.errors import for_window
from explorer.gui.widgets.basics import STRETCH, button, column, label, row

Remedy = tuple[str, Callable[[], object]]
Emptiness = tuple[str, str] | tuple[str, str, Remedy | None]


class Message(QWidget):
    """A centred heading, detail and optional button, shown in place of a result."""

    def __init__(self) -> None:
        super().__init__()
        self.heading, self.detail = label(role="heading"), label(role="muted", wraps=True)
        self._remedy: Callable[[], object] = lambda: None
        self.button = button("", lambda: self._remedy())
        for text in (self.heading, self.detail):
            text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.detail.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        action = row(STRETCH, self.button, STRETCH)
        parts = (STRETCH, self.heading, self.detail, 6, action, STRETCH)
        self.setLayout(column(*parts, margins=(48, 0, 48, 24), spacing=6))

    def say(self, heading: str, detail: str = "", remedy: Remedy | None = None) -> None:
        """Set the texts; a `remedy` is the button's label and what it calls."""
        self.heading.setText(heading)
        self.detail.setText(for_window(detail))
        self.button.setVisible(remedy is not None)
        if remedy is not None:
            self.button.setText(remedy[0])
            self._remedy = remedy[1]
