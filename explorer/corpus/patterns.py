"""A regular expression that the user wrote, which may be wrong or endlessly slow."""

from typing import Any

from explorer.errors import ExplorerError

# A sound pattern reads a million characters in well under a second.
_SECONDS_PER_TEXT = 2
_SECONDS_PER_CHARACTER = 2e-5


class UserPattern:
    """Unicode-aware, with ^ and $ at each line."""

    def __init__(self, pattern: str, purpose: str) -> None:
        import regex

        self._purpose = purpose
        try:
            self._compiled = regex.compile(pattern, regex.MULTILINE)
        except regex.error as error:
            raise ExplorerError(f"The {purpose} {pattern} is not valid: {error}.") from None
        self.names: list[str] = list(self._compiled.groupindex)

    def _within_time(self, method: str, text: str, *before: str) -> Any:
        seconds = _SECONDS_PER_TEXT + _SECONDS_PER_CHARACTER * len(text)
        try:
            found = getattr(self._compiled, method)(*before, text, timeout=seconds)
            return list(found) if method == "finditer" else found
        except TimeoutError:
            raise ExplorerError(
                f"The {self._purpose} takes too long on the text that starts “{text[:40]}”. "
                "Avoid a repeat inside a repeat."
            ) from None

    def find_all(self, text: str) -> list[Any]:
        return self._within_time("finditer", text)

    def first(self, text: str) -> Any:
        return self._within_time("search", text)

    def removed_from(self, text: str) -> str:
        return self._within_time("sub", text, "")
