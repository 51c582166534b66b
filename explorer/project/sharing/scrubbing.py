"""Taking what the user's patterns match out of everything in a corpus that can hold text."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

import pyarrow as pa
import pyarrow.compute as pc

from explorer.algorithms.strings import Strings, as_numpy, encoded, strings
from explorer.formats.columns import cell_text
from explorer.formats.preparing.cleaning import Removal

_WORD = re.compile(r"\w+")
_BETWEEN_WORDS = r"[\s._+-]*"  # as in file names and addresses too
_NAMES_A_CASE = re.compile(r"\[|\\[pP]")


def pattern_for(words: str) -> str:
    """For words as a user types them: whole, in any case and however they are spaced."""
    parts = unicodedata.normalize("NFC", words).split()
    forms = dict.fromkeys(
        _BETWEEN_WORDS.join(re.escape(unicodedata.normalize(form, part)) for part in parts)
        for form in ("NFC", "NFD")
    )
    body = "|".join(forms).replace("’", "'").replace("'", "['’]")
    # A script without letter case may have no spaces either. Digits and _ end a word in a name.
    start, end = (
        r"\d" if c.isdigit() else r"[^\W\d_]" if c.lower() != c.upper() else ""
        for c in (parts[0][0], parts[-1][-1])
    )
    return f"(?i){start and f'(?<!{start})'}(?:{body}){end and f'(?!{end})'}"


class Scrubber:
    """Outside the text, a pattern that spells words out matches them in any case.

    `changed` counts the values that lost something, by what they belong to.
    """

    def __init__(self, patterns: Iterable[str]) -> None:
        self.patterns = tuple(dict.fromkeys(patterns))
        self._exact = Removal(self.patterns)
        self._any_case = Removal(
            (pattern for pattern in self.patterns if not _NAMES_A_CASE.search(pattern)),
            ignore_case=True,
        )
        self._removed_words = set(
            _WORD.findall(re.sub(r"\\.", " ", " ".join(self.patterns)).lower())
        )
        self._remaining_words: set[str] = set()
        self.changed: Counter[str] = Counter()
        self.unmatched = dict(zip(self.patterns, self._exact.patterns, strict=True))
        self.other_cases = 0  # texts that still hold a match in other letter case

    def __bool__(self) -> bool:
        return bool(self.patterns)

    def learn(self, before: str, after: str) -> None:
        """Note which words a text has lost, and which it keeps."""
        kept = set(_WORD.findall(after.lower()))
        self._remaining_words |= kept
        if before != after:
            self._removed_words |= set(_WORD.findall(before.lower())) - kept
            self._note_matches(before)
        self.other_cases += self._any_case.applied_to(after) != after

    def _note_matches(self, text: str) -> None:
        self.unmatched = {name: own for name, own in self.unmatched.items() if not own.first(text)}

    def remaining(self, words: str) -> list[str]:
        """Those of a name's words that the texts still hold."""
        return [
            w for w in _WORD.findall(words) if len(w) > 1 and w.lower() in self._remaining_words
        ]

    def plain(self, text: str) -> str:
        """One string with the patterns' matches removed, noting what was matched."""
        if (scrubbed := self._any_case.applied_to(self._exact.applied_to(text))) != text:
            self._note_matches(text)
        return scrubbed

    def generated(self, text: str) -> str:
        """For a name made of keywords, which may hold any single word of what was removed."""

        def kept(word: re.Match[str]) -> str:
            own = word[0].lower()
            return (
                "" if own in self._removed_words and own not in self._remaining_words else word[0]
            )

        if not self or (scrubbed := _WORD.sub(kept, self.plain(text))) == text:
            return text
        return re.sub(r"\s*,[\s,]*", ", ", scrubbed).strip(", ")

    def column(
        self, values: pa.Array, what: str = "", renamed: dict[str, str] | None = None
    ) -> pa.Array:
        """A number or date that holds a match becomes missing. `renamed` overrules the patterns."""
        if not self:
            return values
        if pa.types.is_list(values.type):
            inner = self.column(values.flatten(), what, renamed)
            return pa.ListArray.from_arrays(pc.subtract(values.offsets, values.offsets[0]), inner)
        codes, distinct = encoded(values.drop_null())
        before = list(map(cell_text, distinct.to_pylist()))
        after = [(renamed or {}).get(text, self.plain(text)) for text in before]
        differs = as_numpy(
            pa.array([a != b for a, b in zip(before, after, strict=True)], pa.bool_())
        )
        if not differs.any():
            return values
        self.changed[what] += int(differs[codes].sum())
        kept: Strings = strings(text.strip() or None for text in after)
        if not pa.types.is_large_string(values.type):
            kept = pc.if_else(differs, None, distinct)
        return pc.replace_with_mask(values, values.is_valid(), kept.take(codes))
