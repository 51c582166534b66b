"""The lines of a text that read as numbered headings."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from explorer.formats.headings.numbers import figure, spelt

# For each kind, its words with the languages in which their numbers may be spelt.
_WORDS = {
    "chapter": "chapter=en chap=en,fr stave=en kapitel=de,sv,da capitel=de,da kap=de chapitre=fr "
    "capítulo=es,pt capitulo=es,pt capitolo=it capítol=ca capitolul=ro hoofdstuk=nl kapitlet=sv "
    "kapittel=no luku=fi rozdział=pl kapitola=cs fejezet=hu bölüm=tr глава=ru розділ=uk "
    "κεφάλαιο=el caput=la 章=zh,ja 回=zh",
    "volume": "volume=en,fr,it,pt vol=en book=en part=en canto=en,it,es,pt letter=en band=de "
    "buch=de teil=de theil=de gesang=de tome=fr livre=fr partie=fr lettre=fr libro=es,it "
    "parte=es,it,pt tomo=es livro=pt boek=nl deel=nl том=ru книга=ru часть=ru 卷=zh 部=zh,ja",
    "act": "act=en actus=la akt=de,sv,pl aufzug=de acte=fr acto=es,pt atto=it ato=pt bedrijf=nl "
    "действие=ru акт=ru 幕=zh,ja",
    "scene": "scene=en,fr scena=la,it,pl scoena=la scaena=la szene=de auftritt=de scène=fr "
    "escena=es cena=pt toneel=nl явление=ru сцена=ru 场=zh 場=ja",
}
_KINDS = {
    word: (kind, languages.replace(",", " "))
    for kind, entries in _WORDS.items()
    for word, _, languages in (entry.partition("=") for entry in entries.split())
}
BARE, UNNUMBERED = "bare", "unnumbered"
LAST = -1  # the number of “Chapter the Last”
_SPACED = "|".join(sorted((word for word in _KINDS if len(word) > 1), key=len, reverse=True))
_CAPITALISED = "|".join(f"{w.capitalize()}|{w.upper()}" for w in _SPACED.split("|"))
_INITIALS = "".join(sorted({word[0].upper() for word in _KINDS if len(word) > 1}))
_ANY_CASE = rf"(?=[{_INITIALS}{_INITIALS.lower()}])(?:{_CAPITALISED}|{_SPACED})"
_UNSPACED = "".join(word for word in _KINDS if len(word) == 1)
_LEAD = r"[ \t\xa0\u3000\f*_#=\[]*+"
_NUMBER_FIRST = rf"(?P<before>(?:[^\W_]++[-. ]{{1,2}}+){{1,3}}?)(?P<after>{_ANY_CASE})"
_HEADING = re.compile(
    rf"{_LEAD}(?:(?P<word>{_CAPITALISED})\b\.?[ \t\xa0]*+(?P<rest>\w.*)"
    rf"|第(?P<count>\w{{1,7}}?)(?P<sign>[{_UNSPACED}])(?P<name>(?:\W.*)?)"
    rf"|{_NUMBER_FIRST}(?P<tail>\s*+(?:[.:—–*_-].*)?)"
    r"|[-—– ]*+(?P<figure>\d{1,3}+|[IVXLC]{1,9}+)"
    r"(?P<title>[-—–. *_\r]*+|(?:[.:]| [-—–])\s++\D.{0,80})"
    r"|(?P<other>(?i:(?:pr[oó]|[eé]p[ií])log(?:ue|o)?|conclusion|пролог|эпилог))[.:]?\s*+)"
)
_LONGEST = 300  # characters. A longer line may start with a heading, and go on with the story.
# What makes a line worth the whole pattern
_SIGNS = (
    rf"[-—– ]*+(?:\d{{1,3}}+|[IVXLC]++)(?:[-—–. *_\r]*+$|[.:] | [-—–] )"
    rf"|第|[PEÉCПЭ]\w{{5,9}}+[.: \r]*+$"
    rf"|(?=[{_INITIALS}])(?:{_CAPITALISED})\b"
    rf"|(?=[^\n.:—–]{{0,45}}+(?:$|[.:—–]))(?:[^\W_]++[-. ]{{1,2}}+){{1,3}}?{_ANY_CASE}\b"
)
_LINE = re.compile(rf"\n(?![a-z])(?={_LEAD}(?![a-z])(?:{_SIGNS}))(.+)", re.MULTILINE)
_NUMBER_WORD = re.compile(r"[^\W_]+")
_ARTICLE = re.compile(r"(?:the|das|der|le|la|el|il|det|het) ", re.IGNORECASE)
_LAST = re.compile("last|letzte[sr]?|derni[eè]re?|[uú]ltim[oa]|последняя", re.IGNORECASE)
_TRIMMED = " \t\r\xa0\u3000.,:;—–-*_#=[]"
_FOLLOWING = re.compile(r"\n(?P<gap>\s*\n)?(?P<lines>.{1,120}(?:\n.{0,119}\S.*)?)(?=\n\s*\n)")
_SENTENCE = re.compile(r"""[.,;:!?…"”’»。]\s*$""")


class Heading(NamedTuple):
    """`end` is that of its line. A heading that `is_apart` has a blank line above it."""

    kind: str
    start: int
    end: int
    number: int
    title: str
    is_apart: bool


def kind_called(word: str) -> str:
    """The kind of division that a word such as Kapitel names, or nothing."""
    return _KINDS.get(word.lower(), ("", ""))[0]


def _value(words: str, languages: str) -> int | None:
    words = _ARTICLE.sub("", words.strip(_TRIMMED), count=1)
    if _LAST.fullmatch(words):
        return LAST
    return figure(words) if figure(words) is not None else spelt(words, languages)


def _number_and_title(rest: str, languages: str) -> tuple[int | None, str]:
    """The longest run of words that is a number, unless a sentence goes on after it."""
    for word in reversed(list(_NUMBER_WORD.finditer(rest, 0, 40))[:5]):
        words, title = rest[: word.end()], rest[word.end() :]
        if (number := None if "." in words else _value(words, languages)) is not None:
            goes_on = re.match(r"[.:-]\d|[)'’]", title) or title.lstrip(" ,;")[:1].islower()
            return None if goes_on else number, title
    return None, ""


def _read(found: re.Match[str]) -> tuple[str, int | None, str]:
    if found["figure"]:
        return BARE, figure(found["figure"]), found["title"]
    if found["other"]:
        return UNNUMBERED, 0, found["other"]
    word = found["word"] or found["sign"] or found["after"]
    kind, languages = _KINDS.get(word.lower(), ("", ""))
    if found["word"]:
        return kind, *_number_and_title(found["rest"], languages)
    if found["sign"]:
        return kind, _value(found["count"], languages), found["name"]
    is_lower = found["before"][0].islower()
    return kind, None if is_lower else _value(found["before"], languages), found["tail"]


def headings_in(text: str, fewest: int = 1) -> Iterator[Heading]:
    """In order, if at least the `fewest` lines may be one. “Act I, Scene 2” gives two."""
    lines = (
        (line, _HEADING.fullmatch(line[1], 0, _LONGEST)) for line in _LINE.finditer("\n" + text)
    )
    last_end, likely = 0, [(line, found) for line, found in lines if found]
    found: re.Match[str] | None
    for line, found in likely if len(likely) >= fewest else ():
        start, end = line.start(), line.end() - 1
        above = text[max(start - 100, 0) : start]
        is_apart = start <= last_end + 1 or not above[:-1].rpartition("\n")[2].strip()
        start, is_run_in = end - len(line[1].lstrip()), len(line[1]) > _LONGEST
        while found:
            kind, number, title = _read(found)
            if is_run_in:
                number = number if found["word"] and title.startswith(".") else None
                end, title = line.start() + _LONGEST - len(title), ""
            title = " ".join(title.strip(_TRIMMED).split())
            found = _HEADING.fullmatch(title) if kind in ("act", "volume") else None
            found = found if found and (found["word"] or found["after"]) else None
            if number is not None:
                yield Heading(kind, start, end, number, "" if found else title, is_apart)
                last_end = end


def _lines_below(text: str, heading: Heading) -> tuple[str, bool]:
    """A line or two of their own under a heading, and whether they look like a title."""
    found = _FOLLOWING.match(text, heading.end, heading.end + 600)
    lines = " ".join(found["lines"].split()) if found else ""
    if not found or len(lines) > 160 or lines.isdigit():
        return "", False
    words = [word for word in _NUMBER_WORD.findall(lines) if len(word) > 3]
    is_styled = lines.isupper() or (len(words) > 1 and all(word[0].isupper() for word in words))
    return lines.strip(_TRIMMED), is_styled or not found["gap"] or not _SENTENCE.search(lines)


def with_titles(text: str, headings: Sequence[Heading]) -> list[Heading]:
    """Short lines under the headings are their titles if most have them, and many look so."""
    below = [_lines_below(text, each) for each in headings if not each.title]
    is_usual = 2 * sum(bool(lines) for lines, _ in below) > len(headings)
    is_titled = is_usual and 3 * sum(is_title for _, is_title in below) >= len(below)
    titles = (lines if is_titled else "" for lines, _ in below)
    return [each._replace(title=each.title or next(titles)) for each in headings]
