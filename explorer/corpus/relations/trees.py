"""Some sentences' dependency trees, side by side in arrays."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from explorer.algorithms.arrays import Ints, Mask, bounds_of, positions_in
from explorer.algorithms.strings import among, matches
from explorer.corpus.index import Index
from explorer.corpus.layers import head_positions
from explorer.corpus.relations.headwords import Headwords
from explorer.corpus.relations.labels import role_of


class WordClass(IntEnum):
    """The parts of speech that decide a relation."""

    OTHER = 0
    NOUN = 1
    ADJECTIVE = 2
    VERB = 3
    AUXILIARY = 4
    ADPOSITION = 5
    DETERMINER = 6
    PARTICLE = 7
    PUNCTUATION = 8


_UNIVERSAL = {
    WordClass.NOUN: "^(NOUN|PROPN)$",
    WordClass.ADJECTIVE: "^ADJ$",
    WordClass.VERB: "^VERB$",
    WordClass.AUXILIARY: "^AUX$",
    WordClass.ADPOSITION: "^ADP$",
    WordClass.DETERMINER: "^DET$",
    WordClass.PARTICLE: "^PART$",
    WordClass.PUNCTUATION: "^(PUNCT|SPACE)$",
}
# For a corpus with no Universal tags: those of the Penn Treebank and of the STTS.
_FINE = {
    WordClass.NOUN: "^(NN|NE$)",
    WordClass.ADJECTIVE: "^(JJ|ADJ)",
    WordClass.VERB: "^V[BV]",
    WordClass.AUXILIARY: "^(MD$|V[AM].)",
    WordClass.ADPOSITION: "^(IN$|APP)",
    WordClass.DETERMINER: "^(DT|ART)$",
    WordClass.PUNCTUATION: r"^[.,:$]",
}


class Trees(NamedTuple):
    """`positions` are the tokens' in the index, and `heads` their heads' places in these arrays.

    A root's head is -1. That is a last entry in all but `positions`, which stands for no token,
    so that any head can be looked up.
    """

    positions: Ints
    heads: Ints
    roles: Ints
    classes: Ints
    has_particle: Mask  # a postposition that is written as part of the word
    is_passive: Mask  # a German participle under werden


class TreeReader:
    """Reads the trees of any sentences of a parsed index."""

    def __init__(self, index: Index) -> None:
        layers = index.layers
        self.headwords, self.labels = Headwords(index), layers["dep"]
        self._sentences, self._heads = index.sentence_bounds, layers["head"]
        self.roles = np.array([role_of(label) for label in self.labels[1].to_pylist()], np.int8)
        # CoNLL-U gives a layer even for a column that is blank.
        is_fine = "tag" in layers and ("pos" not in layers or len(layers["pos"][1]) < 2)
        self._tags, values = layers["tag" if is_fine else "pos"]
        self._classes = np.zeros(len(values), np.int8)
        for word_class, pattern in (_FINE if is_fine else _UNIVERSAL).items():
            self._classes[matches(values, pattern)] = word_class
        fine = layers.get("tag")
        is_participle = among(fine[1], ["VVPP"]) if fine else np.zeros(0, bool)
        self._participles = (fine[0], is_participle) if fine and is_participle.any() else None

    def _passives(self, positions: Ints, heads: Ints) -> Mask:
        """TIGER has no label for a passive's subject."""
        is_passive = np.zeros(len(positions), bool)
        if self._participles:
            codes, is_participle = self._participles
            own = np.flatnonzero(is_participle[codes[positions]] & (heads >= 0))
            above = self.headwords.folded.take(self.headwords.at(positions[heads[own]]))
            is_passive[own] = among(above, ["werden"])
        return is_passive

    def read(self, sentences: Ints) -> Trees:
        """The trees of the sentences with these numbers."""
        starts, ends = self._sentences[sentences], self._sentences[sentences + 1]
        positions, (codes, numbers) = positions_in(starts, ends), self._heads
        size = len(positions)
        heads = head_positions((codes[positions], numbers), bounds_of(ends - starts), 0, size)
        heads[heads == np.arange(size)] = -1
        particles = self.headwords.particles_at(positions)
        has_particle = np.zeros(size, bool) if particles is None else ~among(particles, [""])
        return Trees(
            positions,
            np.append(heads, -1),
            np.append(self.roles[self.labels[0][positions]] * (heads >= 0), np.int8(0)),
            np.append(self._classes[self._tags[positions]], np.int8(0)),
            np.append(has_particle, False),
            np.append(self._passives(positions, heads), False),
        )
