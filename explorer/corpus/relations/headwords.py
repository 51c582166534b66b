"""The word that a dictionary would list a token under: its lemma or, with none, its form."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
import pyarrow as pa

from explorer.algorithms.arrays import (
    Ints,
    bounds_of,
    distinct,
    positions_in,
    segment_of,
    segment_shards,
)
from explorer.algorithms.strings import Strings, among, encoded, strings, united
from explorer.checksums import checksum
from explorer.corpus.cql.syntax import exactly
from explorer.corpus.folding import fold_all
from explorer.corpus.index import Index
from explorer.corpus.layers import LayerStore
from explorer.corpus.relations.korean import has_morphemes, split_lemmas
from explorer.corpus.subcorpus import Subcorpus
from explorer.monitor import Monitor


@dataclass
class _Lexicon:
    """Numbers the headwords of a whole index. `particles` has one for each lemma, in Korean."""

    vocabulary: Strings
    folded: Strings
    of_lemma: Ints
    of_word: Ints
    particles: Strings | None
    last_counted: tuple[str, Ints] | None = None


_LEXICONS: WeakKeyDictionary[LayerStore, _Lexicon] = WeakKeyDictionary()


def _lexicon(whole: Index) -> _Lexicon:
    layers, particles = whole.layers, None
    lemmas = layers["lemma"][1] if "lemma" in layers else strings([""])
    if "tag" in layers and has_morphemes(lemmas):
        lemmas, particles = split_lemmas(layers["lemma"], layers["tag"])
    of_lemma, own = encoded(lemmas)
    norms, of_word, _ = whole.attribute("norm")
    vocabulary, places = united(own, norms)
    folded = pa.concat_arrays([fold_all(own, whole.language), vocabulary[len(own) :]])
    return _Lexicon(vocabulary, folded, of_lemma, places[of_word], particles)


def positions_of(subcorpus: Subcorpus, attribute: str, codes: Ints) -> Ints:
    """The scope's tokens that have any of an attribute's codes, in order."""
    found = subcorpus.index.postings(attribute).positions(codes)
    if len(subcorpus) == len(subcorpus.corpus):
        return found
    return found[subcorpus.mask[segment_of(subcorpus.index.token_bounds, found)]]


def count_in_scope(
    subcorpus: Subcorpus, values_at: Callable[[Ints], Ints], size: int, monitor: Monitor
) -> Ints:
    """How often `values_at` gives each number below `size`, over all the scope's tokens."""
    bounds = subcorpus.index.token_bounds
    starts, ends = bounds[subcorpus.documents], bounds[subcorpus.documents + 1]

    def count(shard: slice) -> Ints:
        return np.bincount(values_at(positions_in(starts[shard], ends[shard])), minlength=size)

    counts = monitor.map(count, segment_shards(bounds_of(ends - starts)), "Counting words")
    return sum(counts, np.zeros(size, np.int64))


def _any_of(values: Strings) -> str:
    return '"' + "|".join(exactly(value)[1:-1] for value in sorted(values.to_pylist())) + '"'


class Headwords:
    """The headwords of a parsed index, as numbers in `vocabulary`."""

    def __init__(self, index: Index) -> None:
        self._index, self._labels = index, index.layers["dep"][0]
        self._lemmas = index.layers.get("lemma")
        if (store := index.whole.layers.store) not in _LEXICONS:
            _LEXICONS[store] = _lexicon(index.whole)
        self._lexicon = _LEXICONS[store]
        self.vocabulary, self.folded = self._lexicon.vocabulary, self._lexicon.folded
        if self._lexicon.particles is not None:
            index.layers.note("layer:tag")

    def lemma_codes(self, positions: Ints) -> Ints:
        """0 for the tokens that have no lemma."""
        return self._lemmas[0][positions] if self._lemmas else np.zeros(len(positions), np.int32)

    def forms_at(self, positions: Ints) -> Ints:
        """The tokens' folded forms, as numbers in the same vocabulary."""
        return self._lexicon.of_word[self._index.tokens[positions]]

    def at(self, positions: Ints) -> Ints:
        """The tokens' headwords."""
        codes = self.lemma_codes(positions)
        found, bare = self._lexicon.of_lemma[codes], np.flatnonzero(codes == 0)
        found[bare] = self.forms_at(positions[bare])
        return found

    def particles_at(self, positions: Ints) -> Strings | None:
        """The postposition that is written as part of each token. None if the text has no such."""
        particles = self._lexicon.particles
        return None if particles is None else particles.take(self.lemma_codes(positions))

    def parsed(self, positions: Ints) -> Ints:
        """Those of the tokens that are in a tree."""
        return positions[self._labels[positions] > 0]

    def find(self, subcorpus: Subcorpus, folded: str) -> Ints:
        """The scope's parsed tokens that have this headword, in whatever case."""
        lexicon = self._lexicon
        wanted = among(self.folded, [folded]) & bool(folded)
        found = positions_of(subcorpus, "norm", np.flatnonzero(wanted[lexicon.of_word]))
        if self._lemmas:
            by_lemma = positions_of(subcorpus, "lemma", np.flatnonzero(wanted[lexicon.of_lemma]))
            found = np.sort(np.append(by_lemma, found[self.lemma_codes(found) == 0]))
        return self.parsed(found)

    def condition(self, positions: Ints) -> str:
        """In CQL, for the tokens that have the lemmas of these or, with none, their forms."""
        codes = self.lemma_codes(positions)
        forms = self.vocabulary.take(distinct(self.forms_at(positions[codes == 0])))
        if not self._lemmas:
            return f"norm={_any_of(forms)}"
        lemmas = self._lemmas[1].take(distinct(codes[codes > 0]))
        by_lemma, by_form = f"lemma={_any_of(lemmas)}", f'lemma="" & norm={_any_of(forms)}'
        if len(lemmas) and len(forms):
            return f"({by_lemma} | ({by_form}))"
        return by_form if len(forms) else by_lemma

    def _count_all(self) -> Ints:
        def summed(attribute: str, of_code: Ints) -> Any:
            counts = self._index.postings(attribute).counts
            return np.bincount(of_code, counts, len(self.vocabulary)).astype(np.int64)

        if not self._lemmas:
            return summed("norm", self._lexicon.of_word)
        counts, postings = summed("lemma", self._lexicon.of_lemma), self._index.postings("lemma")
        if postings.counts[0]:
            counts[self._lexicon.of_lemma[0]] = 0
            bare = postings.positions(np.array([0]))
            counts += np.bincount(self.forms_at(bare), minlength=len(counts))
        return counts

    def frequencies(self, subcorpus: Subcorpus, monitor: Monitor) -> Ints:
        """Each headword's count in the scope's parsed text. The last scope's are kept."""
        name = f"{self._index.id} {checksum(subcorpus.mask.data)}"
        if (last := self._lexicon.last_counted) and last[0] == name:
            return last[1]
        if len(subcorpus) == len(subcorpus.corpus) and not self._index.postings("dep").counts[0]:
            counts = self._count_all()
        else:
            size = len(self.vocabulary)
            counts = count_in_scope(subcorpus, lambda own: self.at(self.parsed(own)), size, monitor)
        self._lexicon.last_counted = name, counts
        return counts
