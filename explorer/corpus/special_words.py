"""Words that hold punctuation: addresses, hashtags, handles and dotted abbreviations."""

import re
from functools import cache
from itertools import chain

import numpy as np

from explorer.algorithms.arrays import Bytes, Ints, distinct, positions_in, segment_of
from explorer.corpus.characters import SPACE, SYMBOL, UNSPACED, Characters

_ENDINGS = r"com|org|net|edu|gov|mil|int|info|io|social|(?:com?|ac|org|gov|edu|net)\.[a-z]{2}"
# For RE2: a token that is a web address, a mail address or a handle.
ADDRESS_PATTERN = rf"(?i)@.|://|^www\.|\.[a-z]{{2}}/|.\.(?:{_ENDINGS})(?:/|$)"

# The pattern reads a copy of the bytes in which each character outside ASCII shows its kind, since
# Unicode's classes made it ten times slower. A letter keeps its bytes, and a mark prolongs it.
_OTHER_SYMBOL, _UNSPACED_LETTER, _MARK = 1, 2, 0x80
_STAND_INS = {"＃": b"#__", "”": b'"""', "״": b'""'}

_WORD = r"a-z0-9\x80-\xff"
_LETTER = r"[a-z\xc0-\xff][\x80-\xbf]*+"
_HAS_LETTER = r"(?=[\d_]*+[a-z\xc0-\xff\x02])"
_LABELS = rf"(?:[{_WORD}-]{{1,63}}+\.){{1,8}}"
_PATH = (
    rf"(?:[{_WORD}._~:/?\#@!$&'*+,;=%-] | \([^\ ()]{{0,200}}\) | (?<=[/=_])\x02++)*"
    rf"(?<=[{_WORD}\x02/=)_])"
)
_HEBREW = r"(?:\xd7[\x80-\xbf]++)"
_HEBREW_PREFIX = r"(?:\xd7[\x91\x94\x95\x9b\x9c\x9e\xa9])"
_SPECIAL_WORD = rf"""
  ( (?<![{_WORD}&]) (?:
        (?:https?|ftp):// (?=[{_WORD}]) {_PATH}
      | (?<![{_WORD}][.-]) (?:
            @? [{_WORD}] [{_WORD}._%+-]{{0,63}}+ @ {_LABELS} (?:{_LETTER}){{2,}}+
          | www\. (?=[{_WORD}]) {_PATH}
          | @? {_LABELS} (?:{_ENDINGS}) (?![{_WORD}]) (?:(?=/) {_PATH})?
          | {_LABELS} [a-z]{{2}} (?=/[{_WORD}]) {_PATH}
        )
      | @ {_HAS_LETTER} (?:[{_WORD}_]++ | [{_WORD}\x02_]++)
      | (?<![{_WORD}]\.) (?:
            (?:ph\.d | [bmd]\.(?:sc|ed|eng|phil) | ll\.[bmd]) (?![{_WORD}]) \.?
          | (?:{_LETTER}\.){{2,12}} (?:{_LETTER} (?![{_WORD}]))?
          | (?<!['\x01]) {_LETTER} \. {_LETTER} (?![{_WORD}])
        )
      | (?:[a-z]&[a-z]{{1,2}} | [a-z]{{2}}&[a-z]) (?![{_WORD}]) (?<!&[lg]t)
      # A Hebrew acronym. After a prefix, the same mark opens a quotation.
      | (?!{_HEBREW_PREFIX}{{1,3}} "+ {_HEBREW}{{3}}) {_HEBREW}++ "+ {_HEBREW}++
    )
    | (?<!&) \# {_HAS_LETTER} [{_WORD}\x02_]++
  )
  (?:(?<=\x02)\#)?  # what closes a Chinese tag opens none
"""


@cache
def _pattern() -> re.Pattern[bytes]:
    return re.compile(_SPECIAL_WORD.encode(), re.VERBOSE | re.IGNORECASE)


def _by_kind(data: Bytes, characters: Characters, positions: Ints) -> bytes:
    text, kinds = data[positions], characters.kinds[positions]
    text[kinds == SPACE] = ord(" ")
    if not (is_wide := text >= 0x80).any():
        return text.tobytes()
    firsts = np.flatnonzero(text >= 0xC0)
    rows = np.searchsorted(characters.starts, positions[firsts])
    text[firsts[characters.attached[rows]]] = _MARK
    text[is_wide & (kinds == SYMBOL)] = _OTHER_SYMBOL
    text[kinds == UNSPACED] = _UNSPACED_LETTER
    for character, stand_in in _STAND_INS.items():
        places = firsts[characters.codes[rows] == ord(character)]
        text[places[:, None] + np.arange(len(stand_in))] = list(stand_in)
    return text.tobytes()


def find_special_words(data: Bytes, characters: Characters, hints: Ints) -> tuple[Ints, Ints]:
    """Their byte ranges, sought only between the spaces on either side of a hint."""
    if not len(hints):
        return hints, hints
    spaces = np.flatnonzero(characters.kinds == SPACE)
    chunks = distinct(segment_of(spaces, hints))
    positions = positions_in(spaces[chunks] + 1, spaces[chunks + 1] + 1)
    found = _pattern().finditer(_by_kind(data, characters, positions))
    edges = positions[np.fromiter(chain.from_iterable(each.span(1) for each in found), np.int64)]
    return edges[0::2], edges[1::2]
