"""Keeping clusterings as runs, and changing what is kept."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from explorer.analyses.base import Context, Request
from explorer.analyses.results import Result
from explorer.corpus.folder import ReadOnly
from explorer.tasks.base import RunAnalysis, Task
from explorer.tasks.opening import CorpusInfo, describe


@dataclass(frozen=True)
class KeepAndAnswer(RunAnalysis):
    """Keep the clusters or topics as a run, and then answer."""

    def run(self, context: Context) -> Result:
        with suppress(ReadOnly):  # a corpus that is only lent can still be clustered
            self.request.keep("", context)
        return super().run(context)


@dataclass(frozen=True)
class KeepRuns(Task):
    """Returns the runs' names."""

    requests: tuple[Request, ...]

    @property
    def is_quick(self) -> bool:
        return False

    def run(self, context: Context) -> list[str]:
        return [request.keep("", context) for request in self.requests]


@dataclass(frozen=True)
class KeepResult(Task):
    """Then `change`, if given, is called with the corpus, the kept name and the details."""

    saves_work = True

    request: Request
    name: str = ""
    change: Callable[..., None] | None = None
    details: tuple[Any, ...] = ()

    def run(self, context: Context) -> CorpusInfo:
        name = self.request.keep(self.name, context)
        if self.change is not None:
            self.change(self.request.corpus, name, *self.details)
        return describe(self.request.corpus)
