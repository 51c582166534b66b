"""The vertical text of the Corpus Workbench and Sketch Engine: a token or a tag on each line."""

import re
from itertools import takewhile
from urllib.parse import unquote
from xml.sax.saxutils import unescape

from explorer.corpus.options import ReadOptions
from explorer.corpus.parts.stored import ASIDE, SEVERAL
from explorer.formats.annotated.composing import (
    Draft,
    Span,
    by_column,
    column_names,
    contents_of,
    unescaped,
)
from explorer.formats.annotated.field_text import field_value
from explorer.formats.contents import Cell, Contents
from explorer.formats.decoding import text_reader, with_line_feeds
from explorer.formats.limits import DEEPEST_NESTING, check_extent, too_deep
from explorer.formats.own_structures import own_kind, with_own_parts

SPACES, LEAD, NO_SPACE = "spaces", "leading_spaces", "SpaceAfter=No"
# A structure's own kind where its tag cannot be that, and its characters where they are not its
# tokens'.
KIND, RANGE = "part_kind", "text_range"
ENTITIES = {"&quot;": '"', "&apos;": "'", "&#9;": "\t", "&#10;": "\n", "&#13;": "\r"}

_TAG = re.compile(r"<(/?)([A-Za-z_][\w.:-]*)((?:\s[^\t]*?)?)/?>\s*")
_ATTRIBUTE = re.compile(r"""([^\s=]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"']+))""")
_INDENT = re.compile(r"^[ \t]+(?=</?[A-Za-z_][^\t\n]*>[ \t]*$)", re.MULTILINE)
_DECLARED = re.compile(r"<!--\s*#vrt positional-attributes:([^>]*?)-->")
# The first of these that a file has marks its documents. Others may stand around them.
_DOCUMENT_TAGS = ("doc", "text|article", "file")
_SENTENCE_TAGS, PARAGRAPH_TAGS = ("s", "sentence"), ("p", "paragraph")
RESERVED_TAGS = {*"|".join(_DOCUMENT_TAGS).split("|"), *_SENTENCE_TAGS, "g", "corpus"}
_RANGE = re.compile(r"(\d{1,12})-(\d{1,12})")


def _plain(text: str) -> str:
    return unescape(text, ENTITIES) if "&" in text else text


def _is_markup(line: str) -> bool:
    return line.startswith("<") and bool(line.startswith(("<!", "<?")) or _TAG.fullmatch(line))


def _fields(attributes: str) -> dict[str, Cell]:
    pairs = ((unquote(name), _plain("".join(v))) for name, *v in _ATTRIBUTE.findall(attributes))
    return {name: field_value(value) for name, value in pairs}


def _span(name: str, attributes: str, first: int) -> Span:
    fields = _fields(attributes) if attributes else {}
    own = {n: SEVERAL.join(map(str, v)) if isinstance(v, list) else v for n, v in fields.items()}
    span = Span(own.pop(KIND, "") or own_kind(name), first, first, own)
    if name == "speech" and (speaker := own.get("speaker_name") or own.get("who")):
        own.setdefault("speaker", speaker)
    if found := _RANGE.fullmatch(own.get(RANGE, "")):
        del own[RANGE]
        span.characters = int(found[1]), int(found[2])
        span.kind = name if name == ASIDE and KIND not in fields else span.kind
    return span


def _document_tag(text: str) -> str:
    found = (re.search(rf"^<({names})[\s>]", text, re.MULTILINE) for names in _DOCUMENT_TAGS)
    return next((tag[1] for tag in found if tag), "")


class _Reader:
    def __init__(self, names: list[str], document_tag: str, size: int) -> None:
        self._names, self._document_tag, self._size = names, document_tag, size
        self.drafts: list[Draft] = []
        self._inside: dict[str, Span] = {}  # the open structures, by their tags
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

    def end_document(self) -> None:
        """Structures that are still open end with it."""
        self.end_sentence()
        for span in self._inside.values():
            span.last = len(self.drafts[-1].words)
        self._inside, self._is_open = {}, False

    def _take_structure(self, closes: str, name: str, attributes: str, is_empty: bool) -> None:
        if not self._is_open:
            if closes or (self._document_tag and not self._rows):
                return
            self._start_document("")
        spans, here = self.drafts[-1].spans, len(self.drafts[-1].words) + len(self._rows)
        # As in the Corpus Workbench, one ends where the next of its name starts.
        if not is_empty and (closed := self._inside.pop(name, None)):
            closed.last = here
            for empty in takewhile(lambda span: span.first == here > closed.first, reversed(spans)):
                empty.trails = True
        if not closes:
            spans.append(_span(name, attributes, here))
            if not is_empty:
                self._inside[name] = spans[-1]

    def _start_document(self, attributes: str) -> None:
        fields = _fields(attributes)
        for tag, own in self._around.items():
            for name, value in own.items():
                fields.setdefault(f"{tag}_{name}", value)
        check_extent(len(self.drafts), len(fields), self._size)
        self.drafts.append(Draft(fields, lead=str(fields.pop(LEAD, ""))))
        self._is_open = True

    def _take_tag(self, closes: str, name: str, attributes: str, is_empty: bool) -> None:
        if name == "g" and self._rows:
            self._glued.append(len(self._rows) - 1)
        elif name == self._document_tag:
            self.end_document()
            if not closes:
                self._start_document(attributes)
        elif name in (*_SENTENCE_TAGS, *PARAGRAPH_TAGS):
            self.end_sentence()
            if name in PARAGRAPH_TAGS and not closes and self._is_open:
                self.drafts[-1].end_paragraph()
            if name in PARAGRAPH_TAGS or attributes.strip() or name in self._inside:
                self._take_structure(closes, name, attributes, is_empty)
        elif closes and name in self._around and name not in self._inside:
            del self._around[name]
        elif self._document_tag and not (closes or self._is_open or self._rows):
            if len(self._around) >= DEEPEST_NESTING:
                raise too_deep("structures")
            self._around[name] = {
                n: v for n, v in _fields(attributes).items() if ":" not in n and n != "xmlns"
            }
        elif name not in ("g", "corpus"):
            self._take_structure(closes, name, attributes, is_empty)

    def take(self, line: str) -> None:
        if not line.strip(" \t"):
            self.end_sentence()
        elif not _is_markup(line):
            self._rows.append([_plain(cell) for cell in line.split("\t")])
        elif tag := _TAG.fullmatch(line):
            self._take_tag(tag[1], tag[2], tag[3], line.rstrip().endswith("/>"))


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
    reader.end_document()
    notes = []
    if width > 1 and not (declared or options.columns):
        notes.append(f"Its columns are read as {','.join(names)}. Name them, as in word,lemma,tag.")
    contents = contents_of(reader.drafts, notes)
    return with_own_parts(contents, contents.parts or [])


read = text_reader(_parse)
