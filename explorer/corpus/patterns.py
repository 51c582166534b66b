"""A regular expression that the user wrote, which may be wrong or endlessly slow."""

import time
from typing import Any

from explorer.errors import ExplorerError

# A sound pattern reads a million characters in well under a second.
_SECONDS_AT_FIRST = 2
_SECONDS_PER_CHARACTER = 5e-6
MOST_REPEATED = 100_000
# Under full case folding, a set becomes a branch for each letter such as ß that folds to several.
_FOLDED_SET = 100
# What `regex` raises, besides its own error, for flags that clash and for deep nesting.
_UNCOMPILABLE = (ValueError, KeyError, RecursionError)


def _parsed(pattern: str, flags: int) -> Any:
    """By the private parser of `regex`, as no other agrees with it on comments, sets and flags."""
    from regex import _regex_core

    core: Any = _regex_core
    while True:
        source = core.Source(pattern)
        info = core.Info(flags, source.char_type, {})
        info.guess_encoding = core.UNICODE
        source.ignore_space = bool(info.flags & core.VERBOSE)
        if hasattr(source, "use_unicode_space"):
            source.use_unicode_space(bool(info.flags & core.VERSION1))
        try:
            return core._parse_pattern(source, info)
        except core._UnscopedFlagSet:
            flags = info.global_flags


def _repeated(tree: Any) -> int:
    """How many elements compiling adds, by writing out each repeat's least count of copies."""
    from regex import _regex_core

    core: Any = _regex_core
    added, waiting = 0, [(tree, 1)]
    while waiting and added <= MOST_REPEATED:
        node, copies = waiting.pop()
        if isinstance(node, core.SetBase | core.Range):
            added += (copies - 1) * (_FOLDED_SET if node.case_flags & core.FULLCASE else 1)
            continue
        added += 0 if isinstance(node, core.Sequence) else copies - 1
        copies *= getattr(node, "min_count", 0) + 1
        for value in vars(node).values():
            parts = value if isinstance(value, list | tuple) else [value]
            waiting += [(part, copies) for part in parts if isinstance(part, core.RegexBase)]
    return added


def repeats_too_much(pattern: str, flags: int = 0) -> bool:
    """Whether compiling would take too much memory. Other mistakes are left for it to find."""
    import regex

    try:
        return _repeated(_parsed(pattern, flags)) > MOST_REPEATED
    except (regex.error, *_UNCOMPILABLE) as error:
        return "repeat count too big" in str(error)


def repeat_refusal(purpose: str) -> ExplorerError:
    """The error to raise for a pattern that would be too large with its repeats written out."""
    return ExplorerError(
        f"The {purpose} repeats too much. With its repeats written out, it would grow by more "
        f"than the limit of {MOST_REPEATED:,} elements. Use smaller counts, or fewer repeats "
        "inside repeats."
    )


class UserPattern:
    """Unicode-aware, with ^ and $ at each line.

    Its time over all texts together is held in proportion to their length.
    """

    def __init__(self, pattern: str, purpose: str, *, ignore_case: bool = False) -> None:
        import regex

        self._purpose, self._seconds_left = purpose, float(_SECONDS_AT_FIRST)
        flags = regex.MULTILINE | regex.IGNORECASE * ignore_case
        if repeats_too_much(pattern, flags):
            raise repeat_refusal(purpose)
        try:
            self._compiled = regex.compile(pattern, flags)
        except (regex.error, *_UNCOMPILABLE) as error:
            cause = "it nests too deeply" if isinstance(error, RecursionError) else error
            raise ExplorerError(f"The {purpose} {pattern} is not valid: {cause}.") from None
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
        """The start and end of every match, in characters and in order."""
        return sorted(found.span() for found in self.find_all(text))

    def find_all(self, text: str) -> list[Any]:
        """Every match object in the text, found within the time allowed."""
        return self._within_time("finditer", text)

    def first(self, text: str) -> Any:
        """The first match object, or None, found within the time allowed."""
        return self._within_time("search", text)

    def removed_from(self, text: str) -> str:
        """The text with every match taken out, within the time allowed."""
        return self._within_time("sub", text, "")
