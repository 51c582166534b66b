"""Seeing and editing the corpus's stop list."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

from explorer.corpus.folding import without_accents
from explorer.corpus.languages import language_name
from explorer.corpus.stoplists import list_names, read_entries
from explorer.errors import ExplorerError
from explorer.gui.dialogs.base import Dialog
from explorer.gui.dialogs.files import ask_for_files, ask_where_to_save
from explorer.gui.jobs import Channel
from explorer.gui.session import Session
from explorer.gui.widgets.basics import STRETCH, button, column, label, row
from explorer.gui.widgets.plain_list import PlainList
from explorer.project import stop_words
from explorer.project.stop_words import Entry, quoted
from explorer.tasks.base import Call
from explorer.tasks.stop_lists import ReadStopList

_ADVICE = (
    "Type or paste words, one on each line or with commas between them.\n\n"
    "A phrase hides the n-grams that hold it."
)


def _searchable(text: str) -> str:
    return without_accents(text.casefold())


class StopListDialog(Dialog):
    """Each change is saved at once, as a step that Undo takes back."""

    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent, "Stop list", "Close")
        self._session, self._reading = session, Channel(session.jobs, self)
        self._language = language_name(session.corpus.language)
        self._entries: list[Entry] = []
        self._shown: list[Entry] = []
        self.summary, self.status = label(role="note", wraps=True), label(role="note", wraps=True)
        self.search = QLineEdit(placeholderText="Find a word", clearButtonEnabled=True)
        self.search.setAccessibleName("Find a word")
        self.search.textChanged.connect(lambda _: self._filter())
        self.list = PlainList("Stop words", several=True)
        self.list.itemSelectionChanged.connect(self._enable)
        self.typed = QPlainTextEdit(placeholderText=_ADVICE, tabChangesFocus=True)
        self.typed.setAccessibleName("Words to add")
        self.typed.textChanged.connect(self._enable)
        self.add = button("Add", self._add_typed)
        self.take_off = button("Take off", lambda: self._take_off(self._chosen(is_on=True)))
        self.put_back = button("Put back", lambda: self._add(self._chosen(is_on=False)))
        self.load = button(
            "Add from a file…", partial(ask_for_files, self, "Add from a file", self._load)
        )
        self.save = button("Save as…", self._ask_where)
        self.reset = button(
            "Reset", partial(self._edit, stop_words.reset_stop_list, (), "Reset the stop list.")
        )
        self._arrange()
        self.finished.connect(self._reading.stop)
        session.work_changed.connect(self._read)
        self._enable()
        self._read()

    def _arrange(self) -> None:
        words = column(self.search, self.list, row(self.take_off, self.put_back, STRETCH))
        adding = column(self.typed, row(self.add, self.load, STRETCH))
        (both := row(words, adding, spacing=16)).setStretch(0, 3)
        both.setStretch(1, 2)
        foot = self.buttons(self.save, self.reset)
        parts = (label("Stop list", "heading"), self.summary, both, self.status, self.error, foot)
        (layout := column(*parts, margins=18, spacing=10)).setStretchFactor(both, 1)
        self.setLayout(layout)
        self.primary.setDefault(False)  # or Enter in the search box would close it
        self.cancel.hide()
        self.error.hide()
        self.resize(680, 540)

    def _read(self) -> None:
        task = Call(stop_words.stop_list_entries, self._session.corpus.ref)
        self._reading.start("Reading", task, done=self._show, failed=self._refuse)

    def _show(self, entries: list[Entry]) -> None:
        self._entries, origins = entries, [entry.origin for entry in entries]
        own, off = origins.count("own"), origins.count("taken off")
        counts = f"{origins.count('language'):,} {self._language} words and {own:,} of your own"
        if self._session.corpus.language not in list_names():
            counts = f"{self._language} has no built-in list. Your own has {own:,}"
        self.summary.setText(
            f"{counts}{f'; {off:,} taken off' if off else ''}. Changes are saved with this corpus."
        )
        self._filter()

    def _filter(self) -> None:
        wanted = _searchable(self.search.text().strip())
        found = (entry for entry in self._entries if wanted in _searchable(entry.word))
        self._shown = sorted(found, key=lambda entry: _searchable(entry.word) != wanted)
        origins = {
            "own": "Your own",
            "taken off": "Taken off",
            "language": self._language,
            "topics": f"{self._language}, in topics only",
        }
        self.list.show_rows(["Word", "List"], ([w, origins[origin]] for w, origin in self._shown))
        self.list.setColumnWidth(0, max(self.list.columnWidth(0), self.list.width() // 2))
        self._enable()

    def _chosen(self, *, is_on: bool) -> list[str]:
        chosen = (self._shown[place] for place in self.list.chosen())
        return [word for word, origin in chosen if (origin != "taken off") == is_on]

    def _enable(self) -> None:
        self.add.setEnabled(bool(self.typed.toPlainText().strip()))
        self.primary.setText("Add and close" if self.add.isEnabled() else "Close")
        self.take_off.setEnabled(bool(self._chosen(is_on=True)))
        self.put_back.setEnabled(bool(self._chosen(is_on=False)))
        self.reset.setEnabled(bool(self._session.corpus.stop_words))

    def _say(self, status: str = "", error: str = "") -> None:
        for line, text in ((self.status, status), (self.error, error)):
            line.setText(text)
        self.status.setVisible(not error)
        self.error.setVisible(bool(error))

    def _refuse(self, message: str) -> None:
        self._say(error=message)

    def _edit(self, change: Callable[..., object], details: tuple[Any, ...], notice: str) -> None:
        session, say = self._session, self.while_open(self._say)

        def done(_: object) -> None:
            say(notice)
            session.stop_list_edited.emit()

        task = Call(change, session.corpus.ref, *details)
        session.edit(task, notice, done, self.while_open(self._refuse))

    def _add(self, words: list[str]) -> None:
        if not words:
            return self._refuse("There are no words in that.")
        notice = f"Added {quoted(words)} to the stop list."
        return self._edit(stop_words.add_stop_words, (words,), notice)

    def _take_off(self, words: list[str]) -> None:
        notice = f"Took {quoted(words)} off the stop list."
        self._edit(stop_words.remove_stop_words, (words,), notice)

    def _add_typed(self) -> None:
        try:
            self._add(read_entries(self.typed.toPlainText()))
        except ExplorerError as error:
            self._refuse(str(error))
        else:
            self.typed.clear()
            self.search.clear()

    def confirm(self) -> None:
        if self.add.isEnabled():
            self._add_typed()
        if not self.add.isEnabled():
            self.accept()

    def _load(self, paths: list[Path]) -> None:
        self._session.jobs.start(
            "Reading",
            ReadStopList(paths[0]),
            self,
            done=self.while_open(self._add),
            failed=self.while_open(self._refuse),
        )

    def _ask_where(self) -> None:
        ask_where_to_save(
            self, f"{self._session.corpus.name} stop list", {".txt": "Text"}, self._write
        )

    def _write(self, path: Path) -> None:
        self._session.jobs.start(
            f"Exporting {path.name}",
            Call(stop_words.save_stop_list, self._session.corpus.ref, path),
            self._session,
            done=self.while_open(lambda _: self._say(f"Saved {path}")),
            failed=self.while_open(self._refuse),
        )
