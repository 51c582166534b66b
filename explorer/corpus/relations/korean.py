"""Korean lemmas, which list a word's morphemes (학교+에), as a headword and a particle."""

import numpy as np

from explorer.algorithms.arrays import Ints, even_shards, joined, order_by, run_bounds
from explorer.algorithms.strings import Strings, matches, strings
from explorer.corpus.layers import Layer

# In the KAIST and Sejong tag sets, in lower case: particles, endings and the copula.
_GRAMMATICAL = ("j", "e", "vcp")
_ADVERBIAL_PARTICLES = ("jca", "jct", "jkb")
_PLURAL, _CITATION_ENDING = "들", "다"


def split_lemma(lemma: str, tag: str) -> tuple[str, str]:
    """The dictionary's form, and any particle that does a preposition's work.

    The two are aligned from the end, since a model may divide their stems differently.
    """
    morphemes, tags = lemma.split("+"), tag.lower().split("+")
    first = next((i for i, own in enumerate(tags) if i and own.startswith(_GRAMMATICAL)), len(tags))
    kept = max(len(morphemes) - (len(tags) - first), 1)
    stem, rest = morphemes[:kept], list(zip(morphemes[kept:], tags[first:], strict=False))
    if len(stem) > 1 and stem[-1] == _PLURAL:
        stem.pop()
    ending = _CITATION_ENDING if rest and tags[first].startswith("e") else ""
    return "".join(stem) + ending, next((m for m, own in rest if own in _ADVERBIAL_PARTICLES), "")


def _commonest_tags(lemmas: Layer, tags: Layer) -> Ints:
    width = len(tags[1])
    parts = [
        np.unique(lemmas[0][shard].astype(np.int64) * width + tags[0][shard], return_counts=True)
        for shard in even_shards(len(tags[0]))
    ]
    pairs, places = np.unique(joined([own for own, _ in parts]), return_inverse=True)
    counts = np.bincount(places, joined([own for _, own in parts])).astype(np.int64)
    pairs = pairs[order_by([pairs // width, counts.max(initial=0) - counts])]
    best, found = pairs[run_bounds(pairs // width)[:-1]], np.zeros(len(lemmas[1]), np.int64)
    found[best // width] = best % width
    return found


def has_morphemes(lemmas: Strings) -> bool:
    """Whether any of the lemmas is a list of Korean morphemes."""
    return bool(matches(lemmas, r".\+\p{Hangul}").any())


def split_lemmas(lemmas: Layer, tags: Layer) -> tuple[Strings, Strings]:
    """The headword and the particle for each of a layer's values, by its commonest tag."""
    headwords, particles = lemmas[1].to_pylist(), [""] * len(lemmas[1])
    usual = tags[1].take(_commonest_tags(lemmas, tags)).to_pylist()
    for code in np.flatnonzero(matches(lemmas[1], r"^[^+].*\+\p{Hangul}")).tolist():
        headwords[code], particles[code] = split_lemma(headwords[code], usual[code])
    return strings(headwords), strings(particles)
