"""Pages that ask questions of a model, which a job of its own trains and no keystroke stops."""

from typing import Any

from explorer.analyses.base import Request
from explorer.errors import Failure
from explorer.gui.panels.page import Page
from explorer.tasks.base import Answer, Task


class TrainingPage(Page):
    """Its analysis has a method `training`, which gives the analysis that makes the model."""

    _training: Request | None = None
    _is_in_doubt = False  # an edit may have changed what the model learnt from

    @property
    def is_busy(self) -> bool:
        return super().is_busy or self.session.trainings.is_awaited_by(self)

    def training_task(self, training: Request) -> Task:
        return Answer(training)

    def follow_work(self) -> None:
        self._is_in_doubt = True
        super().follow_work()

    def _trained(self, _: Any) -> None:
        if self._wanted is not None:
            self.ask(self._wanted)

    def _stopped(self, failure: Failure | None) -> None:
        self._training = None
        if self._wanted is not None:
            self.fail(failure) if failure else self.say_cancelled()

    def ask(self, request: Request) -> None:
        asked: Any = request.analysis
        training, trainings = request.asking(asked.training()), self.session.trainings
        if training != self._training or self._is_in_doubt:
            task = Answer(training) if training == self._training else self.training_task(training)
            self._training, self._is_in_doubt = training, False
            self.wait_for(request)
            trainings.wait(
                self,
                training,
                task,
                done=self._trained,
                failed=self._stopped,
                cancelled=lambda _: self._stopped(None),
            )
        elif trainings.is_awaited_by(self):
            self.wait_for(request)
        else:
            super().ask(request)
