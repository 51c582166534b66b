"""A scope as a row of chips, one for each condition."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QMenu, QWidget

from explorer.corpus.scope import (
    EVERYTHING,
    Contains,
    Missing,
    Not,
    Range,
    Saved,
    Scope,
    Selected,
    Values,
    all_of,
    conditions,
)
from explorer.gui.dialogs.filter import FilterPopup
from explorer.gui.session import Session
from explorer.gui.widgets.basics import (
    add_action,
    button,
    clear,
    frame,
    icon_button,
    label,
    menu_button,
    row,
    shortened,
    tooltip,
)

_MOST_CHIPS = 3


def chip_text(scope: Scope) -> str:
    """A short, readable label for one condition of a scope."""
    match scope:
        case Values(field, values):
            return f"{field}: {', '.join(values)}"
        case Range(field, low, high):
            return f"{field}: {low} – {high}"
        case Missing(field):
            return f"{field}: no value"
        case Contains(query):
            return f"contains “{query}”"
        case Selected(name):
            return f"{name.partition('-')[0]} selected"
        case Saved(name):
            return name
        case Not(part) if len(conditions(part)) == 1:
            return f"not {chip_text(part)}"
    return str(scope)


class ScopeEditor(QWidget):
    """Shows a scope's conditions as chips to add, edit or remove, and emits the new scope."""

    edited = Signal(object)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._scope = session, EVERYTHING
        self.placeholder = label(role="muted")
        self._chips = row(spacing=4)
        self.add_button = button("Filter", lambda: self._edit(None), "link", glyph="plus")
        self.setLayout(row(self.placeholder, self._chips, self.add_button, spacing=4))

    def show_scope(self, scope: Scope) -> None:
        """Rebuild the chips, folding the earliest into a menu if there are too many."""
        self._scope, parts = scope, conditions(scope)
        self.placeholder.setHidden(bool(parts))
        clear(self._chips)
        shown = parts if len(parts) <= _MOST_CHIPS else parts[-_MOST_CHIPS + 1 :]
        if hidden := parts[: len(parts) - len(shown)]:
            more = menu_button(f"{len(hidden)} more", lambda menu: self._list(menu, hidden))
            self._chips.addWidget(more)
        for part in shown:
            self._chips.addWidget(self._chip(part, 54 // max(len(shown), 2)))

    def _list(self, menu: QMenu, parts: tuple[Scope, ...]) -> None:
        for part in parts:
            add_action(menu, f"Remove {chip_text(part)}", partial(self._replace, part, EVERYTHING))

    def _chip(self, part: Scope, letters: int) -> QWidget:
        name = button(shortened(chip_text(part), letters), lambda: self._edit(part), "link")
        name.setToolTip(tooltip(shortened(str(part), 600)))
        remove = icon_button("close", "Remove this filter", lambda: self._replace(part, EVERYTHING))
        return frame(row(name, remove, margins=(6, 1, 2, 1), spacing=0), "chip")

    def _replace(self, old: Scope | None, new: Scope) -> None:
        parts = [new if part == old else part for part in conditions(self._scope)]
        self.edited.emit(all_of(*parts, new))

    def _edit(self, part: Scope | None) -> None:
        popup = FilterPopup(self._session, part, self)
        popup.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        popup.applied.connect(lambda new: self._replace(part, new))
        popup.show_under(self if part else self.add_button)
