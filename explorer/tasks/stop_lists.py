"""Reading a user's stop list for the window."""

from dataclasses import dataclass
from pathlib import Path

from explorer.analyses.base import Context
from explorer.project.stop_words import entries_in_file
from explorer.tasks.base import Task


@dataclass(frozen=True)
class ReadStopList(Task):
    """Returns the words and phrases in a file."""

    path: Path

    def run(self, context: Context) -> list[str]:
        return entries_in_file(self.path)
