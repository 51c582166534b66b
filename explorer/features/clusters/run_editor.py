"""Correcting a run from Python."""

from collections.abc import Callable
from operator import methodcaller
from typing import Any

from explorer.algorithms.arrays import Ints
from explorer.analyses.base import Context
from explorer.errors import ExplorerError, describe_os_error
from explorer.features.clusters.corrections import Correct
from explorer.project.snapshots import CorpusRef, snapshot


class RunEditor:
    """Corrects a kept run or a field. Clusters are given by their numbers or their names.

    Each call is saved at once. The first makes a new run, whose name is then `name`:

        themes = corpus.correct("K-means", "Themes")
        themes.merge(2, 5)
        themes.move("contains refund*", "Refunds")
    """

    def __init__(
        self,
        ref: Callable[[], CorpusRef],
        run: str,
        name: str,
        context: Context,
        find: Callable[[Any], Ints],
    ) -> None:
        """`ref` gives the corpus as it is now, and `find` the rows in a scope."""
        self.name, self._new_name = run, name
        self._ref, self._context, self._find = ref, context, find
        snapshot(ref()).own_field(run)  # refuses a name that is unknown

    def __repr__(self) -> str:
        return f"<RunEditor {self.name}: {self.clusters}>"

    @property
    def clusters(self) -> dict[int, str]:
        """The run's clusters by their numbers, which no correction changes."""
        run = snapshot(self._ref()).run(self.name)
        return run.clusters if run else {}

    @property
    def edits(self) -> list[str]:
        """A sentence for each correction, the first first."""
        run = snapshot(self._ref()).run(self.name)
        return run.edits if run else []

    def _correct(self, action: str, *details: Any) -> None:
        task = Correct(self._ref(), self.name, methodcaller(action, *details), self._new_name)
        try:
            self.name, self._new_name = task.run(self._context)[0], ""
        except OSError as error:
            raise ExplorerError(describe_os_error(error)) from error

    def merge(self, *clusters: int | str) -> None:
        """Join two or more, under the number of the first."""
        self._correct("merge", clusters)

    def split(self, cluster: int | str, parts: int = 2) -> None:
        """The largest part keeps the number. With 0 parts, their number comes from the data."""
        self._correct("split", cluster, parts)

    def move(self, where: Any, to: int | str | None = None) -> None:
        """Put a scope's documents in a cluster; 0 is junk. A new name, or none, makes one."""
        self._correct("move", self._find(where), to)

    def junk(self, *clusters: int | str) -> None:
        """Leave their documents unassigned."""
        self._correct("junk", clusters)

    def rename(self, cluster: int | str, name: str) -> None:
        """Give a cluster a name of your own."""
        self._correct("rename", cluster, name)
