"""TEI: the body as text, and the notes and the header as fields."""

from explorer.formats.contents import Cell, Contents
from explorer.formats.flow import JOIN, LINE, PARAGRAPH, Apart, Element, Role, TextFlow, local_name

_BLOCKS = (
    "ab argument body byline castItem cell closer dateline div div1 div2 div3 div4 epigraph head "
    "item lg opener p postscript salute signed sp speaker trailer u"
)
_ROLES: dict[str, Role] = {
    **dict.fromkeys(_BLOCKS.split(), PARAGRAPH),
    **dict.fromkeys(["l", "lb"], LINE),
    **dict.fromkeys(["w", "s", "pb", "cb", "gap", "space", "pause", "label", "stage"], " "),
    **dict.fromkeys(["del", "fw", "figDesc", "desc", "front", "back", "teiHeader"], Apart.SKIP),
    "note": Apart.NOTE,
}
_PREFERRED = ("{*}corr", "{*}reg", "{*}expan", "{*}lem")
# The first path that finds something gives the field.
_HEADER = {
    "title": ["titleStmt/title"],
    "author": ["titleStmt/author", "sourceDesc//author"],
    "date": ["creation//date", "correspAction/date", "sourceDesc//date", "publicationStmt/date"],
    "publisher": ["sourceDesc//publisher", "publicationStmt/publisher"],
    "place": ["sourceDesc//pubPlace", "publicationStmt/pubPlace"],
    "language": ["langUsage/language"],
    "keywords": ["keywords//term", "keywords//item"],
}


def _role(element: Element) -> Role:
    name, parent = local_name(element), element.getparent()
    if local_name(parent) in ("choice", "app") and name != "note":
        chosen = next(parent.iterchildren(*_PREFERRED), parent[0])
        return "" if element is chosen else Apart.SKIP
    return JOIN if element.get("break") == "no" else _ROLES.get(name, "")


def _header_value(element: Element) -> str:
    names = [child.text or "" for child in element.iter("{*}forename", "{*}surname")]
    written = " ".join(names) or "".join(element.itertext())
    return element.get("when") or element.get("ident") or " ".join(written.split())


def _fields(text: Element) -> dict[str, Cell]:
    fields: dict[str, Cell] = {}
    for name, paths in _HEADER.items():
        for path in paths:
            steps = "/".join(step and f"{{*}}{step}" for step in path.split("/"))
            values = map(_header_value, text.iterfind(f"{{*}}teiHeader//{steps}"))
            if found := list(dict.fromkeys(filter(None, values))):
                fields[name] = found if name in ("author", "keywords") and found[1:] else found[0]
                break
    return fields


def is_tei(root: Element) -> bool:
    """Whether the root is a TEI or teiCorpus element, or has a teiHeader as its child."""
    known = local_name(root) in ("TEI", "TEI.2", "teiCorpus")
    return known or root.find("{*}teiHeader") is not None


def _record(text: Element) -> dict[str, Cell]:
    flow = TextFlow(_role)
    parts = [part for part in text if local_name(part) not in ("teiHeader", "standOff")]
    record = {"text": "\n\n".join(filter(None, map(flow.text, parts))), **_fields(text)}
    if notes := "\n\n".join(filter(None, flow.notes)):
        record["notes"] = notes
    return record


def from_tei(root: Element) -> Contents:
    """A document for each innermost TEI element, without its front and back matter."""
    members = [each for each in root.iter("{*}TEI", "{*}TEI.2") if each.find("{*}TEI") is None]
    is_corpus = bool(members) and members[0] is not root
    records = [_record(each) for each in members or [root]]
    for record, member in zip(records, members if is_corpus else [], strict=False):
        record["id"] = member.get("{http://www.w3.org/XML/1998/namespace}id", member.get("id"))
    names = dict.fromkeys(name for record in records for name in record if record[name])
    columns = {name: [record.get(name) for record in records] for name in names if name != "text"}
    contents = Contents([record["text"] for record in records], columns)
    contents.rows = list(range(1, len(records) + 1)) if is_corpus else None
    if any("".join(part.itertext()).strip() for part in root.iter("{*}front", "{*}back")):
        contents.notes.append("Only the body was read, without the front and back matter.")
    return contents
