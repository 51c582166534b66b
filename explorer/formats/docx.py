"""Word documents, as they read with every tracked change accepted."""

import posixpath
import re
from functools import cache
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
    running_text,
)
from explorer.formats.headings.levels import heading_mark
from explorer.formats.limits import DEEPEST_NESTING
from explorer.formats.marks import Mark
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
_HEADING = re.compile(r"heading ?([1-9])", re.IGNORECASE)
_BODY_LEVEL = 10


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


def _setting(element: Element, *path: str) -> str:
    found = _has(element, *path)
    values = () if found is None else found.items()
    return next((value for name, value in values if name.endswith("}val")), "")


def _own_level(element: Element, name: str = "") -> int:
    """Word's built-in styles have English names in every language. 0 is no level of its own."""
    if (level := _setting(element, "pPr", "outlineLvl")).isdecimal():
        return int(level) + 1
    return int(found[1]) if (found := _HEADING.fullmatch(name)) else 0


def _headings(root: Element, sheets: list[Element]) -> dict[Element, list[Mark]]:
    """The paragraphs with an outline level, which a style may inherit. A text box has none."""
    styles = {
        id: style
        for sheet in sheets
        for style in sheet.iterchildren("{*}style")
        for name, id in style.items()
        if name.endswith("}styleId")
    }

    @cache
    def level_of(id: str) -> int:
        for _ in range(DEEPEST_NESTING):
            if (style := styles.get(id)) is None:
                return _own_level(root, id)
            if level := _own_level(style, _setting(style, "name")):
                return level
            id = _setting(style, "basedOn")
        return 0

    levels = {}
    for setting in root.iter("{*}pStyle"):
        if level := level_of(_setting(setting)):
            levels[setting.getparent().getparent()] = level
    for paragraph in (each.getparent().getparent() for each in root.iter("{*}outlineLvl")):
        levels[paragraph] = _own_level(paragraph)
    return {
        paragraph: [heading_mark(level)]
        for paragraph, level in levels.items()
        if 0 < level < _BODY_LEVEL
        and local_name(paragraph) == "p"
        and next(paragraph.iterancestors("{*}txbxContent"), None) is None
    }


def read(data: bytes, options: ReadOptions) -> Contents:
    """A .docx file as one document, with its footnotes and endnotes kept as a field."""
    archive = open_office_file(data)
    main = next(iter(_related(archive, "", "officeDocument")), "word/document.xml")
    root = parse_part(read_member(archive, main))
    if local_name(root) != "document":
        raise Unreadable("it is not a Word document. Correct the ending of its name")
    _join_paragraphs(root)
    sheets = [name for name in _related(archive, main, "styles") if name in archive.namelist()]
    styles = [parse_part(read_member(archive, name)) for name in sheets]
    flow = TextFlow(_role, text_in=["t"], marks=_headings(root, styles))
    parts = _related(archive, main, "footnotes", "endnotes")
    notes = [flow.text(parse_part(read_member(archive, part))) for part in parts]
    pieces = flow.pieces(root)
    contents = document(running_text(pieces), notes, pieces)
    if next(root.iter("{*}altChunk"), None) is not None:
        contents.notes.append("An embedded document was left out. Save the file again in Word.")
    return contents
