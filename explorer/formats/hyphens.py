"""Rejoining words that were broken at the end of a line."""

import re
from collections import Counter

BREAK = "\ufffe"  # stands for the hyphen and the line end, as it does in PDFium's text
_LETTERS = r"[\w\u0300-\u036f]"
_BROKEN = re.compile(rf"(?<!{_LETTERS})({_LETTERS}*+){BREAK}(?=({_LETTERS}*))")
_WORD = re.compile(rf"(?:{_LETTERS}|[-{BREAK}])+")


class _Evidence:
    """How the document spells its words where no line end interferes."""

    def __init__(self, text: str) -> None:
        self._words: Counter[str] = Counter()
        self._pairs: Counter[tuple[str, str]] = Counter()
        for word, count in Counter(_WORD.findall(text.lower())).items():
            parts = [] if BREAK in word else word.split("-")
            for place, part in enumerate(parts):
                self._words[part] += count
                if place:
                    self._pairs[parts[place - 1], part] += count
        self._first_parts = {first for first, _ in self._pairs if len(first) > 3}

    def is_compound(self, left: str, right: str) -> bool:
        apart = self._pairs[left.lower(), right.lower()]
        joined = self._words[(left + right).lower()]
        if apart or joined:
            return apart > joined
        if not (left[-1:].isalpha() and right[:1].isalpha()):
            return True
        if right[0].isupper() != left[-1].isupper() and len(left) > 1:  # Anglo-Saxon, EU-wide
            return True
        return left.lower() in self._first_parts and right.lower() in self._words


def rejoin(text: str) -> str:
    """Mend words broken at line ends, keeping the hyphen in those that seem to be compounds."""
    if BREAK not in text:
        return text
    evidence = _Evidence(text)
    return _BROKEN.sub(lambda found: found[1] + "-" * evidence.is_compound(*found.groups()), text)
