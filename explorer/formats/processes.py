"""Reading files in other processes, to use every core and to outlive a library's crash.

They are plain subprocesses: multiprocessing would run a script's unguarded top level again,
and lets no daemon worker have children.
"""

import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import IO, Any

from explorer.corpus.options import ReadOptions
from explorer.formats.contents import Contents, Unreadable
from explorer.formats.readers import read_file

Outcome = Contents | Unreadable
Request = tuple[str, str | bytes, ReadOptions]

_START = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"
_CRASHED = "the reader stopped on it, so it is probably damaged or too large. Save it again"


def can_start() -> bool:
    """A frozen build has no interpreter to start."""
    return bool(sys.executable) and not getattr(sys, "frozen", False)


def _send(pipe: IO[bytes], message: object) -> None:
    pickle.dump(message, pipe, pickle.HIGHEST_PROTOCOL)
    pipe.flush()


def _listen(pipe: IO[bytes], requests: queue.SimpleQueue[Request]) -> None:
    try:
        while True:
            requests.put(pickle.load(pipe))
    finally:
        os._exit(0)  # the parent is gone, however it went


def serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    incoming, outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # What a library prints must not mix with the replies.
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    requests: queue.SimpleQueue[Request] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(incoming, requests), daemon=True).start()
    while True:
        _send(outgoing, read_file(*requests.get()))


def _stop(process: subprocess.Popen[bytes]) -> None:
    process.kill()
    with suppress(OSError), process:  # closes the pipes and waits
        pass


class ReadingProcesses:
    """Each of up to `size` threads starts a process when it first has a file for one."""

    def __init__(self, size: int) -> None:
        self._threads = ThreadPoolExecutor(size)
        self._own, self._lock = threading.local(), threading.Lock()
        self._started: list[subprocess.Popen[bytes]] = []
        self._closed = False

    def submit(self, name: str, origin: str | bytes, options: ReadOptions) -> Future[Outcome]:
        return self._threads.submit(self._read, (name, origin, options))

    def _start(self) -> subprocess.Popen[bytes]:
        with self._lock:
            if self._closed:
                raise RuntimeError("Reading was stopped.")
            process = subprocess.Popen(
                [sys.executable, "-P", "-c", _START, *map(str, sys.path)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},  # idle threads slow the start
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
            self._started.append(process)
        return process

    def _read(self, request: Request) -> Outcome:
        process: Any = getattr(self._own, "process", None) or self._start()
        self._own.process = process
        try:
            _send(process.stdin, request)
            return pickle.load(process.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            self._own.process = None
            _stop(process)
            return Unreadable(_CRASHED)

    def close(self) -> None:
        with self._lock:
            self._closed = True
        for process in self._started:
            process.kill()
        self._threads.shutdown(cancel_futures=True)
        for process in self._started:
            _stop(process)
