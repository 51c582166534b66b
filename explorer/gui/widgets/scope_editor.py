"""A scope as a row of chips, one for each condition."""

from collections.abc import Collection
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QMenu, QWidget

from explorer.corpus.corpus import SPEAKER, SPEAKER_FIELD
from explorer.corpus.scope import (
    EVERYTHING,
    AllOf,
    AnyOf,
    Compare,
    Contains,
    Inside,
    Missing,
    Not,
    Range,
    Saved,
    Scope,
    Selected,
    Values,
    all_of,
    any_of,
    conditions,
)
from explorer.gui.dialogs.filter import FilterPopup
from explorer.gui.dialogs.filter_pages import alternatives, inside_noun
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
_SIGNS = {"<=": "≤", ">=": "≥"}


def chip_text(scope: Scope, attributes: Collection[str] = ()) -> str:
    """A short, readable label for one condition. `attributes` are the fields that parts have."""

    def called(field: str) -> str:
        if field not in attributes:
            return field
        return (
            SPEAKER if field == SPEAKER_FIELD else field.removesuffix(".number").replace(".", " ")
        )

    def inner(part: Scope) -> str:
        text = chip_text(part, attributes)
        return f"({text})" if isinstance(part, AllOf | AnyOf) else text

    match scope:
        case Values(field, values):
            return f"{called(field)}: {', '.join(values)}"
        case Range(field, low, high):
            return f"{called(field)}: {low}" + (f" – {high}" if high != low else "")
        case Compare(field, operator, value):
            return f"{called(field)} {_SIGNS.get(operator, operator)} {value}"
        case Missing(field):
            return f"{called(field)}: no value"
        case Contains(query):
            return f"contains “{query}”"
        case Selected(name):
            return f"{name.partition('-')[0]} selected"
        case Saved(name):
            return name
        case Inside(kind):
            return f"inside {inside_noun(kind)}"
        case Not(Inside(kind)):
            return f"outside {inside_noun(kind)}"
        case Not(Values(field, values)) if field in attributes:
            return f"{called(field)}: not {', '.join(values)}"
        case Not(part):
            return f"not {inner(part)}"
        case AllOf(parts) | AnyOf(parts) if parts:
            return (" and " if isinstance(scope, AllOf) else " or ").join(map(inner, parts))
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
            self._chips.addWidget(self._chip(part, 48 // len(shown) if len(shown) > 1 else 40))

    def _text(self, part: Scope) -> str:
        return chip_text(part, [f.name for f in self._session.corpus.every_field if f.is_attribute])

    def _list(self, menu: QMenu, parts: tuple[Scope, ...]) -> None:
        for part in parts:
            add_action(menu, f"Remove {self._text(part)}", partial(self._replace, part, EVERYTHING))

    def _chip(self, part: Scope, letters: int) -> QWidget:
        name = button(shortened(self._text(part), letters), lambda: self._edit(part), "link")
        name.setToolTip(tooltip(shortened(str(part), 600)))
        remove = icon_button("close", "Remove this filter", lambda: self._replace(part, EVERYTHING))
        return frame(row(name, remove, margins=(6, 1, 2, 1), spacing=0), "chip")

    def _replace(self, old: Scope | None, new: Scope) -> None:
        parts = [new if part == old else part for part in conditions(self._scope)]
        self.edited.emit(all_of(*parts, new))

    def _edit(self, part: Scope | None) -> None:
        def apply(new: Scope, is_alternative: bool) -> None:
            if is_alternative:
                self.edited.emit(any_of(*alternatives(self._scope), *alternatives(new)))
            else:
                self._replace(part, new)

        joins = part is None and self._scope != EVERYTHING
        popup = FilterPopup(self._session, part, self, joins=joins)
        popup.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        popup.applied.connect(apply)
        popup.show_under(self if part else self.add_button)
