"""WhatsApp's exported chats, from Android and iPhone and in any locale."""

import re
from collections.abc import Container, Iterator, Sequence
from contextlib import suppress
from datetime import date
from itertools import pairwise

from explorer.corpus.parts.stored import Part
from explorer.formats.talk import whatsapp_wording as wording
from explorer.formats.talk.evidence import is_field, is_logger, sounds_like_talk
from explorer.formats.talk.turns import SPEECH, aside, trimmed_end

_MARKS = "\u200e\u200f\u061c\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069\ufeff"
_WITHOUT_MARKS = dict.fromkeys(map(ord, _MARKS))
_NOTICE_MARK = "\u200e"  # an iPhone puts it before whatever the program wrote
_JOINT = rf"[{_MARKS}]?[./-] ?"
_DATE = rf"(?P<a>\d{{1,4}}){_JOINT}(?P<b>\d\d?){_JOINT}(?P<c>\d{{1,4}})"
_WORDS = r"[^\d\n\[\]:–-]{0,20}"  # such as “, ”, “ um ”, “ p. m.” or “ 下午”
_TIME = r"(?P<hour>\d\d?)(?:[:.]| h )(?P<minute>\d\d)(?:[:.](?P<second>\d\d))?"
_LEAD = rf"^(?P<lead>[{_MARKS}]{{0,3}})"
_HEADERS = [
    re.compile(pattern, re.MULTILINE)
    for pattern in (
        rf"{_LEAD}(?P<bracket>\[)?[{_MARKS}]?{_DATE}(?P<early>{_WORDS}){_TIME}(?P<late>{_WORDS}?)"
        rf"(?(bracket)\] ?|(?: [-–] |: ))",
        # As messages are copied from the web and desktop programs
        rf"{_LEAD}(?P<bracket>\[)(?P<early>{_WORDS}){_TIME}(?P<late>{_WORDS}){_DATE}\] ",
    )
]
_OPENING = 600  # characters, in which the first message must start
_QUICK_SIGN = re.compile(rf"\n[{_MARKS}\[]{{0,4}}+(?:\d{{1,4}}+[{_MARKS}]?[./:-]|[上下午])")
_SENDER = re.compile(r"""(?P<name>[^\n:"“„«]{1,60}?)[ \xa0]?:(?: |$|(?=[^\w/)(]))""", re.MULTILINE)
_ORDERS = {"day first": "cba", "month first": "cab", "year first": "abc"}
_BUDDHIST_ERA = 543


def _date(header: re.Match[str], order: str) -> date | None:
    year, month, day = (int(header[group]) for group in _ORDERS[order])
    if year < 100:  # no chat is older than 2009, which is 2552 in Thailand
        year += 2500 if year >= 52 else 2000
    with suppress(ValueError):
        return date(year - _BUDDHIST_ERA * (year > 2400), month, day) if year > 2000 else None
    return None


def _date_order(headers: Sequence[re.Match[str]]) -> tuple[str, bool]:
    """The order that gives real dates that go forward, and whether no other does."""
    days = list({header.group("a", "b", "c"): header for header in headers}.values())
    first = headers[0]
    if len(first["a"]) == 4:
        return "year first", True
    joint = first.string[first.end("a") : first.start("b")]
    is_american = "/" in joint and first["late"].strip() in ("AM", "PM") and first["a"][0] != "0"
    usual = ["month first", "day first"] if is_american else ["day first", "month first"]
    faults, dates = {}, {}
    for order in [*usual, "year first"]:
        dates[order] = [_date(header, order) for header in days]
        real = list(filter(None, dates[order]))
        faults[order] = len(days) - len(real), sum(a > b for a, b in pairwise(real))
    best = min(faults, key=faults.__getitem__)
    is_open = faults[usual[0]] == faults[usual[1]] and dates[usual[0]] != dates[usual[1]]
    return best, not (is_open and "/" in joint)


def _time(header: re.Match[str]) -> str:
    hour = wording.hour_of_day(int(header["hour"]), f"{header['early']} {header['late']}")
    return f"{hour:02}:{int(header['minute']):02}:{int(header['second'] or 0):02}"


def _sender(text: str, header: re.Match[str]) -> tuple[str, int]:
    """The name and where the message starts. A notice has no name."""
    found = _SENDER.match(text, header.end())
    if not found or len(found["name"].split()) > 7:
        return "", header.end()
    return " ".join(found["name"].translate(_WITHOUT_MARKS).lstrip("~").split()), found.end()


def _is_chat(text: str, headers: Sequence[re.Match[str]]) -> bool:
    """Logs and diaries start their lines with dates too."""
    senders = [_sender(text, header) for header in headers]
    names = [name for name, _ in senders if name]
    others = sum(is_logger(name) or is_field(name) for name in names)
    if len(headers) < 2 or 3 * len(names) < len(headers) or 2 * others >= len(names):
        return False
    first = headers[0]
    is_usual = not first["second"] or (first["bracket"] and len(first["a"]) < 4)
    if (
        _NOTICE_MARK in text
        or wording.MEDIA.search(text)
        or (is_usual and len(set(names)) < len(names))
    ):
        return True
    ends = [*(header.start() for header in headers[1:]), len(text)]
    return sounds_like_talk([text[at:end] for (_, at), end in zip(senders, ends, strict=True)])


def _placeholders(text: str, start: int, end: int, header: re.Match[str]) -> Iterator[Part]:
    """What the program wrote in a message, in place of a picture or beside an edit."""
    message = text[start:end]
    is_attachment = header["bracket"] and _NOTICE_MARK in header["lead"]
    if is_attachment and (mark := message.find(_NOTICE_MARK)) >= 0:
        is_document = message[:mark].endswith("• ") or wording.FILE.fullmatch(
            message[:mark].strip()
        )
        yield aside(start + (0 if is_document else mark), end, "note")
    elif wording.is_placeholder(message.translate(_WITHOUT_MARKS)):
        yield aside(start, end, "note")
    else:
        for found in wording.INSERTED.finditer(message):
            yield aside(start + found.start(), start + found.end(), "note")


def _is_notice(message: str, name: str, has_written: bool) -> bool:
    """An iPhone files its notices under a name. Pasted words may start with its mark too."""
    words = message.translate(_WITHOUT_MARKS)
    is_worded_so = name in words or words.endswith(".") or _NOTICE_MARK in message.lstrip(_MARKS)
    return message.startswith(_NOTICE_MARK) and (
        is_worded_so or not has_written or (len(words.split()) <= 4 and words[-1:].isalpha())
    )


def _message(
    text: str, header: re.Match[str], end: int, order: str, writers: Container[str]
) -> list[Part]:
    start, (name, body) = header.start(), _sender(text, header)
    end = trimmed_end(text, start, end)
    body = min(body, end)
    notes = list(_placeholders(text, body, end, header))
    is_marked = (
        header["bracket"] and not notes and _is_notice(text[body:end], name, name in writers)
    )
    if not name or is_marked or wording.ENCRYPTION.match(text, body):
        return [aside(start, end, "note")]
    day = _date(header, order)
    attributes = {"speaker": name, "date": day.isoformat() if day else "", "time": _time(header)}
    return [Part(SPEECH, start, end, attributes), aside(start, body, "label"), *notes]


def find_messages(text: str) -> tuple[list[Part], list[str]]:
    """A speech for each message, with the asides and notes; or nothing if it is no chat."""
    if not _QUICK_SIGN.search("\n" + text[:_OPENING]):
        return [], []
    pattern = next((each for each in _HEADERS if each.search(text, 0, _OPENING)), None)
    headers = list(pattern.finditer(text)) if pattern else []
    # A chat that was pasted into a message may come from the other kind of phone.
    headers = [header for header in headers if header["bracket"] == headers[0]["bracket"]]
    if not headers or not _is_chat(text, headers):
        return [], []
    senders = (_sender(text, header) for header in headers)
    writers = {name for name, body in senders if not text.startswith(_NOTICE_MARK, body)}
    order, is_certain = _date_order(headers)
    ends = [*(header.start() for header in headers[1:]), len(text)]
    parts = [
        part
        for header, end in zip(headers, ends, strict=True)
        for part in _message(text, header, end, order, writers)
    ]
    doubt = f"Its dates do not show whether the day or the month is first, and were read {order}."
    return parts, [] if is_certain else [doubt]
