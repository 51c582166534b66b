"""A task: anything that a worker can run."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, ClassVar, ParamSpec

from explorer.analyses.base import Context, Request
from explorer.analyses.results import Result
from explorer.files import remove_drafts

P = ParamSpec("P")


class Task(ABC):
    """Tasks are pickled to reach the worker, and so is what they return."""

    # Whether quitting before it ends would lose something that the user asked to keep.
    saves_work: ClassVar[bool] = False

    @property
    def is_quick(self) -> bool:
        """Whether the task goes to the pool's quick lane rather than its long one."""
        return True

    @abstractmethod
    def run(self, context: Context) -> Any: ...

    def clean_up(self) -> None:
        """Remove half-written files, after the worker that ran this was killed."""
        return


@dataclass(frozen=True)
class RunAnalysis(Task):
    """Run an analysis, or fetch its cached result."""

    request: Request

    @property
    def is_quick(self) -> bool:
        return self.request.analysis.is_quick

    def run(self, context: Context) -> Result:
        return context.answer(self.request)


class WriteFile(Task):
    """A long task that writes the file or folder `path` for the user."""

    is_quick = False
    saves_work = True

    path: Path

    def clean_up(self) -> None:
        remove_drafts(self.path)


class Call(Task):
    """Returns what a function does with these arguments, for work that needs no context."""

    def __init__(self, function: Callable[P, object], *args: P.args, **kwargs: P.kwargs) -> None:
        self._call = partial(function, *args, **kwargs)

    def run(self, context: Context) -> Any:
        return self._call()
