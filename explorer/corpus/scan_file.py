"""Tokens and sentences of a whole text file, found shard by shard on every core."""

import re
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from explorer.algorithms.arrays import Ints, Mask, segment_of
from explorer.algorithms.strings import Strings, encoded
from explorer.corpus.annotation import GivenTokens
from explorer.corpus.languages import abbreviations
from explorer.corpus.multiwords import with_words
from explorer.corpus.parts.stored import without_asides
from explorer.corpus.scanner import ScannedTokens, scan_words
from explorer.corpus.sentences import Breaks, find_breaks
from explorer.corpus.tokenizers import Tokenizer

SHARD_BYTES = 1 << 20
# A cut inside a document is scanned with this much on either side, which no sentence rule exceeds.
_MARGIN = 1024
_END_OF_WORD = re.compile(rb"(?<=\S)\s")


class TextShard(NamedTuple):
    """`starts` are offsets in the file. `breaks` hold tokens' numbers, or -1 if in a margin."""

    starts: Ints
    ids: Ints
    vocabulary: Strings
    breaks: Breaks
    document_tokens: Ints


@dataclass(frozen=True)
class FileScanner:
    """Cuts an index's text file into byte ranges, and finds the tokens and sentences of each."""

    path: Path
    text_bounds: Ints
    tokenizer: Tokenizer
    by_lines: bool
    given: GivenTokens | None
    asides: tuple[Ints, Ints]
    part_edges: Ints  # at which a sentence must start

    def read(self, start: int, stop: int) -> bytes:
        """The bytes of the text file from `start` up to `stop`, with spaces for the asides."""
        # Reading, unlike mapping, leaves the pages out of the process's memory.
        with self.path.open("rb") as file:
            file.seek(start)
            return without_asides(file.read(stop - start), start, self.asides)

    def _cut_after(self, offset: int) -> int:
        """The next document's start or, if that is far off, the next end of a word."""
        bounds = self.text_bounds
        document = int(bounds.take(np.searchsorted(bounds, offset), mode="clip"))
        if (
            self.given
            or self.tokenizer.needs_whole_documents
            or document - offset < SHARD_BYTES // 4
        ):
            return document
        for start in range(offset, document, _MARGIN):
            if found := _END_OF_WORD.search(self.read(start, min(start + _MARGIN + 1, document))):
                return start + found.start()
        return document

    def ranges(self) -> list[tuple[int, int]]:
        """Consecutive byte ranges of about a shard's size that cover the whole file."""
        cuts = [0]
        while cuts[-1] < self.text_bounds[-1]:
            cuts.append(self._cut_after(cuts[-1] + SHARD_BYTES))
        return list(pairwise(cuts))

    def _with_margins(self, start: int, stop: int) -> tuple[int, bytes]:
        before, after = (0 if cut in self.text_bounds else _MARGIN for cut in (start, stop))
        origin = max(start - before, 0)
        text = self.read(origin, stop + after)
        if before or after:
            # A margin may start or end inside a character.
            skipped = len(text) - len(text.lstrip(bytes(range(0x80, 0xC0))))
            return origin + skipped, text[skipped:].decode(errors="ignore").encode()
        return origin, text

    def _overruled(
        self, given: GivenTokens, origin: int, text: bytes, tokens: ScannedTokens, breaks: Breaks
    ) -> tuple[ScannedTokens, Breaks]:
        """In annotated documents, the source's tokens and sentences replace those found."""

        def is_free(offsets: Ints) -> Mask:
            return ~given.documents[segment_of(self.text_bounds, offsets + origin)]

        def inside(offsets: Ints) -> slice:
            return slice(*np.searchsorted(offsets, [origin, origin + len(text)]))

        own, free = inside(given.starts), is_free(tokens.starts)
        starts = np.sort(np.append(tokens.starts[free], given.starts[own] - origin))
        ends = np.sort(np.append(tokens.ends[free], given.ends[own] - origin))
        breaks = breaks.moved(lambda offsets: np.where(is_free(offsets), offsets, -1))
        certain = np.append(breaks.certain, given.sentences[inside(given.sentences)] - origin)
        places, words = given.unspelled
        tokens = ScannedTokens.at(text, starts, ends)
        tokens = with_words(tokens, places[inside(places)] - origin, words[inside(places)])
        return tokens, replace(breaks, certain=certain)

    def scan(self, start: int, stop: int, language: str) -> TextShard:
        """The tokens that start in a range, and the places where sentences may start."""
        origin, text = self._with_margins(start, stop)
        tokens = scan_words(text, language)
        breaks = find_breaks(text, tokens, by_lines=self.by_lines)
        edges = self.part_edges[slice(*np.searchsorted(self.part_edges, [start, stop]))]
        breaks = replace(breaks, certain=np.append(breaks.certain, edges - origin))
        documents = self.text_bounds[slice(*np.searchsorted(self.text_bounds, [start, stop]))]
        if self.tokenizer.name != "default":
            sentences = breaks.settle(abbreviations(language))
            tokens = self.tokenizer.scan(text, documents - origin, sentences)
        if self.given is not None:
            tokens, breaks = self._overruled(self.given, origin, text, tokens, breaks)
        tokens = _keep(
            tokens, slice(*np.searchsorted(tokens.starts, [start - origin, stop - origin]))
        )

        def token_at(offsets: Ints) -> Ints:
            inside = (offsets >= start - origin) & (offsets < stop - origin)
            return np.where(inside, np.searchsorted(tokens.starts, offsets), -1)

        return TextShard(
            tokens.starts + origin,
            tokens.ids,
            tokens.vocabulary,
            breaks.moved(token_at),
            token_at(documents - origin),
        )


def _keep(tokens: ScannedTokens, kept: slice) -> ScannedTokens:
    """Some of the tokens, with a vocabulary free of the words that a margin cut in half."""
    if kept.stop - kept.start == len(tokens.ids):
        return tokens
    ids, used = encoded(pa.array(tokens.ids[kept]))
    return ScannedTokens(tokens.starts[kept], tokens.ends[kept], ids, tokens.vocabulary.take(used))
