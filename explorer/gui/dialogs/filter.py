"""The pop-up that makes or changes one condition of a scope."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCheckBox, QComboBox, QLayout, QWidget

from explorer.corpus.scope import Contains, Missing, Not, Range, Scope, Values
from explorer.errors import ExplorerError
from explorer.gui.dialogs.filter_pages import DatePage, FilterPage, NumberPage, TextPage, ValuesPage
from explorer.gui.session import Session
from explorer.gui.widgets.basics import STRETCH, button, clear, column, label, row
from explorer.gui.widgets.editors import add_choice
from explorer.gui.widgets.popup import Popup
from explorer.tasks.scopes import CountScope

_WIDTH = 330


class FilterPopup(Popup):
    """Builds or edits one condition of a scope, and emits it once a trial count succeeds."""

    applied = Signal(object)
    page: FilterPage

    def __init__(self, session: Session, given: Scope | None, parent: QWidget) -> None:
        super().__init__(parent)
        self._session, self._fields = session, session.corpus.fields
        self.subject = QComboBox()
        self.subject.setAccessibleName("Filter by")
        for field in self._fields:
            add_choice(self.subject, field.title, field.name, 40)
        self.subject.addItems(["Words in the text", "An expression"])
        self.subject.setMinimumWidth(_WIDTH - 90)
        self.exclude = QCheckBox("Leave these out")
        self.exclude.setChecked(isinstance(given, Not))
        self.error = label(role="error", wraps=True)
        self.apply_button = button("Apply", self._apply, "primary")
        self._holder = column()
        top = row(label("Filter by", "muted"), self.subject)
        foot = row(self.exclude, STRETCH, self.apply_button)
        layout = column(top, self._holder, self.error, foot, margins=14, spacing=10)
        layout.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        self.setLayout(layout)
        inner = given.part if isinstance(given, Not) else given
        self.subject.setCurrentIndex(self._subject_of(inner))
        self._show_page(inner)
        self.subject.currentIndexChanged.connect(lambda _: self._show_page(None))

    def _subject_of(self, scope: Scope | None) -> int:
        """What no form can show whole is edited as an expression."""
        for place, field in enumerate(self._fields):
            if isinstance(scope, Values | Missing) and field.kind == "text":
                fits = scope.field == field.name
            else:
                fits = isinstance(scope, Range) and scope.field == field.name
            if isinstance(scope, Range) and field.kind == "date":
                fits = fits and len(scope.low) == len(scope.high) == len("2000-01-01")
            if fits or scope is None:
                return place
        return len(self._fields) + (scope is not None and not isinstance(scope, Contains))

    def _show_page(self, given: Scope | None) -> None:
        place = self.subject.currentIndex()
        if place < len(self._fields):
            field = self._fields[place]
            kind = {"text": ValuesPage, "number": NumberPage, "date": DatePage}[field.kind]
            self.page = kind(self._session, field.name, given)
        else:
            self.page = TextPage(given, is_expression=place > len(self._fields))
        self.page.setFixedWidth(_WIDTH)
        clear(self._holder)
        self._holder.addWidget(self.page)
        self._complain("")

    def _complain(self, message: str) -> None:
        self.error.setText(message)
        self.error.setVisible(bool(message))

    def _apply(self) -> None:
        try:
            scope = Not(self.page.scope()) if self.exclude.isChecked() else self.page.scope()
        except ExplorerError as error:
            self._complain(str(error))
            return

        def accept(_: int) -> None:
            self.applied.emit(scope)
            self.close()

        trial = CountScope(self._session.corpus.ref, scope)
        self._session.jobs.start("Filtering", trial, self, done=accept, failed=self._complain)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._apply()
        else:
            super().keyPressEvent(event)
