"""A regular expression that the user wrote, which may be wrong or endlessly slow."""

import time
from typing import Any

from explorer.errors import ExplorerError

# A sound pattern reads a million characters in well under a second.
_SECONDS_AT_FIRST = 2
_SECONDS_PER_CHARACTER = 5e-6


class UserPattern:
    """Unicode-aware, with ^ and $ at each line.

    Its time over all texts together is held in proportion to their length.
    """

    def __init__(self, pattern: str, purpose: str, *, ignore_case: bool = False) -> None:
        import regex

        self._purpose, self._seconds_left = purpose, float(_SECONDS_AT_FIRST)
        try:
            self._compiled = regex.compile(
                pattern, regex.MULTILINE | regex.IGNORECASE * ignore_case
            )
        except regex.error as error:
            raise ExplorerError(f"The {purpose} {pattern} is not valid: {error}.") from None
        self.names: list[str] = list(self._compiled.groupindex)

    def _within_time(self, method: str, text: str, *before: str) -> Any:
        allowed = _SECONDS_PER_CHARACTER * (len(text) + 100)
        # Time saved on earlier texts is not all kept, or one bad text could use minutes of it.
        seconds = max(min(self._seconds_left, _SECONDS_AT_FIRST) + allowed, 1e-3)
        start = time.thread_time()
        try:
            found = getattr(self._compiled, method)(*before, text, timeout=seconds)
            return list(found) if method == "finditer" else found
        except TimeoutError:
            raise ExplorerError(
                f"The {self._purpose} takes too long on the text that starts “{text[:40]}”. "
                "Avoid a repeat inside a repeat."
            ) from None
        finally:
            self._seconds_left = seconds - (time.thread_time() - start)

    def spans(self, text: str) -> list[tuple[int, int]]:
        return [found.span() for found in self.find_all(text)]

    def find_all(self, text: str) -> list[Any]:
        return self._within_time("finditer", text)

    def first(self, text: str) -> Any:
        return self._within_time("search", text)

    def removed_from(self, text: str) -> str:
        return self._within_time("sub", text, "")
