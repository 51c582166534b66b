"""Making several documents of one."""

import re
from collections.abc import Sequence
from itertools import pairwise, repeat

import numpy as np

from explorer.algorithms.strings import character_offsets
from explorer.corpus.annotation import Annotation
from explorer.corpus.identification import detect_language
from explorer.corpus.languages import DEFAULT_LANGUAGE, abbreviations
from explorer.corpus.options import ImportOptions
from explorer.corpus.parts.stored import Part
from explorer.corpus.patterns import UserPattern
from explorer.corpus.scanner import scan_words
from explorer.corpus.sentences import find_breaks
from explorer.formats.preparing.batch import Batch
from explorer.formats.preparing.editing import Span, parts_of_pieces

_BLANK_LINE = re.compile(r"\n[ \t\r]*\n")
_VISIBLE = re.compile(r"\S")
_SAMPLE = 2000


def _sentences_of(text: str, whole: Annotation) -> list[tuple[str, Annotation]]:
    data, parts = text.encode(), []
    for first, last in pairwise([*whole.sentences.tolist(), len(whole.starts)]):
        starts, ends = whole.starts[first:last], whole.ends[first:last]
        layers = {name: values[first:last] for name, values in whole.layers.items()}
        part = Annotation(starts - starts[0], ends - starts[0], np.zeros(1, int), layers)
        parts.append((data[starts[0] : ends[-1]].decode(), part))
    return parts or [(text, whole)]


def _spans(text: str, pieces: list[str], whole: Annotation | None) -> list[Span]:
    """Where the pieces lie in the text. Unless it is annotated, only space is between them."""
    if whole is not None and len(whole.sentences):
        offsets = character_offsets(np.frombuffer(text.encode(), np.uint8))
        starts = np.searchsorted(offsets, whole.starts[whole.sentences]).tolist()
        return [(start, start + len(piece)) for start, piece in zip(starts, pieces, strict=True)]
    spans, end = [], 0
    for piece in pieces:
        start = found.start() if (found := _VISIBLE.search(text, end)) else end
        spans.append((start, end := start + len(piece)))
    return spans


class Splitter:
    """Splits a batch's documents in place, by sentence, paragraph, length or pattern."""

    def __init__(self, options: ImportOptions) -> None:
        self._options, self._language = options, options.language
        self._pattern = UserPattern(options.split_pattern, "pattern to split at")

    def _sentences(self, text: str) -> list[str]:
        data = text.encode(errors="replace")
        breaks = find_breaks(data, scan_words(data), by_lines=self._options.sentences == "lines")
        starts = breaks.settle(abbreviations(self._language or DEFAULT_LANGUAGE)).tolist()
        return [data[a:b].decode() for a, b in pairwise([0, *starts[1:], len(data)])]

    def _pieces(self, text: str) -> list[str]:
        match self._options.split:
            case "sentence":
                return self._sentences(text)
            case "paragraph":
                # A text with no blank line has a paragraph on each line.
                return (
                    _BLANK_LINE.split(text)
                    if _BLANK_LINE.search(text.strip())
                    else text.split("\n")
                )
            case "length":
                return re.findall(rf"\S+(?:\s+\S+){{0,{self._options.split_length - 1}}}", text)
        starts = [found.start() for found in self._pattern.find_all(text)]
        return [text[a:b] for a, b in pairwise([0, *starts, len(text)])]

    def parts_of(self, text: str) -> list[str]:
        """The parts of a text that is not annotated, of which there is at least one."""
        return list(filter(None, map(str.strip, self._pieces(text)))) or [""]

    def split(self, batch: Batch) -> None:
        """Replace each document with its pieces; annotated text splits only by sentence."""
        if batch.annotations is not None and self._options.split != "sentence":
            batch.notes.append("Annotated text is split only into sentences, so it is left whole.")
            return
        if self._options.split == "sentence" and not self._language:
            self._language = detect_language([text[:_SAMPLE] for text in batch.texts[:12]]) or ""
        if batch.annotations is None:
            texts, annotations = list(map(self.parts_of, batch.texts)), None
        else:
            pairs = list(map(_sentences_of, batch.texts, batch.annotations))
            texts = [[text for text, _ in each] for each in pairs]
            annotations = [annotation for each in pairs for _, annotation in each]
        parts: list[Sequence[Part]] = []
        wholes = zip(
            batch.parts or (), batch.texts, texts, batch.annotations or repeat(None), strict=False
        )
        for own, text, pieces, whole in wholes:
            parts += (
                parts_of_pieces(own, _spans(text, pieces, whole)) if own else [()] * len(pieces)
            )
        batch.take([place for place, each in enumerate(texts) for _ in each])
        batch.texts, batch.annotations = [text for each in texts for text in each], annotations
        batch.parts = parts or None
        batch.pieces = [number + 1 for each in texts for number in range(len(each))]
