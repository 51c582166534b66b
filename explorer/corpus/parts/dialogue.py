"""Dialogue that opens with a dash, and the narrator's words within speech."""

import numpy as np

from explorer.algorithms.arrays import Ints, Mask, run_bounds
from explorer.algorithms.strings import matches
from explorer.corpus.index import Index
from explorer.corpus.parts.quotation_marks import Surroundings, positions_of

# Where a dash also stands for “is”, one that brings in the narrator comes after punctuation.
_AFTER_PUNCTUATION = ("ru", "uk", "be", "bg", "ro", "el", "tr", "lt", "lv", "sr", "hr", "vi")
_AFTER_ANYTHING = ("es", "pt", "ca", "gl", "it", "pl", "hu")
_NEVER_INSIDE = ("fr", "sv", "no", "nb", "nn", "fi", "da")
_DASH = r"^(?:[–—―]+|-{1,3})$"
_STOP = r"^(?:[.!?…]+|[:»”\")])$"
_PUNCTUATION = r"^(?:[.!?…]+|[,;:»”\"])$"
_SAID = (
    r"^(?:di[ts]|disai[ts]|dirent|fi[ts]|repri[ts]|reprenait|répondi[ts]|répondait|reparti[ts]|"
    r"interrompi[ts]|poursuivi[ts]|(?:demand|ajout|continu|répliqu|murmur|(?:s['’])?écri|cri|pens|"
    r"répét|balbuti|soupir|observ|déclar|ripost|hurl|insist|exclam|grommel|interroge|songe)"
    r"(?:a|ai|ait|èrent))(?:-.*)?$"
)
_PRONOUN = r"^(?:lui|leur|me|se|nous|[ms]['’])$"


def dash_words(index: Index) -> Mask:
    """Which words of the vocabulary may open speech in the corpus's language."""
    is_used = index.language in (*_AFTER_PUNCTUATION, *_AFTER_ANYTHING, *_NEVER_INSIDE)
    return matches(index.words, _DASH) if is_used else np.zeros(len(index.words), bool)


def dashed_speech(index: Index, paragraphs: Ints) -> tuple[Ints, Ints]:
    """From a dash that opens a line. Later dashes leave and resume the speech by turns."""
    dashes = positions_of(index, dash_words(index))
    around = Surroundings(index, paragraphs, dashes, dashes + 1)
    ends, before_small = paragraphs[around.paragraph + 1], around.precede(r"^\p{Ll}")
    # An item of a list starts with a small letter, or is no sentence.
    is_sentence = matches(index.words, _PUNCTUATION)[index.tokens[ends - 1]]
    starts = around.is_first | (around.start_lines & around.follow(_STOP))
    starts &= ~before_small & ~around.is_last & (is_sentence | ~around.are("^-$"))
    turns = around.follow(_PUNCTUATION) & (index.language not in _NEVER_INSIDE)
    if index.language in _AFTER_ANYTHING:
        turns |= around.space_before | around.space_after | around.precede(_PUNCTUATION)
    kept = starts | turns
    dashes, starts, ends = dashes[kept], starts[kept], ends[kept]
    runs = run_bounds(np.cumsum(starts) << 32 | around.paragraph[kept])
    heads = np.repeat(runs[:-1], np.diff(runs))
    speaks = starts[heads] & ((np.arange(len(dashes)) - heads) % 2 == 0)
    return dashes[speaks], np.minimum(ends, np.append(dashes[1:], len(index.tokens)))[speaks]


def narrators_clauses(index: Index) -> tuple[Ints, Ints]:
    """French leaves “dit-il” inside the marks. Such a clause ends at the next punctuation."""
    words, tokens = index.words, index.tokens
    verbs = positions_of(index, matches(words, _SAID) & (index.language == "fr"))
    if not len(verbs):
        return verbs, verbs
    starts = verbs - matches(words, _PRONOUN)[tokens[verbs - 1]]
    starts = starts[matches(words, r"^(?:,|[!?…]+|\.{3})$")[tokens[starts - 1]] & (starts > 0)]
    stops = np.append(positions_of(index, matches(words, r"^[,;:.!?…]+$")), len(tokens) - 1)
    return starts, stops[np.searchsorted(stops, starts)] + 1
