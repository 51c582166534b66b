"""Which tokens are quotation marks, and whether each may open or close a quotation."""

from typing import NamedTuple

import numpy as np

from explorer.algorithms.arrays import Ints, Mask, segment_of
from explorer.algorithms.strings import among, matches
from explorer.corpus.index import Index

# A mark closes a quotation that one of its own family opened.
FAMILIES = ('"“”„‟＂〝〞', "'‘’‚‛`", "«»", "‹›", "「」｢｣", "『』")
DOUBLE, SINGLE = 0, 1
# How surely a mark closes: not at all, as the apostrophe in boys' may, after any other word, surely
NEVER, HARDLY, PERHAPS, SURELY = range(4)
_ONLY_OPENING, _ONLY_CLOSING = "„‟‚‛`〝「｢『", "」｣』〞"
_BEFORE_OPENING = r"^(?:[-‐–—―]+|[(\[{:：_*/]+|[\"“„«'‘`])$"
_AFTER_CLOSING = r"^[,.;:!?)\]}，。、；：！？]$"
_ELIDED = r"(?i)^(?:t(?:is|was|were|will|would|ain't|wixt|ween|il|ill)|em|n|cause|bout|\d\ds?)$"
_MAY_END_IN_APOSTROPHE = r"(?i)(?:s|in|^o|^an|^th|^wi|^t|^d|^ha|^ol|^po)$"


class Marks(NamedTuple):
    """In text order. A mark has the tokens from `firsts` to `lasts`, as `` has two."""

    firsts: Ints
    lasts: Ints
    families: Ints
    opens: Mask
    closes: Ints


class Surroundings:
    """What stands beside some ranges of tokens, within their paragraphs."""

    def __init__(self, index: Index, paragraphs: Ints, firsts: Ints, lasts: Ints) -> None:
        self._index, self._firsts = index, firsts
        self.paragraph = segment_of(paragraphs, firsts)
        self.is_first = firsts == paragraphs[self.paragraph]
        self.is_last = lasts >= paragraphs[self.paragraph + 1]
        self._before, self._after = (firsts - 1).clip(0), lasts.clip(max=len(index.tokens) - 1)
        self.space_before = self.is_first | (index.ends_of(self._before) < index.starts_of(firsts))
        self.space_after = self.is_last | (index.ends_of(lasts - 1) < index.starts_of(self._after))

    def _matching(self, positions: Ints, pattern: str) -> Mask:
        return matches(self._index.words, pattern)[self._index.tokens[positions]]

    def are(self, pattern: str) -> Mask:
        """Which start with a token that matches."""
        return self._matching(self._firsts, pattern)

    def follow(self, pattern: str) -> Mask:
        """Which come after a token that matches."""
        return self._matching(self._before, pattern) & ~self.is_first

    def precede(self, pattern: str) -> Mask:
        """Which come before a token that matches."""
        return self._matching(self._after, pattern) & ~self.is_last

    @property
    def start_lines(self) -> Mask:
        """Which have a line break among the few bytes of space before them."""
        ends, starts = self._index.ends_of(self._before), self._index.starts_of(self._firsts)
        near = np.minimum(ends[:, None] + np.arange(3), starts[:, None])
        return self.is_first | (self._index.text[near] == ord("\n")).any(axis=1)


def positions_of(index: Index, words: Mask) -> Ints:
    """Where the tokens are that are among these words of the vocabulary."""
    return np.flatnonzero(words[index.tokens])


def family_of_words(index: Index) -> Ints:
    """For each word of the vocabulary, its family of marks or -1."""
    families = np.full(len(index.words), -1, np.int8)
    for number, marks in enumerate(FAMILIES):
        families[index.marks_among(marks)] = number
    families[index.marks_among(["``", "''"])] = DOUBLE
    return families


def _located(index: Index) -> tuple[Ints, Ints, Ints]:
    """A typewriter's `` and '' are each one double mark."""
    of_word = family_of_words(index)
    firsts = positions_of(index, of_word >= 0)
    words = index.tokens[firsts]
    families, is_typed = of_word[words], among(index.words, ["`", "'"])[words]
    touches = index.ends_of(firsts[:-1]) == index.starts_of(firsts[1:])
    is_pair = np.append(touches & is_typed[1:] & (words[1:] == words[:-1]), False)[: len(firsts)]
    is_pair &= ~np.roll(is_pair, 1)
    families[is_pair] = DOUBLE
    kept = ~np.roll(is_pair, 1)
    return firsts[kept], (firsts + 1 + is_pair)[kept], families[kept]


def _guillemets(
    around: Surroundings, documents: Ints, left: Mask, right: Mask
) -> tuple[Mask, Mask]:
    """Which have a fixed direction, and which of those open. Each document has «so» or »so«."""

    def count(mask: Mask) -> Ints:
        return np.bincount(documents[mask], minlength=documents.max(initial=0) + 1)[documents]

    points_left, points_right = around.are("^[«‹]$"), around.are("^[»›]$")
    inward = count((points_right & left) | (points_left & right))
    outward = count((points_left & ~right) | (points_right & ~left))
    is_fixed = (points_left | points_right) & (count(points_left) > 0)  # Swedish has »so»
    return is_fixed, np.where(inward > outward, points_right, points_left)


def marks_of(index: Index, paragraphs: Ints) -> Marks:
    """A mark opens if it leans on the text after it, and closes if on the text before."""
    firsts, lasts, families = _located(index)
    around = Surroundings(index, paragraphs, firsts, lasts)
    free_before = around.space_before | around.follow(_BEFORE_OPENING)
    free_after = around.space_after | around.precede(_AFTER_CLOSING)
    before_word = ~around.space_after & around.precede(r"^[\pL\pN¿¡]")
    left = (around.space_before & ~free_after) | (free_before & before_word) | around.is_first
    right = ((~around.space_before & free_after) | around.is_last) & ~left
    is_single = families == SINGLE
    # With space on both sides or on neither, its shape decides, or else its turn.
    opens = left | (~right & ~is_single & ~around.are("^(?:[”»›]|'')$"))
    closes = ~left & ~(is_single & (before_word | (around.space_before & ~around.is_last)))

    is_fixed, is_opening = _guillemets(around, segment_of(index.token_bounds, firsts), left, right)
    is_shaped = around.are(f"^[{_ONLY_OPENING}{_ONLY_CLOSING}]")
    is_opening = np.where(is_shaped, around.are(f"^[{_ONLY_OPENING}]"), is_opening)
    is_fixed |= is_shaped & ~(is_single & right)
    # In French, a closing mark at a paragraph's start says that the speech goes on.
    opens = np.where(is_fixed, is_opening | around.is_first, opens)
    closes = np.where(is_fixed, ~opens, closes)

    is_elision = around.precede(_ELIDED) & around.are("^['’]$") & ~around.is_first
    if index.language not in ("sv", "fi"):
        is_elision |= around.are("^’$")
    opens &= ~(is_single & is_elision)
    after_word = is_single & around.follow(r"[\pL\pN]$")
    sureness = np.where(after_word, PERHAPS - around.follow(_MAY_END_IN_APOSTROPHE), SURELY)
    return Marks(firsts, lasts, families, opens, np.where(closes, sureness, NEVER))
