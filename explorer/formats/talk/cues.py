"""Speeches in subtitles, whose cues name their speakers by a voice tag or a label."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from explorer.corpus.parts.stored import Part
from explorer.formats.talk.evidence import is_field
from explorer.formats.talk.labels import COLON, Label, is_name, labels_in, with_usual_names
from explorer.formats.talk.turns import Turn, aside, comments, speeches, timed, trimmed_end
from explorer.formats.talk.typed import labels_of_style

# A film's captions name a speaker only when they cannot be seen, so the next name ends no turn.
_MOST_CUES_TO_A_LABEL = 12


class Line(NamedTuple):
    """`voices` are where in a cue's line each starts. One without a name ends the last."""

    text: str
    cue: int
    seconds: float
    voices: Sequence[tuple[int, str]] = ()


def _labels(text: str, cue_starts: set[int]) -> list[Label]:
    """Where most cues start with a label, a program wrote them, and any name will do."""
    found = with_usual_names(list(labels_in(text, COLON)))
    counts = Counter(label.name for label in found)
    sure = [
        label
        for label in found
        if (is_name(label.name) and not is_field(label.name))
        or (label.start in cue_starts and counts[label.name] > 1)
    ]
    if len(sure) > 1 and 3 * len(sure) >= 2 * len(cue_starts):
        is_every_cue = cue_starts <= {label.start for label in found}
        names = {label.name for label in sure}
        return [
            label
            for label in found
            if label.name in names or (is_every_cue and label.start in cue_starts)
        ]
    labels = labels_of_style(text, COLON)
    return labels if len(cue_starts) <= _MOST_CUES_TO_A_LABEL * len(labels) else []


def parts_of_cues(lines: Sequence[Line]) -> list[Part]:
    """The speeches and asides of the lines, once they are joined by line feeds."""
    text = "\n".join(line.text for line in lines)
    starts = list(accumulate((len(line.text) + 1 for line in lines), initial=0))
    placed = list(zip(starts, lines, strict=False))
    changes = [(start + at, name) for start, line in placed for at, name in line.voices]
    labels = []
    if not any(name for _, name in changes):
        firsts = {line.cue: start for start, line in reversed(placed)}
        labels = _labels(text, set(firsts.values()))
        changes = [(label.start, label.name) for label in labels]
    turns = [
        Turn(
            start,
            trimmed_end(text, start, end),
            {"speaker": name} | timed(lines[bisect_right(starts, start) - 1].seconds),
        )
        for (start, name), (end, _) in pairwise([*changes, (len(text), "")])
        if text[start:end].strip()
    ]
    return [
        *speeches(turns),
        *(aside(label.start, label.end, "label") for label in labels),
        *comments(text),
    ]
