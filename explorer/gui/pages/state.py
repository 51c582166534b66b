"""What a page asks and what it shows, with no widgets."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

from explorer.analyses.base import Analysis, Request
from explorer.analyses.results import Result


class Question(NamedTuple):
    """A request at one revision of the user's work, or at none if its job was dropped."""

    request: Request
    revision: int | None


@dataclass
class PageState:
    """A page is outdated when its question now differs from the one that it `sent`."""

    analysis: Analysis  # the form's last values that went together
    is_refused: bool = False  # its present values do not
    sent: Question | None = None
    shown: tuple[Request, Result] | None = None  # stays in view until the answer comes

    def is_outdated(self, now: Question, *, is_long_busy: bool = False) -> bool:
        """A long job outlasts an edit, and the cache then says whether its result still holds."""
        if self.is_refused or self.sent is None:
            return not self.is_refused
        return self.sent.request != now.request if is_long_busy else self.sent != now

    def differs_beyond(self, parameters: Collection[str]) -> bool:
        """Whether another parameter than these has changed since the question was sent."""
        if self.sent is None:
            return False
        sent, now = self.sent.request.analysis, self.analysis
        others = now.parameters().keys() - parameters
        return any(getattr(sent, name) != getattr(now, name) for name in others)

    @property
    def awaited(self) -> Request | None:
        """The request that was last sent, or None if none was or its job was dropped."""
        return self.sent.request if self.sent and self.sent.revision is not None else None

    def drop(self) -> None:
        """What was sent has to be asked again."""
        self.sent = self.sent and Question(self.sent.request, None)
