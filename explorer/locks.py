"""Letting one process at a time do a piece of cached work."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from explorer.monitor import Monitor


@contextmanager
def claim(path: Path, monitor: Monitor) -> Iterator[None]:
    """Wait while another process computes the same file."""
    lock = FileLock(path.with_suffix(".lock"))
    while not lock.is_locked:
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            lock.acquire(timeout=0.05)
        except Timeout:
            monitor.progress("Waiting for another job with the same work")
        except OSError:
            break  # without a writable cache, the work is merely done twice
    try:
        yield
    finally:
        lock.release()
