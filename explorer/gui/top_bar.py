"""Always in view: the corpus, its scope, and the search box."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QMenu

from explorer.corpus.scope import EVERYTHING
from explorer.corpus.scope_syntax import parse_scope
from explorer.errors import counted
from explorer.gui.dialogs.naming import ScopeDialog
from explorer.gui.jobs import Channel
from explorer.gui.search_box import SearchBox
from explorer.gui.session import Session
from explorer.gui.unit_menu import fill_unit_menu
from explorer.gui.widgets.basics import (
    STRETCH,
    add_action,
    caption,
    label,
    menu_button,
    row,
    shortened,
    tooltip,
    with_role,
)
from explorer.gui.widgets.scope_editor import ScopeEditor
from explorer.project import work
from explorer.tasks.base import Call
from explorer.tasks.scopes import CountScope, ScopeSize

_GAPS = 80  # margins and spacing
_ABOUT_UNITS = "Choose what is counted as one: documents, chapters, speeches or other parts."


class TopBar(QFrame):
    """The strip with the corpus's menu, its count of units, the filters and the search box."""

    def __init__(self, session: Session, fill_corpus_menu: Callable[[QMenu], None]) -> None:
        super().__init__()
        self._session, self._counter = session, Channel(session.jobs, self)
        self.corpus = menu_button(shortened(session.corpus.name, 24), fill_corpus_menu, "name")
        self.count = menu_button("", lambda menu: fill_unit_menu(menu, session, self))
        self.count.setAccessibleName("Unit")
        self.words, self.scope = label(role="muted"), ScopeEditor(session)
        self.scope.setMinimumWidth(_GAPS)  # so that the chips never widen the window
        self.scope.edited.connect(session.set_scope)
        self.saved = menu_button("", self._fill_saved, "icon", "bookmark")
        self.saved.setToolTip("Saved scopes")
        self.saved.setAccessibleName("Saved scopes")
        self.saved.setFixedWidth(44)
        self.search = SearchBox(session)
        layout = row(
            self.corpus,
            self.count,
            self.words,
            self.scope,
            self.saved,
            STRETCH,
            self.search,
            margins=(10, 7, 14, 7),
        )
        layout.setStretchFactor(self.search, 8)
        with_role(self, "top").setLayout(layout)
        session.filter_wanted.connect(self.scope.add_button.click)
        session.scope_changed.connect(self._show_scope)
        session.work_changed.connect(self._show_scope)
        self._show_scope()

    def _show_scope(self) -> None:
        session = self._session
        self._counter.stop()
        self._show_count("…")
        self.words.hide()
        self.scope.show_scope(session.scope)
        self._fit_chips()
        self.count.setToolTip(tooltip(_ABOUT_UNITS))
        if session.scope != EVERYTHING or session.unit:
            self._counter.start(
                "Filtering",
                CountScope(session.corpus.ref, session.scope),
                done=self._show_size,
                failed=lambda message: self.count.setToolTip(tooltip(message)),
            )

    def _show_count(self, count: str) -> None:
        session, corpus = self._session, self._session.corpus
        total = session.counted(corpus.included)
        total += f", {corpus.excluded:,} excluded" if corpus.excluded else ""
        self.count.setText(caption(total if session.scope == EVERYTHING else f"{count} of {total}"))

    def _show_size(self, size: ScopeSize) -> None:
        self._show_count(f"{size.units:,}")
        self.words.setText(counted(size.words, "word"))
        self.words.setToolTip(tooltip(f"The whole documents have {size.every_word:,}."))
        self.words.setVisible(size.of_parts)
        self._fit_chips()

    def _fit_chips(self) -> None:
        """They get the room that the others leave."""
        others = [self.corpus, self.count, *([] if self.words.isHidden() else [self.words])]
        taken = sum(each.sizeHint().width() for each in others) + self.saved.width() + _GAPS
        self.scope.fit(self.width() - taken - self.search.minimumSizeHint().width())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_chips()

    def _fill_saved(self, menu: QMenu) -> None:
        session = self._session
        saved = session.corpus.saved_scopes
        for name, text in saved.items():
            add_action(menu, name, partial(self._apply, text))
        menu.addSeparator()
        save = add_action(menu, "Save this scope…", lambda: ScopeDialog(session, self).open())
        reset = add_action(menu, "Remove all filters", partial(session.set_scope, EVERYTHING))
        for action in (save, reset):
            action.setEnabled(session.scope != EVERYTHING)
        deleting = menu.addMenu("Delete a saved scope")
        deleting.setEnabled(bool(saved))
        for name in saved:
            task = Call(work.delete_scope, session.corpus.ref, name)
            add_action(deleting, name, partial(session.edit, task, f"Deleted the scope “{name}”."))

    def _apply(self, text: str) -> None:
        self._session.set_scope(parse_scope(text))
