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
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import suppress
from typing import IO, Any

from explorer.corpus.options import ReadOptions
from explorer.formats.contents import Contents, Unreadable
from explorer.formats.limits import ALWAYS_MEMORY, MOST_MEMORY_PER_BYTE
from explorer.formats.readers import read_file

Outcome = Contents | Unreadable
Request = tuple[str, str | bytes, ReadOptions]

_START = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"
_SECONDS_BETWEEN_MEASUREMENTS = 0.05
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


class _Child:
    def __init__(self) -> None:
        self._process: Any = subprocess.Popen(
            [sys.executable, "-P", "-c", _START, *map(str, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},  # idle threads slow the start
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        self._most_memory, self._cause = ALWAYS_MEMORY, _CRASHED
        self.is_alive = True

    def read(self, request: Request, size: int) -> Outcome:
        # Never lowered, because memory that an earlier file took may not have been given back.
        self._most_memory = max(self._most_memory, MOST_MEMORY_PER_BYTE * size)
        try:
            _send(self._process.stdin, request)
            return pickle.load(self._process.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            self.close()
            return Unreadable(self._cause)

    def check_memory(self) -> None:
        import psutil

        with suppress(psutil.Error):
            process = psutil.Process(self._process.pid)
            # In a virtual environment on Windows, the interpreter is a launcher's child.
            family = [process, *(process.children() if os.name == "nt" else [])]
            if sum(each.memory_info().rss for each in family) > self._most_memory:
                self._cause = (
                    f"reading it takes over {self._most_memory / 2**30:.0f} GB of memory, the "
                    "limit for a file of its size. Save it in a plain format first"
                )
                self.kill()

    def kill(self) -> None:
        self.is_alive = False
        self._process.kill()

    def close(self) -> None:
        self.kill()
        with suppress(OSError), self._process:  # closes the pipes and waits
            pass


class ReadingProcesses:
    """Each of up to `size` threads starts a process when it first has a file for one."""

    def __init__(self, size: int) -> None:
        self._threads = ThreadPoolExecutor(size)
        self._own, self._lock = threading.local(), threading.Lock()
        self._children: list[_Child] = []
        self._closed = threading.Event()

    def submit(self, request: Request, size: int) -> Future[Outcome]:
        return self._threads.submit(self._read, request, size)

    def _read(self, request: Request, size: int) -> Outcome:
        with self._lock:
            if self._closed.is_set():
                raise CancelledError
            if not self._children:
                threading.Thread(target=self._watch_memory, daemon=True).start()
            if not hasattr(self._own, "child") or not self._own.child.is_alive:
                self._own.child = _Child()
                self._children.append(self._own.child)
        return self._own.child.read(request, size)

    def _watch_memory(self) -> None:
        """The limit that holds where a format states no size, on every system."""
        while not self._closed.wait(_SECONDS_BETWEEN_MEASUREMENTS):
            for child in self._children:
                if child.is_alive:
                    child.check_memory()

    def close(self) -> None:
        with self._lock:
            self._closed.set()
        for child in self._children:
            child.kill()
        self._threads.shutdown(cancel_futures=True)
        for child in self._children:
            child.close()
