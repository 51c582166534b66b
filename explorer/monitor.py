"""How long work reports progress, learns that it is cancelled, and uses every core."""

import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

# Each thread holds a shard's temporary arrays, so more would cost memory and gain little.
MOST_THREADS = 16


def usable_cores() -> int:
    """How many cores this process may run on, heeding CPU affinity where the system has it."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class Monitor:
    """Silent and never cancelled. The worker and the command line override the hooks."""

    def __init__(self, threads: int | None = None) -> None:
        self.threads = threads or min(usable_cores(), MOST_THREADS)

    def check(self) -> None:
        """Raise Cancelled if the job is no longer wanted."""

    def report(self, message: str, fraction: float | None) -> None:
        """Show progress. The fraction is None when the length of the step is unknown."""

    def publish(self, preview: object) -> None:
        """Show a result that is not final."""

    def progress(self, message: str, done: float = 0, total: float = 0) -> None:
        """Check for cancellation, then report a message, with a share if `total` is given."""
        self.check()
        self.report(message, done / total if total else None)

    def quiet(self, threads: int | None = None) -> "Monitor":
        """For an inner step: it is cancelled with this one, and leaves its progress showing."""
        return _Quiet(self, threads or self.threads)

    def map(
        self, function: Callable[[Item], Outcome], shards: Sequence[Item], message: str = ""
    ) -> Iterator[Outcome]:
        """Apply a function to shards on threads, in order and with few results held at once.

        Threads suffice because NumPy and Arrow release the GIL, and they spare a script the
        `__main__` guard that processes would need.
        """
        if self.threads == 1 or len(shards) < 2:
            for done, shard in enumerate(shards):
                self.progress(message, done, len(shards))
                yield function(shard)
            return
        pool = ThreadPoolExecutor(self.threads)
        ahead = 2 * self.threads
        running: deque[Future[Outcome]] = deque(pool.submit(function, s) for s in shards[:ahead])
        try:
            for done in range(len(shards)):
                self.progress(message, done, len(shards))
                outcome = running.popleft().result()
                if done + ahead < len(shards):
                    running.append(pool.submit(function, shards[done + ahead]))
                yield outcome
        finally:
            pool.shutdown(cancel_futures=True)

    def each(
        self, function: Callable[[Item], object], shards: Sequence[Item], message: str = ""
    ) -> None:
        """Run a function on every shard as `map` does, discarding what it returns."""
        deque(self.map(function, shards, message), maxlen=0)


class _Quiet(Monitor):
    def __init__(self, outer: Monitor, threads: int) -> None:
        super().__init__(threads)
        self._outer = outer

    def check(self) -> None:
        self._outer.check()
