"""Speeches in a text whose turns start with their speakers' names."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median

from explorer.corpus.parts.stored import Part
from explorer.formats.talk import evidence
from explorer.formats.talk.labels import (
    BARE_STYLES,
    COLON,
    TIMED_STYLES,
    TIMING,
    Label,
    Style,
    is_name,
    labels_in,
    with_usual_names,
)
from explorer.formats.talk.turns import (
    CLOCK,
    Turn,
    aside,
    comments,
    seconds_of,
    speeches,
    timed,
    trimmed_end,
)

_STAMPS = re.compile(
    rf"^(?:(?:\d+|[\da-f-]{{36}}\S*)\n\n?)?[ \t]*+{TIMING}"
    rf"|^[ \t]*+{CLOCK}[ \t]*+$|[\[(#]{CLOCK}[\])#]",
    re.MULTILINE,
)
_NOTICES = re.compile(
    r"\AWEBVTT.*|</v>|^.{1,60} (?:started transcription|stopped transcription|joined the meeting|"
    r"left the meeting|hat die Transkription (?:gestartet|beendet)|a (?:commencé|arrêté) la "
    r"transcription|(?:inició|detuvo|ha iniciado|ha detenido) la transcripción)[ \t]*$"
    r"|^Transcribed by https://otter\.ai",
    re.MULTILINE,
)
_TIME = re.compile(CLOCK)
_HAS_TIME = re.compile(r":(?<=\d:)\d")
_EARLY_COLON = re.compile(r"\n[^\n:：]{1,80}+[:：]")
# A court's Q or A, a name in capitals, or a short line
_BARE_LABEL = re.compile(
    r"\n[ \t\d]*+(?![a-z])(?:[QA](?:[.\t]| {2})|[A-ZÀ-ÞА-Я ]{3,40}+[.(\[]|\w[\w .'’-]{0,29}+(?=\n))"
)
_WORD = re.compile(r"\w+")
_OPENING = 20_000  # characters, in which a transcript's first turns must come
_LONG_TURN = 5000  # characters


def _said(text: str, labels: Sequence[Label]) -> list[str]:
    ends = [*(label.start for label in labels[1:]), len(text)]
    return [text[label.end : end] for label, end in zip(labels, ends, strict=False)]


def _without_header(text: str, labels: list[Label]) -> list[Label]:
    """Lines such as “Interviewer: Ann Lee” above the first turn only say who was there."""
    for place, (label, following) in enumerate(pairwise(labels)):
        value = text[label.end : following.start].strip().partition("\n")[0]
        is_entry = is_name(value) and not evidence.is_finished(value) and not label.clock
        if not (is_entry and (len(value.split()) > 1 or evidence.is_role(label.name))):
            return labels[place:]
    return labels


def _starts_afresh(text: str, label: Label) -> bool:
    before = text[max(label.start - 50, 0) : label.start]
    is_below_blank = not before.rstrip(" \t")[:-1].rpartition("\n")[2].strip()
    return is_below_blank or evidence.is_finished(before)


def _are_line_starts_by_chance(text: str, labels: Sequence[Label]) -> bool:
    """In wrapped prose, a word and its colon come first on a line in the middle of a sentence."""
    by_chance = sum(
        not _starts_afresh(text, label) and text.count("\n", last.end + 1, label.start) > 1
        for last, label in pairwise(labels)
        if not label.clock
    )
    return 3 * by_chance > len(labels)


def _speakers(text: str, found: Sequence[Label], style: Style) -> list[Label]:
    """The labels that recur, and of the others those that are written as these are."""
    counts = Counter(label.name for label in found)
    regular = {
        name
        for name, count in counts.items()
        if (count > 1 and is_name(name)) or (evidence.is_role(name) and not name.islower())
    }
    # Names in small letters are believed where nearly all that looks like a label is one of a few.
    frequent = {name for name, count in counts.items() if count > 3 and len(name.split()) <= 3}
    if style not in BARE_STYLES and sum(map(counts.__getitem__, frequent | regular)) >= 0.8 * len(
        found
    ):
        regular |= frequent
    fields = set(filter(evidence.is_field, counts)) | set(filter(evidence.is_logger, counts))
    regular -= fields
    if not regular or sum(counts[name] for name in fields if counts[name] > 1) > len(found) / 3:
        return []
    in_capitals, words = all(map(str.isupper, regular)), set(_WORD.findall(text))

    def is_guest(label: Label) -> bool:
        name = label.name
        if name in fields or style is BARE_STYLES[-1]:
            return False
        if label.clock:
            return is_name(name)
        is_word = name.islower() or (name.lower() in words and len(name) > 1)
        is_alike = name.isupper() if in_capitals else not is_word
        return is_name(name) and _starts_afresh(text, label) and is_alike

    kept = [label for label in found if label.name in regular or is_guest(label)]
    recurring = sum(label.name in regular for label in kept)
    strays = sum(label.name not in fields for label in found) - len(kept)
    is_regular = recurring >= 0.7 * len(kept) and (style in BARE_STYLES or strays <= len(kept))
    return kept if is_regular else []


def _is_conversation(text: str, labels: Sequence[Label], style: Style) -> bool:
    names = [label.name for label in labels]
    counts, said = Counter(names), _said(text, labels)
    has_roles = 5 * sum(map(evidence.is_role, names)) >= len(names)
    changes = sum(a != b for a, b in pairwise(names))
    is_stamped = all(label.clock for label in labels)
    if has_roles and style not in BARE_STYLES:
        is_enough = changes >= 2 or (
            all(map(evidence.is_role, counts)) and (changes > 0 or is_stamped)
        )
    else:
        recurring = sum(count > 1 for count in counts.values())
        is_enough = len(labels) >= style.fewest and changes >= 2 and recurring >= 2 - is_stamped
    # Otherwise it is some other text, which quotes a conversation.
    fills_text = (
        labels[0].start <= max(0.4 * len(text), 600)
        and max(map(len, said)) <= max(0.6 * len(text), _LONG_TURN / 2)
        and (has_roles or median(map(len, said)) <= _LONG_TURN / 3)
    )
    if not is_enough or not fills_text or 4 * sum(not turn.strip() for turn in said) > len(said):
        return False
    if not has_roles and _are_line_starts_by_chance(text, labels):
        return False
    if style in BARE_STYLES and not has_roles:
        # Headings and refrains recur too, but less often, and further apart.
        is_dense = len(labels) >= max(8, 3 * len(counts)) and len(text) <= 1000 * len(labels)
        if not is_dense or 2 * changes < len(labels):
            return False
    if evidence.is_cycle(names) and not is_stamped and sum(map(evidence.is_role, counts)) < 2:
        return False
    is_interview = len(counts) <= 3 and any(map(evidence.asks, counts)) and style is COLON
    if sum(map(evidence.is_role, counts)) > 1 or (is_interview and "?" in text):
        return True
    return evidence.sounds_like_talk(said)


def labels_of_style(text: str, style: Style) -> list[Label]:
    """The speakers' labels, if the text is a conversation written in that style."""
    if len(text) > 2 * _OPENING:
        names = [label.name for label in labels_in(text[:_OPENING], style)]
        if len(set(names)) == len(names) and not (style.is_sure and names):
            return []
    found = list(labels_in(text, style))
    if len(found) < min(style.fewest, 2):
        return []
    if style.is_sure:
        is_regular = 2 * len(found) >= text.count("-->") and (
            style.fewest == 1 or sum(is_name(label.name) for label in found) >= 0.7 * len(found)
        )
        return found if is_regular and len(text) <= _LONG_TURN * len(found) else []
    labels = _without_header(text, _speakers(text, with_usual_names(found), style))
    return labels if labels and _is_conversation(text, labels, style) else []


def _likely_styles(text: str) -> Iterator[Style]:
    """A quick look at the opening spares most texts the patterns."""
    opening = "\n" + text[:_OPENING]
    if ":" in opening or "：" in opening:
        if _HAS_TIME.search(opening):
            yield from TIMED_STYLES
        if len(_EARLY_COLON.findall(opening)) >= 2:
            yield COLON
    if len(bare := _BARE_LABEL.findall(opening)) - len(set(bare)) >= 2:
        yield from BARE_STYLES


def _turns(
    text: str, labels: Sequence[Label], stamps: Sequence[Part], breaks: Sequence[int]
) -> Iterator[Turn]:
    """A turn has the time in its label, or else that of a stamp just before it."""
    stamp_ends, starts, clocks = [stamp.end for stamp in stamps], [], []
    for label in labels:
        start, clock = label.start, label.clock
        if not clock and (place := bisect_right(stamp_ends, start)):
            stamp = stamps[place - 1]
            if start - stamp.end < 10 and not text[stamp.end : start].strip():
                clock = "".join(_TIME.findall(text, stamp.start, stamp.end)[:1])
                start = stamp.start if text[stamp.start - 1 : stamp.start] in "\n" else start
        starts.append(start)
        clocks.append(clock)
    for label, clock, (start, end) in zip(
        labels, clocks, pairwise([*starts, len(text)]), strict=True
    ):
        place = bisect_left(breaks, label.end)
        stop = min([end, *breaks[place : place + 1]])
        attributes = {"speaker": label.name} | timed(seconds_of(clock) if clock else None)
        yield Turn(start, trimmed_end(text, start, stop), attributes)
        if stop < end:
            yield Turn(stop, end, {})


def find_speeches(text: str, breaks: Sequence[int] = ()) -> list[Part]:
    """Speeches and asides, or nothing if it is no transcript. A speech ends at any of `breaks`."""
    labels = max((labels_of_style(text, s) for s in _likely_styles(text)), key=len, default=[])
    if not labels:
        return []
    stamps = [aside(*found.span(), "time") for found in _STAMPS.finditer(text)]
    return [
        *speeches(_turns(text, labels, stamps, breaks)),
        *(aside(label.start, label.end, "label") for label in labels),
        *stamps,
        *(aside(*found.span(), "note") for found in _NOTICES.finditer(text)),
        *comments(text, labels[0].start),
    ]
