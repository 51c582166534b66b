"""The ways in which people and programs write a speaker's name before a turn."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from explorer.formats.talk.turns import CLOCK

_SPACE = r"[ \t\xa0\u202f]"
_STAMP = rf"[\[(#]?{CLOCK}(?: ?[AP]M)?(?: ?(?:-|–|-->) ?{CLOCK})?[\])#]?"
_NAME = r"[^\W\d_][^\n:：\[\]<>*=|\t]{0,59}?"
_LINE_END = rf"{_SPACE}*+(?=\r?\n)"
TIMING = rf"{CLOCK}{_SPACE}*+-->{_SPACE}*+{CLOCK}[^\n]*+"
# Each pattern starts with a line feed, which a search finds far sooner than the start of a line.
_LEAD = rf"\n{_SPACE}*+"
_COLON = (
    rf"{_LEAD}(?=[^\n:：]{{1,80}}+[:：])(?:\d{{1,4}}[.)]?{_SPACE}++|>>+ ?|[-–—] )?"
    rf"(?:(?P<before>{_STAMP}){_SPACE}++(?:[-–] )?)?"
    rf"\**+\[?(?P<name>{_NAME}|\+?\d[\d *]{{6,18}})\]?\**+"
    rf"(?:{_SPACE}++(?:[-–] )?(?P<after>{_STAMP}))?{_SPACE}?(?::(?![/\\:]|\d\d)|::(?= )|：)\**+"
    rf"(?:{_SPACE}*+(?=[\[(#]|{CLOCK}{_LINE_END})(?P<inside>{_STAMP})(?!\S))?"
)


class Style(NamedTuple):
    """A pattern for labels, and how many it takes to believe in it. Programs write the `sure`."""

    pattern: re.Pattern[str]
    fewest: int
    is_sure: bool = False
    is_bare: bool = False  # with neither a colon nor a time
    sign: re.Pattern[str] | None = None  # in every label, and far quicker to look for


COLON = Style(re.compile(_COLON), 4)
VOICE = Style(
    re.compile(rf"{_LEAD}<v(?:\.[^\s>]*)? (?P<name>[^<>\n]{{1,200}})>"),
    1,
    True,
    sign=re.compile("<v"),
)
_UNDER_TIMING = (
    rf"{_LEAD}(?P<before>{TIMING})\n\n?(?P<name>{_NAME})(?<![.?!,]){_LINE_END}(?=\n\n?\S)"
)
TIMED_STYLES = (
    VOICE,
    Style(re.compile(_UNDER_TIMING), 2, True, sign=re.compile("-->")),
    # Zoom's chat
    Style(
        re.compile(
            rf"{_LEAD}(?:\d{{4}}-\d\d-\d\d )?(?P<before>{CLOCK}){_SPACE}++From {{1,2}}"
            r"(?P<name>[^\n:]{1,60}?)(?: {1,2}[Tt]o [^\n:]{1,80}?)? ?:"
        ),
        2,
        True,
        sign=re.compile(rf"From (?<={_SPACE}From )"),
    ),
    # Teams, Otter and Zoom's captions; then Word's transcriber
    Style(
        re.compile(
            rf"{_LEAD}\**+\[?(?P<name>{_NAME})\]?\**+"
            rf"{_SPACE}++(?:[-–|] )?(?P<after>{_STAMP}){_LINE_END}"
        ),
        3,
        sign=re.compile(rf":\d[\d:.,-]*+(?: ?[AP]M)?[\])#]?{_SPACE}*+\r?$", re.MULTILINE),
    ),
    Style(re.compile(rf"{_LEAD}(?P<before>{_STAMP}){_SPACE}++(?P<name>{_NAME}){_LINE_END}"), 3),
)
_CAPITALS = r"[A-ZÀ-ÞА-Я][A-ZÀ-ÞА-Я'’-]{1,20}+(?:\.? [A-ZÀ-ÞА-Я'’-]{2,20}+){0,3}"
_TITLED = (
    r"(?:(?:Mrs?|Dr|St)\. )?(?:[12]\. ?)?"
    r"[A-ZÀ-ÞА-Я][\w'’-]{0,20}+(?: [A-ZÀ-ÞА-Я][\w'’-]{1,20}+){0,2}"
)


def _bare(pattern: str, fewest: int) -> Style:
    return Style(re.compile(_LEAD + pattern), fewest, is_bare=True)


ALONE = _bare(r"(?P<name>[^\W\d_][\w .'’-]{0,29}+)(?<![.])(?=\n)", 4)
BARE_STYLES = (
    _bare(rf"(?:\d{{1,2}}{_SPACE}++)?(?P<name>[QA])(?:\.{_SPACE}|\t| {{2}})", 6),  # in a court
    _bare(rf"(?P<name>{_CAPITALS})(?:\.(?=\s)|(?= [\[(])|{_LINE_END})", 8),
    ALONE,
)
# Outside a play, this is how any short sentence looks.
IN_A_PLAY = _bare(rf"_?(?P<name>{_TITLED})(?:\._?|_\.)(?=\s)", 8)
_PARTICLE = re.compile("al|and|bin|d[aeiou]|del|della|de[nr]|dos|el|et|l[ae]|of|the|und|v[ao]n|y")
_BRACKET = re.compile(r" ?\([^()]*\)$")
_NO_NAME = re.compile(r"""[?!;"“”{}/\\，。]|\w{5}\. |\w\(""")
_TIME = re.compile(CLOCK)


class Label(NamedTuple):
    """Where a label is, with any time stamp in it."""

    start: int
    end: int
    name: str
    clock: str = ""


def is_name(name: str) -> bool:
    """Whether it is written as a name is: a few words with capitals, or in a script without."""
    bare = _BRACKET.sub("", name)
    words = bare.split()
    if not 0 < len(words) <= 5 or _NO_NAME.search(bare) or words[0].islower():
        return False
    return all(not word.islower() or _PARTICLE.fullmatch(word) for word in words)


def labels_in(text: str, style: Style) -> Iterator[Label]:
    """Whatever has the shape of a label at the start of a line."""
    if style.sign and not style.sign.search(text):
        return
    for found in style.pattern.finditer(f"\n{text}\n"):
        stamps = found.groupdict()
        name = " ".join(stamps.pop("name").split())
        clock = _TIME.search(" ".join(filter(None, stamps.values())))
        start = found.end() - 1 - len(found[0].lstrip())
        yield Label(start, found.end() - 1, name, clock[0] if clock else "")


def with_usual_names(labels: Sequence[Label]) -> list[Label]:
    """ANNA, Anna and Anna (laughing) are one speaker, under the commonest spelling."""
    counts = Counter(label.name for label in labels)
    usual = {name.casefold(): name for name, _ in reversed(counts.most_common())}
    names = {n: usual.get(_BRACKET.sub("", n).casefold()) or usual[n.casefold()] for n in counts}
    return [label._replace(name=names[label.name]) for label in labels]
