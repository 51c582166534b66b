"""Pages whose work is long: they wait for Run, and carry on while the user looks elsewhere."""

from collections.abc import Mapping
from typing import Any, ClassVar

from PySide6.QtWidgets import QPushButton

from explorer.analyses.base import Analysis
from explorer.gui.panels.page import Page
from explorer.gui.session import Session
from explorer.gui.widgets.basics import button, with_role

_OUTDATED = "This result is outdated. Press Run to use the new parameters."


class CostlyPage(Page):
    instant: ClassVar[tuple[str, ...]] = ()  # parameters that are cheap to change
    # In a larger corpus, merely opening the page would tie up a worker for minutes.
    most_unasked_tokens: ClassVar[int] = 10_000_000

    def __init__(self, session: Session) -> None:
        self.run_button: QPushButton = button("Run", self.run)
        self.run_button.setShortcut("Ctrl+R")
        self._running: Analysis | None = None
        self._is_asked_for = session.corpus.tokens <= self.most_unasked_tokens
        super().__init__(session)
        self.settled.connect(self._show_state)

    def _is_outdated(self) -> bool:
        if self._running is None:
            return False
        costly = self.asked.parameters().keys() - self.instant
        return any(getattr(self.asked, name) != getattr(self._running, name) for name in costly)

    def follow_parameters(self) -> None:
        if not self._is_outdated():
            self.refresh()
        self._show_state()

    def _show_state(self) -> None:
        is_outdated = self._is_outdated()
        with_role(self.run_button, "primary" if is_outdated else "plain")
        self.run_button.style().polish(self.run_button)
        if self.shown is not None:
            self.notes.say(_OUTDATED if is_outdated else "  ".join(self.shown[1].notes))

    def run_again(self) -> None:
        """After an edit, the result in view is made again, and not the one that awaits Run."""
        is_in_view = self.shown is not None and self.isVisible()
        if self._running is not None and self._is_outdated() and is_in_view:
            self.ask(self.session.request(self._running))
        else:
            super().run_again()

    def replace_lost(self, values: Mapping[str, Any]) -> None:
        self._running = None
        super().replace_lost(values)

    def present(self, analysis: Analysis) -> None:
        self._running, self._is_asked_for = None, True
        super().present(analysis)

    def refresh(self) -> None:
        if not self._is_asked_for:
            detail = "On so large a corpus, this may take minutes. You can work on meanwhile."
            return self.say("Ready to run", detail, ("Run", self.run))
        if self.isVisible():
            self._running = self.asked
        super().refresh()
        return self._show_state()

    def run(self) -> None:
        self._is_asked_for = True
        if self.take_parameters():
            super().run_again()

    def hideEvent(self, event: Any) -> None:
        """The job goes on."""
