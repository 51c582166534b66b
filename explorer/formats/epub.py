"""EPUB 2 and 3: the pages of the spine as one text, and the book's metadata as fields."""

import posixpath
from contextlib import suppress
from zipfile import ZipFile

from explorer.corpus.options import ReadOptions
from explorer.errors import counted, listing
from explorer.formats.contents import Cell, Contents, Unreadable
from explorer.formats.decoding import decode, decoded, replacement_notes
from explorer.formats.epub_contents import TableOfContents
from explorer.formats.epub_paths import path_key, resolved
from explorer.formats.flow import Element, local_name
from explorer.formats.html_pages import Page, parsed
from explorer.formats.xml_trees import parse_text
from explorer.formats.zips import member_name, open_office_file, read_member

_CONTAINER = "meta-inf/container.xml"
_SCHEMES = {
    "META-INF/license.lcpl": "Readium LCP",
    "META-INF/sinf.xml": "Apple FairPlay",
    "META-INF/rights.xml": "Adobe ADEPT",
    "rights.xml": "Kobo",
}
_FIELDS = {
    "title": "title",
    "creator": "author",
    "date": "date",
    "publisher": "publisher",
    "language": "language",
    "subject": "keywords",
    "identifier": "identifier",
}
_OPF = "{http://www.idpf.org/2007/opf}"
_EVENTS = {"creation": 0, "original-publication": 0, "modification": 2, "conversion": 2}


class _Book:
    """The files of a book, which may have been zipped together with its folder."""

    def __init__(self, archive: ZipFile) -> None:
        names = {path_key(member_name(member)): member for member in archive.infolist()}
        container = min((name for name in names if name.endswith(_CONTAINER)), key=len, default="")
        if not container:
            raise Unreadable("it is not an EPUB, since it has no META-INF/container.xml")
        top = container.removesuffix(_CONTAINER)
        self._archive = archive
        self._members = {name.removeprefix(top): member for name, member in names.items()}

    def __contains__(self, path: str) -> bool:
        return path_key(path) in self._members

    def read(self, path: str) -> bytes:
        if path not in self:
            raise Unreadable(f"it is damaged: its file {path or 'of contents'} is missing")
        return read_member(self._archive, self._members[path_key(path)])

    def tree(self, path: str) -> Element:
        return parse_text(decode(self.read(path)))


def _refuse_drm(book: _Book, pages: list[str]) -> None:
    """Fonts are scrambled in many free books, so only locked pages count. Kobo lists none."""
    listed = "META-INF/encryption.xml"
    references = book.tree(listed).iter("{*}CipherReference") if listed in book else ()
    locked = {resolved("", each.get("URI", "")) for each in references}
    if locked.intersection(pages) or ("rights.xml" in book and b"<kdrm" in book.read("rights.xml")):
        scheme = next((f" ({name})" for path, name in _SCHEMES.items() if path in book), "")
        raise Unreadable(f"it is locked by DRM{scheme}. Get a copy without it")


def _fields(package: Element) -> dict[str, list[Cell]]:
    """A creator with another role, such as the illustrator, is an author only if none other is."""
    roles = {
        meta.get("refines", "").lstrip("#"): (meta.text or "").strip()
        for meta in package.iterfind(".//{*}meta[@property='role']")
    }

    def rank(element: Element) -> int:
        role = element.get(f"{_OPF}role") or roles.get(element.get("id"), "aut")
        return _EVENTS.get(element.get(f"{_OPF}event"), 1) + (role != "aut")

    fields: dict[str, list[Cell]] = {}
    elements = [e for e in package.iterfind("{*}metadata//*") if (e.text or "").strip()]
    for tag, name in _FIELDS.items():
        if own := [element for element in elements if local_name(element).lower() == tag]:
            best = min(map(rank, own))
            values = list(dict.fromkeys(" ".join(e.text.split()) for e in own if rank(e) == best))
            fields[name] = [values if name in ("author", "keywords") and values[1:] else values[0]]
    return fields


def _spine(package: Element, folder: str) -> list[str]:
    """Each page once. A picture gives way to the page that is named as its fallback."""
    items = {item.get("id"): item for item in package.iterfind("{*}manifest/{*}item")}
    paths = []
    for reference in package.iterfind("{*}spine/{*}itemref"):
        name = reference.get("idref", "")
        if (item := items.get(name)) is not None and "html" not in item.get("media-type", ""):
            item = items.get(item.get("fallback", ""), item)
        paths.append(name if item is None else resolved(folder, item.get("href", "")))
    return list(dict.fromkeys(paths))


def _paths(package: Element, folder: str, query: str, attribute: str, word: str) -> set[str]:
    found = (
        each
        for each in package.iterfind(query)
        if word in each.get(attribute, "").replace("/", " ").split()
    )
    return {resolved(folder, each.get("href", "")) for each in found}


def _is_navigation(page: Page) -> bool:
    """Some books name as their contents a page that also holds the first chapters."""
    blocks = page.blocks()
    return 2 * sum(block.prose for block in blocks) < sum(block.size for block in blocks)


def _table_of_contents(book: _Book, package: Element, folder: str) -> TableOfContents:
    """One that is missing or not well-formed leaves the chapters to the headings."""
    table = TableOfContents(package, folder)
    items = "{*}manifest/{*}item"
    for attribute, word in [("properties", "nav"), ("media-type", "x-dtbncx+xml")]:
        for path in sorted(_paths(package, folder, items, attribute, word)):
            with suppress(Unreadable):
                table.add(book.tree(path), path)
    return table


def read(data: bytes, options: ReadOptions) -> Contents:
    """A book as one document, without its table of contents; refused if it has DRM."""
    book = _Book(open_office_file(data))
    rootfile = book.tree(_CONTAINER).find(".//{*}rootfile")
    path = "" if rootfile is None else resolved("", rootfile.get("full-path", ""))
    package, folder = book.tree(path), posixpath.dirname(path)
    spine = _spine(package, folder)
    _refuse_drm(book, spine)
    pictures = _paths(package, folder, "{*}manifest/{*}item", "media-type", "image")
    navigation = _paths(package, folder, "{*}manifest/{*}item", "properties", "nav")
    navigation |= _paths(package, folder, "{*}guide/{*}reference", "type", "toc")
    table, fields = _table_of_contents(book, package, folder), _fields(package)
    pages, notes, replaced = {}, [], 0
    for path in (path for path in spine if path in book and path not in pictures):
        source = decoded(book.read(path), is_html=True)
        page = parsed(source.text, table.anchors_in(path))
        replaced += source.replaced
        if path in navigation and _is_navigation(page):
            notes = ["Its table of contents was left out."]
        else:
            pages[path] = page
    if not (text := "\n\n".join(filter(None, map(Page.text, pages.values())))):
        raise Unreadable("it has no text, so its pages are probably pictures")
    if unread := len(pictures.intersection(spine)):
        notes.append(f"Pictures take up {counted(unread, 'page')}, which gave no text.")
    if missing := [path for path in spine if path not in book]:
        notes.append(f"Some of its pages are missing: {listing(missing)}.")
    return Contents(
        [text],
        fields,
        parts=[table.parts(pages, text, fields.get("title", [""])[0])],
        notes=notes + replacement_notes(replaced),
        has_skipped=bool(missing),
    )
