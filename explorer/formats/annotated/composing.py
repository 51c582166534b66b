"""Building documents from sentences of tokens, so that each token is a range of the text."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import pyarrow.compute as pc

from explorer.algorithms.arrays import Ints
from explorer.algorithms.strings import as_numpy, character_offsets, strings
from explorer.corpus.annotation import RESERVED, Annotation
from explorer.corpus.multiwords import MULTIWORD, UNSPELLED, multiwords_in, unspelled_value
from explorer.corpus.parts.stored import Part
from explorer.formats.contents import Cell, Contents, Unreadable

_ESCAPES = {"\\": "\\\\", " ": "\\s", "\t": "\\t", "\r": "\\r", "\n": "\\n", "|": "\\p"}
_UNESCAPES = {escape: character for character, escape in _ESCAPES.items()}


def escaped(text: str) -> str:
    """With no space or bar in it, as Universal Dependencies writes SpacesAfter."""
    return re.sub(r"[\s\\|\x00-\x1f]", lambda c: _ESCAPES.get(c[0]) or f"\\u{ord(c[0]):04X}", text)


def _character(escape: re.Match[str]) -> str:
    return chr(int(escape[1], 16)) if escape[1] else _UNESCAPES.get(escape[0], escape[0])


def unescaped(text: str) -> str:
    """The reverse of `escaped`; an escape that is not known is left as it is."""
    return re.sub(r"\\u(?!D[89A-F])([0-9A-F]{4})|\\.", _character, text, flags=re.IGNORECASE)


@dataclass
class AnnotatedContents(Contents):
    """A file's documents, each with the tokens, sentences and layers that the file gave."""

    annotations: list[Annotation] = field(default_factory=list)


def _byte_lengths(texts: list[str]) -> Ints:
    return as_numpy(pc.binary_length(strings(texts)))


@dataclass
class Span:
    """A part, by its tokens from `first` up to `last`. One with none may `trail` those before."""

    kind: str
    first: int
    last: int
    attributes: dict[str, str]
    trails: bool = False
    characters: tuple[int, int] | None = None  # where its edges are not those of its tokens


def _parts(spans: list[Span], text: str, annotation: Annotation) -> list[Part]:
    if not spans:
        return []
    offsets = character_offsets(np.frombuffer(text.encode(), np.uint8))
    starts = np.append(np.searchsorted(offsets, annotation.starts), len(text))
    ends = np.append(0, np.searchsorted(offsets, annotation.ends))
    parts = []
    for span in spans:
        start, end = int(starts[span.first]), int(ends[span.last])
        if span.characters:
            start, end = sorted(min(edge, len(text)) for edge in span.characters)
        elif span.first == span.last:
            start = end = end if span.trails else start
        parts.append(Part(span.kind, start, end, span.attributes))
    return parts


@dataclass
class Draft:
    """One document. `gaps` hold what follows each token, and `lead` what precedes the first."""

    fields: dict[str, Cell] = field(default_factory=dict)
    lead: str = ""
    words: list[str] = field(default_factory=list)
    gaps: list[str | None] = field(default_factory=list)
    sentences: list[int] = field(default_factory=list)
    layers: dict[str, list[str]] = field(default_factory=dict)
    spans: list[Span] = field(default_factory=list)

    def add_sentence(
        self,
        words: Sequence[str],
        layers: Mapping[str, Sequence[str]],
        gaps: Sequence[str | None] = (),
    ) -> None:
        """A gap of None is a space, or nothing at the document's end."""
        if not words:
            return
        if "" in words:
            raise Unreadable(f"the sentence “{' '.join(words)[:60]}” has an empty token")
        for name, values in layers.items():
            column = self.layers.setdefault(name, [])
            column += [""] * (len(self.words) - len(column))
            column += values
        self.sentences.append(len(self.words))
        self.words += words
        self.gaps += gaps or [None] * len(words)

    def end_paragraph(self) -> None:
        """Put a blank line after the last token, unless its gap is already set."""
        if self.gaps and self.gaps[-1] is None:
            self.gaps[-1] = "\n\n"

    def compose(self) -> tuple[str, Annotation]:
        """Join the tokens into a text, and return it with their byte offsets and layers."""
        gaps = [" " if gap is None else gap for gap in self.gaps]
        if gaps and self.gaps[-1] is None:
            gaps[-1] = ""
        spellings, unspelled = self._spellings(gaps)
        pieces = [""] * (2 * len(gaps))
        pieces[0::2], pieces[1::2] = spellings, gaps
        lengths = _byte_lengths(pieces)
        ends = np.cumsum(lengths)[0::2] + len(self.lead.encode())
        starts = ends - lengths[0::2]
        layers = {
            f"{name}_" if name in RESERVED else name: strings(v + [""] * (len(gaps) - len(v)))
            for name, v in self.layers.items()
            if any(v)
        }
        if unspelled:
            values = [""] * len(gaps)
            for own in unspelled:
                starts[own] = starts[own.start]
                size = ends[own.start] - starts[own.start]
                values[own] = [unspelled_value(size, word) for word in self.words[own]]
            layers[UNSPELLED] = strings(values)
        annotation = Annotation(starts, ends, np.array(self.sentences, int), layers)
        return self.lead + "".join(pieces), annotation

    def _spellings(self, gaps: list[str]) -> tuple[list[str], list[slice]]:
        """Each token's text, and the multiword tokens whose words are not in their spelling.

        The gaps inside all multiword tokens are closed.
        """
        spellings, unspelled = list(self.words), []
        for own, form in multiwords_in(self.layers.get(MULTIWORD, []), len(gaps)):
            inner = [""] * (own.stop - own.start - 1)
            gaps[own.start : own.stop - 1] = inner
            if "".join(self.words[own]) != form:
                spellings[own] = [form, *inner]
                unspelled.append(own)
        return spellings, unspelled


def contents_of(drafts: list[Draft], notes: Sequence[str] = ()) -> AnnotatedContents:
    """The drafts of one file composed into texts, with their fields and annotations."""
    composed = [draft.compose() for draft in drafts]
    names = list(dict.fromkeys(name for draft in drafts for name in draft.fields))
    parts = [_parts(draft.spans, *own) for draft, own in zip(drafts, composed, strict=True)]
    return AnnotatedContents(
        [text for text, _ in composed],
        {name: [draft.fields.get(name) for draft in drafts] for name in names},
        rows=None if len(drafts) == 1 else list(range(1, len(drafts) + 1)),
        notes=list(notes),
        parts=list(parts) if any(parts) else None,
        annotations=[annotation for _, annotation in composed],
    )


def column_names(given: str, width: int, usual: Sequence[str]) -> list[str]:
    """The user's names for a file's columns, or else the usual ones, or else numbers."""
    names = [name.strip() for name in given.split(",")] if given else list(usual)
    if "word" not in names or len(set(names)) < len(names):
        raise Unreadable(f"the columns {','.join(names)} must differ, and one must be word")
    if given and width and len(names) > width:
        raise Unreadable(f"it has {width} columns, but {len(names)} were named: {given}")
    return names[: width or None] + [f"column{n}" for n in range(len(names) + 1, width + 1)]


def by_column(rows: Sequence[Sequence[str]], names: Sequence[str]) -> dict[str, list[str]]:
    """Short rows are padded, and _ is no value except as a word."""
    columns = {
        name: [row[place] if place < len(row) else "" for row in rows]
        for place, name in enumerate(names)
    }
    return {
        name: values if name == "word" else ["" if value == "_" else value for value in values]
        for name, values in columns.items()
    }
