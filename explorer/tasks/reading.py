"""What the reader shows: one page of a document."""

import re
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from explorer.algorithms.arrays import Ints
from explorer.analyses.base import Context, Highlighting, Request
from explorer.analyses.concordance import Concordance
from explorer.corpus.index import Index
from explorer.corpus.subcorpus import Subcorpus
from explorer.project.snapshots import CorpusRef, snapshot
from explorer.tasks.base import Task

# Laying out more text at once would stall the window.
PAGE_TOKENS = 1500
_LONGEST_PAGE = 40_000
_NARROWEST_PROSE = 56  # lines of verse are shorter
_LINE = re.compile(rb"([ \t]*)((?:[^\n]*[^\s])?)[ \t\r]*(?:\n|$)")


@dataclass(frozen=True)
class ReaderPage:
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
    place: int | None  # of the token in focus
    highlighting: Highlighting | None  # for the `tokens`
    tokens: list[tuple[int, int]]


def _wrapped_breaks(data: bytes) -> list[tuple[int, int]]:
    """In prose that was wrapped at a fixed width, the breaks that are no end of a paragraph."""
    lines = [line for line in _LINE.finditer(data) if line[2]]
    lengths = np.array([len(line[2].decode()) for line in lines])
    if len(lines) < 3 or not _NARROWEST_PROSE <= (width := np.percentile(lengths, 75)) <= 100:
        return []
    indent = min(len(line[1]) for line in lines[1:])
    return [
        (line.end(2), following.start(2))
        for (line, following), length in zip(pairwise(lines), lengths, strict=False)
        if following.start() == line.end()
        and len(following[1]) <= indent
        and not line[2].isupper()
        and (length > 0.7 * width or following[2][:1].islower())
    ]


def _flowed(data: bytes, offsets: Ints) -> tuple[str, Ints]:
    """The text for a narrow reader, and byte offsets as UTF-16 offsets in it."""
    values = np.frombuffer(data, np.uint8).copy()
    kept = np.ones(len(values), bool)
    kept[:-1] = (values[:-1] != 13) | (values[1:] != 10)  # Qt makes one break of CR LF
    for start, end in _wrapped_breaks(data):
        values[start], kept[start], kept[start + 1 : end] = 32, True, False
    units = (((values & 0xC0) != 0x80).astype(np.int64) + (values >= 0xF0)) * kept
    places = np.append(0, np.cumsum(units))[offsets.clip(0, len(values))]
    return values[kept].tobytes().decode(), places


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
    highlighted_by: Request | None = None
    may_train: bool = False

    @property
    def is_quick(self) -> bool:
        return not self.may_train

    def _highlighting(self, places: Ints, context: Context) -> Highlighting | None:
        request = self.highlighted_by
        whole = request and request.analysis.highlighting(
            request.subcorpus(context), self.document, context
        )
        if not whole:
            return None
        groups = None if whole.groups is None else whole.groups[places]
        return whole._replace(strengths=whole.strengths[places], groups=groups)

    def run(self, context: Context) -> ReaderPage:
        corpus, rows = snapshot(self.ref), np.array([self.document])
        index = corpus.index
        starts = _page_starts(index, self.document)
        number = min(self.number, len(starts) - 1)
        if self.position is not None:
            number = int(np.searchsorted(starts, self.position, side="right")) - 1
        first, last = index.text_ranges(rows)
        start, end = np.concatenate([first, index.starts_of(starts[1:]), last])[number : number + 2]
        text = index.text[start : min(end, start + _LONGEST_PAGE)].tobytes().decode(errors="ignore")
        hits, _ = (self.marking or Concordance()).search.matches(Subcorpus(corpus, rows), context)
        ranges = np.stack([index.starts_of(hits.starts), index.ends_of(hits.ends - 1)], axis=1)
        on_page = (ranges[:, 1] > start) & (ranges[:, 0] < end)
        data = text.encode()
        first_token, last_token = np.searchsorted(
            index.token_starts, np.array([start, start + len(data)], index.token_starts.dtype)
        )
        positions = np.arange(first_token, last_token)
        own = np.stack([index.starts_of(positions), index.ends_of(positions)], axis=1)
        text, places = _flowed(data, np.concatenate([ranges[on_page], own]) - start)
        every = [(a, b) for a, b in places.tolist()]
        marks, tokens = every[: on_page.sum()], every[on_page.sum() :]
        highlighting = self._highlighting(positions - index.token_bounds[self.document], context)
        current = np.flatnonzero(hits.starts[on_page] == self.position)
        return ReaderPage(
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
            tokens[self.position - first_token][0]
            if self.position is not None and first_token <= self.position < last_token
            else None,
            highlighting,
            tokens if highlighting else [],
        )
