"""Annotating a corpus with a model, and chunking it with a grammar."""

import shutil
from contextlib import closing
from dataclasses import dataclass

import numpy as np

from explorer.algorithms.arrays import segment_shards
from explorer.analyses.base import Context
from explorer.analyses.grammar.modelling import chosen_model, grammar_tags, shards_of
from explorer.annotation.chunking import Chunker
from explorer.annotation.passages import cut_sentences, within
from explorer.annotation.spreading import Job, annotate_shards
from explorer.corpus.input import Input
from explorer.corpus.layers import Added
from explorer.corpus.scope import EVERYTHING, Scope
from explorer.errors import ExplorerError, Lacking
from explorer.files import unique_name
from explorer.project import spacy_models
from explorer.project.annotation_files import point_to, sole_writer, write_shard
from explorer.project.work import CorpusRef, snapshot
from explorer.tasks.base import Task
from explorer.tasks.opening import CorpusInfo, describe


@dataclass(frozen=True)
class Annotate(Task):
    """Does the shards that are missing. Naming a model is consent to download it."""

    ref: CorpusRef
    model: str = ""
    tags_only: bool = False
    scope: Scope = EVERYTHING
    scheduler: str = ""

    @property
    def is_quick(self) -> bool:
        return False

    def run(self, context: Context) -> CorpusInfo:
        spacy_models.download(self.model, context)
        input = Input.of(snapshot(self.ref), self.scope, context)
        model, folder = chosen_model(self.model, input.index), input.index.annotation_folder
        with sole_writer(folder, "model"):
            added, (shards, passage_of) = Added.read(folder), shards_of(input)
            is_same = added.version == model.version
            done = added.done(tags_only=self.tags_only) if is_same else set()
            job = Job(model.folder, model.version, self.tags_only)
            missing = [shard for shard in shards if shard not in done]
            with closing(
                annotate_shards(job, missing, passage_of, context, self.scheduler)
            ) as made:
                for shard, layers in made:
                    write_shard(
                        folder / model.version, *shard, "tags" if self.tags_only else "all", layers
                    )
                    if not is_same:  # only now, so that a model that fails replaces nothing
                        point_to(folder, "model", {"model": model.name, "folder": model.version})
                        is_same = True
        return describe(self.ref)


@dataclass(frozen=True)
class ApplyChunks(Task):
    """With no grammar, brings back the model's chunks."""

    saves_work = True

    ref: CorpusRef
    grammar: str
    model_only: bool = False

    @property
    def is_quick(self) -> bool:
        return False

    def run(self, context: Context) -> CorpusInfo:
        corpus = snapshot(self.ref)
        index, name = corpus.index, unique_name()
        folder, sentences = index.annotation_folder, index.sentence_bounds
        with sole_writer(folder, "chunks"):
            if not self.grammar:
                point_to(folder, "chunks", None)
                return describe(self.ref)
            chunker, layer = Chunker(self.grammar), grammar_tags(index, model_only=self.model_only)
            store = index.layers.store
            if (
                "chunk" in store.gold
                and store.has_gold("chunk")[np.diff(index.token_bounds) > 0].all()
            ):
                raise ExplorerError(
                    "The source has chunks of its own, which are never overwritten."
                )
            if bare := Input(corpus, np.arange(len(corpus))).lacking([layer])[0]:
                raise Lacking(
                    f"A grammar needs tags, and {bare:,} documents lack them. Annotate first."
                )
            codes, values = index.layers[layer]
            try:
                for shard in segment_shards(sentences, 50_000):
                    bounds = sentences[shard.start : shard.stop + 1]
                    context.progress("Chunking", bounds[0], len(codes))
                    marks = chunker.tag(
                        values.take(codes[bounds[0] : bounds[-1]]), bounds - bounds[0]
                    )
                    write_shard(
                        folder / name,
                        bounds[0],
                        bounds[-1],
                        "chunks",
                        {"chunk": marks.dictionary_encode()},
                    )
            except BaseException:
                shutil.rmtree(folder / name, ignore_errors=True)
                raise
            point_to(folder, "chunks", {"grammar": self.grammar, "folder": name})
        return describe(self.ref)


@dataclass(frozen=True)
class Locate(Task):
    """Returns a document's id, and the number of the sentence that holds a token."""

    ref: CorpusRef
    document: int
    position: int | None

    def run(self, context: Context) -> tuple[str, int]:
        index = snapshot(self.ref).index
        ends = index.token_bounds[self.document : self.document + 2]
        sentences = cut_sentences(within(index.sentence_bounds, *ends))
        number = np.searchsorted(sentences, self.position or 0, "right")
        return index.metadata.ids[self.document].as_py(), max(int(number), 1)
