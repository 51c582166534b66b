"""The parts that can be told from a text alone: chapters, scenes and speeches."""

from collections.abc import Sequence

from explorer.corpus.parts.stored import Part
from explorer.formats.headings.outline import find_divisions
from explorer.formats.preparing.cleaning import end_of_book
from explorer.formats.talk.turns import SPEECH
from explorer.formats.talk.typed import find_play_speeches, find_speeches
from explorer.formats.talk.whatsapp import find_messages

_DIVISIONS = frozenset(["chapter", "act", "scene"])
_HEADED = {*_DIVISIONS, "section"}


def guessed(text: str, given: Sequence[Part]) -> tuple[list[Part], list[str]]:
    """The parts of kinds that are not among those given, and notes on them."""
    kinds = {part.kind for part in given}
    if SPEECH not in kinds and (chat := find_messages(text))[0]:
        return chat
    found = find_divisions(text, end_of_book) if kinds.isdisjoint(_DIVISIONS) else []
    if SPEECH in kinds:
        return found, []
    if play := [part for part in (*given, *found) if part.kind in ("act", "scene")]:
        return found + find_play_speeches(text, play), []
    headed = (part for part in (*given, *found) if part.kind in _HEADED)
    breaks = sorted(edge for part in headed for edge in (part.start, part.end))
    return found + find_speeches(text, breaks), []
