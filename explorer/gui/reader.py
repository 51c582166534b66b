"""The document in focus, with its fields and the hits marked."""

from bisect import bisect_left, bisect_right
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QFrame, QPlainTextEdit, QTextEdit

from explorer.analyses.concordance import Concordance
from explorer.charts.style import mixed
from explorer.corpus.query import literal_query
from explorer.declaration import Link
from explorer.errors import counted
from explorer.formats.table_files import flat
from explorer.gui.jobs import Channel
from explorer.gui.session import Session
from explorer.gui.widgets.basics import (
    STRETCH,
    Line,
    add_action,
    button,
    column,
    frame,
    icon_button,
    label,
    row,
    shortened,
    tooltip,
    with_role,
)
from explorer.gui.widgets.highlight_key import HighlightKey
from explorer.registry import links
from explorer.tasks.reading import ReaderPage, ReadPage

_FIELDS_SHOWN, _STRONGEST = 8, 0.6


class Stepper(QFrame):
    """Previous and next buttons around a label, for hits, pages or sentences."""

    def __init__(self, noun: str, step: Any) -> None:
        super().__init__()
        self.text = label(role="note")
        self.back = icon_button("left", f"Previous {noun}", partial(step, -1))
        self.forward = icon_button("right", f"Next {noun}", partial(step, 1))
        self.setLayout(row(self.back, self.text, self.forward, spacing=2))


class Reader(QFrame):
    """The side pane that shows a document page by page, with its fields and highlighting."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        with_role(self, "surface").setMinimumWidth(240)
        self._session, self._channel = session, Channel(session.jobs, self)
        self.page: ReaderPage | None = None
        self.title, self.fields = Line(role="heading"), label(role="note", wraps=True)
        self.fields.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.fields.setMinimumWidth(1)
        self.text = with_role(QPlainTextEdit(readOnly=True), "reader")
        self.text.setAccessibleName("Document text")
        self.text.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.text.document().setDocumentMargin(1)
        self.text.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.text.customContextMenuRequested.connect(self._show_menu)
        self.hits, self.pages = Stepper("hit", self._step_hit), Stepper("page", self._step_page)
        close = icon_button("close", "Close the reader", partial(session.set_focus, None))
        foot = frame(row(self.hits, STRETCH, self.pages))
        self.links = {
            link.label: button(link.label, partial(self._follow, link), "link")
            for link in links("reader")
        }
        self.key = HighlightKey()
        parts = (
            row(self.title, *self.links.values(), close, spacing=2),
            self.fields,
            self.key,
            4,
            self.text,
            foot,
        )
        self.setLayout(column(*parts, margins=(14, 14, 8, 6), spacing=4, growing=self.text))
        session.focus_changed.connect(self._load)
        session.work_changed.connect(partial(self._load, after_edit=True))
        session.selection_changed.connect(self._follow_words)
        session.theme.changed.connect(self._paint_marks)
        self.hide()

    def _load(self, number: int | None = None, *, after_edit: bool = False) -> None:
        focus = self._session.focus
        if focus is None:
            self._channel.stop()
            self.hide()
            return
        position = focus.position if number is None else None
        task = ReadPage(
            self._session.corpus.ref,
            focus.document,
            position,
            number or 0,
            focus.marking,
            focus.highlighted_by,
            may_train=after_edit and focus.highlighted_by is not None,
        )
        self._channel.start("Reading", task, done=self._show, failed=self._read_plainly)

    def _read_plainly(self, message: str) -> None:
        """What coloured the text may rest on a field that is gone."""
        if (focus := self._session.focus) is not None and (focus.marking or focus.highlighted_by):
            self._session.noticed.emit(f"The text cannot be coloured. {message}")
            self._session.set_focus(replace(focus, marking=None, highlighted_by=None))
        else:
            self._session.jobs.unhandled_failure.emit(message)

    def _follow_words(self) -> None:
        focus, search = self._session.focus, self._session.selection.search
        if focus is not None and search is not None:
            self._session.set_focus(replace(focus, marking=search))

    def _show(self, page: ReaderPage) -> None:
        self.page = page
        self.title.say(page.id)
        known = [(name, flat(value)) for name, value in page.fields.items()]
        fields = [
            f"{shortened(name, 30)}: {shortened(str(value), 80)}"
            for name, value in known
            if value not in (None, "")
        ]
        rest = [f"{len(fields) - _FIELDS_SHOWN} more"] if len(fields) > _FIELDS_SHOWN else []
        self.fields.setText(
            "  ·  ".join([counted(page.words, "word"), *fields[:_FIELDS_SHOWN], *rest])
        )
        self.fields.setToolTip(tooltip("\n".join(fields[:60])) if rest else "")
        cut = (
            f"\n\n[{page.left_out:,} more bytes of this page are not shown.]"
            if page.left_out
            else ""
        )
        self.text.setCurrentCharFormat(QTextCharFormat())
        self.text.setPlainText(page.text + cut)
        self._show_steppers(page)
        self._paint_marks()
        self.show()
        if page.place is not None:
            self.layout().activate()  # type: ignore[union-attr]
            self.text.setTextCursor(self._cursor(page.place, page.place))
            self.text.centerCursor()

    def _show_steppers(self, page: ReaderPage) -> None:
        self.pages.setVisible(page.pages > 1)
        self.pages.text.setText(f"Page {page.number + 1:,} of {page.pages:,}")
        self.pages.back.setEnabled(page.number > 0)
        self.pages.forward.setEnabled(page.number + 1 < page.pages)
        self.hits.setVisible(bool(page.hits))
        position = self._session.focus.position if self._session.focus else None
        if page.current is None or position is None:
            self.hits.text.setText(counted(len(page.hits), "hit"))
        else:
            self.hits.text.setText(
                f"Hit {bisect_right(page.hits, position):,} of {len(page.hits):,}"
            )

    def _cursor(self, start: int, end: int) -> QTextCursor:
        cursor = QTextCursor(self.text.document())
        cursor.setPosition(start)
        cursor.setPosition(end, QTextCursor.MoveMode.KeepAnchor)
        return cursor

    def _paint_marks(self) -> None:
        colours, marks = self._session.theme.colours, []
        for ends in self.page.marks if self.page else ():
            mark: Any = QTextEdit.ExtraSelection()
            mark.cursor = self._cursor(*ends)
            is_current = self.page is not None and ends == self.page.current
            mark.format.setBackground(QColor(colours.current if is_current else colours.mark))
            marks.append(mark)
        self.text.setExtraSelections(marks)
        self._paint_tokens()

    def _paint_tokens(self) -> None:
        style = self._session.theme.chart_style
        highlighting = self.page.highlighting if self.page else None
        self.key.show_highlighting(highlighting, style)
        if self.page is None or highlighting is None:
            return
        groups = (
            [2] * len(self.page.tokens)
            if highlighting.groups is None
            else highlighting.groups.tolist()
        )
        cursor, look = self._cursor(0, 0), QTextCharFormat()
        cursor.beginEditBlock()
        for ends, strength, group in zip(
            self.page.tokens, highlighting.strengths.tolist(), groups, strict=True
        ):
            if strength > 0:
                look.setBackground(
                    mixed(style.background, style.group_colour(group), _STRONGEST * strength)
                )
                self._cursor(*ends).mergeCharFormat(look)
        cursor.endEditBlock()

    def _follow(self, link: Link) -> None:
        if self.page is not None:
            self._session.follow(link, self.page.id)

    def _step_page(self, step: int) -> None:
        if self.page is not None:
            self._load(self.page.number + step)

    def _step_hit(self, step: int) -> None:
        focus, hits = self._session.focus, self.page.hits if self.page else []
        if focus is not None and hits:
            here = -1 if focus.position is None else focus.position
            place = bisect_right(hits, here) if step > 0 else bisect_left(hits, here) - 1
            self._session.set_focus(replace(focus, position=hits[place % len(hits)]))

    def _show_menu(self, point: QPoint) -> None:
        cursor = self.text.textCursor()
        if not cursor.hasSelection():
            cursor = self.text.cursorForPosition(point)
            cursor.select(QTextCursor.SelectionType.WordUnderCursor)
        menu = self.text.createStandardContextMenu()
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if words := " ".join(cursor.selectedText().split()):
            request = self._session.request(Concordance(query=literal_query(words)))
            menu.addSeparator()
            add_action(menu, f"Search for “{words}”", partial(self._session.show, request))
        menu.popup(self.text.viewport().mapToGlobal(point))
