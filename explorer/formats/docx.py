"""Word documents, as they read with every tracked change accepted."""

import posixpath
from zipfile import ZipFile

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
)
from explorer.formats.xml_trees import parse_part
from explorer.formats.zips import open_office_file, read_member

_ROLES: dict[str, Role] = {
    **dict.fromkeys(["br", "cr"], LINE),
    **dict.fromkeys(["tab", "ptab"], " "),
    **dict.fromkeys(["del", "moveFrom", "pPr", "rPr", "rt"], Apart.SKIP),
    **dict.fromkeys(["p", "tc"], PARAGRAPH),
    "noBreakHyphen": "-",
    "txbxContent": Apart.BOX,
}


def _has(element: Element, *path: str) -> Element | None:
    for name in path:
        element = next(element.iterchildren(f"{{*}}{name}"), None)
        if element is None:
            break
    return element


def _role(element: Element) -> Role:
    match name := local_name(element):
        case "r" if (hidden := _has(element, "rPr", "vanish")) is not None:
            return "" if {"0", "false", "off"} & set(hidden.values()) else Apart.SKIP
        case "tr" if _has(element, "trPr", "del") is not None:
            return Apart.SKIP
        # A drawing is stored twice, the second time for older programs.
        case "Fallback" if element.getprevious() is not None:
            return Apart.SKIP
    return _ROLES.get(name, "")


def _join_paragraphs(root: Element) -> None:
    """Where the break between two paragraphs was deleted, the first takes in the second."""
    for deletion in list(root.iter("{*}del"))[::-1]:
        if local_name(properties := deletion.getparent()) == "rPr":
            paragraph = properties.getparent().getparent()
            following = paragraph.getnext()
            if following is not None and local_name(following) == "p":
                paragraph.extend(list(following))


def _related(archive: ZipFile, part: str, *kinds: str) -> list[str]:
    """The parts of these kinds that a part refers to."""
    folder, name = posixpath.split(part)
    links = posixpath.join(folder, "_rels", f"{name}.rels")
    if links not in archive.namelist():
        return []
    return [
        posixpath.normpath(posixpath.join(folder, link.get("Target"))).lstrip("/")
        for link in parse_part(read_member(archive, links))
        if link.get("Type", "").rpartition("/")[2] in kinds
    ]


def read(data: bytes, options: ReadOptions) -> Contents:
    """A .docx file as one document, with its footnotes and endnotes kept as a field."""
    archive = open_office_file(data)
    main = next(iter(_related(archive, "", "officeDocument")), "word/document.xml")
    root = parse_part(read_member(archive, main))
    if local_name(root) != "document":
        raise Unreadable("it is not a Word document. Correct the ending of its name")
    _join_paragraphs(root)
    flow = TextFlow(_role, text_in=["t"])
    parts = _related(archive, main, "footnotes", "endnotes")
    notes = [flow.text(parse_part(read_member(archive, part))) for part in parts]
    contents = document(flow.text(root), notes)
    if next(root.iter("{*}altChunk"), None) is not None:
        contents.notes.append("An embedded document was left out. Save the file again in Word.")
    return contents
