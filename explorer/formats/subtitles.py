"""SRT and WebVTT: what is said, without numbers, times and styling."""

import html
import re
from itertools import groupby

from explorer.corpus.options import ReadOptions
from explorer.formats.contents import Contents, Unreadable
from explorer.formats.decoding import text_reader, with_line_feeds

_TIMES = re.compile(r"^[ \t\f]*\d+:\d[\d:.,]*[ \t\f]*-->[ \t\f]*\d+:\d.*\n?", re.MULTILINE)
_STYLING = re.compile(r"<rt>[^<]*|</?[A-Za-z][^<>\n]*>|<\d[\d:.]+>|\{\\[^{}\n]*\}")
_WORD_TIME = re.compile(r"<\d[\d:]+\.\d+>")
_NEXT_NUMBER = re.compile(r"(?:^|\n)[ \t]*\d+[ \t]*\n\Z")


@text_reader
def read(text: str, options: ReadOptions) -> Contents:
    """A subtitle file as one document of its spoken lines; rolling captions are read once."""
    head, *cues = _TIMES.split(with_line_feeds(text))
    is_vtt = head.lstrip().startswith("WEBVTT")
    if not cues and head.strip() and not is_vtt:
        raise Unreadable("it has no subtitle times. If it is plain text, end its name with .txt")
    if is_vtt:  # an empty line ends a cue; comments and the next cue's name come after it
        cues = [f"\n{cue}".partition("\n\n")[0] for cue in cues]
    else:
        cues[:-1] = [_NEXT_NUMBER.sub("", cue) for cue in cues[:-1]]
    spoken = html.unescape(_STYLING.sub("", "\n".join(cues)))
    # A sentence often runs over several cues, so they are lines and not paragraphs.
    lines, notes = list(filter(None, map(str.strip, spoken.split("\n")))), []
    if _WORD_TIME.search(text) and len(once := [line for line, _ in groupby(lines)]) < len(lines):
        lines, notes = once, ["Lines that its rolling captions repeat were read once."]
    return Contents(["\n".join(lines)], notes=notes)
