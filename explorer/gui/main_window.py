"""The window: the start screen or a workspace, over the job bar."""

from pathlib import Path

from PySide6.QtCore import QByteArray
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDragLeaveEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QMainWindow, QStackedWidget

from explorer.corpus.languages import language_name
from explorer.corpus.tokenizers import TOKENIZERS
from explorer.errors import counted
from explorer.formats.readers import SUFFIXES
from explorer.gui.dialogs.base import Confirmation, Notice
from explorer.gui.dialogs.corpus_settings import CorpusSettings
from explorer.gui.dialogs.files import ask_for_files, ask_for_folder
from explorer.gui.job_bar import JobBar
from explorer.gui.jobs import Channel, Jobs
from explorer.gui.menus import Menus
from explorer.gui.recents import recents, remember
from explorer.gui.start_screen import StartScreen
from explorer.gui.theme import Theme, icon
from explorer.gui.widgets.basics import column, frame
from explorer.gui.workspace import Workspace
from explorer.project.library import home
from explorer.project.settings import Settings, wait_for_writes
from explorer.tasks.base import Task
from explorer.tasks.opening import CorpusInfo, OpenSources, Reopen

TITLE = "Corpus Explorer"


class MainWindow(QMainWindow):
    def __init__(self, application: QApplication) -> None:
        super().__init__()
        self.settings = Settings(home() / "settings.json", makes_folders=True)
        self.theme = Theme(application, self.settings.get("theme", "system"), self)
        self.jobs = Jobs(self)
        self.workspace: Workspace | None = None
        self._opener = Channel(self.jobs, self)
        self._quits_anyway = False
        self.start = StartScreen(self.ask_for_files, self.ask_for_folder)
        self.start.chosen.connect(self.open)
        self.job_bar = JobBar(self.jobs)
        self.job_bar.settings.clicked.connect(self.show_corpus_settings)
        self.job_bar.notes.clicked.connect(self._show_notes)
        self.jobs.unhandled_failure.connect(self.complain)
        self._stack = QStackedWidget()
        self._stack.addWidget(self.start)
        self.setCentralWidget(frame(column(self._stack, self.job_bar, spacing=0)))
        self.menus = Menus(self)
        self.setAcceptDrops(True)
        self.setWindowIcon(icon("application"))
        self.resize(1280, 720)
        geometry = self.settings.get("geometry", "").encode(errors="ignore")
        self.restoreGeometry(QByteArray.fromBase64(QByteArray(geometry)))
        self.close_corpus()

    def ask_for_files(self) -> None:
        kinds = f"Texts and tables ({' '.join(f'*{suffix}' for suffix in SUFFIXES)});;All files (*)"
        ask_for_files(self, "Open files", self.open_paths, kinds)

    def ask_for_folder(self) -> None:
        ask_for_folder(self, "Open a folder", self.open_paths)

    def open_paths(self, paths: list[Path]) -> None:
        self.open(OpenSources(tuple(paths)))

    def open(self, opening: Task) -> None:
        def failed(message: str) -> None:
            self.start.say(error=message)
            if self.workspace is not None:
                self.complain(message)

        self.start.say("Opening…")
        self._opener.start(
            "Opening", opening, done=self._show, failed=failed, cancelled=lambda _: self.start.say()
        )

    def _show(self, corpus: CorpusInfo) -> None:
        self._discard_workspace()
        self.workspace = Workspace(corpus, self.jobs, self.theme, self.menus.fill_corpus_menu)
        self.workspace.session.noticed.connect(self.job_bar.say)
        self._stack.addWidget(self.workspace)
        self._stack.setCurrentWidget(self.workspace)
        self.workspace.top_bar.search.setFocus()
        remember(self.settings, corpus)
        self._describe(corpus)

    def _describe(self, corpus: CorpusInfo | None) -> None:
        # Qt takes [*] in a title for a placeholder, unless it is doubled.
        self.setWindowTitle(
            f"{corpus.name.replace('[*]', '[*][*]')} – {TITLE}" if corpus else TITLE
        )
        self.menus.enable(corpus is not None)
        self.job_bar.settings.setVisible(corpus is not None)
        self.job_bar.notes.setVisible(bool(corpus and corpus.notes))
        if corpus is not None:
            assumed = " (assumed)" if corpus.language_origin == "assumed" else ""
            tokenizer = f"{TOKENIZERS[corpus.options.tokenizer]} tokenizer"
            self.job_bar.settings.setText(
                f"{language_name(corpus.language)}{assumed}  ·  {tokenizer}"
            )
            self.job_bar.notes.setText(f"{counted(len(corpus.notes), 'note')} on the import")

    def _discard_workspace(self) -> None:
        if self.workspace is not None:
            self._stack.removeWidget(self.workspace)
            self.workspace.deleteLater()
            self.workspace = None

    def close_corpus(self) -> None:
        self._discard_workspace()
        self.start.say()
        self.start.show_recents(recents(self.settings))
        self._describe(None)

    def show_corpus_settings(self) -> None:
        if self.workspace is not None:
            folder = self.workspace.session.corpus.ref.folder
            dialog = CorpusSettings(self.workspace.session, self.workspace)
            dialog.chosen.connect(lambda options: self.open(Reopen(folder, options)))
            dialog.open()

    def _show_notes(self) -> None:
        if self.workspace is not None:
            notes = "\n".join(self.workspace.session.corpus.notes)
            Notice(
                self, "Notes on the import", "What was skipped, mended or assumed:", notes
            ).open()

    def complain(self, message: str) -> None:
        Notice(self, "That did not work", message).open()

    def choose_theme(self, choice: str) -> None:
        self.settings.set("theme", choice)
        self.theme.choose(choice)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        urls = event.mimeData().urls()
        if urls and all(url.isLocalFile() for url in urls):
            self.start.show_dragging(True)
            event.acceptProposedAction()

    def dragLeaveEvent(self, event: QDragLeaveEvent) -> None:
        self.start.show_dragging(False)

    def dropEvent(self, event: QDropEvent) -> None:
        self.start.show_dragging(False)
        self.open_paths([Path(url.toLocalFile()) for url in event.mimeData().urls()])

    def _quit_anyway(self) -> None:
        self._quits_anyway = True
        self.close()

    def closeEvent(self, event: QCloseEvent) -> None:
        saving = [a.title for job, a in self.jobs.active.items() if job.task.saves_work]
        if saving and not self._quits_anyway:
            question = Confirmation(
                self, f"{saving[0]} has not finished.", "It is lost if you quit now.", "Quit"
            )
            question.accepted.connect(self._quit_anyway)
            question.open()
            event.ignore()
            return
        self.settings.set("geometry", bytes(self.saveGeometry().toBase64().data()).decode())
        self.hide()
        self.jobs.close()
        wait_for_writes()
