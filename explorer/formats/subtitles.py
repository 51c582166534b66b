"""SRT and WebVTT: what is said, and by whom, without numbers, times and styling."""

import html
import re
from collections.abc import Iterator
from itertools import groupby

from explorer.corpus.options import ReadOptions
from explorer.formats.contents import Contents, Unreadable
from explorer.formats.decoding import text_reader, with_line_feeds
from explorer.formats.talk.cues import Line, parts_of_cues
from explorer.formats.talk.turns import seconds_of

_TIMES = re.compile(r"^[ \t\f]*(\d+:\d[\d:.,]*)[ \t\f]*-->[ \t\f]*\d+:\d.*\n?", re.MULTILINE)
_STYLING = re.compile(r"<rt>[^<]*|</?[A-Za-z][^<>\n]*>|<\d[\d:.]+>|\{\\[^{}\n]*\}")
_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?(?:[ \t]([^<>\n]*))?>|</v>")
_WORD_TIME = re.compile(r"<\d[\d:]+\.\d+>")
_NEXT_NUMBER = re.compile(r"(?:^|\n)[ \t]*\d+[ \t]*\n\Z")


def _lines(cue: str, number: int, seconds: float, voices: list[tuple[int, str]]) -> Iterator[Line]:
    """`voices` holds the changes of voice that no line has taken yet."""
    pieces, line = _VOICE.split(cue + "\n"), ""
    for place, piece in enumerate(pieces):
        if place % 2:
            voices.append((len(line.lstrip()), " ".join(html.unescape(piece or "").split())))
            continue
        *ended, rest = html.unescape(_STYLING.sub("", piece)).split("\n")
        for end in ended:
            if said := (line + end).strip():
                yield Line(said, number, seconds, [(min(at, len(said)), n) for at, n in voices])
                voices.clear()
            line = ""
        line += rest


def _once(repeats: Iterator[Line]) -> Line:
    first, *others = repeats
    later = [(len(first.text), name) for line in others for _, name in line.voices]
    return first._replace(voices=[*first.voices, *later])


@text_reader
def read(text: str, options: ReadOptions) -> Contents:
    """A subtitle file as one document of its spoken lines; rolling captions are read once."""
    head, *pieces = _TIMES.split(with_line_feeds(text))
    times, cues = pieces[::2], pieces[1::2]
    is_vtt = head.lstrip().startswith("WEBVTT")
    if not cues and head.strip() and not is_vtt:
        raise Unreadable("it has no subtitle times. If it is plain text, end its name with .txt")
    if is_vtt:  # an empty line ends a cue; comments and the next cue's name come after it
        cues = [f"\n{cue}".partition("\n\n")[0] for cue in cues]
    else:
        cues[:-1] = [_NEXT_NUMBER.sub("", cue) for cue in cues[:-1]]
    voices: list[tuple[int, str]] = []
    lines: list[Line] = []
    notes = []
    for number, (time, cue) in enumerate(zip(times, cues, strict=True)):
        lines += _lines(cue, number, seconds_of(time), voices)
    if _WORD_TIME.search(text):
        once = [_once(same) for _, same in groupby(lines, lambda line: line.text)]
        if len(once) < len(lines):
            lines, notes = once, ["Lines that its rolling captions repeat were read once."]
    # A sentence often runs over several cues, so they are lines and not paragraphs.
    spoken = "\n".join(line.text for line in lines)
    return Contents([spoken], notes=notes, parts=[parts_of_cues(lines)])
