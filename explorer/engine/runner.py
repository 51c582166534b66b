"""The context in which analyses and tasks run, in a worker or in the caller's own process."""

from dataclasses import replace
from pathlib import Path

from explorer.analyses.base import Analysis, Context
from explorer.analyses.results import Result
from explorer.corpus.folder import read_manifest
from explorer.corpus.index import Index
from explorer.corpus.input import Input
from explorer.corpus.options import IndexOptions
from explorer.corpus.scope import EVERYTHING
from explorer.engine.cache import ResultCache
from explorer.monitor import Monitor
from explorer.project.teaching import resolve_source
from explorer.project.work import snapshot
from explorer.tasks.importing import Importer


class Runner(Context):
    def __init__(self, monitor: Monitor, cache: ResultCache | None) -> None:
        super().__init__(monitor.threads)
        self._monitor, self._cache = monitor, cache
        self._inputs: list[Input] = []

    def check(self) -> None:
        self._monitor.check()

    def report(self, message: str, fraction: float | None) -> None:
        self._monitor.report(message, fraction)

    def publish(self, preview: object) -> None:
        # A preview of an inner analysis is no preview of the one that was asked for.
        if len(self._inputs) == 1 and isinstance(preview, Result):
            self._monitor.publish(replace(preview, documents=len(self._inputs[0])))

    def other_corpus(self, source: Path, like: Index) -> tuple[Input, str]:
        chosen = IndexOptions.like(like.options).identity()
        ref = Importer(self).open_for_script([resolve_source(source)], chosen, None)
        return Input.of(snapshot(ref), EVERYTHING, self), read_manifest(ref.folder).name

    def _compute(self, analysis: Analysis, input: Input) -> tuple[Result, dict[str, str]]:
        own = replace(input, corpus=input.corpus.with_nothing_read())
        self._inputs.append(own)
        try:
            return replace(analysis.compute(own, self), documents=len(input)), own.corpus.reads
        finally:
            self._inputs.pop()

    def _cached(
        self, cache: ResultCache, analysis: Analysis, input: Input
    ) -> tuple[Result, dict[str, str]]:
        path = cache.path_for(analysis, input)
        if found := cache.load(path, input):
            return found
        with cache.claim(path, self):
            if found := cache.load(path, input):
                return found
            result, reads = self._compute(analysis, input)
            return cache.store(path, result, reads), reads

    def result(self, analysis: Analysis, input: Input) -> Result:
        self.check()
        if self._cache is None:
            result, reads = self._compute(analysis, input)
        else:
            result, reads = self._cached(self._cache, analysis, input)
        # Whatever asked for this result depends on all that it read.
        input.corpus.reads.update(reads)
        return result
