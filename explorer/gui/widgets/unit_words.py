"""Keeping a widget's words in step with the unit."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from explorer.corpus.parts.wording import UnitText
from explorer.gui.session import Session
from explorer.gui.widgets.basics import caption
from explorer.gui.widgets.tabs import Tabs


class _Wording(QObject):
    def __init__(self, widget: QWidget, show: Callable[[], object]) -> None:
        super().__init__(widget)
        self._show = show

    def show(self) -> None:
        self._show()


def keep_worded(
    session: Session | None, widget: QWidget, text: str, show: Callable[[str], object]
) -> None:
    """Show a text now and, if it names the unit, at each change for as long as the widget lives."""
    show(session.worded(text) if session else text)
    if session is not None and isinstance(text, UnitText):
        session.unit_changed.connect(_Wording(widget, lambda: show(session.worded(text))).show)


def worded_tabs(session: Session, labels: Mapping[str, str]) -> Tabs:
    """Tabs whose labels may name the unit."""

    def show(name: str, text: str) -> None:
        tabs.buttons[name].setText(caption(text))

    tabs = Tabs(labels)
    for name, text in labels.items():
        keep_worded(session, tabs, text, partial(show, name))
    return tabs
