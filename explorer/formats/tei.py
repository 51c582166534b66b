"""TEI: the body as text, and the notes and the header as fields."""

from explorer.corpus.parts.stored import BY
from explorer.formats.contents import Cell, Contents
from explorer.formats.flow import JOIN, LINE, PARAGRAPH, Apart, Element, Role, local_name
from explorer.formats.tei_divisions import ACT, DIVS, SCENE, kind_of
from explorer.formats.tei_parts import Structure
from explorer.formats.tei_people import UNLISTED, People, name_in_pieces
from explorer.formats.tei_tokens import XML_ID, TokenFlow, TokenText

_BLOCKS = (
    "ab argument body byline castItem cell closer dateline div div1 div2 div3 div4 epigraph head "
    "item lg opener p postscript salute signed sp speaker trailer u"
)
_ROLES: dict[str, Role] = {
    **dict.fromkeys(_BLOCKS.split(), PARAGRAPH),
    **dict.fromkeys(["l", "lb"], LINE),
    **dict.fromkeys(["s", "pb", "cb", "gap", "space", "pause", "label", "stage"], " "),
    **dict.fromkeys(["del", "fw", "figDesc", "desc", "front", "back", "teiHeader"], Apart.SKIP),
    "note": Apart.NOTE,
}
_PREFERRED = ("{*}corr", "{*}reg", "{*}expan", "{*}lem")
_NAMING_WORDS = 8  # of its first speech, for a play that has no title
_EVENTS = ("print", "premiere", "written")  # as DraCor names them
_VALUES = ("when", "when-iso", "date", "ident")
_CITED_TITLE = ".//{*}sourceDesc//{*}title"
_RANGES = ("from", "notBefore", "to", "notAfter")
# The first path that finds something gives the field.
_HEADER = {
    "title": ["titleStmt/title"],
    "author": ["titleStmt/author", "sourceDesc//author"],
    # The work's date, where there is one, comes before that of an edition or of the file.
    "date": [
        "bibl[@type='firstEdition']//date",
        "creation//date",
        "creation[@date]",
        "origDate",
        "correspAction[@type='sent']/date",
        "correspAction/date",
        *(f"listEvent/event[@type='{kind}']" for kind in _EVENTS),
        *(
            f"sourceDesc//date[@type='{kind}']"
            for kind in (*_EVENTS, "firstPublication", "creation")
        ),
        "setting/date",
        "recording[@date]",
        "sourceDesc//date",
        "publicationStmt/date",
    ],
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
    if name == "seg" and local_name(parent) == "u" and element.find("{*}s") is not None:
        return PARAGRAPH  # of a speech, in ParlaMint
    return JOIN if element.get("break") == "no" else _ROLES.get(name, "")


def _header_value(element: Element) -> str:
    written = name_in_pieces(element) or "".join(element.itertext())
    is_event = local_name(element) in ("event", "creation", "recording")  # their text is no date
    values = [*map(element.get, _VALUES), "" if is_event else " ".join(written.split())]
    # The British National Corpus writes 0000 for a date that is not known.
    return next(
        (each for each in [*values, *map(element.get, _RANGES)] if each and each != "0000"), ""
    )


def _fields(text: Element) -> dict[str, Cell]:
    fields: dict[str, Cell] = {}
    about = list(text.iterchildren("{*}teiHeader", "{*}standOff"))
    has_source = any(part.find(_CITED_TITLE) is not None for part in about)
    for name, paths in _HEADER.items():
        for path in paths:
            steps = "/".join(step and f"{{*}}{step}" for step in path.split("/"))
            values = (_header_value(e) for part in about for e in part.iterfind(f".//{steps}"))
            if found := list(dict.fromkeys(filter(None, values))):
                # A transcription's own date and publisher are not those of the work that it cites.
                key = f"file_{name}" if has_source and path.startswith("publicationStmt") else name
                fields[key] = found if name in ("author", "keywords") and found[1:] else found[0]
                break
    return fields


def is_tei(root: Element) -> bool:
    """Whether the root is a TEI or teiCorpus element, or has a teiHeader as its child."""
    known = local_name(root) in ("TEI", "TEI.2", "teiCorpus")
    return known or root.find("{*}teiHeader") is not None


def is_about_a_corpus(root: Element) -> bool:
    """Whether it is a list, or a corpus's root, whose texts are in other files."""
    if local_name(root) == "teiCorpus":
        return next(root.iter("{*}TEI", "{*}TEI.2", "{*}text"), None) is None
    return "tei-c.org" in root.tag and local_name(root) in ("listPerson", "listOrg", "taxonomy")


def _play(text: Element, fields: dict[str, Cell], people: People) -> str:
    """What tells a play from the others, or nothing if the text is not marked as one."""
    is_marked = (
        text.find(".//{*}castList") is not None
        or any(kind_of(div) in (ACT, SCENE) for div in text.iter(*DIVS))
        or (people.persons.maps[0] and text.find(".//{*}stage") is not None)
    )
    if not is_marked or (speech := text.find(".//{*}sp")) is None:
        return ""
    author = fields.get("author") or []
    title = fields.get("title") or " ".join(" ".join(speech.itertext()).split()[:_NAMING_WORDS])
    return BY.join([title, *([author] if isinstance(author, str) else author)])


def _record(text: Element, people: People) -> tuple[TokenText, dict[str, Cell]]:
    fields = _fields(text)
    read = [part for part in text if local_name(part) not in ("teiHeader", "standOff")]
    play = _play(text, fields, people)
    structure = Structure(read, _role, people, fields.get("date", ""), play)
    flow = TokenFlow(_role, structure.marks, structure.shown)
    body = flow.read(read)
    body.parts = structure.settled(body.parts, body.text())
    body.loose -= sum(len("".join(each.split())) for each in structure.shown.values())
    return body, fields | {"notes": "\n\n".join(filter(None, flow.notes)) or None}


def _texts(bodies: list[TokenText]) -> Contents:
    """A file that marks only some words, or some letters, is left to the corpus's tokenizer."""
    if sum(body.tokenised - body.loose for body in bodies) <= 0:
        return Contents([body.text() for body in bodies])
    # These load the tokenizer, which other XML does without.
    from explorer.formats.annotated.composing import contents_of
    from explorer.formats.annotated.tei import draft_of

    return contents_of(list(map(draft_of, bodies)))


def from_tei(root: Element) -> Contents:
    """A document for each innermost TEI element, without its front and back matter."""
    members = [each for each in root.iter("{*}TEI", "{*}TEI.2") if each.find("{*}TEI") is None]
    is_corpus = bool(members) and members[0] is not root
    people = People.of_corpus(root) if is_corpus else People()
    read = (_record(member, people.with_those_in(member)) for member in members or [root])
    bodies, records = zip(*read, strict=True)
    for record, member in zip(records, members if is_corpus else [], strict=False):
        record["id"] = member.get(XML_ID, member.get("id"))
    names = dict.fromkeys(name for record in records for name in record if record[name])
    contents = _texts(list(bodies))
    contents.parts = [body.parts for body in bodies]
    contents.has_unlisted = any(UNLISTED in p.attributes for body in bodies for p in body.parts)
    contents.columns = {name: [record.get(name) for record in records] for name in names}
    contents.rows = list(range(1, len(records) + 1)) if is_corpus else None
    if any("".join(part.itertext()).strip() for part in root.iter("{*}front", "{*}back")):
        contents.notes.append("Only the body was read, without the front and back matter.")
    return contents
