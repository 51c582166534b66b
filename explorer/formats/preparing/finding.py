"""Guessing the parts that a document's reader did not give, and reporting all that it has."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from explorer.corpus.parts.naming import counted_units
from explorer.corpus.parts.stored import ASIDE, SEVERAL, Part
from explorer.errors import counted
from explorer.formats.preparing.batch import Batch
from explorer.formats.talk.turns import SPEECH

_SHORT_TEXT = 20_000  # characters
# A short line, a word with a number, or a name in capitals
_LIKE_A_HEADING = re.compile(
    r"\n[ \t]*+(?![a-z])(?:(?:[^\r\n .,]++\.? ?){1,4}+\r?\n|\w++\.? [\dIVX]++[.:] |[QA][.\t ][ \t]|"
    r"[\d ]*+(?:[A-Z]{2,}+|[QA])[.\t]|第|(?i:chap|kap|cap[ií]|act |scene |глава))"
)
_WORD = re.compile(r"\w\S*")
_ASIDE_NOUNS = {"label": "labels", "direction": "directions", "time": "time stamps"}


def is_worth_a_look(text: str) -> bool:
    """Most posts and newswires fail this, which takes a microsecond or two."""
    return (
        len(text) > _SHORT_TEXT
        or text.count(":") > 1
        or "：" in text
        or (text.count("\n") > 2 and len(_LIKE_A_HEADING.findall("\n" + text)) > 1)
    )


def _listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))


def _kind_of(part: Part) -> str:
    return part.attributes.get("of", ASIDE) if part.kind == ASIDE else part.kind


class FoundParts:
    """Counts the parts of an import, and takes out the kinds that the user turned off.

    `counts` has those too, and a kind of which there are only asides.
    """

    def __init__(self, without: Iterable[str]) -> None:
        self._without = {kind.casefold(): kind for kind in without}
        self.counts: Counter[str] = Counter()
        self.speakers: Counter[str] = Counter()
        self._documents = self._words = self._uncounted = 0
        self._aside_types: dict[str, None] = {}

    def is_off(self, kind: str) -> bool:
        """Whether the user turned the kind off."""
        return kind.casefold() in self._without

    def take_in(self, batch: Batch) -> None:
        """Count the batch's parts, and leave it those that are wanted."""
        for place, parts in enumerate(batch.parts or ()):
            if not parts or not batch.parts:
                continue
            for part in parts:
                self.counts[_kind_of(part)] += part.kind != ASIDE
            if self._without:
                parts = [p for p in parts if not (self.is_off(p.kind) or self.is_off(_kind_of(p)))]
                batch.parts[place] = parts
            self._documents += bool(parts)
            self._count_asides(batch.texts[place], [p for p in parts if p.kind == ASIDE])

    def count_speakers(self, batch: Batch) -> None:
        """Once their names are as they will be stored."""
        for parts in batch.parts or ():
            names = (p.attributes.get("speaker") for p in parts if p.kind == SPEECH)
            self.speakers.update(name for each in names if each for name in each.split(SEVERAL))

    def _count_asides(self, text: str, asides: list[Part]) -> None:
        reached = 0
        for _, start, end, attributes in sorted(asides, key=lambda part: part.start):
            self._uncounted += len(_WORD.findall(text, max(start, reached), end))
            self._aside_types[_ASIDE_NOUNS.get(attributes.get("type", ""), "notes")] = None
            reached = max(reached, end)
        self._words += _WORD.subn("", text)[1] if asides else 0

    def notes(self, *, is_complete: bool) -> list[str]:
        """What was found, how much text is not counted, and what was turned off."""
        notes = []
        kinds = {kind: n for kind, n in self.counts.items() if n and not self.is_off(kind)}
        if kinds:
            by = f" by {counted(len(self.speakers), 'speaker')}" if self.speakers else ""
            found = [counted_units(n, kind) + by * (kind == SPEECH) for kind, n in kinds.items()]
            notes.append(f"Found {_listed(found)} in {counted(self._documents, 'document')}.")
        if self._uncounted:
            notes.append(
                f"{_listed(list(self._aside_types)).capitalize()} are shown but not counted: "
                f"{counted(self._uncounted, 'word')}, or {self._uncounted / self._words:.1%} of "
                "the documents that have them. To count them, turn their parts off "
                "(--without-parts)."
            )
        known = {ASIDE, *map(str.casefold, self.counts)}
        return notes + [
            f"There are no parts called “{kind}” to turn off."
            for name, kind in self._without.items()
            if name not in known and is_complete
        ]
