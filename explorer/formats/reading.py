"""Reading the files of the sources in order, on every core where that pays."""

import time
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import Future, wait
from contextlib import closing
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from explorer.corpus.options import ReadOptions
from explorer.formats import streaming
from explorer.formats.contents import Contents, Unreadable
from explorer.formats.processes import Outcome, ReadingProcesses
from explorer.formats.readers import is_archive, is_fragile, is_slow, read_file, row_reader
from explorer.formats.sources import SourceFile
from explorer.monitor import Monitor
from explorer.subprocesses import can_start

if TYPE_CHECKING:
    from explorer.formats.tei_lists import Lists

_SECONDS_ALONE = 0.25  # about what it takes to start a process
_SECONDS_BETWEEN_CHECKS = 0.05
_AHEAD_PER_CORE = 8  # so that one long file does not leave the other cores idle
_MOST_BYTES_AHEAD = 256 * 2**20


class _Job(NamedTuple):
    file: SourceFile
    origin: str | bytes | Unreadable
    done: float  # bytes of the sources that come before it


def _jobs(files: Sequence[SourceFile]) -> Iterator[_Job]:
    done = 0
    for file in files:
        if file.problem:
            yield _Job(file, Unreadable(file.problem), done)
        elif is_archive(file.name):
            from explorer.formats.archives import members

            for member in members(file):
                yield _Job(member.file, member.data, done + member.done * file.size)
        else:
            yield _Job(file, file.path, done)
        done += file.size


class _Reading:
    def __init__(self, files: Sequence[SourceFile], options: ReadOptions, monitor: Monitor) -> None:
        self._files, self._options, self._monitor = files, options, monitor
        self._total = sum(file.size for file in files)
        self._processes = ReadingProcesses(monitor.threads)
        self._seconds_on_slow_files = 0.0

    @cached_property
    def _lists(self) -> "Lists":
        from explorer.formats.tei_lists import Lists

        return Lists(self._files, self._monitor)

    def _completed(self, file: SourceFile, outcome: Outcome) -> tuple[SourceFile, Outcome]:
        if isinstance(outcome, Contents) and outcome.has_unlisted:
            self._lists.complete(outcome)
        return file, outcome

    def _start(self, job: _Job) -> Future[Outcome] | None:
        """None for a file that is to be read in this process, when its turn comes."""
        name, options = job.file.name, self._options
        pays = self._monitor.threads > 1 and self._seconds_on_slow_files > _SECONDS_ALONE
        elsewhere = is_fragile(name, options) or (pays and is_slow(name, options))
        if not elsewhere or isinstance(job.origin, Unreadable) or not can_start():
            return None
        return self._processes.read((name, job.origin, options), job.file.size)

    def _finish(self, job: _Job, future: Future[Outcome] | None) -> tuple[SourceFile, Outcome]:
        length_known = job.done or len(self._files) > 1
        total = self._total if length_known else 0
        self._monitor.progress(f"Reading {job.file.source}", job.done, total)
        if future:
            while not wait([future], _SECONDS_BETWEEN_CHECKS).done:
                self._monitor.check()
            return job.file, future.result()
        if isinstance(job.origin, Unreadable):
            return job.file, job.origin
        start = time.perf_counter()
        outcome = read_file(job.file.name, job.origin, self._options)
        if is_slow(job.file.name, self._options):
            self._seconds_on_slow_files += time.perf_counter() - start
        return job.file, outcome

    def _read(
        self, job: _Job, future: Future[Outcome] | None
    ) -> Iterator[tuple[SourceFile, Outcome]]:
        """A large file of rows comes in pieces."""
        file, done = job.file, 0
        is_large = file.size >= streaming.FEWEST_PIECES * streaming.PIECE_BYTES
        reader = row_reader(file.name, self._options) if is_large else None
        if reader and isinstance(job.origin, str):
            self._monitor.progress(message := f"Reading {file.source}", job.done, self._total)
            for done, piece in streaming.pieces(job.origin, reader, self._options, self._monitor):
                yield file, piece
                self._monitor.progress(message, job.done + done, self._total)
        if not done:
            yield self._completed(*self._finish(job, future))

    def outcomes(self) -> Iterator[tuple[SourceFile, Outcome]]:
        ahead: deque[tuple[_Job, Future[Outcome] | None]] = deque()
        with closing(self._processes):
            for job in _jobs(self._files):
                ahead.append((job, self._start(job)))
                while ahead and (ahead[0][1] is None or self._is_full(ahead)):
                    yield from self._read(*ahead.popleft())
            while ahead:
                yield from self._read(*ahead.popleft())

    def _is_full(self, ahead: Sequence[tuple[_Job, object]]) -> bool:
        held = sum(len(job.origin) for job, _ in ahead if isinstance(job.origin, bytes))
        return len(ahead) > _AHEAD_PER_CORE * self._monitor.threads or held > _MOST_BYTES_AHEAD


def read_files(
    files: Sequence[SourceFile], options: ReadOptions, monitor: Monitor
) -> Generator[tuple[SourceFile, Contents | Unreadable], None, None]:
    """Each file, or each member of an archive, with its contents or the reason it has none.

    A large file of rows comes several times, and all but its first contents are marked `continues`.
    Closing or dropping the iterator stops the processes that it started.
    """
    yield from _Reading(files, options, monitor).outcomes()
