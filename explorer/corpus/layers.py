"""A corpus's layers as analyses see them: the source's own, and a model's where it has none.

What a model adds lies in an index's annotation/ folder, a file for each shard of tokens.
"""

import hashlib
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.algorithms.arrays import Ints, Mask, bounds_of, segment_numbers, segment_sums
from explorer.algorithms.strings import Strings, as_numpy, encoded, matches, strings
from explorer.corpus.storage import map_table
from explorer.errors import ExplorerError
from explorer.files import read_json

Layer = tuple[Ints, Strings]  # each token's number among the values, of which the first is empty

MODEL_LAYERS = ("lemma", "pos", "tag", "feats", "dep", "head", "entity", "chunk")
SHADOWED, OF_HEAD = "model_", "head_"
_SHARD_FILE = re.compile(r"(\d+)-(\d+)-(tags|all|chunks)\.arrow")
_FOLDER_NAME = re.compile(r"[0-9a-f]{12,16}")


class ShardFile(NamedTuple):
    start: int
    end: int
    kind: str
    source: Path | dict[str, pa.DictionaryArray]  # a file, or its columns in memory


def _shard_files(parent: Path, name: str) -> list[ShardFile]:
    """In the order in which they overrule one another."""
    paths = (parent / name).glob("*.arrow") if _FOLDER_NAME.fullmatch(name) else ()
    found = [
        ShardFile(int(parts[1]), int(parts[2]), parts[3], path)
        for path in paths
        if (parts := _SHARD_FILE.fullmatch(path.name))
    ]
    return sorted(found, key=lambda file: (file.kind != "tags", file))


@dataclass(frozen=True)
class Added:
    """What is in an annotation folder at one moment. `grammar` made the `chunks`."""

    model: str = ""
    version: str = ""
    shards: tuple[ShardFile, ...] = ()
    grammar: str = ""
    chunks: tuple[ShardFile, ...] = ()

    @classmethod
    def read(cls, folder: Path) -> Self:
        try:
            model, chunks = (
                dict(read_json(path)) if path.is_file() else {}
                for path in (folder / "model.json", folder / "chunks.json")
            )
        except (OSError, ValueError, TypeError) as error:
            raise ExplorerError(f"{folder} is damaged ({error}). Delete it.") from None
        return cls(
            str(model.get("model", "")),
            version := str(model.get("folder", "")),
            tuple(_shard_files(folder, version)),
            str(chunks.get("grammar", "")),
            tuple(_shard_files(folder, str(chunks.get("folder", "")))),
        )

    def done(self, *, tags_only: bool) -> set[tuple[int, int]]:
        return {(s.start, s.end) for s in self.shards if tags_only or s.kind == "all"}


def head_positions(heads: Layer, sentences: Ints, start: int, stop: int) -> Ints:
    """For a range of tokens. -1 for a root, and where a head is missing or outside its sentence."""
    codes, values = heads
    numbers = pc.if_else(matches(values, r"^\d{1,9}$"), values, strings(["0"])[0])
    own = as_numpy(numbers.cast(pa.int32()))[codes[start:stop]]
    owners = segment_numbers(sentences, start, stop)
    places = sentences[owners] + own - 1
    return np.where((own > 0) & (places < sentences[owners + 1]), places, -1)


class LayerStore:
    """Joins each layer from its parts when it is first wanted."""

    def __init__(
        self, gold: Mapping[str, Layer], added: Added, documents: Ints, sentences: Ints
    ) -> None:
        self.gold, self.added, self._documents, self._sentences = gold, added, documents, sentences
        self._layers: dict[str, Layer] = {}
        self._coverage: dict[str, Mask] = {}
        self.attributes: dict[str, Any] = {}  # for the index, which derives them

    @staticmethod
    def _columns(file: ShardFile) -> dict[str, pa.Array]:
        if not isinstance(file.source, Path):
            return file.source
        try:
            columns = map_table(file.source)
            if all(len(c.indices) == file.end - file.start for c in columns.values()):
                return columns
        except (OSError, AttributeError, pa.ArrowException):
            pass
        raise ExplorerError(f"{file.source} is damaged or gone. Delete it, and annotate again.")

    @cached_property
    def _files(self) -> dict[str, list[ShardFile]]:
        """For each layer that was added."""
        files = [*self.added.shards, *self.added.chunks]
        held = {kind: self._columns(f).keys() for kind, f in {f.kind: f for f in files}.items()}
        every = {name: [f for f in files if name in held[f.kind]] for name in MODEL_LAYERS}
        return {name: own for name, own in every.items() if own}

    @cached_property
    def names(self) -> list[str]:
        own = list(dict.fromkeys([*self.gold, *self._files]))
        shadowed = [SHADOWED + name for name in self._files if name in self.gold]
        of_head = [OF_HEAD + name for name in ("lemma", "pos", "tag") if {name, "head"} <= {*own}]
        return list(dict.fromkeys([*own, *shadowed, *of_head]))

    @cached_property
    def version(self) -> str:
        return hashlib.sha256(ascii(self.added).encode()).hexdigest()

    def gold_excerpt(self, document: int, start: int, end: int) -> dict[str, Strings]:
        """The layers that the source gives a document, for some of its tokens."""
        whole = slice(*self._documents[document : document + 2])
        return {
            n: v.take(codes[start:end]) for n, (codes, v) in self.gold.items() if codes[whole].any()
        }

    def added_excerpt(self, start: int, end: int) -> dict[str, Strings]:
        """The added layers that cover some tokens, read from their own shards alone."""
        layers: dict[str, Strings] = {}
        for kind in ("tags", "all", "chunks"):
            every = (*self.added.shards, *self.added.chunks)
            files = [f for f in every if f.kind == kind and f.start < end and start < f.end]
            parts = [
                {n: c[max(start - f.start, 0) : end - f.start] for n, c in self._columns(f).items()}
                for f in files
            ]
            for name in parts[0] if parts else ():
                values = pa.concat_arrays([part[name].dictionary_decode() for part in parts])
                layers |= {name: values} if len(values) == end - start else {}
        return layers

    def _of_model(self, name: str) -> Layer:
        files = self._files[name]
        parts = [self._columns(file)[name] for file in files]
        dictionaries = [strings([""]), *(part.dictionary for part in parts)]
        numbers, values = encoded(pa.concat_arrays(dictionaries))
        codes = np.zeros(self._documents[-1], np.int32)
        firsts = bounds_of(np.array(list(map(len, dictionaries))))[1:]
        for file, part, first in zip(files, parts, firsts, strict=False):
            codes[file.start : file.end] = numbers[first:][as_numpy(part.indices)]
        return codes, values

    def has_gold(self, name: str) -> Mask:
        """Heads and their relations go together."""
        names = {"dep", "head"} if name in ("dep", "head") else {name}
        found = [segment_sums(self.gold[n][0] > 0, self._documents) for n in names & {*self.gold}]
        return sum(found, np.zeros(len(self._documents) - 1, int)) > 0

    def _joined(self, name: str) -> Layer:
        if name not in self._files:
            if name in self.gold:
                return self.gold[name]
            if name.startswith(SHADOWED):
                return self._of_model(name.removeprefix(SHADOWED))
            heads = head_positions(self.layer("head"), self._sentences, 0, self._documents[-1])
            codes, values = self.layer(name.removeprefix(OF_HEAD))
            return np.where(heads < 0, 0, codes[heads]), values
        has_gold, sizes = self.has_gold(name), np.diff(self._documents)
        if name in self.gold and (has_gold | (sizes == 0)).all():
            return self.gold[name]
        codes, values = self._of_model(name)
        if has_gold.any():
            gold_codes, gold_values = self.gold.get(name, (np.zeros_like(codes), values[:1]))
            numbers, joined = encoded(pa.concat_arrays([values, gold_values]))
            gold_codes = numbers[len(values) :][gold_codes]
            return np.where(np.repeat(has_gold, sizes), gold_codes, codes), joined
        return codes, values

    def layer(self, name: str) -> Layer:
        if name not in self._layers:
            self._layers[name] = self._joined(name)
        return self._layers[name]

    def covered(self, name: str) -> Mask:
        """The documents that have the layer from end to end."""
        if name not in self._coverage:
            if name.startswith(OF_HEAD) and name not in self.gold:
                return self.covered("head") & self.covered(name.removeprefix(OF_HEAD))
            source = name if name in self.gold else name.removeprefix(SHADOWED)
            ranges = np.array(sorted({file[:2] for file in self._files.get(source, ())}), np.int64)
            starts, ends = ranges.reshape(-1, 2).T
            # The gaps between the shards that there are, and the documents that reach into one.
            lows = np.append(0, np.maximum.accumulate(ends))
            highs = np.append(starts, self._documents[-1])
            lows, highs = lows[lows < highs], highs[lows < highs]
            first, last = self._documents[:-1], self._documents[1:]
            is_whole = np.searchsorted(highs, first, "right") >= np.searchsorted(lows, last)
            self._coverage[name] = is_whole | (first == last) | self.has_gold(name)
        return self._coverage[name]


class Layers(Mapping[str, Layer]):
    """Tells `note` what is read, so that a cached result lasts until just that changes."""

    def __init__(self, store: LayerStore, note: Callable[[str], None] = lambda part: None) -> None:
        self.store, self._note = store, note

    def __getitem__(self, name: str) -> Layer:
        if name not in self:
            raise KeyError(name)
        self._note(f"layer:{name}")
        return self.store.layer(name)

    def __contains__(self, name: object) -> bool:
        if str(name).removeprefix(SHADOWED).removeprefix(OF_HEAD) in MODEL_LAYERS:
            self._note("layers")
        return name in self.store.names

    def __iter__(self) -> Iterator[str]:
        self._note("layers")
        return iter(self.store.names)

    def __len__(self) -> int:
        return len(self.store.names)

    @property
    def added(self) -> Added:
        self._note("annotation")
        return self.store.added

    def covered(self, name: str) -> Mask:
        self._note("annotation")
        return self.store.covered(name)

    @property
    def of_tags(self) -> str:
        """The layer for parts of speech: the universal one, unless there is only the other."""
        return "tag" if "tag" in self and "pos" not in self else "pos"

    def primary(self) -> list[str]:
        """Without those that repeat another, for the model or for each token's head."""
        return [n for n in self if n in self.store.gold or not n.startswith((SHADOWED, OF_HEAD))]
