"""Pages that ask questions of a model, which a job of its own trains and no keystroke stops."""

from typing import Any

from explorer.analyses.base import Request
from explorer.errors import Failure
from explorer.gui.pages.page import Page
from explorer.gui.pages.state import Question


class TrainingPage(Page):
    """Its analysis has a method `training`, which gives the analysis that makes the model."""

    _training: Question | None = None  # the model that is made, or in the making

    @property
    def is_busy(self) -> bool:
        return super().is_busy or self.session.trainings.is_awaited_by(self)

    def _trained(self, _: Any) -> None:
        if request := self.state.awaited:
            self.ask(request)

    def _stopped(self, failure: Failure | None) -> None:
        self._training = None
        if self.state.awaited:
            self.fail(failure) if failure else self.say_cancelled()

    def ask(self, request: Request) -> None:
        asked: Any = request.analysis
        training, trainings = request.asking(asked.training()), self.session.trainings
        if self._now(training) != self._training:
            self._training = self._now(training)
            self.wait_for(request)
            trainings.wait(
                self,
                training,
                done=self._trained,
                failed=self._stopped,
                cancelled=lambda _: self._stopped(None),
            )
        elif trainings.is_awaited_by(self):
            self.wait_for(request)
        else:
            super().ask(request)
