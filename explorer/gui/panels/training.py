"""Pages that ask questions of a model, which a job of its own trains and no keystroke stops."""

from functools import partial
from typing import Any

from explorer.analyses.base import Request
from explorer.errors import Failure
from explorer.gui.jobs import Channel
from explorer.gui.panels.page import Page
from explorer.gui.session import Session
from explorer.tasks.base import Answer, Task


class TrainingPage(Page):
    """Its analysis has a method `training`, which gives the analysis that makes the model."""

    def __init__(self, session: Session) -> None:
        self._training: Request | None = None
        self._waiting: Request | None = None
        super().__init__(session)
        self._trainer = Channel(session.jobs, self)

    @property
    def is_busy(self) -> bool:
        return super().is_busy or self._trainer.is_busy

    def training_task(self, training: Request) -> Task:
        return Answer(training)

    def show_training(self, request: Request, preview: Any) -> None:
        """A model that is not finished."""

    def _stopped(self, failure: Failure | None) -> None:
        self._training = None
        self.fail(failure) if failure else self.say("Cancelled", "", ("Run again", self.run_again))

    def ask(self, request: Request) -> None:
        asked: Any = request.analysis
        training, self._waiting = request.asking(asked.training()), request
        if training != self._training:
            self._training = training
            self.wait_for(request)
            self._trainer.start(
                "Training",
                self.training_task(training),
                preview=partial(self.show_training, request),
                done=lambda _: self.ask(self._waiting or request),
                failed=self._stopped,
                cancelled=lambda _: self._stopped(None),
            )
        elif self._trainer.is_busy:
            self.wait_for(request)
        else:
            super().ask(request)
