"""XML: TEI, a table of records, or one document."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from explorer.corpus.options import ReadOptions
from explorer.formats.columns import TEXT_HEADINGS
from explorer.formats.contents import Contents
from explorer.formats.decoding import text_reader
from explorer.formats.flow import LINE, PARAGRAPH, Element, Role, TextFlow, local_name
from explorer.formats.html_pages import from_html
from explorer.formats.records import from_records
from explorer.formats.tei import from_tei, is_about_a_corpus, is_tei
from explorer.formats.web_pages import from_page
from explorer.formats.xml_trees import parse_text

_INLINE = ["a", "b", "i", "u", "em", "hi", "span", "strong", "emphasis", "sub", "sup"]
_ROLES: dict[str, Role] = {
    **dict.fromkeys(["p", "para", "paragraph", "div", "section", "sec", "chapter"], PARAGRAPH),
    **dict.fromkeys(["br", "lb", "l", "line", "s"], LINE),
    **dict.fromkeys(["w", "c", "pc", "word", "token", "tok"], " "),
    **dict.fromkeys(_INLINE, ""),
}


def _is_mixed(element: Element) -> bool:
    """Whether it holds text of its own, beside any elements."""
    return any(text and text.strip() for text in [element.text, *(c.tail for c in element)])


def _is_prose(element: Element) -> bool:
    return _is_mixed(element) or all(local_name(child) in _ROLES for child in element)


def _text(element: Element) -> str:
    if not len(element):
        return (element.text or "").strip()
    mixed = {each for each in element.iter() if len(each) and _is_mixed(each)}

    def role(child: Element) -> Role:
        return _ROLES.get(local_name(child), "" if child.getparent() in mixed else PARAGRAPH)

    return TextFlow(role).text(element)


def _size(element: Element) -> int:
    return sum(len(text.strip()) for text in element.itertext())


def _bulk(elements: list[Element]) -> int:
    values = (value for top in elements for each in top.iter() for value in each.values())
    return sum(map(_size, elements)) + sum(map(len, values))


def _find_records(parent: Element) -> list[Element]:
    """Follows the bulk of the file down to elements that repeat, or to one with a text field."""
    while len(parent) and not _is_mixed(parent):
        groups = defaultdict(list)
        for child in parent:
            groups[local_name(child)].append(child)
        name = max(groups, key=lambda name: _bulk(groups[name]))
        if name in _ROLES:
            break
        if len(groups[name]) > 1:
            return groups[name]
        if name.lower() in TEXT_HEADINGS and _is_prose(groups[name][0]):
            return [parent]
        parent = groups[name][0]
    return []


def _values(element: Element, path: str) -> Iterator[tuple[str, str]]:
    prefix = f"{path}." if path else ""
    for name, value in element.items():
        if "XMLSchema-instance" not in name:
            yield prefix + name.rpartition("}")[2], value
    if not _is_prose(element):
        for child in element:
            yield from _values(child, prefix + local_name(child))
    elif (text := _text(element)) or path:
        yield path or "text", text


def _record(element: Element) -> dict[str, Any]:
    found = defaultdict(list)
    for name, value in _values(element, ""):
        found[name].append(value)
    return {name: values if values[1:] else values[0] for name, values in found.items()}


def _from_tree(root: Element, options: ReadOptions) -> Contents:
    if is_about_a_corpus(root) and not options.text_column:
        return Contents([], rows=[], notes=["It describes a TEI corpus, and is no document."])
    if is_tei(root):
        return from_tei(root)
    if not (records := _find_records(root)):
        return Contents([_text(root)])
    contents = from_records(map(_record, records), options)
    if local_name(root) in ("rss", "feed"):  # their items hold HTML as escaped text
        contents.texts = [from_html(text).texts[0] for text in contents.texts]
        contents.markup = "entities"
    if records[0] is root:
        contents.rows = None
    elif _size(root) > sum(map(_size, records)):
        name = local_name(records[0])
        contents.notes.append(f"Each <{name}> is a document; the text outside them was left out.")
    return contents


@text_reader
def read(text: str, options: ReadOptions) -> Contents:
    """The documents in an XML file; XHTML is read as a web page, and no XInclude is opened."""
    root = parse_text(text)
    if local_name(root) == "html":
        return from_page(text, options)
    contents = _from_tree(root, options)
    if next(root.iter("{http://www.w3.org/2001/XInclude}include"), None) is not None:
        contents.notes.append("The files that it includes were not opened. Add them as sources.")
    return contents
