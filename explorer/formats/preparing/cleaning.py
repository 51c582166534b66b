"""Taking out of a text what its author did not write."""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import count, pairwise

import numpy as np

from explorer.algorithms.arrays import Ints, bounds_of
from explorer.corpus.parts.stored import ASIDE, SEVERAL, Part
from explorer.corpus.patterns import UserPattern
from explorer.formats.preparing.editing import Span, parts_without_spans, without_spans

_HEADER_BLOCK = re.compile(r"\s*(?:From .*\n)?(?:[A-Za-z][\w-]*:.*\n(?:[ \t]+\S.*\n)*)+")
_KNOWN_HEADER = re.compile(r"^(?:From|To|Subject|Date|Sent|Message-ID|Newsgroups):", re.I | re.M)
_FORWARDED = re.compile(
    r"^(?:-{2,} ?(?:Original Message|Ursprüngliche Nachricht|Message d'origine) ?-{2,}"
    r"|From: .*\n(?:Sent|Date): .*\nTo: )",
    re.I | re.M,
)
_QUOTE = re.compile(r"[ \t]*\|?>")
_ATTRIBUTION = re.compile(r"(?:wrote|writes|schrieb.{0,80}|a écrit ?|escribió|ha scritto):\s*$")
_URL = re.compile(r"""\b(?:https?://|ftp://|www\.)[^\s<>"]*[^\s<>".,;:!?)\]'’”]""", re.I)
_MARKER = r"^[ \t]*\*{{3}} ?{} OF (?:TH(?:E|IS) )?PROJECT GUTENBERG[^*]{{0,300}}\*{{3}}"
_BOOK_START = re.compile(_MARKER.format("START") + r"|^\*END\*.{0,20}SMALL PRINT.*", re.I | re.M)
_BOOK_END = re.compile(_MARKER.format("END") + r"|^End of (?:the )?Project Gutenberg", re.I | re.M)
_RETURN = re.compile(r"\r(?=\n)")
_LINE = re.compile(r".*\n|.+")
_NOT_WRITTEN = ("number", "volume")
_TIMES = ("date", "time", "seconds")


def _mail_spans(text: str) -> list[Span]:
    """An e-mail's headers, quoted lines, their attributions and forwarded mail."""
    block = _HEADER_BLOCK.match(text)
    start = block.end() if block and _KNOWN_HEADER.search(block[0]) else 0
    end = earlier.start() if (earlier := _FORWARDED.search(text, start)) else len(text)
    kept: list[Span] = []
    for line in _LINE.finditer(text, start, end):
        if not _QUOTE.match(line[0]):
            kept.append(line.span())
            continue
        while kept and not text[slice(*kept[-1])].strip():
            kept.pop()
        if kept and _ATTRIBUTION.search(text[slice(*kept[-1])]):
            kept.pop()
        kept.append((line.end() - line[0].endswith("\n"), line.end()))
    gaps = pairwise([(0, 0), *kept, (len(text), 0)])
    return [(a, b) for (_, a), (b, _) in gaps if a < b]


def _margins(text: str) -> list[Span]:
    start = len(text) - len(text.lstrip())
    return [(0, start), (max(start, len(text.rstrip())), len(text))]


def _book_header(text: str) -> list[Span]:
    start = _BOOK_START.search(text)
    return [(0, len(text) - len(text[start.end() :].lstrip()))] if start else []


def end_of_book(text: str) -> int:
    """Where a book ends, before Project Gutenberg's closing licence if it has that."""
    end = _BOOK_END.search(text) if "Gutenberg" in text or "GUTENBERG" in text else None
    return len(text[: end.start()].rstrip()) if end else len(text)


def _matches(pattern: re.Pattern[str]) -> Callable[[str], list[Span]]:
    return lambda text: [found.span() for found in pattern.finditer(text)]


# Each step gives the ranges to take out of what the step before it left.
CLEANING: dict[str, list[Callable[[str], list[Span]]]] = {
    "gutenberg": [_book_header, lambda text: [(end_of_book(text), len(text))]],
    "mail": [_matches(_RETURN), _mail_spans, _margins],
    "urls": [_matches(_URL)],
}


def cleaned(
    text: str, parts: Sequence[Part], steps: Iterable[Callable[[str], list[Span]]]
) -> tuple[str, Sequence[Part]]:
    """The text without the ranges that each step finds, and its parts as they then lie."""
    for step in steps:
        if spans := step(text):
            text, parts = without_spans(text, spans), parts_without_spans(parts, spans)
    return text, parts


class Removal:
    """The user's patterns, each taken out in turn."""

    def __init__(self, patterns: Iterable[str], *, ignore_case: bool = False) -> None:
        self.patterns = [
            UserPattern(pattern, "pattern to remove", ignore_case=ignore_case)
            for pattern in patterns
        ]
        self._speakers: dict[str, str] = {}  # each one's name, and what is left of it
        self._taken: set[str] = set()

    def __bool__(self) -> bool:
        return bool(self.patterns)

    def applied_to(self, text: str) -> str:
        """The text with every pattern's matches removed, in the patterns' order."""
        for pattern in self.patterns:
            text = pattern.removed_from(text)
        return text

    def applied_with(self, text: str, parts: Sequence[Part]) -> tuple[str, Sequence[Part]]:
        """The same, with the parts as they then lie."""
        if not parts:
            return self.applied_to(text), parts
        return cleaned(text, parts, [pattern.spans for pattern in self.patterns])

    def _speaker(self, name: str) -> str:
        """Speakers who lose their names, or what told them apart, are numbered instead."""
        if name not in self._speakers:
            left = self.applied_to(name)
            if left != name:
                left = " ".join(left.split())
                if left in self._taken or not any(map(str.isalnum, left)):
                    numbered = (f"Speaker {n}" for n in count(len(self._speakers) + 1))
                    left = next(each for each in numbered if each not in self._taken)
            self._speakers[name] = left
            self._taken.add(left)
        return self._speakers[name]

    def _value(self, name: str, value: str) -> str:
        if name in _NOT_WRITTEN or not value:
            return value
        if name == "speaker":
            return SEVERAL.join(map(self._speaker, value.split(SEVERAL)))
        left = SEVERAL.join(
            filter(None, (self.applied_to(v).strip() for v in value.split(SEVERAL)))
        )
        return "" if name in _TIMES and left != value else left

    def applied_to_attributes(self, parts: Sequence[Part]) -> list[Part]:
        """The parts without the matches in their speakers' names, titles and other attributes."""
        names = {p.attributes.get("speaker", "") for p in parts} - self._speakers.keys()
        self._taken.update(name for name in names if self.applied_to(name) == name)
        return [
            part
            if part.kind == ASIDE
            else part._replace(
                attributes={n: self._value(n, v) for n, v in part.attributes.items()}
            )
            for part in parts
        ]

    def moved(self, text: str, offsets: Ints) -> Ints:
        """Where offsets in the text's UTF-8 lie once the matches are taken out."""
        for pattern in self.patterns:
            kept = np.ones(len(data := np.frombuffer(text.encode(), np.uint8)), bool)
            byte_of = np.append(np.flatnonzero((data & 0xC0) != 0x80), len(data))
            for start, end in pattern.spans(text):
                kept[byte_of[start] : byte_of[end]] = False
            text, offsets = data[kept].tobytes().decode(), bounds_of(kept.astype(np.int64))[offsets]
        return offsets
