"""Guessing the parts of many batches, on every core where that pays."""

import json
import pickle
from collections import deque
from collections.abc import Generator, Iterable, Sequence
from concurrent.futures import Future, wait
from contextlib import closing
from typing import NamedTuple, TypeVar

import numpy as np

from explorer.checksums import checksum
from explorer.corpus.checkpoints import Checkpoints
from explorer.corpus.parts.stored import Part
from explorer.formats.preparing.batch import Batch
from explorer.formats.preparing.finding import is_worth_a_look
from explorer.formats.sources import reader_version
from explorer.monitor import Monitor
from explorer.subprocesses import Died, Processes, can_start

Tag = TypeVar("Tag")
Work = list[tuple[str, Sequence[Part]]]
Guesses = list[tuple[list[Part], list[str]]]

MUCH_TEXT = 64 << 20  # bytes of sources, for which processes are worth starting
JOB_CHARACTERS = 1 << 20
_SMALL_JOB = 1 << 14  # characters, which take longer to send than to search
_AHEAD_PER_CORE = 6  # jobs
_MOST_BATCHES_AHEAD = 64
_SECONDS_BETWEEN_CHECKS = 0.05


def guess_all(work: Work) -> Guesses:
    """For each text with its given parts, the further parts and notes on them."""
    from explorer.formats.preparing.guessing import guessed  # its patterns are slow to compile

    return [guessed(text, given) for text, given in work]


class _Job(NamedTuple):
    places: list[int]
    work: Work
    name: str  # of its checkpoint, if it is to have one
    outcome: Future[Guesses] | Guesses


def _shares(batch: Batch) -> Iterable[list[int]]:
    """The documents that may have parts, about a job's worth at a time."""
    places, size = [], 0
    for place, text in enumerate(batch.texts if batch.annotations is None else ()):
        if "\n" in text and is_worth_a_look(text):
            places.append(place)
            if (size := size + len(text)) >= JOB_CHARACTERS:
                yield places
                places, size = [], 0
    if places:
        yield places


class Guessers:
    """Adds to each document's parts those that are found in its text."""

    def __init__(self, size: int, monitor: Monitor, checkpoints: Checkpoints | None) -> None:
        """`size` is that of the sources, in bytes."""
        self._monitor, self._saved = monitor, checkpoints
        self._pays = size >= MUCH_TEXT and monitor.threads > 1 and can_start()
        self._processes = Processes(monitor.threads)

    def _start(self, batch: Batch, places: list[int]) -> _Job:
        work = [(batch.texts[n], batch.parts[n] if batch.parts else ()) for n in places]
        if sum(len(text) for text, _ in work) < _SMALL_JOB:
            return _Job(places, work, "", guess_all(work))
        # Parts may hold read-only mappings, which cannot be sent.
        work = [(t, [p._replace(attributes=dict(p.attributes)) for p in own]) for t, own in work]
        name = "parts-" + checksum(pickle.dumps((reader_version(), work))) if self._saved else ""
        if self._saved and (saved := self._saved.find(name)):
            plain = json.loads(saved[0].tobytes())
            return _Job(
                places, work, "", [([Part(*p) for p in own], notes) for own, notes in plain]
            )
        outcome = self._processes.submit(_sendable, work) if self._pays else _sendable(work)
        return _Job(places, work, name, outcome)

    def _guesses(self, job: _Job) -> Guesses:
        if not isinstance(job.outcome, Future):
            return job.outcome
        while not wait([job.outcome], _SECONDS_BETWEEN_CHECKS).done:
            self._monitor.check()
        try:
            return job.outcome.result()
        except Died:
            return _sendable(job.work)

    def _finish(self, batch: Batch, jobs: list[_Job]) -> None:
        for job in jobs:
            guesses = self._guesses(job)
            if self._saved and job.name:
                self._saved.save(job.name, [np.frombuffer(json.dumps(guesses).encode(), np.uint8)])
            for place, (found, notes) in zip(job.places, guesses, strict=True):
                if found:
                    batch.parts = batch.parts or [()] * len(batch.texts)
                    batch.parts[place] = [*batch.parts[place], *found]
                    batch.notes += [note for note in notes if note not in batch.notes]

    def completed(
        self, batches: Iterable[tuple[Batch, Tag]]
    ) -> Generator[tuple[Batch, Tag], None, None]:
        """The batches in order, each with its parts. Closing this stops the processes."""
        ahead: deque[tuple[Batch, Tag, list[_Job]]] = deque()

        def is_due() -> bool:
            if all(not isinstance(j.outcome, Future) or j.outcome.done() for j in ahead[0][2]):
                return True
            size = sum(sum(map(len, batch.texts)) for batch, _, _ in ahead)
            most = _AHEAD_PER_CORE * self._monitor.threads * JOB_CHARACTERS
            return size > most or len(ahead) > _MOST_BATCHES_AHEAD

        def next_one() -> tuple[Batch, Tag]:
            batch, tag, jobs = ahead.popleft()
            self._finish(batch, jobs)
            return batch, tag

        with closing(self._processes):
            for batch, tag in batches:
                ahead.append((batch, tag, [self._start(batch, own) for own in _shares(batch)]))
                while ahead and is_due():
                    yield next_one()
            while ahead:
                yield next_one()


def _sendable(work: Work) -> Guesses:
    """With plain values only, as a pipe and a checkpoint need them."""
    return [
        ([Part(p.kind, int(p.start), int(p.end), dict(p.attributes)) for p in found], notes)
        for found, notes in guess_all(work)
    ]
