"""Quoted speech, found by its quotation marks."""

import numpy as np

from explorer.algorithms.arrays import Ints
from explorer.algorithms.strings import among
from explorer.corpus.index import Index


def may_have_quotations(index: Index) -> bool:
    """Whether the corpus has a quotation mark at all, which is quick to tell."""
    return bool(among(index.words, "“").any())


def find_quotations(index: Index, paragraphs: Ints) -> tuple[Ints, Ints]:
    """Ranges of tokens in text order, with their marks. None overlap or leave their paragraph."""
    starts, ends = (np.flatnonzero(among(index.words, mark)[index.tokens]) for mark in "“”")
    ends = np.append(ends, len(index.tokens))[np.searchsorted(ends, starts)] + 1
    ends = np.minimum(ends, paragraphs[np.searchsorted(paragraphs, starts, "right")])
    outer = np.append(True, starts[1:] >= ends[:-1])[: len(starts)]
    return starts[outer], ends[outer]
