"""The worker pool as the window sees it: every callback runs on the UI thread."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal
from shiboken6 import isValid

from explorer.engine.pool import CANCEL_SECONDS, ENDINGS, SUPERSEDE_SECONDS, Job, WorkerPool
from explorer.tasks.base import Task

Callback = Callable[[Any], object]


@dataclass
class Activity:
    """A job as the job bar shows it. Its callbacks stop when `owner` is deleted."""

    title: str
    owner: QObject
    callbacks: dict[str, Callback]
    message: str = ""
    fraction: float | None = None
    started: float = field(default_factory=time.monotonic)


class Jobs(QObject):
    """Runs tasks in the worker pool, and delivers their callbacks on the UI thread."""

    changed = Signal()
    unhandled_failure = Signal(str)
    _arrived = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.pool = WorkerPool()
        self.active: dict[Job, Activity] = {}
        self._arrived.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def start(self, title: str, task: Task, owner: QObject, **callbacks: Callback) -> Job:
        """Callbacks are named after the events: preview, done, failed and cancelled."""
        job = Job(task, lambda *event: self._arrived.emit(event))
        self.active[job] = Activity(title, owner, callbacks)
        self.pool.submit(job)
        self.changed.emit()
        return job

    def cancel(self, job: Job) -> None:
        """Ask the pool to stop a job, whose owner still hears how it ends."""
        self.pool.cancel(job)

    def drop(self, job: Job) -> None:
        """Stop a job that nobody waits for any more."""
        if self.active.pop(job, None):
            self.pool.cancel(job, SUPERSEDE_SECONDS if job.task.is_quick else 4 * CANCEL_SECONDS)
            self.changed.emit()

    def drop_all_of(self, parent: QObject) -> None:
        """Those that save the user's work go on."""
        for job, activity in list(self.active.items()):
            owner: QObject | None = activity.owner
            while owner is not None and owner is not parent:
                owner = owner.parent() if isValid(owner) else None
            if owner is parent and not job.task.saves_work:
                self.drop(job)

    def close(self) -> None:
        """Forget the active jobs, and shut the worker pool down."""
        self.active.clear()
        self.pool.close()

    def _deliver(self, event: tuple[Job, str, Any]) -> None:
        job, kind, content = event
        if (activity := self.active.get(job)) is None:
            return
        if kind in ENDINGS:
            del self.active[job]
        if kind == "progress":
            activity.message, activity.fraction = content
        elif kind in activity.callbacks and isValid(activity.owner):
            activity.callbacks[kind](content)
        elif kind == "failed":
            self.unhandled_failure.emit(content)
        self.changed.emit()


class Channel:
    """A series of jobs of which only the latest counts."""

    def __init__(self, jobs: Jobs, owner: QObject) -> None:
        self._jobs, self._owner = jobs, owner
        self._job: Job | None = None

    @property
    def is_busy(self) -> bool:
        """Whether the latest job is still waiting or running."""
        return self._job in self._jobs.active

    @property
    def is_long_busy(self) -> bool:
        """Whether the latest job is unfinished and is not a quick task."""
        return self._job is not None and self.is_busy and not self._job.task.is_quick

    def start(self, title: str, task: Task, **callbacks: Callback) -> None:
        """Start a job, dropping the channel's previous one."""
        self.stop()
        self._job = self._jobs.start(title, task, self._owner, **callbacks)

    def stop(self) -> None:
        """Drop the latest job, so that its callbacks are not called."""
        if self._job is not None:
            self._jobs.drop(self._job)
            self._job = None
