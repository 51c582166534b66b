"""OpenDocument text, as it reads with every tracked change accepted."""

from explorer.corpus.options import ReadOptions
from explorer.formats.contents import Contents, Unreadable
from explorer.formats.flow import (
    LINE,
    PARAGRAPH,
    Apart,
    Element,
    Role,
    TextFlow,
    document,
    local_name,
    running_text,
)
from explorer.formats.headings.levels import heading_mark
from explorer.formats.xml_trees import parse_part
from explorer.formats.zips import open_office_file, read_member

# Deleted text is stored under tracked-changes; title and desc describe a picture.
_NOT_TEXT = "tracked-changes annotation note-citation ruby-text title desc binary-data forms number"
_ROLES: dict[str, Role] = {
    **dict.fromkeys(["p", "h"], PARAGRAPH),
    **dict.fromkeys(["s", "tab"], " "),
    **dict.fromkeys(["frame", "custom-shape", "rect", "ellipse", "g"], Apart.BOX),
    **dict.fromkeys(_NOT_TEXT.split(), Apart.SKIP),
    "line-break": LINE,
    "note-body": Apart.NOTE,
}


def _role(element: Element) -> Role:
    name = local_name(element)
    if name == "title" and ":text:" in element.tag:  # a field that shows the document's title
        return ""
    return Apart.SKIP if name.endswith("-template") else _ROLES.get(name, "")


def _level(heading: Element) -> int:
    level = heading.get(heading.tag.removesuffix("h") + "outline-level", "")
    return int(level) if level.isdecimal() else 1


def read(data: bytes, options: ReadOptions) -> Contents:
    """An .odt file as one document, with its notes kept as a field."""
    body = parse_part(read_member(open_office_file(data), "content.xml")).find("{*}body/{*}text")
    if body is None:
        raise Unreadable("it is not a text document. Correct the ending of its name")
    headings = (h for h in body.iter("{*}h") if next(h.iterancestors("{*}frame"), None) is None)
    flow = TextFlow(_role, marks={each: [heading_mark(_level(each))] for each in headings})
    pieces = flow.pieces(body)
    return document(running_text(pieces), flow.notes, pieces)
