"""Choosing a spaCy model for a corpus, and running it on what is not annotated yet."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from explorer.algorithms.arrays import distinct, segment_of
from explorer.analyses.base import Analysis
from explorer.annotation.passages import Passage, piece_bounds, shard_bounds, within
from explorer.annotation.spreading import Job, Shard, annotate_shards
from explorer.corpus.index import Index
from explorer.corpus.input import Input
from explorer.corpus.languages import language_name
from explorer.corpus.layers import SHADOWED, Added, ShardFile
from explorer.monitor import Monitor
from explorer.parameters import NameOrFile, parameter
from explorer.project import spacy_models
from explorer.project.library import corpora_folder
from explorer.project.spacy_models import Model


class ModelName(NameOrFile):
    metavar = "NAME|FOLDER"

    def identity(self, value: Any) -> Any:
        """The default depends on which models there are."""
        if not value:
            return spacy_models.present_models()
        return (model := spacy_models.find_model(value)) and model.version


def default_model(index: Index) -> str:
    """The one that annotated the corpus, or else the language's."""
    used = index.layers.added.model
    # A path in a folder from outside the library may be a stranger's.
    is_safe = spacy_models.is_model_name(used) or index.path.parent.parent == corpora_folder()
    return used if used and is_safe else spacy_models.usual_model(index.language)


def chosen_model(name: str, index: Index) -> Model:
    return spacy_models.require_model(name or default_model(index))


def model_notes(model: Model, index: Index) -> list[str]:
    is_foreign = model.language not in (index.language, "xx", {"no": "nb"}.get(index.language))
    caution = f"The corpus is in {language_name(index.language)}, which that model is not for."
    return [f"By {model.title}.", *[caution] * is_foreign]


def grammar_tags(index: Index, *, model_only: bool) -> str:
    name = f"{SHADOWED}tag" if model_only and f"{SHADOWED}tag" in index.layers else "tag"
    index.require(name)
    return name


def shards_of(
    input: Input, *, exact: bool = False
) -> tuple[list[Shard], Callable[[Shard], Passage]]:
    """The index's shards that reach into the scope or, if `exact`, their parts that lie in it."""
    index, mask = input.index, input.mask & (np.diff(input.index.token_bounds) > 0)
    pieces = piece_bounds(index.sentence_bounds, index.token_bounds)
    bounds = shard_bounds(pieces)
    if exact:
        bounds = distinct(np.append(bounds, index.token_bounds[1:-1][mask[1:] != mask[:-1]]))
    first, last = (segment_of(index.token_bounds, edge) for edge in (bounds[:-1], bounds[1:] - 1))
    before = np.append(0, np.cumsum(mask))
    wanted = before[last + 1] > before[first]
    shards = list(zip(bounds[:-1][wanted].tolist(), bounds[1:][wanted].tolist(), strict=True))
    return shards, lambda shard: Passage.of(index, within(pieces, *shard))


def annotated(input: Input, model: Model, monitor: Monitor, *, as_given: bool = False) -> Added:
    """The stored annotation, if it is this model's, with the rest of the scope held in memory."""
    stored = input.index.layers.added
    kept = (
        stored if stored.version == model.version and not as_given else replace(stored, shards=())
    )
    done = np.array(sorted(kept.done(tags_only=False)), np.int64).reshape(-1, 2)
    shards, passage_of = shards_of(input, exact=True)
    missing = [s for s in shards if not ((done[:, 0] <= s[0]) & (s[1] <= done[:, 1])).any()]
    made = annotate_shards(
        Job(model.folder, model.version, as_given=as_given), missing, passage_of, monitor
    )
    fresh = sorted(
        (ShardFile(*shard, "all", layers) for shard, layers in made), key=lambda f: f.start
    )
    return replace(kept, shards=(*kept.shards, *fresh))


class Modelling(Analysis):
    model: str = parameter(
        "",
        ModelName(),
        "Model",
        "A spaCy model's name or folder; by default, the corpus's or its language's. A model "
        "that a command names is downloaded.",
    )

    @property
    def is_quick(self) -> bool:
        return False

    def obtain_models(self, monitor: Monitor) -> None:
        spacy_models.download(self.model, monitor)
