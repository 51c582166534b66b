"""A worker process: runs one task at a time and reports over a pipe."""

import os
import pickle
import queue
import signal
import threading
import time
import traceback
from typing import Any

from explorer.analyses.results import Result
from explorer.engine.cache import ResultCache
from explorer.engine.runner import Runner
from explorer.engine.startup import keep_pandas_out
from explorer.errors import Cancelled, ExplorerError, Failure, Lacking, describe_os_error
from explorer.monitor import Monitor
from explorer.project.library import cache_folder

CANCEL = b""
_SECONDS_BETWEEN_REPORTS = 0.05
OUT_OF_MEMORY = "The job ran out of memory. Narrow the scope, or close other programs."


class _Reporter(Monitor):
    def __init__(self, pipe: Any) -> None:
        super().__init__()
        self.cancelled = threading.Event()
        self._pipe, self._lock, self._last = pipe, threading.Lock(), 0.0

    def send(self, kind: str, content: Any = None) -> None:
        with self._lock:
            self._pipe.send((kind, content))

    def check(self) -> None:
        if self.cancelled.is_set():
            raise Cancelled

    def report(self, message: str, fraction: float | None) -> None:
        if fraction is None or time.monotonic() - self._last > _SECONDS_BETWEEN_REPORTS:
            self._last = time.monotonic()
            self.send("progress", (message, fraction))

    def publish(self, preview: object) -> None:
        self.send("preview", preview)


def _listen(pipe: Any, tasks: queue.SimpleQueue[tuple[bytes, _Reporter]]) -> None:
    reporter = _Reporter(pipe)
    while True:
        try:
            message = pipe.recv_bytes()
        except (EOFError, OSError):
            os._exit(0)  # the window is gone, however it went
        if message == CANCEL:
            reporter.cancelled.set()
        else:
            reporter = _Reporter(pipe)
            tasks.put((message, reporter))


def _run(message: bytes, reporter: _Reporter) -> None:
    try:
        outcome = pickle.loads(message).run(Runner(reporter, ResultCache(cache_folder())))
        if isinstance(outcome, Result) and outcome.stored_at:
            reporter.send("stored", outcome.stored_at)
        else:
            reporter.send("done", outcome)
    except Cancelled:
        reporter.send("cancelled")
    except ExplorerError as error:
        failure = Failure(error)
        failure.lacking = error if isinstance(error, Lacking) else None
        reporter.send("failed", failure)
    except OSError as error:
        reporter.send("failed", describe_os_error(error))
    except MemoryError:
        reporter.send("failed", OUT_OF_MEMORY)
    except Exception as error:
        failure = Failure(f"The program made a mistake, and this job stopped: {error!r}")
        failure.trace = traceback.format_exc()
        reporter.send("failed", failure)


def serve(pipe: Any) -> None:
    keep_pandas_out()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(5)  # the window goes first when every core is busy
    tasks: queue.SimpleQueue[tuple[bytes, _Reporter]] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(pipe, tasks), daemon=True).start()
    while True:
        _run(*tasks.get())
