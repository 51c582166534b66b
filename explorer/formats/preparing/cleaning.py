"""Taking out of a text what its author did not write."""

import re
from collections.abc import Callable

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


def without_mail(text: str) -> str:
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


def without_gutenberg(text: str) -> str:
    if start := _BOOK_START.search(text):
        text = text[start.end() :].lstrip()
    return text[: end.start()].rstrip() if (end := _BOOK_END.search(text)) else text


CLEANING: dict[str, Callable[[str], str]] = {
    "gutenberg": without_gutenberg,
    "mail": without_mail,
    "urls": lambda text: _URL.sub("", text),
}
