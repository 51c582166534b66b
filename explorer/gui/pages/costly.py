"""Pages whose work is long: they wait for Run, and carry on while the user looks elsewhere."""

from collections.abc import Mapping
from typing import Any, ClassVar

from PySide6.QtWidgets import QPushButton

from explorer.analyses.base import Analysis, Request
from explorer.gui.pages.page import Page
from explorer.gui.session import Session
from explorer.gui.widgets.basics import button, with_role
from explorer.tasks.editing import Keep

_OUTDATED = "This result is outdated. Press Run to use the new parameters."


class CostlyPage(Page):
    """Base of slow pages, where most changes wait for Run and jobs go on when hidden."""

    instant: ClassVar[tuple[str, ...]] = ()  # parameters that are cheap to change
    # In a larger corpus, merely opening the page would tie up a worker for minutes.
    most_unasked_tokens: ClassVar[int] = 10_000_000

    _pressed: Request | None = None  # what Run asked for, until `keep_if_run` has kept it

    def __init__(self, session: Session) -> None:
        self.run_button: QPushButton = button("Run", self.run)
        self.run_button.setShortcut("Ctrl+R")
        self._is_asked_for = session.corpus.tokens <= self.most_unasked_tokens
        super().__init__(session)
        self.settled.connect(self._show_state)
        session.scope_changed.connect(self._forget_press)
        session.unit_changed.connect(self._forget_press)

    def _forget_press(self) -> None:
        """Or coming back to a scope would keep what Run had not finished there."""
        self._pressed = None

    @property
    def _awaits_run(self) -> bool:
        return self.state.differs_beyond(self.instant)

    def follow_parameters(self) -> None:
        if not self._awaits_run:
            self.refresh()
        self._show_state()

    def _show_state(self) -> None:
        with_role(self.run_button, "primary" if self._awaits_run else "plain")
        self.run_button.style().polish(self.run_button)
        if self.shown is not None:
            self.notes.say(_OUTDATED if self._awaits_run else "  ".join(self.shown[1].shown_notes))

    def follow_work(self) -> None:
        """After an edit, the result in view is made again, and not the one that awaits Run."""
        self._forget_what_is_gone()
        if self.shown and self.state.sent and self._awaits_run:
            self._ask_if_outdated(self.session.request(self.state.sent.request.analysis))
        elif not self._channel.is_long_busy:
            self.refresh()

    def replace_lost(self, values: Mapping[str, Any]) -> None:
        super().replace_lost(values)
        self.refresh()

    def present(self, analysis: Analysis) -> None:
        self._is_asked_for = True
        super().present(analysis)
        self.refresh()

    def refresh(self) -> None:
        if self._is_asked_for:
            super().refresh()
            self._show_state()
        else:
            detail = "On so large a corpus, this may take minutes. You can work on meanwhile."
            self.say("Ready to run", detail, ("Run", self.run))

    def run(self) -> None:
        """Take the form's parameters and, if they are valid, compute afresh."""
        self._is_asked_for = True
        if self.take_parameters():
            self._pressed = self.request()
            self.run_again()

    def keep_if_run(self, made: Request) -> None:
        """Keep what was made if Run asked for it, but not if the page was only looked at."""
        if self._pressed and made == self._pressed.asking(
            made.analysis.like(self._pressed.analysis)
        ):
            self._pressed = None
            self.session.edit(Keep((made,), if_writable=True), "")

    def hideEvent(self, event: Any) -> None:
        """The job goes on."""
