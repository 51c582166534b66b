"""PDF: lines into paragraphs by where they stand on the page."""

import ctypes
import re
import statistics
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable
from contextlib import closing
from functools import cache, partial
from itertools import pairwise
from typing import Any, NamedTuple

import pypdfium2 as pdfium
from pypdfium2 import raw

from explorer.corpus.options import ReadOptions
from explorer.corpus.parts.stored import Part
from explorer.errors import counted
from explorer.formats.contents import Contents, Unreadable
from explorer.formats.hyphens import BREAK, rejoin
from explorer.formats.marks import Mark, placed
from explorer.formats.pdf_accents import Box, accent_edits

_LINE = re.compile(rf"[^\s{BREAK}][^\r\n{BREAK}]*{BREAK}?")
_PAGE_NUMBER = re.compile(r"[-– ]*(\d{1,4})[-– ]*")
_UNMAPPED = re.compile("[\x00-\x08\x0e-\x1f\ufffd]")
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "\xad": ""})
_ASTRAL = re.compile("[\U00010000-\U0010ffff]")
_WIDER_GAP = 1.2
_SHORT_LINE = 0.6


class _Line(NamedTuple):
    text: str
    baseline: float
    size: float


def _text(text_page: Any) -> tuple[str, Callable[[int], int]]:
    """A page's text, and a way from a place in it to PDFium's number for the character."""
    text = text_page.get_text_range(errors="replace").replace("\x02", BREAK)
    astral = [found.start() for found in _ASTRAL.finditer(text)]

    def character(place: int) -> int:
        units = place + bisect_left(astral, place)  # PDFium counts in UTF-16 units
        return raw.FPDFText_GetCharIndexFromTextIndex(text_page, units)

    @cache
    def box(place: int, *, loose: bool = False) -> Box:
        try:
            return Box(*text_page.get_charbox(character(place), loose))
        except pdfium.PdfiumError:
            return Box(0, 0, 0, 0)

    if not (edits := accent_edits(text, box, partial(box, loose=True))):
        return text, character
    pieces = [edits.get(place, each) for place, each in enumerate(text)]
    origins = [place for place, piece in enumerate(pieces) for _ in piece]
    return "".join(pieces), lambda place: character(origins[place])


def _lines(text_page: Any) -> list[_Line]:
    (text, character_at), lines = _text(text_page), []
    x, y = ctypes.c_double(), ctypes.c_double()
    for found in _LINE.finditer(text):
        character = character_at(found.start())
        raw.FPDFText_GetCharOrigin(text_page, character, x, y)
        size = raw.FPDFText_GetFontSize(text_page, character)
        written = re.sub(r"(?<=\w)[-\xad‐]$", BREAK, found[0].rstrip())
        lines.append(_Line(written, y.value, size))
    return lines


def _pages(data: bytes) -> tuple[list[list[_Line]], list[str]]:
    """Each page's lines, and the label that the file gives it, if any."""
    try:
        document = pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise Unreadable("it is protected by a password. Save a copy without one") from None
        raise Unreadable("it is damaged, cut short, or not a PDF") from None
    pages = []
    with closing(document):
        for page in document:
            with closing(page), closing(page.get_textpage()) as text_page:
                pages.append(_lines(text_page))
        return pages, list(map(document.get_page_label, range(len(pages))))


def _drop_page_numbers(pages: list[list[_Line]]) -> list[str]:
    """A number alone at the top or foot of most pages, which counts up with them.

    Returns each page's number, also where it is not printed, as on a chapter's first page.
    """
    found = [
        (int(number[1]) - place, page, line)
        for place, page in enumerate(pages)
        for line in {*page[:2], *page[-2:]}
        if (number := _PAGE_NUMBER.fullmatch(line.text))
    ]
    offsets = Counter(offset for offset, _, _ in found)
    numbers = [each for each in found if offsets[each[0]] > max(len(pages) / 2, 1)]
    for _, page, line in numbers:
        page.remove(line)
    if not numbers:
        return []
    first = offsets.most_common(1)[0][0]
    return [str(number) if number > 0 else "" for number in range(first, first + len(pages))]


def _page_parts(pages: list[list[_Line]], labels: list[str], text: str) -> list[Part]:
    pieces: list[str] = []
    for lines, label in zip(pages, labels, strict=True):
        own = "".join(line.text for line in lines).translate(_LIGATURES)
        mark = Mark("page", {"label": label} if label else {}, is_milestone=True)
        pieces += [mark, _UNMAPPED.sub("\ufffd", own)]
    return placed(pieces, text)


def _joined(pages: list[list[_Line]]) -> str:
    steps = [a.baseline - b.baseline for page in pages for a, b in pairwise(page)]
    usual_step = min(statistics.multimode(round(step) for step in steps if step > 1), default=0)
    lines = [line for page in pages for line in page]
    full_length = sorted(len(line.text) for line in lines)[len(lines) * 3 // 4]
    parts = []
    for line, following in pairwise(lines):
        step = line.baseline - following.baseline
        ends_paragraph = (
            step > _WIDER_GAP * usual_step + 0.5
            or (step > 1 and line.size > _WIDER_GAP * following.size)
            or (abs(step) > 1 and len(line.text) < _SHORT_LINE * full_length)
        ) and not following.text[0].islower()
        if ends_paragraph:
            parts += [line.text.replace(BREAK, "-"), "\n\n"]
        else:
            parts += [line.text, "" if line.text.endswith(BREAK) else "\n"]
    return "".join([*parts, lines[-1].text])


def read(data: bytes, options: ReadOptions) -> Contents:
    """A PDF as one document, without page numbers; refused if it is a scan with no text."""
    (pages, labels), notes = _pages(data), []
    if printed := _drop_page_numbers(pages):
        labels = labels if any(labels) else printed
        notes.append("Its page numbers were left out.")
    remedy = "Run it through text recognition (OCR) first"
    if not any(pages):
        raise Unreadable(f"it has no text, so it is probably a scan. {remedy}")
    if empty := [str(number) for number, page in enumerate(pages, start=1) if not page]:
        notes.append(
            f"No text on {counted(len(empty), 'page')}, blank or scanned: {', '.join(empty)}."
        )
    text, unmapped = _UNMAPPED.subn("\ufffd", rejoin(_joined(pages).translate(_LIGATURES)))
    if unmapped > len(text) / 4:
        raise Unreadable(f"its fonts do not say which letters they show. {remedy}")
    if unmapped:
        notes.append(f"Its fonts give no letter for {counted(unmapped, 'character')}, shown as �.")
    return Contents([text], notes=notes, parts=[_page_parts(pages, labels, text)])
