"""Worker processes, each minded by a thread, so that the caller never waits."""

import logging
import math
import pickle
import queue
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from explorer.engine import worker
from explorer.engine.cache import read_result
from explorer.errors import Failure
from explorer.subprocesses import Child, Died
from explorer.tasks.base import Task

LONG_WORKERS = 2
# How long a job may ignore a request to stop. One that was merely superseded gets longer,
# because a new worker has to load its libraries again.
CANCEL_SECONDS, SUPERSEDE_SECONDS = 0.2, 2.0
_POLL_SECONDS = 0.02
_DIED = "The worker stopped unexpectedly, perhaps for lack of memory. Try a narrower scope."

_log = logging.getLogger(__name__)

ENDINGS = ("done", "failed", "cancelled")


@dataclass(eq=False)
class Job:
    """`notify` is called, on another thread, with progress, previews and then one ending."""

    task: Task
    notify: Callable[["Job", str, Any], None]
    kill_at: float = math.inf

    @property
    def is_cancelled(self) -> bool:
        return self.kill_at < math.inf


class _Worker:
    child: Child | None = None

    def kill(self) -> None:
        if self.child:
            self.child.close()
            self.child = None

    def _follow(self, job: Job) -> tuple[str, Any]:
        if not (self.child and self.child.is_alive):
            self.kill()
            self.child = Child(is_worker=True)
            self.child.begin(worker.prepare)
        self.child.begin(worker.run, pickle.dumps(job.task))
        asked = False
        while time.monotonic() < job.kill_at:
            if job.is_cancelled and not asked:
                self.child.cancel()
                asked = True
            with suppress(queue.Empty):
                kind, content = self.child.receive(_POLL_SECONDS)
                if kind in (*ENDINGS, "stored"):
                    return kind, content
                job.notify(job, kind, content)
        raise Died

    def run(self, job: Job) -> tuple[str, Any]:
        try:
            kind, content = self._follow(job)
        except (Died, OSError):
            self.kill()
            with suppress(OSError):
                job.task.clean_up()
            if not job.is_cancelled:
                _log.warning("A worker died during %s", type(job.task).__name__)
            return ("cancelled", None) if job.is_cancelled else ("failed", _DIED)
        if isinstance(content, Failure) and content.trace:
            _log.error("A job failed\n%s", content.trace)
        return ("done", read_result(content)[0]) if kind == "stored" else (kind, content)


class _Lane:
    """A queue of jobs and its workers. The first idle one is preferred, being the warmest."""

    def __init__(self, size: int) -> None:
        self.workers = [_Worker() for _ in range(size)]
        self._waiting: deque[Job] = deque()
        self._running: dict[int, Job] = {}
        self._changed = threading.Condition()
        self._closed = False
        self._threads = [
            threading.Thread(target=self._mind, args=(number,), daemon=True)
            for number in range(size)
        ]
        for thread in self._threads:
            thread.start()

    def submit(self, job: Job) -> None:
        with self._changed:
            self._waiting.append(job)
            self._changed.notify_all()

    def withdraw(self, job: Job) -> bool:
        with self._changed:
            if is_waiting := job in self._waiting:
                self._waiting.remove(job)
            return is_waiting

    def _next(self, number: int) -> Job | None:
        with self._changed:
            self._running.pop(number, None)
            self._changed.wait_for(
                lambda: self._closed or (self._waiting and self._running.keys() >= {*range(number)})
            )
            if self._closed:
                return None
            self._running[number] = self._waiting.popleft()
            self._changed.notify_all()
            return self._running[number]

    def _mind(self, number: int) -> None:
        while job := self._next(number):
            try:
                ending = self.workers[number].run(job)
            except Exception as error:  # the lane must outlive any one job
                ending = ("failed", f"The job's result could not be read: {error!r}")
            with self._changed:
                del self._running[number]
            job.notify(job, *ending)
        self.workers[number].kill()

    def close(self) -> None:
        with self._changed:
            self._closed = True
            for job in self._running.values():
                job.kill_at = 0
            self._changed.notify_all()
        for thread in self._threads:
            thread.join()


class WorkerPool:
    """Workers start when first needed, and a killed one is replaced for the next job."""

    def __init__(self) -> None:
        self._quick, self._long = _Lane(1), _Lane(LONG_WORKERS)

    def _lane(self, job: Job) -> _Lane:
        return self._quick if job.task.is_quick else self._long

    def submit(self, job: Job) -> None:
        self._lane(job).submit(job)

    def cancel(self, job: Job, seconds: float = CANCEL_SECONDS) -> None:
        """Ask the job to stop, and kill its worker if it has not in that time."""
        job.kill_at = min(job.kill_at, time.monotonic() + seconds)
        if self._lane(job).withdraw(job):
            job.notify(job, "cancelled", None)

    def pids(self) -> list[int]:
        children = (each.child for each in (*self._quick.workers, *self._long.workers))
        return [child.process.pid for child in children if child]

    def close(self) -> None:
        self._quick.close()
        self._long.close()
