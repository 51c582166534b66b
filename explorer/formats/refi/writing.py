"""Writing REFI-QDA 1.0 codebooks and projects."""

import re
from dataclasses import replace
from datetime import UTC, date, datetime
from itertools import count
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
from lxml import etree

from explorer.corpus.coding.codebook import Codebook
from explorer.formats.contents import Cell
from explorer.formats.flow import Element
from explorer.formats.refi.model import (
    ACCEPTED,
    MARK_CODES,
    Coding,
    Project,
    Source,
    description_of,
    guid_of,
)
from explorer.monitor import Monitor
from explorer.version import __version__

_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_QUOTE_CHARACTERS = 100
_TYPES = {int: "Integer", float: "Float", date: "Date", str: "Text"}


def _add(parent: Element, tag: str, text: str | None = None, /, **attributes: str) -> Element:
    given = {name: _NOT_XML.sub(" ", value) for name, value in attributes.items()}
    element = etree.SubElement(parent, tag, given)
    element.text = text and _NOT_XML.sub(" ", text)
    return element


def _root(tag: str) -> Element:
    """Its namespace is a plain attribute, since qualifying every tag is slow."""
    space = f"urn:QDA-XML:{tag.lower()}:1.0"
    return etree.Element(tag, xmlns=space, origin=f"Corpus Explorer {__version__}")


def _serialised(root: Element) -> bytes:
    return bytes(etree.tostring(root, encoding="utf-8", xml_declaration=True, pretty_print=True))


def _add_codes(holder: Element, book: Codebook) -> dict[str, Element]:
    """Returns each code's element, by its id."""
    elements = {"": _add(holder, "Codes")}
    for code in book.codes:
        elements[code.id] = own = _add(
            elements[code.parent],
            "Code",
            guid=guid_of(code.id),
            name=code.name,
            isCodable="false" if code.is_variable else "true",
            color=code.colour,
        )
        if description := description_of(code):
            _add(own, "Description", description)
    return elements


def codebook_xml(book: Codebook) -> bytes:
    """The content of a .qdc file."""
    _add_codes(root := _root("CodeBook"), book)
    return _serialised(root)


def _value_text(value: Cell) -> str:
    return np.format_float_positional(value, trim="0") if isinstance(value, float) else str(value)


class _Writer:
    def __init__(self, archive: ZipFile, name: str) -> None:
        self._archive, self.root = archive, _root("Project")
        self.root.set("name", _NOT_XML.sub(" ", name))
        self._guids = (guid_of("", f"{name} {number}") for number in count())
        tags = ("Users", "CodeBook", "Variables", "Sources", "Notes")  # in the schema's order
        self._lists = {tag: _add(self.root, tag) for tag in tags}
        self._variables: dict[str, str] = {}
        self._people: dict[str, str] = {}  # their names, by their ids
        self._accepting: set[str] = set()
        self._sources = bytearray()  # as XML, since a tree of them takes far more memory

    def _stored(self, guid: str, text: str) -> str:
        # A reader drops one byte-order mark, which must not be the text's own.
        encoding = "utf-8-sig" if text.startswith("\ufeff") else "utf-8"
        self._archive.writestr(f"sources/{guid}.txt", text.encode(encoding))
        return f"internal://{guid}.txt"

    def _note(self, holder: Element, text: str) -> Element:
        guid = next(self._guids)
        path = self._stored(guid, text)
        _add(self._lists["Notes"], "Note", guid=guid, name="Memo", plainTextPath=path)
        return _add(holder, "NoteRef", targetGUID=guid)

    def _user(self, coding: Coding) -> str:
        """What a person accepted from a model has a user of its own, so as to stay told apart."""
        if coding.confidence is None or coding.coder not in self._people:
            return guid_of(coding.coder)
        guid = guid_of("", coding.coder + ACCEPTED)
        if guid not in self._accepting:
            self._accepting.add(guid)
            name = self._people[coding.coder] + ACCEPTED
            _add(self._lists["Users"], "User", guid=guid, name=name)
        return guid

    def _coding(self, holder: Element, coding: Coding) -> Element:
        about = {"creatingUser": self._user(coding)}
        if coding.time:
            time = datetime.fromtimestamp(coding.time, UTC)
            about["creationDateTime"] = time.isoformat(timespec="seconds").replace("+00:00", "Z")
        element = _add(holder, "Coding", guid=next(self._guids), **about)
        code = MARK_CODES[coding.code].id if coding.code in MARK_CODES else coding.code
        _add(element, "CodeRef", targetGUID=guid_of(code))
        return element

    def _value(self, holder: Element, name: str, value: Cell) -> None:
        kind = _TYPES[type(value)]
        if name not in self._variables:
            guid = self._variables[name] = next(self._guids)
            _add(self._lists["Variables"], "Variable", guid=guid, name=name, typeOfVariable=kind)
        element = _add(holder, "VariableValue")
        _add(element, "VariableRef", targetGUID=self._variables[name])
        _add(element, f"{kind}Value", _value_text(value))

    def source(self, source: Source) -> None:
        guid, path = source.guid, self._stored(source.guid, source.text)
        name = _NOT_XML.sub(" ", source.name)
        element = etree.Element("TextSource", guid=guid, name=name, plainTextPath=path)
        for coding in sorted(source.codings, key=lambda each: (each.start < 0, each[:4])):
            if coding.start < 0:
                own = self._coding(element, coding)
                if coding.memo:
                    self._note(own, coding.memo)
                continue
            selection = _add(
                element,
                "PlainTextSelection",
                guid=next(self._guids),
                name=source.text[coding.start : min(coding.end, coding.start + _QUOTE_CHARACTERS)],
                startPosition=str(coding.start),
                endPosition=str(coding.end),
                creatingUser=self._user(coding),
            )
            if coding.memo:
                _add(selection, "Description", coding.memo)
            self._coding(selection, coding)
        for name, value in source.values.items():
            self._value(element, name, value)
        self._sources += etree.tostring(element, encoding="utf-8", pretty_print=True)

    def book(self, book: Codebook) -> None:
        self._people = {coder.id: coder.name for coder in book.coders if not coder.is_model}
        for coder in book.coders:
            _add(self._lists["Users"], "User", guid=guid_of(coder.id), name=coder.title)
        elements = _add_codes(self._lists["CodeBook"], book) if book.codes else {}
        for code in (code for code in book.codes if code.memo):
            own = elements[code.id]
            own.insert(int(bool(description_of(code))), self._note(own, code.memo))

    def finish(self) -> None:
        for tag, element in self._lists.items():
            if not len(self._sources if tag == "Sources" else element):  # no list may be empty
                self.root.remove(element)
        before, place, after = _serialised(self.root).partition(b"<Sources/>")
        sources = (b"<Sources>\n", self._sources, b"</Sources>") if place else ()
        self._archive.writestr("project.qde", b"".join([before, *sources, after]))


def write_project(path: Path, name: str, project: Project, monitor: Monitor) -> None:
    """A .qdpx file. Positions count code points, and an end is that of the first left out."""
    used = {coding.code for source in project.sources for coding in source.codings}
    codes = (*project.book.codes, *(code for mark, code in MARK_CODES.items() if mark in used))
    with ZipFile(path, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        (writer := _Writer(archive, name)).book(replace(project.book, codes=codes))
        for done, source in enumerate(project.sources):
            monitor.progress("Writing the project", done, len(project.sources))
            writer.source(source)
        writer.finish()
