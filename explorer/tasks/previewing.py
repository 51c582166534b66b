"""The first documents as an import would index them, for the import dialog."""

import tempfile
from contextlib import closing
from dataclasses import dataclass
from itertools import islice, pairwise
from pathlib import Path

from explorer.analyses.base import Context
from explorer.corpus import folder as store
from explorer.corpus.builder import IndexBuilder
from explorer.corpus.fields import Field, FieldKind
from explorer.corpus.index import Index
from explorer.corpus.options import ImportOptions
from explorer.formats.collector import Collector
from explorer.formats.contents import Contents
from explorer.formats.preparing.pipeline import Pipeline
from explorer.formats.sources import list_files
from explorer.formats.table_files import flat
from explorer.project.library import folder_for
from explorer.tasks.base import Task
from explorer.tasks.importing import state_of

SHOWN_DOCUMENTS, SHOWN_TOKENS = 20, 80
_MOST_FILES, _MOST_ROWS, _TEXT_BYTES = 20, 5000, 4000


@dataclass(frozen=True)
class PreviewedDocument:
    id: str
    fields: dict[str, str]
    sentences: list[list[str]]
    is_cut: bool


@dataclass(frozen=True)
class Preview:
    """`first` describes the first file that could be read. `fields` have a kind and an example."""

    files: int
    first: Contents | None
    language: str
    language_origin: str
    is_annotated: bool
    fields: dict[str, tuple[FieldKind, str]]
    documents: list[PreviewedDocument]
    notes: tuple[str, ...]


def _shown(index: Index, document: int) -> PreviewedDocument:
    first, last = index.token_bounds[document : document + 2]
    words = index.words.take(index.tokens[first : min(last, first + SHOWN_TOKENS)]).to_pylist()
    starts = [
        start for start in index.annotation(document).sentences.tolist() if start < len(words)
    ]
    values = {name: flat(cells[document].as_py()) for name, cells in index.metadata.fields.items()}
    return PreviewedDocument(
        index.metadata.ids[document].as_py(),
        {name: str(value) for name, value in values.items() if value is not None},
        [words[start:end] for start, end in pairwise([*starts, len(words)])],
        last - first > len(words),
    )


def _field(name: str, index: Index) -> tuple[FieldKind, str]:
    field = Field(name, index.metadata.fields[name], "")
    return field.kind, ", ".join(map(str, field.pairs()[1].unique()[:3].to_pylist()))


@dataclass(frozen=True)
class PreviewImport(Task):
    """Goes through the real import, on the first files and the start of each text."""

    sources: tuple[Path, ...]
    options: ImportOptions

    @property
    def is_quick(self) -> bool:
        return False

    def _index(self, pipeline: Pipeline, folder: Path, context: Context) -> None:
        collector = Collector(self.options, several_sources=len(self.sources) > 1)
        with (
            IndexBuilder(folder, self.options, context) as builder,
            closing(pipeline.batches()) as batches,
        ):
            for batch in islice(batches, _MOST_FILES):
                batch.take(list(range(min(len(batch.texts), max(_MOST_ROWS - len(collector), 0)))))
                for text, annotation in collector.add(batch):
                    start = text[:_TEXT_BYTES].decode(errors="ignore").encode()
                    builder.add(start if annotation is None else text, annotation)
            builder.finish(collector.metadata(pipeline.notes(is_complete=False), is_complete=False))

    def run(self, context: Context) -> Preview:
        files = list_files([source.resolve() for source in self.sources], context)
        pipeline = Pipeline(files, self.options, context)
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            self._index(pipeline, Path(folder), context)
            index = Index(Path(folder))
            return Preview(
                len(files),
                pipeline.first,
                index.language,
                index.language_origin,
                bool(len(index) and index.annotated.all()),
                {name: _field(name, index) for name in index.metadata.fields},
                [_shown(index, document) for document in range(min(len(index), SHOWN_DOCUMENTS))],
                index.metadata.notes,
            )


@dataclass(frozen=True)
class Recognise(Task):
    """The options that these sources were last imported with, and whether that index is current."""

    sources: tuple[Path, ...]

    def run(self, context: Context) -> tuple[ImportOptions, bool]:
        sources = list(dict.fromkeys(source.resolve() for source in self.sources))
        if any(map(store.is_corpus, sources)):
            return ImportOptions(), True
        files, folder = list_files(sources, context), folder_for(sources)
        if not store.is_corpus(folder):
            return ImportOptions(), False
        current = store.read_manifest(folder).current
        options = ImportOptions.of(current.options)
        return options, current.fingerprint == state_of(files, options)
