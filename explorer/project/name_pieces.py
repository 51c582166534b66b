"""Cutting file names into the pieces that a user points at, and the pattern that takes them."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from explorer.errors import ExplorerError

_ENDING = r"(?:\.[A-Za-z]\w{0,7})?$"
_SEPARATOR = re.compile(r"([-_.,;:#+~()\[\]\s/]+)")
_AT_DIGITS = re.compile(r"(?<=\d)(?=\D)|(?<=\D)(?=\d)")
_SAMPLE = 2000


@dataclass(frozen=True)
class Shape:
    """A typical name: `separators` stand before, between and after its `pieces`."""

    pieces: tuple[str, ...]
    separators: tuple[str, ...]

    def _piece_pattern(self, place: int) -> str:
        touches = "" in self.separators[1:-1][max(place - 1, 0) : place + 1]
        return "[^/]+?" if not touches else r"\d+" if self.pieces[place].isdigit() else r"[^/\d]+?"

    def pattern(self, names: Sequence[str]) -> tuple[str, list[str]]:
        """For a field's name, or none, for each piece. Neighbours of one name make one field."""
        if len(names) > len(self.pieces):
            raise ExplorerError(f"The names have only these pieces: {', '.join(self.pieces)}.")
        padded = [*names, *[""] * (len(self.pieces) - len(names))]
        parts, fields = ["(?:^|/)"], list[str]()
        for name, run in groupby(range(len(padded)), padded.__getitem__):
            first, *others = run
            body = self._piece_pattern(first) + "".join(
                re.escape(self.separators[place]) + self._piece_pattern(place) for place in others
            )
            parts += [re.escape(self.separators[first]), f"(?P<f{first}>{body})" if name else body]
            fields += [name] if name else []
        return "".join([*parts, re.escape(self.separators[-1]), _ENDING]), fields


def _shape(name: str, *, at_digits: bool) -> Shape:
    pieces, separators = list[str](), [""]
    for place, part in enumerate(_SEPARATOR.split(re.sub(_ENDING, "", name))):
        if place % 2:
            separators[-1] = part
        elif part:
            own = _AT_DIGITS.split(part) if at_digits else [part]
            pieces += own
            separators += [""] * len(own)
    return Shape(tuple(pieces), tuple(separators))


def typical_shape(names: Sequence[str]) -> Shape:
    """The commonest. Letters are cut from digits only where nearly every name divides alike."""
    sample = names[:: max(len(names) // _SAMPLE, 1)]
    found = []
    for at_digits in (False, True):
        shapes = [_shape(name, at_digits=at_digits) for name in sample]
        counts = Counter(shape.separators for shape in shapes)
        best = max(shapes, key=lambda shape: counts[shape.separators], default=Shape((), ("",)))
        found.append((best, counts[best.separators]))
    (coarse, coarse_count), (fine, fine_count) = found
    return fine if fine_count >= 0.95 * coarse_count else coarse
