"""Finding text that has no spaces in a run of tokens, wherever their edges fall."""

from collections.abc import Callable

import numpy as np
import pyarrow.compute as pc

from explorer.algorithms.arrays import Ints, Mask, joined
from explorer.algorithms.strings import Strings, as_numpy, literal_pattern, matches, strings
from explorer.corpus.characters import has_unspaced


class Speller:
    """A match may start or end inside a token only with a letter of a script without spaces."""

    def __init__(self, vocabulary: Strings, text: str) -> None:
        self._text = text
        self._open_start, self._open_end = has_unspaced(text[:1]), has_unspaced(text[-1:])
        # Few words share a letter with the text, and only those are looked at one by one.
        near = np.flatnonzero(matches(vocabulary, f"[{literal_pattern(text)}]"))
        self._near, self._words, self._size = near, vocabulary.take(near), len(vocabulary)
        before, after = ("" if self._open_start else "^"), ("" if self._open_end else "$")
        self._holds_all = self._mask(matches(self._words, before + literal_pattern(text) + after))
        starts_with = pc.ends_with if self._open_start else pc.equal
        self._heads = {
            length: near[found]
            for length in range(1, len(text))
            if (found := as_numpy(starts_with(self._words, text[:length]))).any()
        }
        self.may_start: Mask = self._holds_all.copy()
        self.may_start[joined(list(self._heads.values()))] = True

    def _mask(self, of_near: Mask) -> Mask:
        mask = np.zeros(self._size, bool)
        mask[self._near] = of_near
        return mask

    def _steps(self, rest: str) -> Ints:
        """How many characters of the rest each word spells: all of itself, or all of the rest."""
        steps = np.zeros(self._size, np.int32)
        prefixes = [rest[:length] for length in range(1, len(rest) + 1)]
        steps[self._near] = as_numpy(pc.index_in(self._words, strings(prefixes)).fill_null(-1)) + 1
        if self._open_end:
            steps[self._near[as_numpy(pc.starts_with(self._words, rest))]] = len(rest)
        return steps

    def follow(
        self, starts: Ints, words_at: Callable[[Ints], Ints], total: int
    ) -> tuple[Ints, Ints]:
        """The first token and the end of each match, from the places of the `may_start` words."""
        words, size = words_at(starts), len(self._text)
        # Under each number of characters, the matches that have come so far.
        waiting: dict[int, list[Ints]] = {size: []}
        waiting[size].append(np.stack([starts, starts + 1])[:, self._holds_all[words]])
        for length, heads in self._heads.items():
            waiting[length] = [np.stack([starts, starts + 1])[:, np.isin(words, heads)]]
        while (done := min(waiting)) < size:
            ranges = np.concatenate(waiting.pop(done), axis=1)
            ranges = ranges[:, ranges[1] < total]
            steps = self._steps(self._text[done:])[words_at(ranges[1])]
            ranges[1] += 1
            for step in np.unique(steps[steps > 0]).tolist():
                waiting.setdefault(done + step, []).append(ranges[:, steps == step])
        first, end = np.concatenate(waiting[size], axis=1)
        return first, end
