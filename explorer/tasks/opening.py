"""Opening a corpus for the window, which holds only a description of it."""

from dataclasses import dataclass, replace
from pathlib import Path

from explorer.analyses.base import Context
from explorer.corpus.cql.conditions import span_names
from explorer.corpus.fields import FieldKind
from explorer.corpus.folder import read_manifest, sweep_staging
from explorer.corpus.options import ImportOptions
from explorer.corpus.runs import Run
from explorer.errors import ExplorerError, counted
from explorer.project.library import corpora_folder
from explorer.project.samples import sample_source
from explorer.project.teaching import resolve_source
from explorer.project.work import CorpusRef, snapshot, unmatched_values
from explorer.tasks.base import Task
from explorer.tasks.importing import Importer


@dataclass(frozen=True)
class FieldInfo:
    name: str
    kind: FieldKind
    version: str
    made_by_user: bool


@dataclass(frozen=True)
class CorpusInfo:
    """`address` is what a command names to get this corpus: its sources, or else its folder."""

    ref: CorpusRef
    name: str
    address: tuple[Path, ...]
    options: ImportOptions
    language: str
    language_origin: str
    documents: int
    tokens: int
    excluded: int
    attributes: tuple[str, ...]
    spans: tuple[str, ...]
    codes: tuple[str, ...]
    is_annotated: bool
    fields: tuple[FieldInfo, ...]
    saved_scopes: dict[str, str]
    runs: dict[str, Run]
    model: str  # that annotated it
    annotated_share: float
    chunk_grammar: str
    notes: tuple[str, ...]
    is_new: bool = False

    @property
    def clusterings(self) -> list[str]:
        return [*self.runs, *(field.name for field in self.fields)]


def _own_sources(folder: Path) -> tuple[Path, ...]:
    """A folder from outside the library may be a stranger's, so its paths are never followed."""
    if folder.parent != corpora_folder():
        return ()
    sources = tuple(map(Path, read_manifest(folder).sources))
    return sources if all(source.exists() for source in sources) else ()


def describe(ref: CorpusRef) -> CorpusInfo:
    corpus = snapshot(ref)
    index, added = corpus.index, corpus.index.layers.added
    orphans = [
        f"The {name} has values for {counted(count, 'document')} no longer in the source. "
        "They are kept, and return if the documents do."
        for name, count in unmatched_values(ref).items()
    ]
    if corpus.codes.lost:
        orphans.append(
            f"Kept, but not found in the text: {counted(corpus.codes.lost, 'coded line')}."
        )
    return CorpusInfo(
        ref,
        read_manifest(ref.folder).name,
        _own_sources(ref.folder) or (ref.folder,),
        index.options,
        index.language,
        index.language_origin,
        len(index),
        len(index.tokens),
        int((~corpus.included()).sum()),
        tuple(index.attribute_names),
        tuple(span_names(index)),
        tuple(sorted(corpus.codes.codes.drop_null().unique().to_pylist())),
        bool(len(index) and index.annotated.all()),
        tuple(FieldInfo(f.name, f.kind, f.version, f.made_by_user) for f in corpus.fields()),
        dict(corpus.saved_scopes),
        dict(corpus.runs()),
        added.model,
        sum(end - start for start, end in added.done(tags_only=True)) / max(len(index.tokens), 1),
        added.grammar,
        (*index.metadata.notes, *orphans),
    )


class Opening(Task):
    @property
    def is_quick(self) -> bool:
        return False

    def clean_up(self) -> None:
        sweep_staging(corpora_folder())


@dataclass(frozen=True)
class OpenSources(Opening):
    sources: tuple[Path, ...]
    options: ImportOptions | None = None

    def run(self, context: Context) -> CorpusInfo:
        importer = Importer(context, as_current=True)
        ref = importer.open(list(map(resolve_source, self.sources)), self.options)
        return replace(describe(ref), is_new=importer.has_read_sources)


@dataclass(frozen=True)
class OpenSample(Opening):
    name: str

    def run(self, context: Context) -> CorpusInfo:
        return OpenSources((sample_source(self.name),)).run(context)


@dataclass(frozen=True)
class Reopen(Opening):
    """Open a corpus again, with new options if given. Sources that changed are read again."""

    folder: Path
    options: ImportOptions | None = None

    def run(self, context: Context) -> CorpusInfo:
        if not (sources := _own_sources(self.folder)):
            return OpenSources((self.folder,), self.options).run(context)
        try:
            return OpenSources(sources, self.options).run(context)
        except ExplorerError as error:
            stored = OpenSources((self.folder,), self.options).run(context)
            note = f"Skipped the changed sources, and opened the stored copy. {error}"
            return replace(stored, address=(self.folder,), notes=(note, *stored.notes), is_new=True)

    def clean_up(self) -> None:
        sweep_staging(self.folder.parent)


@dataclass(frozen=True)
class Describe(Task):
    ref: CorpusRef

    def run(self, context: Context) -> CorpusInfo:
        return describe(self.ref)
