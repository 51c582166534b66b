"""One reading of the sources: text, tokens and metadata in a folder that never changes.

docs/storage.md describes each file.
"""

import copy
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.algorithms.arrays import Ints, Mask
from explorer.algorithms.counting import Cells
from explorer.algorithms.strings import Strings, as_numpy, slices
from explorer.corpus.annotation import STRUCTURAL, Annotation
from explorer.corpus.documents import Metadata, SourceColumn
from explorer.corpus.folding import fold_all, sorted_vocabulary, tidy_all
from explorer.corpus.keys import KeyFinder
from explorer.corpus.layers import MODEL_LAYERS, OF_HEAD, SHADOWED, Added, Layers, LayerStore
from explorer.corpus.options import ImportOptions
from explorer.corpus.stemmers import STEMMERS, stem_all
from explorer.corpus.storage import map_array, map_table
from explorer.corpus.tokenizers import Tokenizer
from explorer.errors import ExplorerError, Lacking, listing
from explorer.files import read_json

# Follows each document in text.bin, so that tokenizers need not know where documents end.
SEPARATOR = b"\n\n"


def offset_type(text_size: int) -> str:
    return "<u4" if text_size < 2**32 else "<i8"


class Attribute(NamedTuple):
    """Values in dictionary order. Token i has the value `vocabulary[of_code[codes[i]]]`.

    For an attribute of the word alone, the codes are the tokens themselves.
    """

    vocabulary: Strings
    of_code: Ints
    codes: Ints


class Index:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.id = path.name
        self.annotation_folder = path / "annotation"
        # These two are shared with the copies that differ only in their layers.
        self._attributes: dict[str, Attribute] = {}
        self._derived: dict[str, Any] = {}
        try:
            self._open()
        except (OSError, ValueError, KeyError, TypeError, IndexError, pa.ArrowException) as error:
            raise ExplorerError(
                f"{path.parent} is damaged or incomplete ({error}). Open its sources again."
            ) from None

    def _open(self) -> None:
        path = self.path
        about = read_json(path / "index.json")
        self.options = ImportOptions.of(about["options"])
        self.language: str = about["language"]
        self.language_origin: str = about["language_origin"]
        self.tokenizer = Tokenizer(self.options.tokenizer, self.options.token_pattern)
        self.text = map_array(path / "text.bin", "u1")
        self.tokens = map_array(path / "tokens.bin", "<i4")
        self.token_starts = map_array(path / "token-starts.bin", offset_type(len(self.text)))
        self.text_bounds = map_array(path / "text-bounds.bin", "<i8")
        self.token_bounds = map_array(path / "token-bounds.bin", "<i8")
        self.sentence_bounds = map_array(path / "sentence-bounds.bin", "<i8")
        self.word_counts = map_array(path / "word-counts.bin", "<i8")
        self.cells = Cells(
            map_array(path / "cell-bounds.bin", "<i8"),
            map_array(path / "cell-norms.bin", "<i4"),
            map_array(path / "cell-counts.bin", "<i4"),
        )
        words = map_table(path / "words.arrow")
        self.words: Strings = words["word"]
        self.is_word: Mask = as_numpy(words["is_word"])
        self.word_forms = int(np.count_nonzero(self.is_word))  # they precede all other tokens
        norms = map_table(path / "norms.arrow")["norm"]
        self._attributes["norm"] = Attribute(norms, as_numpy(words["norm"]), self.tokens)
        self.annotated = map_array(path / "annotated.bin", "u1") > 0
        gold = {
            str(name): (
                map_array(path / f"layer-{number}.bin", "<i4"),
                map_table(path / f"layer-{number}.arrow")["value"],
            )
            for number, name in enumerate(about["layers"])
        }
        self.layers = Layers(LayerStore(gold, Added(), self.token_bounds, self.sentence_bounds))
        documents = map_table(path / "documents.arrow")
        self.metadata = Metadata(
            documents["id"],
            documents["key"],
            map_table(path / "fields.arrow"),
            map_table(path / "written.arrow"),
            tuple(SourceColumn(*column) for column in about["layout"]),
            tuple(map(str, about["notes"])),
        )
        self._check_lengths()

    def _check_lengths(self) -> None:
        per_document = [self.text_bounds, self.token_bounds, self.cells.bounds]
        agreeing = [
            {len(self) + 1, len(self.word_counts) + 1, *map(len, per_document)},
            {len(self.text), self.text_bounds[-1]},
            {len(self.tokens), len(self.token_starts), self.token_bounds[-1]},
            {
                len(self.tokens),
                self.sentence_bounds[-1],
                *(len(c) for c, _ in self.layers.values()),
            },
            {len(self), len(self.annotated), *map(len, self.metadata.fields.values())},
            {len(self.cells.items), len(self.cells.counts), self.cells.bounds[-1]},
        ]
        if any(len(lengths) > 1 for lengths in agreeing):
            raise ValueError("its files differ in length")

    def __len__(self) -> int:
        return len(self.metadata.ids)

    def _with_layers(self, layers: Layers) -> "Index":
        other = copy.copy(self)
        other.layers = layers
        return other

    def with_added(self, added: Added | None, *, gold: bool = True) -> "Index":
        own = self.layers.store.gold if gold else {}
        store = LayerStore(own, added or Added(), self.token_bounds, self.sentence_bounds)
        return self._with_layers(Layers(store))

    def watched(self, note: Callable[[str], None]) -> "Index":
        return self._with_layers(Layers(self.layers.store, note))

    def text_ranges(self, documents: Ints) -> tuple[Ints, Ints]:
        return self.text_bounds[documents], self.text_bounds[documents + 1] - len(SEPARATOR)

    def texts(self, documents: Ints) -> Strings:
        return slices(self.text, *self.text_ranges(documents))

    def _once(self, name: str, make: Callable[[], Any]) -> Any:
        if name not in self._derived:
            self._derived[name] = make()
        return self._derived[name]

    @property
    def key_finder(self) -> KeyFinder:
        return self._once("keys", lambda: KeyFinder(self.metadata.keys))

    @property
    def _word_lengths(self) -> Ints:
        return self._once("lengths", lambda: as_numpy(pc.binary_length(self.words)))

    def starts_of(self, positions: Ints) -> Ints:
        """The byte offsets at which tokens start."""
        return self.token_starts[positions].astype(np.int64)

    def ends_of(self, positions: Ints) -> Ints:
        return self.token_starts[positions] + self._word_lengths[self.tokens[positions]]

    def values_of(self, attribute: str, words: Strings) -> Strings:
        """What `word`, `cased`, `norm` or a stemmer's name makes of tokens as written."""
        match attribute:
            case _ if attribute == "word" or attribute in self.layers:
                return words
            case "cased":
                return tidy_all(words)
            case "norm":
                return fold_all(words)
            case _:
                return stem_all(fold_all(words), attribute, self.language)

    def _derive(self, name: str) -> Attribute:
        if name in ("word", "cased"):
            ids, vocabulary = sorted_vocabulary(self.values_of(name, self.words))
            return Attribute(vocabulary, ids, self.tokens)
        if name not in STEMMERS:
            self.require(name)
        norms = self._attributes["norm"]
        ids, vocabulary = sorted_vocabulary(self.values_of(name, norms.vocabulary))
        return Attribute(vocabulary, ids[norms.of_code], self.tokens)

    def require(self, name: str) -> None:
        if name in self.layers:
            return
        message = f"The corpus has no attribute “{name}”. It has: {listing(self.attribute_names)}."
        if name.removeprefix(OF_HEAD) not in MODEL_LAYERS:
            raise ExplorerError(message)
        raise Lacking(f"{message} Run corpus-explorer annotate, or open files such as CoNLL-U.")

    def attribute(self, name: str) -> Attribute:
        if name in self.layers:
            (codes, values), known = self.layers[name], self.layers.store.attributes
            if name not in known:
                ids, vocabulary = sorted_vocabulary(values)
                known[name] = Attribute(vocabulary, ids, codes)
            return known[name]
        if name not in self._attributes:
            self._attributes[name] = self._derive(name)
        return self._attributes[name]

    @property
    def attribute_names(self) -> list[str]:
        shadowed = (name for name in self.layers if name.startswith(SHADOWED))
        names = dict.fromkeys(["norm", "stem", "word", *self.layers.primary(), *shadowed])
        return [name for name in names if name.removeprefix(SHADOWED) not in STRUCTURAL]

    def annotation(self, document: int) -> Annotation:
        """A document's tokens, sentences and layers, whether given or found."""
        first, last = self.token_bounds[document : document + 2]
        positions, origin = np.arange(first, last), self.text_bounds[document]
        sentences = self.sentence_bounds[
            slice(*np.searchsorted(self.sentence_bounds, [first, last]))
        ]
        return Annotation(
            self.starts_of(positions) - origin,
            self.ends_of(positions) - origin,
            sentences - first,
            {
                n: self.layers[n][1].take(self.layers[n][0][first:last])
                for n in self.layers.primary()
            },
        )


class TokenRanges:
    """Where single tokens lie in the text, without the cost of opening the whole index."""

    def __init__(self, path: Path) -> None:
        size = (path / "text.bin").stat().st_size
        self._starts = map_array(path / "token-starts.bin", offset_type(size))

    def of(self, position: int) -> tuple[int, int]:
        """From the token's start to the next one's, or an empty range if there is no next."""
        if not 0 <= position < len(self._starts) - 1:
            return 0, 0
        return int(self._starts[position]), int(self._starts[position + 1])


@lru_cache(maxsize=2)
def open_index(path: Path) -> Index:
    """Indexes never change, so a worker keeps the last ones open with their stems."""
    return Index(path)


@lru_cache(maxsize=2)
def _with_added(index: Index, added: Added) -> Index:
    return index.with_added(added)


def open_annotated(path: Path) -> Index:
    """With what models have added so far."""
    index = open_index(path)
    return _with_added(index, Added.read(index.annotation_folder))
