"""Going from coarse themes to fine ones: for all at once, or into one of them."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QMenu, QSlider, QWidget

from explorer.analyses.base import Request
from explorer.analyses.results import Result
from explorer.corpus.scope import Scope, Values
from explorer.features.clusters.analysis import ClusterFacts, Clusters
from explorer.features.clusters.themes import usual_counts
from explorer.features.documents.clusterings import scope_at
from explorer.gui.session import Session
from explorer.gui.widgets.basics import add_action, button, caption, label, row, shortened, tooltip
from explorer.gui.widgets.result_table import ResultTable
from explorer.tasks.editing import Keep

_FEWEST_TO_OPEN = 8
# The slider ends at clusters of this mean size, or at so many. Finer ones can be typed.
_FINEST_SIZE, _LEAST_REACH = 30, 20


class GrainSlider(QWidget):
    """Reports a number of clusters. Its steps widen as the number grows."""

    def __init__(self, report: Callable[[int], None]) -> None:
        super().__init__()
        self._counts = usual_counts(0)
        self.bar = QSlider(Qt.Orientation.Horizontal)
        self.bar.setFixedWidth(130)
        self.bar.setPageStep(3)
        self.bar.setAccessibleName("From few broad clusters to many narrow ones")
        self.bar.setToolTip(tooltip("From few broad clusters to many narrow ones"))
        self.bar.valueChanged.connect(lambda step: report(int(self._counts[step])))
        self.setLayout(row(label("Coarse", "muted"), self.bar, label("Fine", "muted"), spacing=6))
        self.show_count(0, 0)

    def show_count(self, count: int, documents: int) -> None:
        """Follow a result, unless the handle is being held."""
        if not self.bar.isSliderDown():
            counts = usual_counts(documents)
            self._counts = counts[counts <= max(documents // _FINEST_SIZE, _LEAST_REACH, count)]
            with QSignalBlocker(self.bar):
                self.bar.setMaximum(len(self._counts) - 1)
                self.bar.setValue(int(np.abs(self._counts - count).argmin()))


class SubThemes(QWidget):
    """Makes the current cluster of a table the scope and clusters that, with a way back up."""

    def __init__(self, session: Session, table: ResultTable) -> None:
        super().__init__()
        self._session, self._table = session, table
        self._shown: tuple[Request, Result] | None = None
        self._above: dict[Scope, tuple[Request, str]] = {}  # with the name of what was opened
        self.up = button("Back up", self._go_up, "link")
        self.open = button("Open into sub-themes", self._open)
        self.setLayout(row(self.up, self.open))
        self.up.hide()
        self.open.setEnabled(False)
        table.selectionModel().currentRowChanged.connect(lambda *_: self._show_state())
        table.menu_wanted.connect(self._fill_menu)

    def show_result(self, request: Request, result: Result) -> None:
        """Take the clusters that the table now shows."""
        self._shown = request, result
        if above := self._above.get(request.scope):
            run = Clusters.like(above[0].analysis).profile.clustering
            self.up.setText(caption(f"Back out of “{shortened(above[1], 24)}”"))
            self.up.setToolTip(tooltip(f"From “{above[1]}” back to “{run}”."))
        self.up.setVisible(above is not None)
        self._show_state()

    def _row(self) -> int:
        return self._table.rows.source_row(max(self._table.currentIndex().row(), 0))

    def _show_state(self) -> None:
        if self._shown is not None and self._table.rows.table is self._shown[1]["clusters"]:
            name, size = (
                self._shown[1]["clusters"].value(n, self._row()) for n in ("name", "documents")
            )
            self.open.setEnabled(size >= _FEWEST_TO_OPEN)
            self.open.setToolTip(tooltip(f"Find the themes inside “{name}”."))

    def _fill_menu(self, menu: QMenu) -> None:
        if self.open.isEnabled():
            add_action(menu, self.open.text(), self._open)

    def _open(self) -> None:
        """A scope needs the run's name, so one that is not kept yet is kept first."""
        if self._shown is None:
            return
        (request, result), place = self._shown, self._row()

        def show(name: str, cluster: Scope) -> None:
            inner = request.asking(request.analysis.but(k=0, clustering=""), cluster)
            self._above[inner.scope] = (
                request.asking(request.analysis.but(clustering=name)),
                result["clusters"].value("name", place),
            )
            self._session.show(inner)

        def kept(names: list[str]) -> None:
            show(names[0], Values(names[0], (str(result["clusters"].value("cluster", place)),)))

        if cluster := scope_at(result["clusters"], place):
            show(result.facts_as(ClusterFacts)["title"], cluster)
        else:
            self._session.edit(Keep((request,)), "Kept the run.", kept)

    def _go_up(self) -> None:
        if self._shown is not None and (above := self._above.get(self._shown[0].scope)):
            self._session.show(above[0])
