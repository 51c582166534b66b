"""Models in the making. Pages that need the same one wait for one job."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QObject

from explorer.analyses.base import Request
from explorer.engine.pool import ENDINGS, Job
from explorer.gui.jobs import Callback, Jobs
from explorer.tasks.base import RunAnalysis


class Trainings(QObject):
    """Shares one training job among all the pages that wait for the same model."""

    def __init__(self, jobs: Jobs, revision: Callable[[], int], parent: QObject) -> None:
        super().__init__(parent)
        self._jobs, self._revision = jobs, revision
        self._running: dict[Request, Job] = {}
        self._waiting: dict[QObject, tuple[Request, dict[str, Callback]]] = {}

    def is_awaited_by(self, page: QObject) -> bool:
        """Whether this page is waiting for a model to be trained."""
        return page in self._waiting

    def wait(self, page: QObject, training: Request, **callbacks: Callback) -> None:
        """A page waits for one model at a time. A job that nobody waits for is dropped."""
        self._waiting[page] = training, callbacks
        for unwanted in self._running.keys() - {wanted for wanted, _ in self._waiting.values()}:
            self._jobs.drop(self._running.pop(unwanted))
        if training not in self._running:
            self._start(training)

    def _start(self, training: Request) -> None:
        callbacks = {k: partial(self._tell, training, self._revision(), k) for k in ENDINGS}
        self._running[training] = self._jobs.start(
            "Training", RunAnalysis(training), self, **callbacks
        )

    def _tell(self, training: Request, revision: int, kind: str, content: Any) -> None:
        # A job outlasts an edit, and the cache then says whether its result still holds.
        if kind != "cancelled" and revision != self._revision():
            return self._start(training)
        told = {page: own for page, (wanted, own) in self._waiting.items() if wanted == training}
        del self._running[training]
        self._waiting = {page: own for page, own in self._waiting.items() if page not in told}
        for callbacks in told.values():
            callbacks[kind](content)
        return None
