"""What every kind of transcript has: turns, their times, and asides."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from explorer.corpus.parts.stored import ASIDE, Part

SPEECH = "speech"
_ASIDES = {name: {"of": SPEECH, "type": name} for name in ("label", "direction", "time", "note")}
CLOCK = r"\d{1,3}:\d\d?(?::\d\d?)?(?:[.,-]\d{1,3})?"
_BRACKETED = r"\[[^\[\]]{1,300}\]"
# Speech has its own brackets, so single round ones need one of a transcriber's usual words.
_REMARKS = (
    r"laugh|chuckl|giggl|sigh|cough|paus|inaudible|unintelligible|indistinct|unclear|cross-?talk|"
    r"applause|silence|music|overlap|interrupt|whisper|nods|clears throat|"
    r"lach|seufz|hustet|räusper|unv\b|unverständlich|beifall|rire|soupir|applaudi|"
    r"risa|ríe|suspir|aplauso|riso|ride|risat|incomprensibile|onverstaanbaar|skratt|смех|сме[её]тся"
)
_ROUND = (
    r"\(\([^()]{1,300}\)\)|\((?:\.{1,3}|…|\d{1,2}\.\d)\)|[（(]笑[)）]"
    rf"|\((?=[^()\s]*(?: [^()\s]+){{0,3}}\))(?:\w+ ){{0,2}}(?:{_REMARKS})[^()]{{0,40}}\)"
)
_COMMENT = re.compile(f"{_BRACKETED}|{_ROUND}", re.IGNORECASE)
_ROUND_COMMENT = re.compile(_ROUND, re.IGNORECASE)
_TIMED_PAUSE = re.compile(r"\((?:\.|\d\.\d)\)")
_OVERLAP = re.compile(r"\].{0,200}\n[^\n:]{1,40}:\s++\[|\w\[\w|\S {2,}+\[")


class Turn(NamedTuple):
    """A range of the text with its label, and the attributes of its speech."""

    start: int
    end: int
    attributes: Mapping[str, str]


def aside(start: int, end: int, what: str) -> Part:
    """A label, direction, time or note that goes with the speeches."""
    return Part(ASIDE, start, end, _ASIDES[what])


def seconds_of(clock: str) -> float:
    """The seconds of 1:02, 00:01:02.500, 00:01:02,500 or 00:01:02-5."""
    whole, fraction, *_ = *re.split("[.,-]", clock), ""
    numbers = [int(number[:9] or 0) for number in whole.split(":")]
    fraction = fraction.partition(":")[0]
    numbers = numbers[2::-1]  # a fourth counts frames
    return sum(n * 60**place for place, n in enumerate(numbers)) + float(f"0.{fraction[:3]}0")


def timed(seconds: float | None) -> dict[str, str]:
    """The attributes of a speech that starts so far into its recording."""
    if seconds is None:
        return {}
    minutes, rest = divmod(int(seconds), 60)
    return {
        "time": f"{minutes // 60:02}:{minutes % 60:02}:{rest:02}",
        "seconds": f"{seconds:.3f}".rstrip("0").rstrip("."),
    }


def speeches(turns: Iterable[Turn]) -> list[Part]:
    """Turns of one speaker in a row are one speech. A turn without a speaker is none."""
    parts: list[Part] = []
    last = None
    for start, end, attributes in turns:
        who = attributes.get("speaker"), attributes.get("code")
        if who[0] and who == last:
            parts[-1] = parts[-1]._replace(end=end)
        elif who[0]:
            parts.append(Part(SPEECH, start, end, attributes))
        last = who
    return parts


def comments(text: str, start: int = 0) -> list[Part]:
    """A transcriber's remarks. In conversation analysis, square brackets hold speech."""
    has_overlaps = _TIMED_PAUSE.search(text) and _OVERLAP.search(text)
    pattern = _ROUND_COMMENT if has_overlaps else _COMMENT
    return [aside(*found.span(), "note") for found in pattern.finditer(text, start)]


def trimmed_end(text: str, start: int, end: int) -> int:
    """The end of a range without its closing white space."""
    return start + len(text[start:end].rstrip())


class Script:
    """A transcript's text as it is put together, with its turns and asides."""

    def __init__(self) -> None:
        self._pieces: list[str] = []
        self._asides: list[Part] = []
        self.turns: list[Turn] = []
        self.size = 0

    def write(self, text: str, what: str = "") -> None:
        """Add text that counts or, with `what`, an aside of that type."""
        if what and text:
            self._asides.append(aside(self.size, self.size + len(text), what))
        self._pieces.append(text)
        self.size += len(text)

    def start_paragraph(self) -> int:
        """Leave a blank line, so that a sentence ends, and return where the next text starts."""
        self.write("\n\n" if self.size else "")
        return self.size

    @property
    def text(self) -> str:
        """All that was written."""
        return "".join(self._pieces)

    @property
    def parts(self) -> list[Part]:
        """The speeches and asides."""
        return speeches(self.turns) + self._asides
