"""The vertical text of the Corpus Workbench and Sketch Engine: a token or a tag on each line."""

import re
from urllib.parse import unquote
from xml.sax.saxutils import unescape

from explorer.corpus.options import ReadOptions
from explorer.errors import listing
from explorer.formats.annotated.composing import (
    Draft,
    by_column,
    column_names,
    contents_of,
    unescaped,
)
from explorer.formats.annotated.field_text import field_value
from explorer.formats.contents import Cell, Contents
from explorer.formats.decoding import text_reader, with_line_feeds
from explorer.formats.limits import DEEPEST_NESTING, check_extent, too_deep

SPACES, LEAD, NO_SPACE = "spaces", "leading_spaces", "SpaceAfter=No"
ENTITIES = {"&quot;": '"', "&apos;": "'", "&#9;": "\t", "&#10;": "\n", "&#13;": "\r"}

_TAG = re.compile(r"<(/?)([A-Za-z_][\w.:-]*)((?:\s[^\t]*?)?)/?>\s*")
_ATTRIBUTE = re.compile(r"""([^\s=]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"']+))""")
_INDENT = re.compile(r"^[ \t]+(?=</?[A-Za-z_][^\t\n]*>[ \t]*$)", re.MULTILINE)
_DECLARED = re.compile(r"<!--\s*#vrt positional-attributes:([^>]*?)-->")
# The first of these that a file has marks its documents. Others may stand around them.
_DOCUMENT_TAGS = ("doc", "text|article", "file")
_SENTENCE_TAGS, _PARAGRAPH_TAGS = ("s", "sentence"), ("p", "paragraph")


def _plain(text: str) -> str:
    return unescape(text, ENTITIES) if "&" in text else text


def _is_markup(line: str) -> bool:
    return line.startswith("<") and bool(line.startswith(("<!", "<?")) or _TAG.fullmatch(line))


def _fields(attributes: str) -> dict[str, Cell]:
    pairs = ((unquote(name), _plain("".join(v))) for name, *v in _ATTRIBUTE.findall(attributes))
    return {name: field_value(value) for name, value in pairs}


def _document_tag(text: str) -> str:
    found = (re.search(rf"^<({names})[\s>]", text, re.MULTILINE) for names in _DOCUMENT_TAGS)
    return next((tag[1] for tag in found if tag), "")


class _Reader:
    def __init__(self, names: list[str], document_tag: str, size: int) -> None:
        self._names, self._document_tag, self._size = names, document_tag, size
        self.drafts: list[Draft] = []
        self.other_tags: set[str] = set()
        self._rows: list[list[str]] = []
        self._glued: list[int] = []
        self._is_open = False
        self._around: dict[str, dict[str, Cell]] = {}  # the open elements outside the documents

    def end_sentence(self) -> None:
        if not self._rows:
            return
        if not self._is_open:
            self._start_document("")
        columns = by_column(self._rows, self._names)
        gaps: list[str | None] = [None] * len(self._rows)
        for place, spaces in enumerate(columns.pop(SPACES, [])):
            if spaces.startswith("SpacesAfter=") or spaces == NO_SPACE:
                gaps[place] = "" if spaces == NO_SPACE else unescaped(spaces.partition("=")[2])
        for place in self._glued:
            gaps[place] = ""
        self.drafts[-1].add_sentence(columns.pop("word"), columns, gaps)
        self._rows, self._glued = [], []

    def _start_document(self, attributes: str) -> None:
        fields = _fields(attributes)
        for tag, own in self._around.items():
            for name, value in own.items():
                fields.setdefault(f"{tag}_{name}", value)
        check_extent(len(self.drafts), len(fields), self._size)
        self.drafts.append(Draft(fields, lead=str(fields.pop(LEAD, ""))))
        self._is_open = True

    def _take_tag(self, closes: str, name: str, attributes: str) -> None:
        if name == "g" and self._rows:
            self._glued.append(len(self._rows) - 1)
        elif name in (self._document_tag, *_SENTENCE_TAGS, *_PARAGRAPH_TAGS):
            self.end_sentence()
            if name == self._document_tag:
                self._is_open = False
                if not closes:
                    self._start_document(attributes)
            elif name in _PARAGRAPH_TAGS and not closes and self._is_open:
                self.drafts[-1].end_paragraph()
        elif closes and name in self._around:
            del self._around[name]
        elif self._document_tag and not (closes or self._is_open or self._rows):
            if len(self._around) >= DEEPEST_NESTING:
                raise too_deep("structures")
            self._around[name] = {
                n: v for n, v in _fields(attributes).items() if ":" not in n and n != "xmlns"
            }
        elif name not in ("g", "corpus"):
            self.other_tags.add(name)

    def take(self, line: str) -> None:
        if not line.strip(" \t"):
            self.end_sentence()
        elif not _is_markup(line):
            self._rows.append([_plain(cell) for cell in line.split("\t")])
        elif tag := _TAG.fullmatch(line):
            self._take_tag(*tag.groups())


def _parse(text: str, options: ReadOptions) -> Contents:
    text = _INDENT.sub("", with_line_feeds(text))
    lines = text.split("\n")
    width = max(
        (line.count("\t") + 1 for line in lines if line and not _is_markup(line)), default=0
    )
    declared = _DECLARED.search(text[:4096])
    usual = [unquote(name.rstrip("/")) for name in declared[1].split()] if declared else ["word"]
    names = column_names(options.columns, width, usual)
    reader = _Reader(names, _document_tag(text), len(text))
    for line in lines:
        reader.take(line)
    reader.end_sentence()
    notes = []
    if width > 1 and not (declared or options.columns):
        notes.append(f"Its columns are read as {','.join(names)}. Name them, as in word,lemma,tag.")
    if reader.other_tags:
        notes.append(f"These structures are not kept: {listing(sorted(reader.other_tags))}.")
    return contents_of(reader.drafts, notes)


read = text_reader(_parse)
