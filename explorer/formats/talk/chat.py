"""CHAT, the transcripts of CHILDES and TalkBank."""

import re
from collections import Counter
from contextlib import suppress
from datetime import date

from explorer.corpus.options import ReadOptions
from explorer.formats.contents import Cell, Contents, Unreadable
from explorer.formats.decoding import text_reader, with_line_feeds
from explorer.formats.talk.turns import Script, Turn, timed

_CONTINUED = re.compile(r"\n(?![@*%])")
_LINE = re.compile(r"([@*%])([^:\t]{1,80}):\s*(.*)", re.DOTALL)
_BULLET = re.compile(r"[\x15•·](?:[^\x15•·]{0,200}?_)?(\d{1,12})_\d+-?[\x15•·]")
_ITEM = re.compile(r"\[[^\[\]]*\]|[^\s\[]+|\[")
# Codes in brackets; events, fillers and fragments; omitted and unclear words; pauses; linkers
_CODE = re.compile(r"\[.*|&.*|0\D*|(?:xxx?|yyy?|www)(?:@.*)?|\([\d:.]+\)|\+.*|[‡„]|#\S*", re.DOTALL)
_TERMINATOR = re.compile(r'\+[./"!+?]*([.?])|\+=\.')
# A form marker such as @c, a repeated segment, and signs for length, pitch, overlap and voice
_IN_WORD = re.compile(
    r"[@$][\w:$&+*-]*|↫[^↫]*↫|[()<>:^ˈˌ↑↓⇗↗→↘⇘∞≈≋∙⌈⌉⌊⌋∆∇⁎⁇°◉▁▔☺♋∬Ϋ∮§‹›≠⤇⤆⁑∾↻〔〕\x02\x01]"
)
_ID = ("language", "corpus", "code", "age", "sex", "group", "ses", "role", "education", "custom")
_AGE = re.compile(r"(\d{1,3});(\d\d?)?")
_MONTHS = ("JAN", "FEB", "MAR", "APR", "MAY", "JUN", "JUL", "AUG", "SEP", "OCT", "NOV", "DEC")
_FIELDS = ("Languages", "Date", "Location", "Situation", "Activities", "Types", "Media")
_FOR_PROGRAMS = ("Participants", "ID", "PID", "Options", "Font", "Window", "Color words")


def _participants(headers: list[tuple[str, str]]) -> dict[str, dict[str, str]]:
    """Each code's attributes. A speaker without a name goes by the code."""
    people: dict[str, dict[str, str]] = {}
    for name, value in headers:
        if name == "Participants":
            for code, *rest in filter(None, map(str.split, value.split(","))):
                speaker = " ".join(rest[:-1]).replace("_", " ") or code
                people[code] = {"speaker": speaker, "code": code, "role": "".join(rest[-1:])}
    for name, value in headers:
        cells = dict(zip(_ID, map(str.strip, value.split("|")), strict=False))
        if name == "ID" and (code := cells.get("code", "")):
            person = people.setdefault(code, {"speaker": code})
            person |= {key: cell for key, cell in cells.items() if cell}
            if age := _AGE.match(cells.get("age", "")):
                person["months"] = str(12 * int(age[1]) + int(age[2] or 0))
    names = Counter(person["speaker"] for person in people.values())
    for code, person in people.items():
        person["speaker"] += f" ({code})" if names[person["speaker"]] > 1 else ""
    return people


def _iso_date(written: str) -> str:
    with suppress(ValueError):
        day, month, year = written.upper().split("-")
        return date(int(year), _MONTHS.index(month) + 1, int(day)).isoformat()
    return ""


def _write_utterance(script: Script, utterance: str) -> None:
    for item in _ITEM.findall(utterance):
        bare = item.strip("<>") or item
        if ending := _TERMINATOR.fullmatch(bare):
            script.write(f" {ending[1] or '.'}")
        elif _CODE.fullmatch(bare) or _CODE.fullmatch(_IN_WORD.sub("", bare)):
            script.write(" ")
            script.write(bare, "note")
        elif word := _IN_WORD.sub("", bare):
            script.write(" " + word.replace("+", "-").replace("_", " "))


def _fields(headers: list[tuple[str, str]]) -> dict[str, list[Cell]]:
    firsts = dict(reversed(headers))
    firsts["Date"] = _iso_date(firsts.get("Date", "")) or firsts.get("Date", "")
    return {name.lower(): [firsts[name]] for name in _FIELDS if firsts.get(name)}


def _read(text: str, options: ReadOptions) -> Contents:
    joined = _CONTINUED.sub(" ", with_line_feeds(text))
    found = (_LINE.match(line.strip()) for line in joined.split("\n"))
    lines = [(line[1], line[2].strip(), " ".join(line[3].split())) for line in found if line]
    if "@Begin" not in text and not any(sign == "*" for sign, _, _ in lines):
        raise Unreadable("it has no CHAT utterances. If it is plain text, end its name with .txt")
    headers = [(name, value) for sign, name, value in lines if sign == "@"]
    people, script, day = _participants(headers), Script(), ""
    for sign, name, value in lines:
        bullet, value = _BULLET.search(value), _BULLET.sub(" ", value).strip()
        if sign == "*":
            start = script.start_paragraph()
            script.write(f"{name}:", "label")
            _write_utterance(script, value)
            person = people.get(name, {"speaker": name, "code": name})
            when = timed(int(bullet[1]) / 1000 if bullet else None) | ({"date": day} if day else {})
            script.turns.append(Turn(start, script.size, person | when))
        elif sign == "%" and script.turns:
            script.write("\n")
            script.write(f"%{name}: {value}", "note")
            script.turns[-1] = script.turns[-1]._replace(end=script.size)
        elif name not in _FOR_PROGRAMS and (script.turns or name not in _FIELDS):
            script.start_paragraph()
            script.write(f"{sign}{name}: {value}", "note")
        day = _iso_date(value) if (sign, name) == ("@", "Date") else day
    return Contents([script.text], _fields(headers), parts=[script.parts])


# The control character around a time bullet is no sign of a binary file.
read = text_reader(_read, own_controls="\x01\x02\x15")
