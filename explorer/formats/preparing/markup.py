"""HTML that a platform left in a post: tags in a table's cell, and entities in any plain text."""

import html
import re
from collections.abc import Iterable
from contextlib import suppress
from html.entities import html5
from itertools import accumulate, chain, pairwise

from explorer.formats.contents import Markup, Unreadable

# In an export, true for the documents that only look as if they held markup.
VERBATIM = "text_is_verbatim"

_ENTITY = re.compile(r"&(?:amp;|#0*38;)*(#\d{1,7}|#[xX][\da-fA-F]{1,6}|[a-zA-Z][a-zA-Z\d]{1,30});")
_SURROGATE = re.compile("[\ud800-\udfff]")
_BLOCKS = (
    "p|div|br|hr|blockquote|pre|ul|ol|li|dl|dt|dd|h[1-6]|table|thead|tbody|tfoot|tr|td|th|caption|"
    "html|body|article|section|header|footer|aside|figure|figcaption|center|details|summary"
)
_INLINE = (
    "a|b|i|u|s|q|em|strong|span|font|img|code|tt|kbd|sub|sup|inf|small|big|strike|ins|cite|abbr|"
    "mark|time|wbr|meta|link|source|italic|bold"
)
_BLOCK, _KNOWN = re.compile(_BLOCKS), re.compile(f"{_BLOCKS}|{_INLINE}")
# An attribute with a value tells a tag from a comparison such as a<b and c>d.
_ATTRIBUTES = r"""\s[^<>="']{1,200}+=(?:=\s*+"[^"]{0,9999}+"|[^<>])*+"""
_TAG = re.compile(rf"<(/?)(?:jats:)?([a-zA-Z][\w:-]{{0,30}}+)({_ATTRIBUTES}|\s*+/?)>")
_SURE_ALONE = re.compile(
    r"<(?:br\s*/?>|BR\s*/>|(?<=[^\s(]<)BR>|hr\s*/>|p>(?=[^\s.,])|(?i:a\s+href|img\s[^<>]*?src)=)"
)
_FENCED = r"```.*?```|(?<!`)`[^`'\n]+`"
_PIECE = re.compile(rf"{_FENCED}|<!--[^<]*?-->|<!(?i:doctype)[^<>]*>|{_TAG.pattern}|<|\n", re.S)
_BARE_AMPERSAND = re.compile(r"&(?!#?\w+;)")
_PROGRAM = re.compile(r"""(?:\w\(|[=+] ?|echo )["']<|return \(?\s*<|(?:[{}]|\w\);)[ \r]*$""", re.M)
_MARK = re.compile("\ue000([0-9]+)\ue001".encode())  # private-use characters
_QUOTES_CODE = {"pre", "code", "script", "style"}
_ESCAPED_WHOLE = re.compile(rf"\s*&lt;(?:!--|(?:{_BLOCKS})(?:&gt;|\s))")


def _character(entity: re.Match[str]) -> str:
    name, text = entity[1], entity.string
    if name.startswith("#"):
        code = int(name[2:], 16) if name[1] in "xX" else int(name[1:])
        return chr(code) if 0xD800 <= code < 0xE000 else html.unescape(f"&{name};")
    follows = text[entity.end() : entity.end() + 1]
    if text.endswith("= ", 0, entity.start()) and follows in ("\r", "\n"):
        return entity[0]  # a program takes an address: p = &sum;
    return html5.get(f"{name};", f"&{name};")


def without_entities(text: str) -> str:
    """Entities as their characters, however often escaped. One needs its semicolon to count."""
    text, count = _ENTITY.subn(_character, text)
    if count and _SURROGATE.search(text):  # an emoji that was escaped in two halves
        return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return text


def _html_text(cell: str) -> str | None:
    """The text of a cell that is HTML, or None for one that only has angle brackets or code."""
    if "</" not in cell and not _SURE_ALONE.search(cell):
        return None
    prose = re.sub(_FENCED, " ", cell, flags=re.S) if "`" in cell else cell
    tags = {(slash, name.lower()) for slash, name, _ in _TAG.findall(prose)}
    paired = {name for slash, name in tags if slash and ("", name) in tags}
    if not any(map(_KNOWN.fullmatch, paired)) and not _SURE_ALONE.search(prose):
        return None
    quotes_code = bool(paired & _QUOTES_CODE)
    if not quotes_code and not prose.lstrip().startswith("<") and _PROGRAM.search(prose):
        return None
    # Where no tag lays the text out, its own line ends do.
    line_end = "\n" if any(_BLOCK.fullmatch(name) for _, name in tags) else "<br>"

    def safe(piece: re.Match[str]) -> str:
        name = (piece[2] or "").lower()
        if piece[0].startswith("<!"):
            return ""
        if name in paired or _KNOWN.fullmatch(name):
            return f"<{piece[1]}p>" if name == "title" else f"<{piece[1]}{name}{piece[3]}>"
        if piece[0].startswith("`") and quotes_code:
            return piece[0]
        return piece[0].replace("<", "&lt;").replace("\n", line_end)

    from explorer.formats.html_pages import from_html

    with suppress(Unreadable):  # nested past the limit, and so left as it is
        (text,) = from_html(_PIECE.sub(safe, _BARE_AMPERSAND.sub("&amp;", cell))).texts
        return text if paired & {"pre", "code"} else without_entities(text)
    return None


def without_markup(text: str, markup: Markup) -> tuple[str, Markup]:
    """The text as its reader saw it, and which kind of markup it had, if any."""
    if markup == "html" and "<" in text and (shown := _html_text(text)) is not None:
        return shown, "html"
    if "&" not in text or (plain := without_entities(text)) == text:
        return text, ""
    if markup == "html" and _ESCAPED_WHOLE.match(text):
        shown = _html_text(html.unescape(text))
        return (plain, "entities") if shown is None else (shown, "html")
    return plain, "entities"


def offsets_without_markup(original: bytes, offsets: Iterable[int], text: bytes) -> dict[int, int]:
    """Where offsets of words in the original lie in `text`, if that is it without its markup."""
    edges = sorted(set(offsets))
    pieces = (original[start:end] for start, end in pairwise([0, *edges, len(original)]))
    marks = [*(f"\ue000{edge}\ue001".encode() for edge in edges), b""]
    marked = b"".join(chain.from_iterable(zip(pieces, marks, strict=True))).decode(errors="replace")
    for markup in ("html", "entities"):
        parts = _MARK.split(without_markup(marked, markup)[0].encode())
        if b"".join(parts[::2]) == text:
            return dict(zip(map(int, parts[1::2]), accumulate(map(len, parts[::2])), strict=False))
    return {}
