"""RIS, MEDLINE and Web of Science: a document per record, whose text is the abstract."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from explorer.corpus.options import ReadOptions
from explorer.errors import counted
from explorer.formats.contents import Cell, Contents, Unreadable
from explorer.formats.decoding import text_reader, with_line_feeds
from explorer.formats.record_files import kind_of
from explorer.formats.records import from_records

Tagged = dict[str, list[str]]
_CREDIT = re.compile(r" ?\[ABSTRACT FROM (?:AUTHOR|PUBLISHER)\]")
_FIRST = ("id", "title", "authors", "year", "journal", "keywords", "type", "doi", "abstract")
_SEVERAL = {"authors", "short authors", "editors", "keywords", "keywords plus", "mesh terms"}
_SEVERAL |= {"references", "categories", "research areas", "addresses", "affiliations", "type"}
_WHOLE_LINES = {"references", "addresses", "affiliations"}  # a semicolon may be part of an item


class _Dialect(NamedTuple):
    """`fields` gives each name its tags, of which the first that a record has is taken."""

    title: str
    line: re.Pattern[str]
    opening: tuple[str, ...]
    fields: dict[str, str]
    item_lines: str = ""  # the tags that have an item on each line


_RIS = _Dialect(
    "RIS",
    re.compile(r"([A-Z][A-Z\d])\s{1,2}[-–](?:\s|$)"),  # also as pasted from a page
    ("TY",),
    {
        "title": "TI T1 CT BT",
        "abstract": "AB N2",
        "authors": "AU A1",
        "editors": "ED A2",
        "year": "PY Y1 DA",
        "published": "DA",
        "journal": "T2 JF JO JA",
        "short journal": "J2 JA JO",
        "keywords": "KW",
        "type": "TY",
        "doi": "DO",
        "volume": "VL",
        "issue": "IS",
        "first page": "SP",
        "last page": "EP",
        "publisher": "PB",
        "place": "CY",
        "language": "LA",
        "addresses": "AD",
        "issn": "SN",
        "url": "UR",
        "notes": "N1",
        "database": "DB",
        "accession number": "AN",
        "record number": "ID",
        "short title": "ST",
        "type of work": "M3",
    },
    "KW AU A1",
)
_MEDLINE = _Dialect(
    "PubMed (MEDLINE)",
    re.compile(r"(?=.{4}-)([A-Z][A-Z\d]{1,3}) *-(?: |$)"),
    ("PMID", "OWN"),
    {
        "id": "PMID",
        "title": "TI BTI",
        "abstract": "AB OAB",
        "authors": "FAU AU CN",
        "short authors": "AU",
        "year": "DP",
        "published": "DP",
        "journal": "JT",
        "short journal": "TA",
        "keywords": "OT",
        "mesh terms": "MH",
        "type": "PT",
        "volume": "VI",
        "issue": "IP",
        "pages": "PG",
        "place": "PL",
        "language": "LA",
        "affiliations": "AD",
        "issn": "IS",
        "grants": "GR",
        "copyright": "CI",
        "citation": "SO",
    },
)
_WEB_OF_SCIENCE = _Dialect(
    "Web of Science",
    re.compile(r"([A-Z][A-Z\d])(?: |$)"),
    ("PT",),
    {
        "id": "UT",
        "title": "TI",
        "abstract": "AB",
        "authors": "AF AU",
        "short authors": "AU",
        "editors": "BE",
        "year": "PY EA",
        "published": "PD",
        "journal": "SO",
        "short journal": "JI J9",
        "keywords": "DE",
        "keywords plus": "ID",
        "type": "DT",
        "publication type": "PT",
        "doi": "DI",
        "volume": "VL",
        "issue": "IS",
        "first page": "BP",
        "last page": "EP",
        "publisher": "PU",
        "place": "PI",
        "language": "LA",
        "addresses": "C1",
        "affiliations": "C3",
        "issn": "SN",
        "references": "CR",
        "reference count": "NR",
        "times cited": "TC",
        "categories": "WC",
        "research areas": "SC",
        "funding": "FU",
        "funding text": "FX",
        "conference": "CT",
        "pmid": "PM",
        "open access": "OA",
    },
    "AU AF BE C1 CR",
)
_DIALECTS = {"ris": _RIS, "nbib": _MEDLINE, "wos": _WEB_OF_SCIENCE}


def _tagged(text: str, dialect: _Dialect) -> Iterator[Tagged]:
    """A record ends at ER or where the next one opens. A line with no tag continues a value."""
    record: dict[str, list[list[str]]] = {}
    tag, item_lines = "", dialect.item_lines.split()
    for line in [*text.split("\n"), None]:
        found = dialect.line.match(line.lstrip("\ufeff")) if line else None
        new = found[1] if found else "" if line is not None else "ER"
        if new in ("ER", "EF") or (new in dialect.opening and _opens(new, record, dialect)):
            if record.keys() - {"FN", "VR"}:
                yield {own: list(map(" ".join, values)) for own, values in record.items()}
            record, tag = {}, ""
        if found and new not in ("ER", "EF"):
            record.setdefault(tag := new, []).append([found.string[found.end() :].strip()])
        elif tag and line and line.strip():
            if tag in item_lines:
                record[tag].append([])
            record[tag][-1].append(line.strip())


def _opens(tag: str, record: Iterable[str], dialect: _Dialect) -> bool:
    """Some programs put the opening tag later in the record, so only its second use counts."""
    return tag in record or (dialect is _WEB_OF_SCIENCE and "FN" in record)


def _tab_delimited(text: str) -> Iterator[Tagged]:
    """Web of Science quotes nothing, and joins a field's items with semicolons."""
    header, *lines = (line.lstrip("\ufeff") for line in text.strip().split("\n"))
    tags = list(map(str.strip, header.split("\t")))
    for line in lines:
        if line.strip() and line != header:
            record = {t: [v.strip()] for t, v in zip(tags, line.split("\t"), strict=False)}
            for tag in record.keys() & {"C1", "CR"}:
                record[tag] = re.split(r"; (?![^\[\]]{0,9999}\])", record[tag][0])
            yield record


def _cell(name: str, values: list[str]) -> Cell:
    if name in _SEVERAL:
        items = values if name in _WHOLE_LINES else "; ".join(values).split("; ")
        return list(dict.fromkeys(filter(None, map(str.strip, items))))
    if name == "year":
        return year[0] if (year := re.search(r"\d{4}", values[0])) else None
    if name == "abstract":
        return _CREDIT.sub("", "\n\n".join(dict.fromkeys(values)))
    return "; ".join(dict.fromkeys(values))


def _named(given: Tagged, dialect: _Dialect) -> dict[str, Cell]:
    """A tag with no name here is a field under the tag itself."""
    tagged = {tag: own for tag, values in given.items() if (own := list(filter(None, values)))}
    record: dict[str, Cell] = defaultdict(lambda: None)
    if len(tagged.get("AB", ())) > 1 and tagged["AB"][-1].startswith("Copyright "):
        record["copyright"] = tagged["AB"].pop()  # EBSCO gives its notice as a second abstract
    used = {"FN", "VR"}
    for name, tags in dialect.fields.items():
        if tag := next((tag for tag in tags.split() if tag in tagged), ""):
            record[name] = _cell(name, tagged[tag])
            used.add(tag)
    if dialect is _MEDLINE:
        numbers = (*tagged.get("AID", ()), *tagged.get("LID", ()))
        record["doi"] = next((n.split()[0] for n in numbers if n.endswith("[doi]")), None)
    rest = {tag: "; ".join(values) for tag, values in tagged.items() if tag not in used}
    return {name: record[name] for name in _FIRST} | record | rest


def from_text(text: str, options: ReadOptions, kind: str) -> Contents:
    """The records of a text of this kind: ris, nbib or wos."""
    dialect = _DIALECTS[kind]
    is_table = kind == "wos" and text.lstrip().startswith("PT\t")
    found = _tab_delimited(text) if is_table else _tagged(text, dialect)
    records = [_named(tagged, dialect) for tagged in found]
    if not any(record["title"] or record["abstract"] for record in records):
        raise Unreadable(f"it holds no {dialect.title} record with a title or an abstract")
    for name in set(_FIRST) - {"title", "abstract"}:
        if not any(record[name] for record in records):
            for record in records:
                del record[name]
    usual = "abstract" if any(record["abstract"] for record in records) else "title"
    contents = from_records(records, options.but(text_column=options.text_column or (usual,)))
    contents.notes.insert(0, f"Read as {dialect.title}: {counted(len(records), 'record')}.")
    return contents


def _read(text: str, options: ReadOptions, usual: str) -> Contents:
    """Reference managers give any of the three the ending that opens them."""
    text = with_line_feeds(text)
    found = "" if options.read_as else kind_of(text)
    return from_text(text, options, found if found in _DIALECTS else usual)


@text_reader
def read_ris(text: str, options: ReadOptions) -> Contents:
    """The records of an RIS file."""
    return _read(text, options, "ris")


@text_reader
def read_medline(text: str, options: ReadOptions) -> Contents:
    """The records of a file in PubMed's own format."""
    return _read(text, options, "nbib")


@text_reader
def read_web_of_science(text: str, options: ReadOptions) -> Contents:
    """The records of Web of Science's plain-text or tab-delimited export."""
    return _read(text, options, "wos")
