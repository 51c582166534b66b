"""Taking out of a text what its author did not write."""

import re
from collections.abc import Callable, Iterable

import numpy as np

from explorer.algorithms.arrays import Ints, bounds_of
from explorer.corpus.patterns import UserPattern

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
_LICENCE_LENGTH = 20_000
_BOOK_START = re.compile(_MARKER.format("START") + r"|^\*END\*.{0,20}SMALL PRINT.*", re.I | re.M)
_BOOK_END = re.compile(_MARKER.format("END") + r"|^End of (?:the )?Project Gutenberg", re.I | re.M)


def without_mail(text: str) -> str:
    """An e-mail's text without headers, quoted lines, their attributions or forwarded mail."""
    text = text.replace("\r\n", "\n")
    if (block := _HEADER_BLOCK.match(text)) and _KNOWN_HEADER.search(block[0]):
        text = text[block.end() :]
    if earlier := _FORWARDED.search(text):
        text = text[: earlier.start()]
    kept: list[str] = []
    for line in text.split("\n"):
        if not _QUOTE.match(line):
            kept.append(line)
            continue
        while kept and not kept[-1].strip():
            kept.pop()
        if kept and _ATTRIBUTION.search(kept[-1]):
            kept.pop()
        kept.append("")
    return "\n".join(kept).strip()


def has_gutenberg_licence(text: str) -> bool:
    """Whether `without_gutenberg` would take anything out."""
    return "Gutenberg" in text[-_LICENCE_LENGTH:] and without_gutenberg(text) != text


def without_gutenberg(text: str) -> str:
    """A book without Project Gutenberg's header and closing licence, where it has them."""
    if start := _BOOK_START.search(text):
        text = text[start.end() :].lstrip()
    return text[: end.start()].rstrip() if (end := _BOOK_END.search(text)) else text


CLEANING: dict[str, Callable[[str], str]] = {
    "gutenberg": without_gutenberg,
    "mail": without_mail,
    "urls": lambda text: _URL.sub("", text),
}


class Removal:
    """The user's patterns, each taken out in turn."""

    def __init__(self, patterns: Iterable[str], *, ignore_case: bool = False) -> None:
        self.patterns = [
            UserPattern(pattern, "pattern to remove", ignore_case=ignore_case)
            for pattern in patterns
        ]

    def __bool__(self) -> bool:
        return bool(self.patterns)

    def applied_to(self, text: str) -> str:
        """The text with every pattern's matches removed, in the patterns' order."""
        for pattern in self.patterns:
            text = pattern.removed_from(text)
        return text

    def moved(self, text: str, offsets: Ints) -> Ints:
        """Where offsets in the text's UTF-8 lie once the matches are taken out."""
        for pattern in self.patterns:
            kept = np.ones(len(data := np.frombuffer(text.encode(), np.uint8)), bool)
            byte_of = np.append(np.flatnonzero((data & 0xC0) != 0x80), len(data))
            for start, end in pattern.spans(text):
                kept[byte_of[start] : byte_of[end]] = False
            text, offsets = data[kept].tobytes().decode(), bounds_of(kept.astype(np.int64))[offsets]
        return offsets
