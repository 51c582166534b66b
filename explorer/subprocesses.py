"""Calling functions in other processes, to use every core and to outlive a library's crash.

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
from collections.abc import Callable
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import suppress
from typing import IO, Any

from explorer.errors import ExplorerError

SERVING = "--serve-calls"  # how a frozen build is asked to be such a process
_START = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"
# Each process is meant for one core, and idle threads slow its start.
_ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}


class Died(Exception):
    """The process ended before it answered."""


def can_start() -> bool:
    """An interpreter that is embedded in another program may have none to start."""
    return bool(sys.executable)


def _command() -> list[str]:
    if getattr(sys, "frozen", False):
        return [sys.executable, SERVING]
    return [sys.executable, "-P", "-c", _START, *map(str, sys.path)]


def _send(pipe: IO[bytes], message: object) -> None:
    pickle.dump(message, pipe, pickle.HIGHEST_PROTOCOL)
    pipe.flush()


def _listen(pipe: IO[bytes], requests: queue.SimpleQueue[Any]) -> None:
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
    requests: queue.SimpleQueue[Any] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(incoming, requests), daemon=True).start()
    while True:
        function, arguments = requests.get()
        try:
            _send(outgoing, function(*arguments))
        except ExplorerError as error:
            _send(outgoing, error)


class Child:
    def __init__(self) -> None:
        self.process: Any = subprocess.Popen(
            _command(),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | _ONE_THREAD,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        self.is_alive = True

    def call(self, function: Callable[..., Any], *arguments: Any) -> Any:
        try:
            _send(self.process.stdin, (function, arguments))
            reply = pickle.load(self.process.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            self.close()
            raise Died from None
        if isinstance(reply, ExplorerError):
            raise reply
        return reply

    def kill(self) -> None:
        self.is_alive = False
        self.process.kill()

    def close(self) -> None:
        self.kill()
        with suppress(OSError), self.process:  # closes the pipes and waits
            pass


class Processes:
    """Each of up to `size` threads starts a process when it first has work for one."""

    def __init__(self, size: int, start: Callable[[], Child] = Child) -> None:
        self._threads, self._start = ThreadPoolExecutor(size), start
        self._own, self._lock = threading.local(), threading.Lock()
        self.children: list[Any] = []
        self.closed = threading.Event()

    def submit(self, function: Callable[..., Any], *arguments: Any) -> Future[Any]:
        return self._threads.submit(lambda: self._child().call(function, *arguments))

    def _child(self) -> Any:
        with self._lock:
            if self.closed.is_set():
                raise CancelledError
            if not hasattr(self._own, "child") or not self._own.child.is_alive:
                self._own.child = self._start()
                self.children.append(self._own.child)
        return self._own.child

    def close(self) -> None:
        with self._lock:
            self.closed.set()
        for child in self.children:
            child.kill()
        self._threads.shutdown(cancel_futures=True)
        for child in self.children:
            child.close()
