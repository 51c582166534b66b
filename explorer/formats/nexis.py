"""Nexis downloads: a document per article, with the lines around its body as fields."""

import re
from contextlib import suppress
from datetime import date

from explorer.corpus.fields import unused_name
from explorer.corpus.options import ReadOptions
from explorer.errors import counted
from explorer.formats.contents import Cell, Contents, Unreadable
from explorer.formats.decoding import with_line_feeds
from explorer.formats.readers import reader_for
from explorer.formats.record_files import NEXIS_BODY, NEXIS_END, NEXIS_START
from explorer.formats.records import from_records

Record = dict[str, Cell]
_PARAGRAPH = re.compile(r"\n(?:[ \t\xa0]*\n)+")
_KEYED = re.compile(r"([A-ZÄÖÜ][A-Za-zÄÖÜäöü -]{1,24}):\s(.*)", re.DOTALL)
_COPYRIGHT = re.compile(r"\s*(?:Copyright|©)\s")
_ENGLISH = {
    **dict.fromkeys(["länge", "longueur"], "length"),
    **dict.fromkeys(["rubrik", "rubrique"], "section"),
    **dict.fromkeys(["autor", "auteur"], "byline"),
    **dict.fromkeys(["sprache", "langue"], "language"),
    **dict.fromkeys(["grafik", "graphique"], "graphic"),
    **dict.fromkeys(["update", "date-chargement"], "load-date"),
}
# A transcript's speakers look like keys too, so beside the body only these count.
_ABOVE = {"section", "length", "byline", "dateline", "highlight", "guests", "anchors", "source"}
_BELOW = {"load-date", "language", "graphic", "publication-type", "document-type", "journal-code"}
_BELOW |= {"url", "correction", "correction-date", "notes", "series"}
_INDEXING = {"subject", "industry", "geographic", "person", "organization", "company", "ticker"}
# How each month starts in English, German, Dutch, French, Spanish, Italian and Portuguese.
_MONTHS = ["jan|jän|ene|gen", "f[eé][bv]", "m[aä]r|maa", "a[pvb]r", "ma[yig]|mei", "jun|juin|giu"]
_MONTHS += ["jul|juil|lug", "aug|aoû|ago", "se[pt]", "o[ckt]t|out", "nov", "d[eéi][cz]"]
_DATE = re.compile(
    r"(?:[^\W\d]+,? )??(?:(\d\d?)(?:\.|er)? (?:de )?)?"  # a weekday, and the day before
    r"([^\W\d]{3,})\.? (?:de )?(?:(\d\d?),? )?(\d{4})\b"  # or after the month
)


def _date(line: str) -> date | None:
    if found := _DATE.match(line.strip()):
        for month, start in enumerate(_MONTHS, start=1):
            if re.match(start, found[2].lower()):
                with suppress(ValueError):
                    return date(int(found[4]), month, int(found[1] or found[3] or 1))
    return None


def _key(paragraph: str) -> str:
    name = found[1].lower() if (found := _KEYED.match(paragraph.strip())) else ""
    return _ENGLISH.get(name, name)


def _line(paragraph: str) -> str:
    return " ".join(paragraph.split())


def _fields(paragraphs: list[str], unkeyed: str) -> Record:
    """A paragraph with no key goes with the one before, and at first under `unkeyed`."""
    values: dict[str, list[str]] = {}
    name = unkeyed
    for paragraph in map(_line, paragraphs):
        if key := _key(paragraph):
            name = unused_name(key, {"id", "text", "title", "publication", "date"})
            paragraph = paragraph.partition(":")[2].strip()
        elif paragraph in ("Graphic", "Classification"):
            name, paragraph = paragraph.lower(), ""
        own = "copyright" if _COPYRIGHT.match(paragraph) else name
        if paragraph:
            values.setdefault(own, []).append(paragraph)
    record: Record = {name: " ".join(parts) for name, parts in values.items()}
    for name in _INDEXING & record.keys():
        record[name] = [re.sub(r" ?\(\d+%\)", "", each) for each in record[name].split("; ")]
    if words := re.match(r"\d[\d.,]*", record.get("length", "")):
        record["length"] = re.sub("[.,]", "", words[0])
    return record


def _article(
    title: list[str], publication: list[str], dated: str, fields: Record, body: list[str]
) -> Record:
    return {
        "title": _line(" ".join(title)),
        "publication": _line(" ".join(publication)),
        "date": _date(_line(dated)),
        **fields,
        "date as printed": _line(dated),
        "text": "\n\n".join(paragraph.strip() for paragraph in body),
    }


def _paragraphs(text: str) -> list[str]:
    return [paragraph for paragraph in _PARAGRAPH.split(text) if paragraph.strip()]


def _start_of_tail(paragraphs: list[str]) -> int:
    """Where the captions, the classification and the keyed lines under a body begin."""
    keys, end = list(map(_key, paragraphs)), len(paragraphs)
    closing = [
        place
        for place, (key, text) in enumerate(zip(keys, paragraphs, strict=True))
        if key == "load-date" and _date(text.partition(":")[2])
    ]
    end = closing[-1] if closing else end
    while end and (
        keys[end - 1] in _BELOW - {"load-date"} or _COPYRIGHT.match(paragraphs[end - 1])
    ):
        end -= 1
    for heading in ("Classification", "Graphic", "GRAPHIC:"):
        places = [
            place
            for place, text in enumerate(map(str.strip, paragraphs[:end]))
            if text == heading or (heading.endswith(":") and text.startswith(heading))
        ]
        end = places[-1] if places else end
    return end


def _numbered(text: str) -> Record:
    """The older layout: publication, date, headline, keyed lines, the body and keyed lines."""
    paragraphs = _paragraphs(text)
    top = paragraphs[:15]
    dated = next((n for n, each in enumerate(top[:4]) if n and _date(_line(each))), 1)
    keys = [_key(each) if each.partition(":")[0].isupper() else "" for each in top]
    first = next((n for n, key in enumerate(keys) if key in _ABOVE and n > dated), dated + 2)
    start = max(keys.index("length") if "length" in keys else 0, first)
    while start < len(keys) and keys[start] in _ABOVE:
        start += 1
    # Some have a paragraph BODY: or HEADLINE: as well.
    rest = [re.sub(r"^\s*BODY:\s*", "", each) for each in paragraphs[start:]]
    title = [each.strip().removeprefix("HEADLINE:") for each in paragraphs[dated + 1 : first]]
    end = _start_of_tail(rest)
    fields = _fields(paragraphs[first:start], "notes") | _fields(rest[end:], "notes")
    printed = "".join(paragraphs[dated : dated + 1])
    return _article(title, paragraphs[:dated], printed, fields, list(filter(None, rest[:end])))


def _uni(text: str, *, is_first: bool) -> Record:
    """Headline, publication, date, keyed lines, Body, the body and keyed lines."""
    text = text.replace("\n", "\n\n")  # saved from Word as text, each line is a paragraph
    above, *below = NEXIS_BODY.split(text, maxsplit=1)
    head, rest = _paragraphs(above), _paragraphs("".join(below))
    ends = (n for n, each in enumerate(head) if _key(each) in _ABOVE or _COPYRIGHT.match(each))
    first = next((n for n in ends if n > 1), len(head))
    dates = [n for n in range(max(first - 3, 1), first) if _date(_line(head[n]))]
    dated = dates[-1] if dates else max(first - 1, 0) if is_first else 2
    if not below and not dates:  # not a news item, so all but its title is its text
        return _article(head[:1], [], "", {}, head[1:])
    if not below:
        start = next((n for n in range(first, len(head)) if not _is_keyed(head[n])), len(head))
        head, rest = head[:start], head[start:]
    # Above the first headline stands the list of all that was downloaded.
    title = head[max(dated - 2, 0) if is_first else 0 : max(dated - 1, 0)]
    end = _start_of_tail(rest)
    fields = _fields(head[dated + 1 :], "edition") | _fields(rest[end:], "notes")
    printed = "".join(head[dated : dated + 1])
    return _article(title, head[max(dated - 1, 0) : dated], printed, fields, rest[:end])


def _is_keyed(paragraph: str) -> bool:
    return _key(paragraph) in _ABOVE or bool(_COPYRIGHT.match(paragraph))


def from_text(text: str, options: ReadOptions) -> Contents:
    """The articles in the text of a download, without its cover page."""
    text = with_line_feeds(text).replace("\ufeff", "")
    _, *numbered = re.split(NEXIS_START, text, flags=re.MULTILINE)
    if numbered:
        records = list(map(_numbered, numbered))
    elif NEXIS_END in text:
        parts = filter(str.strip, re.split(rf"^[ \t]*{NEXIS_END}[ \t]*$", text, flags=re.MULTILINE))
        records = [_uni(part, is_first=not place) for place, part in enumerate(parts)]
    else:
        raise Unreadable(f"it has no line such as “1 of 9 DOCUMENTS” or “{NEXIS_END}”")
    contents = from_records(records, options)
    contents.notes.insert(0, "Read as Nexis: a document for each article, and no cover page.")
    if empty := sum(not record["text"] for record in records):
        contents.notes.append(f"No body in {counted(empty, 'article')}, kept with an empty text.")
    contents.markup = "entities"
    return contents


def read(data: bytes, options: ReadOptions) -> Contents:
    """A Nexis download as Word, RTF or plain text, whatever its name."""
    kind = "docx" if data.startswith(b"PK") else "rtf" if b"{\\rtf" in data[:100] else "txt"
    document = reader_for(f"download.{kind}")(data, options)
    contents = from_text(document.texts[0], options)
    contents.notes += document.notes
    contents.encoding = document.encoding
    return contents
