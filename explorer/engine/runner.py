"""The context in which analyses and tasks run, in a worker or in the caller's own process."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from explorer.analyses.base import Analysis, Context, Previewing
from explorer.analyses.results import Result
from explorer.corpus.index import Index
from explorer.corpus.input import Input
from explorer.corpus.manifest import read_manifest
from explorer.corpus.options import IndexOptions
from explorer.corpus.scope import EVERYTHING
from explorer.engine.cache import ResultCache
from explorer.errors import counted
from explorer.monitor import Monitor
from explorer.project.snapshots import snapshot
from explorer.project.teaching import resolve_source
from explorer.tasks.importing import Importer

_GAP_NOTE = re.compile(r"[\d,]+ documents? without (\S+ values|annotation)\.")


def _with_gaps_noted(result: Result, input: Input) -> Result:
    """Whatever has read a layer says so if part of its scope is without it."""
    read = (part.partition(":") for part in sorted(input.corpus.reads))
    count, names = input.lacking(name for kind, _, name in read if kind == "layer")
    if not count:
        return result
    notes = [note for note in result.notes if not _GAP_NOTE.fullmatch(note)]
    lacked = f"{names[0]} values" if len(names) == 1 else "annotation"
    notes.insert(0, f"{counted(count, 'document')} without {lacked}.")
    return replace(result, notes=tuple(notes), facts=result.facts | {"unannotated": count})


class Runner(Context):
    def __init__(self, monitor: Monitor, cache: ResultCache | None) -> None:
        super().__init__(monitor.threads)
        self._monitor, self._cache = monitor, cache
        self._computing: list[tuple[Input, Previewing | None]] = []
        self._parts: dict[object, tuple[Result, dict[str, str]]] = {}

    def check(self) -> None:
        self._monitor.check()

    def report(self, message: str, fraction: float | None) -> None:
        self._monitor.report(message, fraction)

    def publish(self, preview: object) -> None:
        for _, previewing in reversed(self._computing[1:]):
            preview = previewing(preview) if previewing and isinstance(preview, Result) else None
        if isinstance(preview, Result):
            self._monitor.publish(replace(preview, documents=len(self._computing[0][0])))

    def side_file(self, name: str, input: Input) -> Path | None:
        return self._cache.side_file(name, input) if self._cache else None

    def other_corpus(self, source: Path, like: Index) -> tuple[Input, str]:
        chosen = IndexOptions.like(like.options).identity()
        ref = Importer(self).open_for_script([resolve_source(source)], chosen, None)
        return Input.of(snapshot(ref), EVERYTHING, self), read_manifest(ref.folder).name

    @contextmanager
    def typed_corpus(self, text: str, like: Index) -> Iterator[Input]:
        chosen = IndexOptions.like(like.options).identity() | {"language": like.language}
        with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            (source := Path(folder, "typed.txt")).write_text(text, "utf-8-sig", "replace")
            ref = Importer(self).open_for_script([source], chosen, Path(folder, "typed.corpus"))
            yield Input.of(snapshot(ref), EVERYTHING, self)

    def _compute(self, analysis: Analysis, input: Input) -> tuple[Result, dict[str, str]]:
        own = replace(input, corpus=input.corpus.with_nothing_read())
        result = replace(analysis.compute(own, self), documents=len(input))
        return _with_gaps_noted(result, own), own.corpus.reads

    def _remembered(self, analysis: Analysis, input: Input) -> tuple[Result, dict[str, str]]:
        """With no cache, what one answer asks for twice is still computed once."""
        key = (analysis, input.index.path, input.documents.tobytes())
        if key not in self._parts:
            self._parts[key] = self._compute(analysis, input)
        return self._parts[key]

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

    def result(
        self, analysis: Analysis, input: Input, previewing: Previewing | None = None
    ) -> Result:
        self.check()
        self._computing.append((input, previewing))
        try:
            if self._cache is None:
                result, reads = self._remembered(analysis, input)
            else:
                result, reads = self._cached(self._cache, analysis, input)
        finally:
            self._computing.pop()
            if not self._computing:
                self._parts.clear()
        # Whatever asked for this result depends on all that it read.
        input.corpus.reads.update(reads)
        return result
