"""From spaCy's tokens to the corpus's, by character offset.

Where several of spaCy's make one of ours, one of them stands for it. Where one of spaCy's makes
several of ours, each gets its tags and the first word takes its place in the tree.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.algorithms.arrays import Ints, Mask, bounds_of, positions_in, run_bounds
from explorer.algorithms.strings import Strings, among, matches, strings
from explorer.annotation.passages import Passage


class Theirs(NamedTuple):
    """spaCy's tokens. `values` are hashes; `spans` number each token's entity or chunk from 1."""

    starts: Ints
    ends: Ints
    is_punctuation: Mask
    heads: Ints | None
    values: dict[str, Ints]
    spans: dict[str, tuple[Ints, Ints]]
    text_of: Callable[[int], str]

    def texts(self, hashes: Ints) -> Strings:
        """The strings for spaCy's hashes, looking each distinct one up once."""
        used, places = np.unique(hashes, return_inverse=True)
        return strings(map(self.text_of, used.tolist())).take(places)


def _depths(heads: Ints) -> Ints:
    """By jumps that double in length."""
    depths = (heads != np.arange(len(heads))).astype(np.int64)
    for _ in range(len(heads).bit_length()):
        depths, heads = depths + depths[heads], heads[heads]
    return depths


def _best(groups: Ints, members: Ints, *keys: Ints | Mask) -> Ints:
    """For each group in order, its member with the lowest keys."""
    order = np.lexsort([*keys[::-1], groups])
    return members[order[run_bounds(groups[order])[:-1]]]


def _where(mask: Mask, value: str | Strings, others: Strings) -> Strings:
    return pc.if_else(mask, strings([value])[0] if isinstance(value, str) else value, others)


def _joined(*parts: str | Strings) -> Strings:
    scalars = (strings([part])[0] if isinstance(part, str) else part for part in (*parts, ""))
    return pc.binary_join_element_wise(*scalars)


class Projection:
    """`starts` and `ends` are our tokens' offsets in the text that spaCy read."""

    def __init__(self, passage: Passage, starts: Ints, ends: Ints, theirs: Theirs) -> None:
        self._passage, self._theirs, self._is_word = passage, theirs, passage.is_word
        firsts = np.searchsorted(theirs.ends, starts, "right").clip(max=len(theirs.ends) - 1)
        lasts = np.maximum(np.searchsorted(theirs.starts, ends), firsts + 1)
        # A pair for each overlap of one of ours with one of theirs.
        self._ours, self._parts = (
            np.repeat(np.arange(len(starts)), lasts - firsts),
            positions_in(firsts, lasts),
        )
        self._is_compound = matches(passage.words, r".[-‐‑].") & (lasts - firsts > 1)
        backwards = np.where(self._is_compound[self._ours], -self._parts, self._parts)
        self._chief = _best(self._ours, self._parts, theirs.is_punctuation[self._parts], backwards)
        self._is_fragment = (theirs.starts[self._chief] < starts) | (
            theirs.ends[self._chief] > ends
        )

    def _lemmas(self, layers: dict[str, Strings]) -> Strings:
        """A compound keeps its spelling, unless it is a noun, whose last part is then inflected."""
        words, lemmas = self._passage.words, layers["lemma"]
        is_name = among(layers["pos"], ["PROPN"]) if "pos" in layers else self._is_word
        plain = _where(is_name, words, pc.utf8_lower(words))
        if "pos" in layers:
            start = pc.replace_substring_regex(plain, "[^-‐‑]*$", "", max_replacements=1)
            plain = _where(
                among(layers["pos"], ["NOUN"]) & ~self._is_fragment, _joined(start, lemmas), plain
            )
        return _where(self._is_compound | self._is_fragment, plain, lemmas)

    def _tree(self, heads: Ints) -> dict[str, Strings]:
        """The highest of a token's parts gives its head, so that no cycle can form."""
        ours, parts, count = self._ours, self._parts, len(self._is_word)
        highest = _best(ours, parts, _depths(heads)[parts], parts)
        owners = np.zeros(len(heads), np.int64)
        owners[np.unique(parts)] = _best(parts, ours, ~self._is_word[ours], ours)
        is_main = owners[highest] == np.arange(count)
        own = np.where(is_main, owners[heads[highest]], owners[highest])
        sentences = bounds_of(self._passage.opens.astype(np.int64))[1:]
        is_root = (own == np.arange(count)) | (sentences[own] != sentences)
        relations = self._theirs.texts(self._theirs.values["dep"][highest])
        relations = _where(~is_main, "goeswith", relations)
        relations = _where(~is_main & ~self._is_word, "punct", relations)
        numbers = pa.array(np.where(is_root, 0, self._passage.numbers[own]))
        return {"dep": _where(is_root, "ROOT", relations), "head": numbers.cast(pa.large_string())}

    def _span_tags(self, numbers: Ints, labels: Ints) -> Strings:
        inside = numbers[self._parts] > 0
        part = _best(self._ours, self._parts, ~inside, self._parts != self._chief[self._ours])
        own = numbers[part]
        begins = np.append(True, own[1:] != own[:-1]) | self._passage.opens
        marks = strings(["I-", "B-"]).take(begins.astype(np.int8))
        return _where(own == 0, "O", _joined(marks, self._theirs.texts(labels[part])))

    def layers(self) -> dict[str, Strings]:
        """spaCy's annotation as layers by name, with a value for each of our tokens."""
        theirs = self._theirs
        layers = {n: theirs.texts(v[self._chief]) for n, v in theirs.values.items() if n != "dep"}
        if "lemma" in layers:
            layers["lemma"] = self._lemmas(layers)
        if "pos" in layers:
            layers["pos"] = _where(self._is_fragment & ~self._is_word, "PUNCT", layers["pos"])
        if theirs.heads is not None:
            layers |= self._tree(theirs.heads)
        return layers | {name: self._span_tags(*spans) for name, spans in theirs.spans.items()}
