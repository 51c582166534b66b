"""A loaded spaCy model, which annotates passages."""

import threading
import warnings
from contextlib import suppress
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.algorithms.arrays import Ints, bounds_of, positions_in, segment_shards
from explorer.algorithms.strings import Strings, as_numpy, strings
from explorer.annotation.passages import Passage
from explorer.annotation.projection import Projection, Theirs
from explorer.errors import ExplorerError

Annotated = dict[str, pa.DictionaryArray]

_BATCH = 2000  # tokens; more would leave the processor's cache and be slower
_LONGEST_WORD = 100  # spaCy's tokenizer takes quadratic time on a long run without spaces
_ATTRIBUTES = {"lemma": "LEMMA", "pos": "POS", "tag": "TAG", "feats": "MORPH", "dep": "DEP"}
_SLOW_PARTS = ("parser", "ner")


def _noun_chunks(docs: list[Any], firsts: Ints) -> tuple[Ints, Ints]:
    ranges = [
        (f + c.start, f + c.end)
        for d, f in zip(docs, firsts.tolist(), strict=False)
        for c in d.noun_chunks
    ]
    starts, ends = np.array(ranges, np.int64).reshape(-1, 2).T
    numbers = np.zeros(firsts[-1], np.int64)
    numbers[positions_in(starts, ends)] = np.repeat(np.arange(len(starts)) + 1, ends - starts)
    return numbers, np.full(firsts[-1], docs[0].vocab.strings.add("NP"), np.uint64)


class SpacyPipeline:
    """A spaCy model loaded from a folder, which annotates the corpus's own tokens."""

    def __init__(self, folder: Path) -> None:
        import spacy
        from thinc.api import use_ops
        from threadpoolctl import ThreadpoolController

        try:
            # NumPy's own matrix products are a fifth quicker than those of spaCy's BLIS.
            with warnings.catch_warnings(action="ignore"), use_ops("numpy", use_blis=False):
                self._nlp: Any = spacy.load(folder)
        except Exception as error:  # spaCy passes on those of its config, its weights and imports
            hint = (
                " For Chinese and Japanese, install the cjk extra."
                if isinstance(error, ImportError)
                else ""
            )
            raise ExplorerError(
                f"The model in {folder} cannot be loaded: {str(error)[:300]}{hint}"
            ) from None
        self._one_at_a_time, self._pools = threading.Lock(), ThreadpoolController()
        (trial,) = self._nlp.pipe([self._nlp.make_doc("The test.")])
        self._gives = {name for name, key in _ATTRIBUTES.items() if trial.has_annotation(key)}
        self._gives |= {"entity"} if trial.has_annotation("ENT_IOB") else set()
        with suppress(NotImplementedError, ValueError):
            list(trial.noun_chunks)
            self._gives.add("chunk")

    def _docs(self, passage: Passage, words: Strings, offsets: Ints, as_given: bool) -> list[Any]:
        """With the corpus's sentences imposed, so that every tree lies in one of them."""
        from spacy.tokens import Doc

        gaps = strings(["", " "]).take(passage.spaced.astype(np.int8))
        text = "".join(pc.binary_join_element_wise(words, gaps, strings([""])[0]).to_pylist())
        doc: Any
        docs, opens = [], passage.opens
        for start, end in pairwise(passage.pieces.tolist()):
            if as_given:
                doc = Doc(
                    self._nlp.vocab,
                    words[start:end].to_pylist(),
                    passage.spaced[start:end].tolist(),
                )
            else:
                doc = self._nlp.make_doc(text[offsets[start] : offsets[end]])
            marks = np.full(len(doc), -1, np.int64)
            firsts = offsets[start:end][opens[start:end]] - offsets[start]
            marks[np.searchsorted(doc.to_array("IDX"), firsts).clip(max=len(doc) - 1)] = 1
            docs.append(doc.from_array("SENT_START", marks.view(np.uint64)))
        return docs

    def _batch(self, passage: Passage, tags_only: bool, as_given: bool) -> dict[str, Strings]:
        words = pc.utf8_slice_codeunits(passage.words, 0, _LONGEST_WORD)
        lengths = as_numpy(pc.utf8_length(words))
        offsets = bounds_of(lengths + passage.spaced)
        docs = self._docs(passage, words, offsets, as_given)
        docs = list(self._nlp.pipe(docs, batch_size=len(docs), disable=_SLOW_PARTS * tags_only))
        gives = self._gives - {"dep", "entity", "chunk"} if tags_only else self._gives
        keys = ["IDX", "LENGTH", "IS_PUNCT", "HEAD", "ENT_IOB", "ENT_TYPE", *_ATTRIBUTES.values()]
        columns = dict(zip(keys, np.concatenate([d.to_array(keys) for d in docs]).T, strict=True))
        sizes = np.array(list(map(len, docs)))
        starts = columns["IDX"].astype(np.int64) + np.repeat(offsets[passage.pieces[:-1]], sizes)
        spans = {"chunk": _noun_chunks(docs, bounds_of(sizes))} if "chunk" in gives else {}
        if "entity" in gives:
            is_inside, begins = columns["ENT_IOB"] % 2 == 1, columns["ENT_IOB"] == 3
            spans["entity"] = np.cumsum(begins) * is_inside, columns["ENT_TYPE"]
        store = self._nlp.vocab.strings
        theirs = Theirs(
            starts,
            starts + columns["LENGTH"].astype(np.int64),
            columns["IS_PUNCT"] > 0,
            np.arange(len(starts)) + columns["HEAD"].astype(np.int64) if "dep" in gives else None,
            {name: columns[key] for name, key in _ATTRIBUTES.items() if name in gives},
            spans,
            store.__getitem__,
        )
        layers = Projection(passage, offsets[:-1], offsets[:-1] + lengths, theirs).layers()
        if "feats" in layers:
            layers["feats"] = pc.replace_substring_regex(layers["feats"], "^_$", "")
        if "lemma" in layers:
            layers["lemma"] = pc.if_else(lengths < _LONGEST_WORD, layers["lemma"], passage.words)
        return layers

    def annotate(
        self, passage: Passage, *, tags_only: bool = False, as_given: bool = False
    ) -> Annotated:
        """`as_given` has the model read the passage's tokens, and not make its own."""
        parts = []
        for batch in segment_shards(passage.pieces, _BATCH):
            # The zone frees the words that the batch adds to spaCy's vocabulary.
            with self._one_at_a_time, self._pools.limit(limits=1), self._nlp.memory_zone():
                own = passage.part(passage.pieces[batch.start : batch.stop + 1])
                parts.append(self._batch(own, tags_only, as_given))
        names = parts[0] if parts else ()
        return {
            name: pa.concat_arrays([part[name] for part in parts]).dictionary_encode()
            for name in names
        }


@lru_cache(maxsize=1)
def pipeline(folder: Path, version: str) -> SpacyPipeline:
    """A process keeps the last one loaded."""
    return SpacyPipeline(folder)
