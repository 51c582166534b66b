"""Telling an export of many records from a single document, when the file's name does not."""

import re

from explorer.corpus.options import ReadOptions
from explorer.formats.contents import Contents

NEXIS_START = (
    r"^[ \t\xa0]*(?:\d+ (?:of|van) \d+ DOCUMENT(?:S|EN)?|(?:Dokument|Documento?) \d+ "
    r"(?:von|de|di) \d+)[ \t\xa0]*$"
)
NEXIS_END, NEXIS_BODY = "End of Document", re.compile(r"^[ \t]*Body[ \t]*$", re.MULTILINE)
_HEAD, _COVER = 2000, 10_000  # characters
_OPENINGS = re.compile(
    r"\s*+(?:(?P<wos>FN .*\nVR \d|PT [A-Z] *\n[A-Z][A-Z\d] |PT\t[A-Z][A-Z\d]\t[A-Z][A-Z\d]\t)"
    r"|(?P<nbib>(?:PMID- \d+|OWN - \w+) *\n[A-Z ]{4}- )"
    r"|(?P<iramuteq>(?:\*{4}|\d{4,8})(?:[ \t]+\*\w[^\s*]*)+[ \t]*\n)"
    r"|(?P<tweets>window\.YTD\.\w*tweet|\[?\s*\{(?s:.*)\"(?:id_str|edit_history_tweet_ids)\":)"
    # Before its first record, RIS may have a number or a few lines on its provider.
    r"|(?P<ris>(?:(?:\d+\.|<\d+>|Record #.*|[\w ]{1,30}: ?.*)\s*\n){0,6}"
    r"(?:TY {1,2}- \w.*\n+|(?:[A-Z][A-Z\d]  - .*\n){3})[A-Z][A-Z\d] {1,2}-))"
)
_RIS_TYPE = re.compile(r"^TY {1,2}- ", re.MULTILINE)
_NEXIS_START = re.compile(NEXIS_START, re.MULTILINE)
_NEXIS_LENGTH = re.compile(r"^(?:LENGTH|LÄNGE|LONGUEUR|LOAD-DATE): ", re.MULTILINE)


def is_nexis(text: str) -> bool:
    """Whether the text has the marks of Nexis Uni, or of the older numbered documents."""
    if NEXIS_END in text[-200:]:
        return bool(NEXIS_BODY.search(text))
    # The plain searches spare ordinary text the pattern, which is slow.
    cover = text[:_COVER]
    has_word = " DOCUM" in cover or "ument 1" in cover
    return has_word and bool(_NEXIS_START.search(cover) and _NEXIS_LENGTH.search(text))


def kind_of(text: str) -> str:
    """The kind of export that a text with line feeds is, as `read_as` names it, or nothing."""
    found = _OPENINGS.match(text, 0, _HEAD)
    if found and (found.lastgroup != "ris" or _RIS_TYPE.search(text)):
        return found.lastgroup or ""
    return "nexis" if is_nexis(text) else ""


def as_records(document: Contents, ending: str, options: ReadOptions) -> Contents:
    """The records in a file that was read as one document, or else that document."""
    (text,) = document.texts
    match kind := kind_of(text):
        case "":
            return document
        case "nexis":
            from explorer.formats import nexis

            contents = nexis.from_text(text, options)
        case "iramuteq":
            from explorer.formats import iramuteq

            contents = iramuteq.from_text(text, options)
        case "tweets":
            from explorer.formats import json_records

            contents = json_records.from_tweets_text(text, options)
        case _:
            from explorer.formats import bibliographies

            contents = bibliographies.from_text(text, options, kind)
    contents.notes[0] += f" For one document, read it as {ending or '.txt'} (--read-as)."
    contents.notes += document.notes
    contents.encoding = document.encoding
    return contents
