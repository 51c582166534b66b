"""Parsing XML with no other file read, no request made and entities within the limits."""

import re
from html.entities import html5

from lxml import etree

from explorer.formats.contents import Unreadable
from explorer.formats.flow import Element
from explorer.formats.limits import MOST_ENTITY_TEXT, too_deep

_PROLOGUE = re.compile(r"\s*(?:<\?xml[^>]*>)?")
_DECLARED = re.compile(r"<!ENTITY\s+(\w+)")
_ENTITY = re.compile(r"<!\[CDATA\[.*?(?:\]\]>|\Z)|&(\w+);", re.DOTALL)


class _NothingOutside(etree.Resolver):  # type: ignore[misc]
    """Without this, collect_ids=False makes libxml2 open the DTD in spite of load_dtd=False."""

    def resolve(self, address: str, public_id: str, context: object) -> object:
        return self.resolve_string(" ", context)


def _refusal(error: etree.XMLSyntaxError) -> Unreadable:
    cause = str(error.msg)
    if "depth in document" in cause:
        return too_deep("elements")
    if re.search("amplification|entity nesting|reference loop", cause):
        return Unreadable(
            f"its entities expand past the limit of {MOST_ENTITY_TEXT:,} characters, or five "
            "times its size. Save it with the entities written out"
        )
    if "XML_PARSE_HUGE" in cause:
        return Unreadable("it has over 10 MB of text in one piece. Divide that into paragraphs")
    if re.match("Entity '.*' not defined", cause):
        return Unreadable(f"it needs another file, and those are never opened ({cause})")
    return Unreadable(f"it is not well-formed XML ({cause})")


def _parse(data: bytes, encoding: str | None) -> Element:
    parser = etree.XMLParser(
        encoding=encoding,
        resolve_entities="internal",
        load_dtd=False,
        no_network=True,
        remove_comments=True,
        remove_pis=True,
        collect_ids=False,  # an xml:id that repeats is no reason to refuse a text
    )
    parser.resolvers.add(_NothingOutside())
    return etree.fromstring(data, parser)


def parse_part(data: bytes) -> Element:
    """A part of an office document."""
    try:
        return _parse(data, None)
    except etree.XMLSyntaxError as error:
        raise _refusal(error) from None


def _with_html_entities(text: str) -> str:
    """Older files take &eacute; and the like from a DTD, which is never loaded."""
    declared = set(_DECLARED.findall(text))

    def written_out(found: re.Match[str]) -> str:
        characters = "" if found[1] in declared else html5.get(f"{found[1]};", "")
        return "".join(f"&#{ord(character)};" for character in characters) or found[0]

    return _ENTITY.sub(written_out, text)


def parse_text(text: str) -> Element:
    """A file that has several roots, as many corpora do, gets one around them."""
    text = _PROLOGUE.sub(lambda found: "\n" * found[0].count("\n"), text, count=1)
    data = _with_html_entities(text).rstrip("\0\x1a").encode()
    try:
        try:
            return _parse(data, "utf-8")
        except etree.XMLSyntaxError as error:
            if error.code != etree.ErrorTypes.ERR_DOCUMENT_END:
                raise
            return _parse(b"<roots>" + data + b"</roots>", "utf-8")
    except etree.XMLSyntaxError as error:
        raise _refusal(error) from None
