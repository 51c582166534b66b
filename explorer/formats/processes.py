"""Reading files in other processes, whose memory is watched."""

import os
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from typing import Any

from explorer.corpus.options import ReadOptions
from explorer.formats.contents import Contents, Unreadable
from explorer.formats.limits import ALWAYS_MEMORY, MOST_MEMORY_PER_BYTE
from explorer.formats.readers import read_file
from explorer.subprocesses import Child, Died, Processes

Outcome = Contents | Unreadable
Request = tuple[str, str | bytes, ReadOptions]

_SECONDS_BETWEEN_MEASUREMENTS = 0.05
_CRASHED = "the reader stopped on it, so it is probably damaged or too large. Save it again"


class _Reader(Child):
    def __init__(self) -> None:
        super().__init__()
        self._most_memory, self._cause = ALWAYS_MEMORY, _CRASHED

    def call(self, function: Callable[..., Any], *arguments: Any) -> Outcome:
        """The last argument is the file's size."""
        # Never lowered, because memory that an earlier file took may not have been given back.
        self._most_memory = max(self._most_memory, MOST_MEMORY_PER_BYTE * arguments[-1])
        try:
            return super().call(function, *arguments[:-1])
        except Died:
            return Unreadable(self._cause)

    def check_memory(self) -> None:
        import psutil

        with suppress(psutil.Error):
            process = psutil.Process(self.process.pid)
            # In a virtual environment on Windows, the interpreter is a launcher's child.
            family = [process, *(process.children() if os.name == "nt" else [])]
            if sum(each.memory_info().rss for each in family) > self._most_memory:
                self._cause = (
                    f"reading it takes over {self._most_memory / 2**30:.0f} GB of memory, the "
                    "limit for a file of its size. Save it in a plain format first"
                )
                self.kill()


class ReadingProcesses(Processes):
    """A pool of child processes that read files, with a thread that watches their memory."""

    def __init__(self, size: int) -> None:
        super().__init__(size, _Reader)
        self._watcher: threading.Thread | None = None

    def read(self, request: Request, size: int) -> Future[Outcome]:
        """Queue a file for a child process, starting the memory watcher on first use."""
        if self._watcher is None:
            self._watcher = threading.Thread(target=self._watch_memory, daemon=True)
            self._watcher.start()
        return self.submit(read_file, *request, size)

    def _watch_memory(self) -> None:
        """The limit that holds where a format states no size, on every system."""
        while not self.closed.wait(_SECONDS_BETWEEN_MEASUREMENTS):
            for child in self.children:
                if child.is_alive:
                    child.check_memory()
