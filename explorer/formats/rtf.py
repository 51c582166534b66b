"""Rich Text Format."""

import re
from collections import defaultdict
from collections.abc import Callable

from striprtf.striprtf import rtf_to_text

from explorer.corpus.options import ReadOptions
from explorer.formats.contents import Contents, Unreadable
from explorer.formats.flow import LINE, PARAGRAPH, document, running_text

_to_text: Callable[..., str] = rtf_to_text

_ESCAPED = r"\\[\\{}]"  # matched first, so that an escaped character is not taken for markup
_SET_APART = "footnote|shptxt|shprslt|listtext|pntext"
_GROUP_EDGE = re.compile(rf"{_ESCAPED}|\{{(?:(?:\\\*)?\\({_SET_APART})(?![a-z]))?|\}}")
_BREAK = re.compile(rf"{_ESCAPED}|(\\(?:par|cell|nestcell|row)(?![a-z]) ?|\\\r?\n)")
_INNERMOST_GROUP = re.compile(r"\{[^{}]*\}")
_UNSEEN = re.compile(r"(?<!\\)\\(?:deleted|v)(?![a-z0-9])(?!.*\\(?:deleted0|v0|plain))", re.DOTALL)
_BINARY = re.compile(rb"(?<!\\)\\bin(\d{1,10}) ?")
_NOTES_FOLLOW = "\x04"


def _as_ascii(data: bytes) -> str:
    """RTF names its own code pages, so other bytes become escapes. Raw pictures are dropped."""
    kept, start = [], 0
    while binary := _BINARY.search(data, start):
        kept.append(data[start : binary.start()])
        start = binary.end() + int(binary[1])
    data = b"".join([*kept, data[start:]])
    return re.sub(rb"[\x80-\xff]", lambda byte: rb"\'%x" % byte[0][0], data).decode("ascii")


def _rearranged(source: str) -> str:
    """Moves text boxes and then footnotes to the end, since striprtf would drop both.

    List bullets, and the second copy of a text box, are left out.
    """
    body: list[str] = []
    moved: dict[str, list[str]] = defaultdict(list)
    kind, depth, kept_from, start = "", 0, 0, 0
    for edge in _GROUP_EDGE.finditer(source):
        if kind:
            depth += {"{": 1, "}": -1}.get(edge[0][0], 0)
            if not depth:
                moved[kind].append(rf"\par{{{source[start : edge.end()]}")
                kind, kept_from = "", edge.end()
        elif edge[1]:
            body.append(source[kept_from : edge.start()])
            kind, depth, kept_from, start = edge[1], 1, edge.start(), edge.end()
    rest = source[kept_from:].rstrip("\0\x1a \t\r\n").removesuffix("}")
    ending = [*moved["shptxt"], r"\'04", *moved["footnote"], "}"]
    return "".join([*body, rest, *ending])


def read(data: bytes, options: ReadOptions) -> Contents:
    """An RTF file as one document, with its footnotes kept as a field."""
    source = _as_ascii(data)
    if "{\\rtf" not in source[:100]:
        raise Unreadable("it is not in Rich Text Format. Correct the ending of its name")
    source = source[source.index("{\\rtf") :]
    # striprtf would add each link's address to the text, and set table cells between bars.
    source = re.sub(r'HYPERLINK(?=\s+["\\])', "", source, flags=re.IGNORECASE)
    source = _INNERMOST_GROUP.sub(lambda group: _UNSEEN.sub(r"\\*", group[0], count=1), source)
    source = _BREAK.sub(lambda found: r"\'01" if found[1] else found[0], _rearranged(source))
    text = _to_text(source, options.encoding or "cp1252", errors="replace")
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    body, _, notes = text.replace("\n\n", PARAGRAPH).replace("\n", LINE).partition(_NOTES_FOLLOW)
    contents = document(running_text([body]), [running_text([notes])])
    if not data.rstrip(b"\0\x1a \t\r\n").endswith(b"}"):
        contents.notes.append("It does not end as RTF should, so it may have been cut short.")
    return contents
