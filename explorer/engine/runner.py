"""The context in which analyses and tasks run, in a worker or in the caller's own process."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from explorer.analyses.base import Analysis, Context, Previewing
from explorer.analyses.results import GapFacts, Result
from explorer.corpus.index import Index
from explorer.corpus.manifest import read_manifest
from explorer.corpus.options import IndexOptions
from explorer.corpus.parts.naming import counted_units
from explorer.corpus.scope import EVERYTHING
from explorer.corpus.subcorpus import Subcorpus
from explorer.engine.cache import ResultCache
from explorer.locks import claim
from explorer.monitor import Monitor
from explorer.project.snapshots import snapshot
from explorer.project.teaching import resolve_source
from explorer.registry import blaming_plugin
from explorer.tasks.importing import Importer


def _with_gaps_noted(result: Result, subcorpus: Subcorpus) -> Result:
    """Whatever has read a layer says so if part of its scope is without it."""
    read = (part.partition(":") for part in sorted(subcorpus.corpus.reads))
    count, names = subcorpus.unannotated(name for kind, _, name in read if kind == "layer")
    if not count:
        return replace(result, gap_note="")
    lacked = f"{names[0]} values" if len(names) == 1 else "annotation"
    gap = f"{counted_units(count, subcorpus.corpus.units.name)} without {lacked}."
    return replace(result, gap_note=gap, facts={**result.facts, **GapFacts(unannotated=count)})


class Runner(Context):
    """Computes analyses or takes them from the cache, passing on progress and previews."""

    def __init__(self, monitor: Monitor, cache: ResultCache | None) -> None:
        super().__init__(monitor.threads)
        self._monitor, self._cache = monitor, cache
        self._computing: list[tuple[Subcorpus, Previewing | None]] = []
        self._parts: dict[object, tuple[Result, dict[str, str]]] = {}

    def check(self) -> None:
        self._monitor.check()

    def report(self, message: str, fraction: float | None) -> None:
        self._monitor.report(message, fraction)

    def publish(self, preview: object) -> None:
        for _, previewing in reversed(self._computing[1:]):
            preview = previewing(preview) if previewing and isinstance(preview, Result) else None
        if isinstance(preview, Result):
            asked = self._computing[0][0]
            preview = replace(preview, documents=len(asked)).worded(asked.corpus.units.name)
            self._monitor.publish(preview)

    def side_file(self, name: str, subcorpus: Subcorpus) -> Path | None:
        return self._cache.side_file(name, subcorpus) if self._cache else None

    def other_corpus(self, source: Path, like: Index, **options: Any) -> tuple[Subcorpus, str]:
        chosen = IndexOptions.like(like.options).identity() | options
        ref = Importer(self).open_for_script([resolve_source(source)], chosen, None)
        return Subcorpus.of(snapshot(ref), EVERYTHING, self), read_manifest(ref.folder).name

    @contextmanager
    def typed_corpus(self, text: str, like: Index) -> Iterator[Subcorpus]:
        chosen = IndexOptions.like(like.options).identity() | {"language": like.language}
        with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            (source := Path(folder, "typed.txt")).write_text(text, "utf-8-sig", "replace")
            ref = Importer(self).open_for_script([source], chosen, Path(folder, "typed.corpus"))
            yield Subcorpus.of(snapshot(ref), EVERYTHING, self)

    def _compute(self, analysis: Analysis, subcorpus: Subcorpus) -> tuple[Result, dict[str, str]]:
        own = replace(subcorpus, corpus=subcorpus.corpus.with_nothing_read())
        with blaming_plugin(type(analysis).__module__):
            result = replace(analysis.compute(own, self), documents=len(subcorpus))
        return _with_gaps_noted(result.worded(own.corpus.units.name), own), own.corpus.reads

    def _remembered(
        self, analysis: Analysis, subcorpus: Subcorpus
    ) -> tuple[Result, dict[str, str]]:
        """With no cache, what one answer asks for twice is still computed once."""
        key = (analysis, subcorpus.index.path, subcorpus.index.id, subcorpus.documents.tobytes())
        if key not in self._parts:
            self._parts[key] = self._compute(analysis, subcorpus)
        return self._parts[key]

    def _cached(
        self, cache: ResultCache, analysis: Analysis, subcorpus: Subcorpus
    ) -> tuple[Result, dict[str, str]]:
        path = cache.path_for(analysis, subcorpus)
        if found := cache.load(path, subcorpus):
            return found
        with claim(path, self):
            if found := cache.load(path, subcorpus):
                return found
            result, reads = self._compute(analysis, subcorpus)
            return cache.store(path, result, reads), reads

    def result(
        self, analysis: Analysis, subcorpus: Subcorpus, previewing: Previewing | None = None
    ) -> Result:
        self.check()
        self._computing.append((subcorpus, previewing))
        try:
            if self._cache is None:
                result, reads = self._remembered(analysis, subcorpus)
            else:
                result, reads = self._cached(self._cache, analysis, subcorpus)
        finally:
            self._computing.pop()
            if not self._computing:
                self._parts.clear()
        # Whatever asked for this result depends on all that it read.
        subcorpus.corpus.reads.update(reads)
        return result
