"""Always in view: the corpus, its scope, and the search box."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QFrame, QMenu

from explorer.corpus.scope import EVERYTHING
from explorer.corpus.scope_syntax import parse_scope
from explorer.errors import counted
from explorer.gui.dialogs.naming import ScopeDialog
from explorer.gui.jobs import Channel
from explorer.gui.search_box import SearchBox
from explorer.gui.session import Session
from explorer.gui.widgets.basics import (
    STRETCH,
    add_action,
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
from explorer.tasks.scopes import CountScope


class TopBar(QFrame):
    """The strip with the corpus's menu, its document count, the filters and the search box."""

    def __init__(self, session: Session, fill_corpus_menu: Callable[[QMenu], None]) -> None:
        super().__init__()
        self._session, self._counter = session, Channel(session.jobs, self)
        self.corpus = menu_button(shortened(session.corpus.name, 24), fill_corpus_menu, "name")
        self.count, self.scope = label(role="muted"), ScopeEditor(session)
        self.scope.edited.connect(session.set_scope)
        self.saved = menu_button("", self._fill_saved, "icon", "bookmark")
        self.saved.setToolTip("Saved scopes")
        self.saved.setAccessibleName("Saved scopes")
        self.saved.setFixedWidth(44)
        self.search = SearchBox(session)
        layout = row(
            self.corpus,
            self.count,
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
        total = counted(session.corpus.included, "document")
        total += f", {session.corpus.excluded:,} excluded" if session.corpus.excluded else ""
        self.scope.show_scope(session.scope)
        self._counter.stop()
        self.count.setToolTip("")
        self.count.setText(total if session.scope == EVERYTHING else f"… of {total}")
        if session.scope != EVERYTHING:
            self._counter.start(
                "Filtering",
                CountScope(session.corpus.ref, session.scope),
                done=lambda count: self.count.setText(f"{count:,} of {total}"),
                failed=lambda message: self.count.setToolTip(tooltip(message)),
            )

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
