"""What the reader shows: one page of a document."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from explorer.algorithms.arrays import Bytes, Ints
from explorer.analyses.base import Context
from explorer.analyses.concordance import Concordance
from explorer.corpus.index import Index
from explorer.corpus.input import Input
from explorer.project.work import CorpusRef, snapshot
from explorer.tasks.base import Task

# Laying out more text at once would stall the window.
PAGE_TOKENS = 1500
_LONGEST_PAGE = 40_000


@dataclass(frozen=True)
class Page:
    """`marks` and `current` are ranges of `text` in UTF-16 units, as Qt counts."""

    document: int
    id: str
    fields: dict[str, Any]
    words: int
    number: int
    pages: int
    text: str
    left_out: int
    marks: list[tuple[int, int]]
    current: tuple[int, int] | None
    hits: list[int]


def _utf16_offsets(data: Bytes, offsets: Ints) -> Ints:
    units = ((data & 0xC0) != 0x80).astype(np.int64) + (data >= 0xF0)
    return np.append(0, np.cumsum(units))[offsets.clip(0, len(data))]


def _page_starts(index: Index, document: int) -> Ints:
    """Token positions. A page starts with a sentence, unless the sentence is longer than it."""
    first, last = index.token_bounds[document : document + 2]
    targets = np.arange(first, max(last - PAGE_TOKENS // 2, first + 1), PAGE_TOKENS)
    sentences = index.sentence_bounds[np.searchsorted(index.sentence_bounds, targets)]
    return np.where(sentences - targets < PAGE_TOKENS // 4, sentences, targets)


@dataclass(frozen=True)
class ReadPage(Task):
    """The page that holds a token position, or else the page with a number."""

    ref: CorpusRef
    document: int
    position: int | None = None
    number: int = 0
    marking: Concordance | None = None

    def run(self, context: Context) -> Page:
        corpus, rows = snapshot(self.ref), np.array([self.document])
        index = corpus.index
        starts = _page_starts(index, self.document)
        number = min(self.number, len(starts) - 1)
        if self.position is not None:
            number = int(np.searchsorted(starts, self.position, side="right")) - 1
        first, last = index.text_ranges(rows)
        start, end = np.concatenate([first, index.starts_of(starts[1:]), last])[number : number + 2]
        text = index.text[start : min(end, start + _LONGEST_PAGE)].tobytes().decode(errors="ignore")
        hits, _ = (self.marking or Concordance()).hits(Input(corpus, rows), context)
        ranges = np.stack([index.starts_of(hits.starts), index.ends_of(hits.ends - 1)], axis=1)
        on_page = (ranges[:, 1] > start) & (ranges[:, 0] < end)
        # Qt makes one break of CR LF, which would shift every later mark.
        data = np.frombuffer((text := text.replace("\r\n", " \n")).encode(), np.uint8)
        marks = [(a, b) for a, b in _utf16_offsets(data, ranges[on_page] - start).tolist()]
        current = np.flatnonzero(hits.starts[on_page] == self.position)
        return Page(
            self.document,
            index.metadata.ids[self.document].as_py(),
            {field.name: field.values[self.document].as_py() for field in corpus.fields()},
            int(index.word_counts[self.document]),
            number,
            len(starts),
            text,
            int(end - start - len(data)),
            marks,
            marks[current[0]] if len(current) else None,
            hits.starts.tolist(),
        )
