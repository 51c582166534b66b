"""From sources to an index, reusing one that is still good."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from explorer.corpus import folder as store
from explorer.corpus.builder import IndexBuilder
from explorer.corpus.documents import Metadata
from explorer.corpus.folder import Manifest, Reading
from explorer.corpus.index import Index, open_index
from explorer.corpus.options import ImportOptions, IndexOptions, PrepareOptions, ReadOptions
from explorer.errors import ExplorerError
from explorer.formats.collector import Collector
from explorer.formats.preparing.pipeline import Pipeline
from explorer.formats.sources import SourceFile, fingerprint, list_files
from explorer.monitor import Monitor
from explorer.project.library import corpus_name, folder_for
from explorer.project.stored import inherit_work
from explorer.project.work import CorpusRef

_MUCH_TEXT = 100_000


def state_of(files: Sequence[SourceFile], options: ImportOptions) -> str:
    """Changes whenever a file that the import reads does."""
    table = list_files([Path(options.metadata)], Monitor()) if options.metadata else []
    return fingerprint([*files, *table])


def _read(
    files: Sequence[SourceFile], options: ImportOptions, builder: IndexBuilder, monitor: Monitor
) -> Metadata:
    collector = Collector(options, several_sources=len({file.source for file in files}) > 1)
    pipeline = Pipeline(files, options, monitor)
    if sum(file.size for file in files) > _MUCH_TEXT:
        builder.expect_much_text()
    with closing(pipeline.batches()) as batches:
        for batch in batches:
            for text, annotation in collector.add(batch):
                builder.add(text, annotation)
    return collector.metadata(pipeline.notes())


def _copy(index: Index, texts: str, builder: IndexBuilder) -> Metadata:
    for document, (start, end) in enumerate(
        zip(*index.text_ranges(np.arange(len(index))), strict=True)
    ):
        annotation = index.annotation(document) if index.annotated[document] else None
        builder.add(index.text[start:end].tobytes(), annotation)
    return replace(index.metadata, texts=texts)


class Importer:
    """`as_current` makes the index the one that the window shows; scripts leave that alone."""

    def __init__(self, monitor: Monitor, *, as_current: bool = False) -> None:
        self._monitor, self._as_current = monitor, as_current
        self.has_read_sources = False

    def open(
        self, sources: Sequence[Path], options: ImportOptions | None, to: Path | None = None
    ) -> CorpusRef:
        """With no options, a corpus that exists keeps those of its current index."""
        sources = list(dict.fromkeys(source.resolve() for source in sources))
        if stored := [source for source in sources if store.is_corpus(source)]:
            if len(sources) > 1 or to:
                raise ExplorerError(f"{stored[0]} is a corpus already. Open it on its own.")
            return self.open_folder(stored[0], options)
        files = list_files(sources, self._monitor)
        folder = to.resolve() if to else folder_for(sources)
        manifest = self._manifest(folder)
        if options is None:
            options = ImportOptions.of(manifest.current.options) if manifest else ImportOptions()
        state = state_of(files, options)
        store.sweep_staging(folder.parent)
        if manifest and (ref := self._reuse(folder, manifest.reading_with(options, state))):
            return ref
        about = Manifest(folder.stem if to else corpus_name(sources), tuple(map(str, sources)), ())
        ref = self._build(
            folder, about, options, state, lambda b: _read(files, options, b, self._monitor)
        )
        self.has_read_sources = True
        if manifest is None and not to:
            inherit_work(folder)
        return ref

    def open_for_script(
        self, sources: Sequence[Path], given: Mapping[str, Any], to: Path | None
    ) -> CorpusRef:
        """Options not given are the defaults for sources, so that a script repeats its results,
        and those of the current index for a corpus folder."""
        if store.is_corpus(sources[0]):
            given = store.read_manifest(sources[0]).current.options | dict(given)
            if given.get("tokenizer") != "regex":
                given.pop("token_pattern", None)
        return self.open(sources, ImportOptions.of(given), to)

    def open_folder(self, folder: Path, options: ImportOptions | None) -> CorpusRef:
        """Other options index the stored text again. The sources are not touched."""
        manifest = store.read_manifest(folder)
        index = open_index(folder / manifest.current.index)
        if options is None:
            return CorpusRef(folder, index.id)
        if any(
            k.like(options) not in (k(), k.like(index.options))
            for k in (ReadOptions, PrepareOptions)
        ):
            raise ExplorerError(
                f"{folder.name} is already read. To read it another way, open its sources."
            )
        options = index.options.but(**IndexOptions.like(options).identity())
        state = manifest.current.fingerprint
        return self._reuse(folder, manifest.reading_with(options, state)) or self._build(
            folder,
            manifest,
            options,
            state,
            lambda builder: _copy(index, manifest.current.texts, builder),
        )

    @staticmethod
    def _manifest(folder: Path) -> Manifest | None:
        if store.is_corpus(folder):
            return store.read_manifest(folder)
        if folder.exists() and (folder.is_file() or any(folder.iterdir())):
            raise ExplorerError(f"{folder} exists and is not a corpus. Choose another name.")
        return None

    def _reuse(self, folder: Path, reading: Reading | None) -> CorpusRef | None:
        if reading is None or not store.is_sound(folder, reading):
            return None
        if self._as_current and store.read_manifest(folder).current != reading:
            store.make_current(folder, reading)
        return CorpusRef(folder, reading.index)

    def _build(
        self,
        folder: Path,
        about: Manifest,
        options: ImportOptions,
        state: str,
        fill: Callable[[IndexBuilder], Metadata],
    ) -> CorpusRef:
        with store.staging(folder) as staged:
            with IndexBuilder(staged, options, self._monitor) as builder:
                builder.finish(metadata := fill(builder))
            self._monitor.check()
            reading = Reading(staged.name, options.plain(), state, metadata.texts)
            manifest = Manifest(about.name, about.sources, (reading,))
            index = store.publish(folder, staged, manifest, as_current=self._as_current)
        return CorpusRef(folder, index)
