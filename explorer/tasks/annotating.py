"""Annotating a corpus with a model, and chunking it with a grammar."""

from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from explorer.analyses.base import Context
from explorer.analyses.spacy_model import chosen_model, grammar_tags, missing_shards
from explorer.annotation.chunking import Chunker
from explorer.annotation.passages import Passage, Shard, cut_sentences, within
from explorer.annotation.spreading import AnnotationJob, annotate_shards
from explorer.corpus.index import Index
from explorer.corpus.layers import finished, lie_in
from explorer.corpus.scope import EVERYTHING, Scope
from explorer.corpus.subcorpus import Subcorpus
from explorer.errors import ExplorerError, MissingResource
from explorer.files import discard, unique_name
from explorer.monitor import Monitor
from explorer.project import spacy_models
from explorer.project.annotation_files import (
    point_to,
    pointer,
    sole_writer,
    stored_patches,
    write_patch,
)
from explorer.project.snapshots import CorpusRef, snapshot
from explorer.tasks.base import Task
from explorer.tasks.opening import CorpusInfo, describe_available
from explorer.tasks.places import unit_at


@dataclass(frozen=True)
class Annotate(Task):
    """Does the shards that are missing. Naming a model is consent to download it."""

    is_quick = False

    ref: CorpusRef
    model: str = ""
    tags_only: bool = False
    scope: Scope = EVERYTHING
    scheduler: str = ""

    def run(self, context: Context) -> CorpusInfo:
        spacy_models.download(self.model, context)
        subcorpus = Subcorpus.of(snapshot(self.ref), self.scope, context).in_whole_documents()
        index = subcorpus.index
        model, kind = chosen_model(self.model, index), "tags" if self.tags_only else "all"
        with sole_writer(self.ref.folder, "model") as folder:
            stored = stored_patches(index, folder / model.version)
            missing = missing_shards(subcorpus, finished(stored, tags_only=self.tags_only))
            job = AnnotationJob(model.folder, model.version, self.tags_only)
            about = {"model": model.name, "folder": model.version}
            passages = partial(Passage.of, index)
            with closing(annotate_shards(job, missing, passages, context, self.scheduler)) as made:
                for shard, layers in made:
                    write_patch(folder / model.version, index, shard, kind, layers)
                    if pointer(folder, "model") != about:  # a model that fails replaces nothing
                        point_to(folder, "model", about)
            if stored:
                point_to(folder, "model", about)
        if index.layers.added.grammar:
            with sole_writer(self.ref.folder, "chunks") as folder:
                chunks = pointer(folder, "chunks")
                _chunk(snapshot(self.ref).index.whole, chunks, folder, context)
        return describe_available(self.ref)


def _chunk(index: Index, about: dict[str, str], folder: Path, monitor: Monitor) -> None:
    """The documents that have tags, and that the grammar has not been applied to."""
    own, layer = folder / about["folder"], grammar_tags(index, model_only="model_only" in about)
    chunker, (codes, values) = Chunker(about["grammar"]), index.layers[layer]
    documents = Shard.between(index.token_bounds)
    is_done = lie_in(stored_patches(index, own), *documents) | (documents.starts == documents.ends)
    shards = documents.where(index.layers.covered(layer) & ~is_done).divided()
    for done, shard in enumerate(shards):
        monitor.progress("Chunking", done, len(shards))
        sentences = np.append(np.flatnonzero(Passage.of(index, shard).numbers == 1), shard.size)
        marks = chunker.tag(values.take(codes[shard.positions]), sentences)
        write_patch(own, index, shard, "chunks", {"chunk": marks.dictionary_encode()})


@dataclass(frozen=True)
class ApplyChunks(Task):
    """With no grammar, brings back the model's chunks."""

    is_quick = False

    ref: CorpusRef
    grammar: str
    model_only: bool = False

    def run(self, context: Context) -> None:
        corpus = snapshot(self.ref.per(""))
        index = corpus.index
        with sole_writer(self.ref.folder, "chunks") as folder:
            if not self.grammar:
                point_to(folder, "chunks", None)
                return
            Chunker(self.grammar)  # a slip in it is the first thing to hear of
            layer = grammar_tags(index, model_only=self.model_only)
            store = index.layers.store
            if (
                "chunk" in store.gold
                and store.has_gold("chunk")[np.diff(index.token_bounds) > 0].all()
            ):
                raise ExplorerError(
                    "The source has chunks of its own, which are never overwritten."
                )
            if bare := Subcorpus(corpus, np.flatnonzero(corpus.included())).unannotated([layer])[0]:
                raise MissingResource(
                    f"A grammar needs tags, and {bare:,} documents lack them. Annotate first."
                )
            about = {"grammar": self.grammar, "folder": unique_name()}
            about |= {"model_only": "yes"} if self.model_only else {}
            try:
                _chunk(index, about, folder, context)
            except BaseException:
                discard(folder / about["folder"])
                raise
            point_to(folder, "chunks", about)


@dataclass(frozen=True)
class LocateSentence(Task):
    """Returns a unit's id, and the number of a token's sentence among those in scope.

    The token is one of the whole index, and decides the unit. None if no unit has it.
    """

    ref: CorpusRef
    scope: Scope
    document: int | None
    position: int | None

    def run(self, context: Context) -> tuple[str, int] | None:
        corpus, document = snapshot(self.ref), self.document
        if self.position is not None:
            document = unit_at(corpus.index, self.position, self.position + 1, document)
        if document is None:
            return None
        index = Subcorpus.of(corpus, self.scope, context).index
        ends = index.token_bounds[document : document + 2]
        starts = index.positions_in_whole(cut_sentences(within(index.sentence_bounds, *ends))[:-1])
        number = np.searchsorted(starts, self.position or 0, "right")
        return index.metadata.ids[document].as_py(), max(int(number), 1)
