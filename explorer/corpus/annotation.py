"""Tokens, sentences and tags that came with the source, and that no tokenizer may change.

Every layer has one text value per token, empty where there is none. Heads are numbers within the
sentence, chunks are IOB tags, and a tree is cut into one piece per token, such as (S(NP* and *).
"""

from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa

from explorer.algorithms.arrays import Ints, Mask, joined
from explorer.algorithms.strings import Strings, encoded, strings
from explorer.corpus.multiwords import MULTIWORD, UNSPELLED, unspelled_words

LAYER_LABELS = {
    "lemma": "Lemmas",
    "pos": "Parts of speech",
    "tag": "Tags",
    "dep": "Dependencies",
    "feats": "Features",
    "chunk": "Chunk tags",
    "entity": "Entity tags",
}
LAYER_LABELS |= {f"model_{name}": f"{label}, the model's" for name, label in LAYER_LABELS.items()}
# Layers that hold structure, which it makes no sense to count.
STRUCTURAL = ("head", "tree", MULTIWORD, UNSPELLED)
RESERVED = ("norm", "cased", "stem", "snowball", "porter", "lancaster", UNSPELLED)


@dataclass(frozen=True)
class Annotation:
    """One document's tokens as byte ranges of its text. `sentences` are numbers of tokens."""

    starts: Ints
    ends: Ints
    sentences: Ints
    layers: dict[str, Strings]


@dataclass(frozen=True)
class GivenTokens:
    """Every annotated document's tokens and sentences, as offsets in the corpus's text.

    `unspelled` has the starts and the words of the tokens whose range spells something else.
    """

    documents: Mask
    starts: Ints
    ends: Ints
    sentences: Ints
    unspelled: tuple[Ints, Strings]


@dataclass
class Gathered:
    """Annotations in the order of their documents, each layer kept as numbers."""

    _documents: list[int] = field(default_factory=list)
    _offsets: list[tuple[Ints, Ints, Ints]] = field(default_factory=list)
    _unspelled: list[tuple[Ints, Strings]] = field(default_factory=list)
    _layers: dict[str, dict[int, tuple[Ints, Strings]]] = field(default_factory=dict)

    def add(self, document: int, offset: int, annotation: Annotation) -> None:
        """Take in the annotation of a document whose text starts at byte `offset`."""
        starts, ends = annotation.starts + offset, annotation.ends + offset
        self._documents.append(document)
        self._offsets.append((starts, ends, starts[annotation.sentences]))
        if UNSPELLED in annotation.layers:
            places, words = unspelled_words(annotation.layers[UNSPELLED])
            self._unspelled.append((starts[places], words))
        for name, values in annotation.layers.items():
            self._layers.setdefault(name, {})[document] = encoded(values)

    def tokens(self, documents: int) -> GivenTokens | None:
        """The given token and sentence offsets, or None if no document is annotated."""
        if not self._documents:
            return None
        mask = np.zeros(documents, bool)
        mask[self._documents] = True
        starts, ends, sentences = (joined(list(part)) for part in zip(*self._offsets, strict=True))
        places = joined([own for own, _ in self._unspelled])
        words = pa.concat_arrays([strings([]), *(own for _, own in self._unspelled)])
        return GivenTokens(mask, starts, ends, sentences, (places, words))

    @property
    def layer_names(self) -> list[str]:
        """The names of the layers, in the order in which they were first seen."""
        return list(self._layers)

    def layer(self, name: str, token_bounds: Ints) -> tuple[Ints, Strings]:
        """Each token's number among the layer's values, of which the first is the empty one."""
        parts = self._layers[name]
        numbers, values = encoded(
            pa.concat_arrays([strings([""]), *(v for _, v in parts.values())])
        )
        codes, first = np.zeros(token_bounds[-1], np.int32), 1
        for document, (ids, own) in parts.items():
            codes[token_bounds[document] : token_bounds[document + 1]] = numbers[first + ids]
            first += len(own)
        return codes, values
