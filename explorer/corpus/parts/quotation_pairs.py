"""The compiled loop that pairs opening quotation marks with closing ones."""

from typing import Any

import numba
import numpy as np

from explorer.algorithms.arrays import Ints, Mask
from explorer.corpus.parts.quotation_marks import FAMILIES, HARDLY, SINGLE, SURELY

_compiled: Any = numba.njit(cache=True, nogil=True)
_FAMILY_COUNT = len(FAMILIES)
_MOST_PARAGRAPHS = 12  # between a mark and the one that closes it, where none repeats it


@_compiled  # type: ignore[untyped-decorator]
def _closing(
    mark: int, following: Ints, paragraph: Ints, opens: Mask, closes: Ints
) -> tuple[int, int]:
    """The mark that closes this one in its paragraph or -1, and its family's first mark after."""
    doubtful, is_nested, at = -1, False, following[mark]
    while at >= 0 and paragraph[at] == paragraph[mark]:
        after = following[at]
        if closes[at] == SURELY:
            closes_again = after >= 0 and paragraph[after] == paragraph[mark] and not opens[after]
            if not (is_nested and closes_again and closes[after] == SURELY):
                return at, after
            is_nested = False
        elif closes[at]:
            if doubtful < 0 or closes[at] > closes[doubtful]:
                doubtful = at
        elif opens[at]:
            if doubtful >= 0:
                break
            is_nested = True
        at = after
    return doubtful, at


@_compiled  # type: ignore[untyped-decorator]
def paired(
    families: Ints,
    following: Ints,
    opens: Mask,
    closes: Ints,
    paragraph: Ints,
    document: Ints,
    is_first: Mask,
) -> tuple[Ints, Ints]:
    """The outermost quotations' opening marks, and their closing ones or -1 for none.

    `following` is the next mark of the same family. An unclosed mark has the rest of its paragraph.
    """
    openings, closings = np.empty(len(families), np.int64), np.empty(len(families), np.int64)
    unclosed_in = np.full(_FAMILY_COUNT, -1)
    count = mark = 0
    while mark < len(families):
        family, own = families[mark], paragraph[mark]
        if not opens[mark] or unclosed_in[family] == own:
            mark += 1
            continue
        end, later = _closing(mark, following, paragraph, opens, closes)
        is_near = later >= 0 and document[later] == document[mark]
        is_repeated = is_near and is_first[later] and paragraph[later] == own + 1
        if end >= 0 and closes[end] == HARDLY and is_first[mark] and is_repeated:
            end = -1
        if end < 0 and is_near and closes[later] == SURELY and not opens[later]:
            end = later if paragraph[later] - own <= _MOST_PARAGRAPHS else -1
        if end < 0 and family == SINGLE and not is_repeated:  # it was an apostrophe
            unclosed_in[family] = own
            continue
        openings[count], closings[count] = mark, end
        count += 1
        mark = end + 1 if end >= 0 else np.searchsorted(paragraph, own, side="right")
    return openings[:count], closings[:count]
