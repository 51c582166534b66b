"""Worker processes, each minded by a thread, so that the caller never waits."""

import logging
import math
import pickle
import queue
import time
from collections.abc import Callable
from concurrent.futures import CancelledError, Future
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from explorer.engine import worker
from explorer.engine.cache import read_result
from explorer.errors import Failure
from explorer.subprocesses import Child, Died, Processes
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
        """Whether the job has been told to stop, and so has a time to be killed."""
        return self.kill_at < math.inf


class _Worker(Child):
    def __init__(self) -> None:
        try:
            super().__init__(is_worker=True)
        except OSError:  # as when there is no memory for it
            raise Died from None
        self.begin(worker.prepare)

    def call(self, function: Callable[..., Any], *arguments: Any) -> tuple[str, Any]:
        """The one argument is a job, whose ending is returned."""
        (job,), asked = arguments, False
        self.begin(function, pickle.dumps(job.task))
        while time.monotonic() < job.kill_at:
            if job.is_cancelled and not asked:
                self.cancel()
                asked = True
            with suppress(queue.Empty):
                kind, content = self.receive(_POLL_SECONDS)
                if kind == "stored":
                    return "done", read_result(content)[0]
                if kind in ENDINGS:
                    return kind, content
                job.notify(job, kind, content)
        self.close()
        raise Died


class WorkerPool:
    """Workers start when first needed, and a killed one is replaced for the next job."""

    def __init__(self) -> None:
        self._quick, self._long = Processes(1, _Worker), Processes(LONG_WORKERS, _Worker)
        self._futures: dict[Job, Future[tuple[str, Any]]] = {}

    def submit(self, job: Job) -> None:
        """Queue a job behind those of its kind, quick or long."""
        lane = self._quick if job.task.is_quick else self._long
        self._futures[job] = future = lane.submit(worker.run, job)
        future.add_done_callback(lambda _: job.notify(job, *self._ending(job)))

    def _ending(self, job: Job) -> tuple[str, Any]:
        try:
            kind, content = self._futures.pop(job).result()
        except CancelledError:
            return "cancelled", None
        except Died:
            with suppress(OSError):
                job.task.clean_up()
            if job.is_cancelled:
                return "cancelled", None
            _log.warning("A worker died during %s", type(job.task).__name__)
            return "failed", _DIED
        except Exception as error:
            return "failed", f"The job's result could not be read: {error!r}"
        if isinstance(content, Failure) and content.trace:
            _log.error("A job failed\n%s", content.trace)
        return kind, content

    def cancel(self, job: Job, seconds: float = CANCEL_SECONDS) -> None:
        """Ask the job to stop, and kill its worker if it has not in that time."""
        job.kill_at = min(job.kill_at, time.monotonic() + seconds)
        if future := self._futures.get(job):
            future.cancel()  # if it is still waiting

    def pids(self) -> list[int]:
        """The process ids of the living workers."""
        return [w.process.pid for w in (*self._quick.children, *self._long.children) if w.is_alive]

    def close(self) -> None:
        """Cancel every job, and kill the workers."""
        for job in reversed(list(self._futures)):  # so that none starts in another's place
            self.cancel(job, 0)
        self._quick.close()
        self._long.close()
