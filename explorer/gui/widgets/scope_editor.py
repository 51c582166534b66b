"""A scope as a row of chips, one for each condition."""

from collections.abc import Collection, Mapping
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QMenu, QWidget

from explorer.corpus.corpus import SPEAKER, SPEAKER_FIELD
from explorer.corpus.runs import Run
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
    for_font,
    frame,
    icon_button,
    label,
    menu_button,
    row,
    shortened,
    tooltip,
)

_MOST_CHIPS = 4
# In pixels: a chip's text, the rest of it, the menu of those folded away, and a whole editor.
_NARROWEST, _WIDEST, _CHIP_FRAME, _FOLDED, _USUAL_ROOM = 100, 300, 52, 92, 520
_SIGNS = {"<=": "≤", ">=": "≥"}


def chip_text(scope: Scope, attributes: Collection[str], runs: Mapping[str, Run]) -> str:
    """A short, readable label for one condition. `attributes` are the fields that parts have."""

    def called(field: str) -> str:
        if field not in attributes:
            return field
        return (
            SPEAKER if field == SPEAKER_FIELD else field.removesuffix(".number").replace(".", " ")
        )

    def inner(part: Scope) -> str:
        text = chip_text(part, attributes, runs)
        return f"({text})" if isinstance(part, AllOf | AnyOf) else text

    match scope:
        case Values(field, values) if field in runs:
            # The cluster comes first, since a chip loses its end.
            names = {str(number): name for number, name in runs[field].clusters.items()}
            return f"{'; '.join(names.get(value, value) for value in values)} · {field}"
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
        case Selected(name, about):
            return f"{name.partition('-')[0]} {about or 'selected'}"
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
        self._room = for_font(_USUAL_ROOM)
        self.placeholder = label(role="muted")
        self._chips = row(spacing=4)
        self.add_button = button("Filter", lambda: self._edit(None), "link", glyph="plus")
        self.setLayout(row(self.placeholder, self._chips, self.add_button, spacing=4))

    def fit(self, room: int) -> None:
        """Keep within so many pixels."""
        if room != self._room:
            self._room = room
            self.show_scope(self._scope)

    def _widths(self, parts: tuple[Scope, ...], *, is_folded: bool) -> tuple[list[int], bool]:
        """For the chips' texts, of which the longest give way; and whether all stay readable."""
        wanted = [self.fontMetrics().horizontalAdvance(self._text(part)) + 2 for part in parts]
        room = self._room - self.add_button.sizeHint().width() - _CHIP_FRAME * len(parts)
        room -= for_font(_FOLDED) * is_folded
        most = for_font(_WIDEST)
        while most > _NARROWEST and sum(min(each, most) for each in wanted) > room:
            most -= 4
        return [min(each, most) for each in wanted], most > _NARROWEST

    def show_scope(self, scope: Scope) -> None:
        """Rebuild the chips, folding the earliest into a menu if there is no room for all."""
        self._scope, parts = scope, conditions(scope)
        self.placeholder.setHidden(bool(parts))
        clear(self._chips)
        shown = parts[-_MOST_CHIPS:]
        while True:
            widths, are_readable = self._widths(shown, is_folded=len(shown) < len(parts))
            if are_readable or len(shown) < 2:
                break
            shown = shown[1:]
        if hidden := parts[: len(parts) - len(shown)]:
            more = menu_button(f"{len(hidden)} more", lambda menu: self._list(menu, hidden))
            self._chips.addWidget(more)
        for part, width in zip(shown, widths, strict=True):
            self._chips.addWidget(self._chip(part, width))

    def _text(self, part: Scope) -> str:
        attributes = [f.name for f in self._session.corpus.every_field if f.is_attribute]
        return shortened(chip_text(part, attributes, self._session.corpus.runs), 80)

    def _list(self, menu: QMenu, parts: tuple[Scope, ...]) -> None:
        for part in parts:
            add_action(menu, f"Remove {self._text(part)}", partial(self._replace, part, EVERYTHING))

    def _chip(self, part: Scope, width: int) -> QWidget:
        text = self.fontMetrics().elidedText(self._text(part), Qt.TextElideMode.ElideRight, width)
        name = button(text, lambda: self._edit(part), "link")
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
