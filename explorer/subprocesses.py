"""Calling functions in child processes, which use other cores, can be killed and may crash."""

# They are plain subprocesses: multiprocessing would run a script's unguarded top level again,
# and lets no daemon worker have children.

import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
import weakref
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future
from contextlib import suppress
from typing import IO, Any

from explorer.errors import ExplorerError

SERVING = "--serve-calls"  # how a frozen build is asked to be such a process
_START = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"
# Idle threads slow the start of a process that is meant for one core.
_ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
_CANCEL = b""

cancelled = threading.Event()  # in a child: whether the parent wants the present call stopped
_outgoing: IO[bytes]
_telling = threading.Lock()


class Died(Exception):
    """The process ended before it answered."""


def can_start() -> bool:
    """An interpreter that is embedded in another program may have none to start."""
    return bool(sys.executable)


def _command() -> list[str]:
    if getattr(sys, "frozen", False):
        return [sys.executable, SERVING]
    return [sys.executable, "-P", "-c", _START, *map(str, sys.path)]


def _send(pipe: IO[bytes], message: bytes) -> None:
    pickle.dump(message, pipe, pickle.HIGHEST_PROTOCOL)
    pipe.flush()


def _messages(pipe: IO[bytes]) -> Iterator[bytes]:
    with suppress(EOFError, OSError, pickle.UnpicklingError), pipe:
        while True:
            yield pickle.load(pipe)


def tell(message: object) -> None:
    """From any thread of a child, send something for its parent to `receive`."""
    with _telling:
        _send(_outgoing, pickle.dumps(message, pickle.HIGHEST_PROTOCOL))


def _listen(pipe: IO[bytes], calls: queue.SimpleQueue[bytes]) -> None:
    try:
        for message in _messages(pipe):
            if message == _CANCEL:
                cancelled.set()
            else:
                cancelled.clear()
                calls.put(message)
    finally:
        os._exit(0)  # the parent is gone, however it went


def serve() -> None:
    """Be a child: make the parent's calls one after another, until it is gone."""
    global _outgoing
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    incoming, _outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # What a library prints must not mix with the replies.
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    calls = queue.SimpleQueue[bytes]()
    threading.Thread(target=_listen, args=(incoming, calls), daemon=True).start()
    while True:
        function, arguments = pickle.loads(calls.get())
        function(*arguments)


def _answer(function: Callable[..., Any], *arguments: Any) -> None:
    try:
        tell(function(*arguments))
    except ExplorerError as error:
        tell(error)


class Child:
    """A process that ends with this one. Unless it is a worker, it is silent and has one core."""

    def __init__(self, *, is_worker: bool = False) -> None:
        self.process: Any = subprocess.Popen(
            _command(),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=None if is_worker else subprocess.DEVNULL,
            env=None if is_worker else os.environ | _ONE_THREAD,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        self._is_killed = False
        # At exit, for a child that holds its GIL and so cannot see its pipe close.
        weakref.finalize(self, self.process.kill)
        # Read on a thread, because Windows cannot wait for a pipe with a time limit.
        self._replies = queue.SimpleQueue[bytes | None]()
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def _read(self) -> None:
        try:
            for message in _messages(self.process.stdout):
                self._replies.put(message)
        finally:
            self._replies.put(None)

    @property
    def is_alive(self) -> bool:
        """Whether it has neither been killed nor ended by itself."""
        return not self._is_killed and self.process.poll() is None

    def begin(self, function: Callable[..., Any], *arguments: Any) -> None:
        """Have it call a function that replies by `tell`. If it is dead, `receive` says so."""
        with suppress(OSError):
            _send(self.process.stdin, pickle.dumps((function, arguments), pickle.HIGHEST_PROTOCOL))

    def cancel(self) -> None:
        """Set `cancelled` in it, until its next call."""
        with suppress(OSError):
            _send(self.process.stdin, _CANCEL)

    def receive(self, seconds: float | None = None) -> Any:
        """The next thing that it tells. Raises Died, or queue.Empty when the time is up."""
        if (message := self._replies.get(timeout=seconds)) is None:
            self.close()
            raise Died
        return pickle.loads(message)

    def call(self, function: Callable[..., Any], *arguments: Any) -> Any:
        """Have it call a function, and wait for the value or the ExplorerError."""
        self.begin(_answer, function, *arguments)
        if isinstance(reply := self.receive(), ExplorerError):
            raise reply
        return reply

    def kill(self) -> None:
        """Stop it at once, from any thread."""
        self._is_killed = True
        self.process.kill()

    def close(self) -> None:
        """Kill it, and wait until it is gone."""
        self.kill()
        self._reader.join()
        with suppress(OSError), self.process:  # closes the pipes and waits
            pass


class Processes:
    """A queue of calls for up to `size` children, which are started and replaced on need."""

    def __init__(self, size: int, start: Callable[[], Child] = Child) -> None:
        self._size, self._start, self._lock = size, start, threading.Lock()
        self._calls = queue.SimpleQueue[tuple[Future[Any], tuple[Any, ...]] | None]()
        self._threads: list[threading.Thread] = []  # daemons, so that exit waits for no call
        self._busy: set[Child] = set()
        self.children: list[Any] = []
        self.closed = threading.Event()

    def submit(self, function: Callable[..., Any], *arguments: Any) -> Future[Any]:
        """Queue a `Child.call`."""
        self._calls.put((future := Future[Any](), (function, *arguments)))
        if len(self._threads) < self._size:
            self._threads.append(thread := threading.Thread(target=self._mind, daemon=True))
            thread.start()
        return future

    def _mind(self) -> None:
        while waiting := self._calls.get():
            future, call = waiting
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(self._call(*call))
                except Exception as error:
                    future.set_exception(error)
            del waiting, future, call  # they may be large

    def _call(self, *call: Any) -> Any:
        with self._lock:
            if self.closed.is_set():
                raise CancelledError
            for dead in [c for c in self.children if c not in self._busy and not c.is_alive]:
                dead.close()
                self.children = [c for c in self.children if c is not dead]
            if len(self._busy) == len(self.children):
                self.children.append(self._start())
            # The first idle one is the warmest.
            self._busy.add(child := next(c for c in self.children if c not in self._busy))
        try:
            return child.call(*call)
        finally:
            with self._lock:
                self._busy.remove(child)

    def close(self) -> None:
        """Kill the children, and wait until they are gone and every call has ended."""
        with self._lock:
            self.closed.set()
        for child in self.children:
            child.kill()
        for _ in self._threads:
            self._calls.put(None)
        for thread in self._threads:
            thread.join()
        for child in self.children:
            child.close()
