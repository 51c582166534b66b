"""Clusters: running an algorithm, and reading, naming and keeping what it finds."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLayout, QMenu, QStackedWidget, QWidget

from explorer.algorithms.arrays import Ints
from explorer.analyses.base import Request
from explorer.analyses.clustering import columns
from explorer.analyses.clustering.clusters import FIRST, MEMBERSHIP, Clusters
from explorer.analyses.clustering.methods import WITH_K
from explorer.analyses.columns import DOCUMENT
from explorer.analyses.results import Result
from explorer.charts.options import View
from explorer.errors import ExplorerError, counted
from explorer.gui.dialogs.base import Confirmation
from explorer.gui.dialogs.naming import NameDialog
from explorer.gui.panels.page import Exportable, side_by_side
from explorer.gui.panels.representing import DETAILS, RepresentingPage
from explorer.gui.session import Focus
from explorer.gui.widgets.basics import (
    STRETCH,
    add_action,
    button,
    column,
    frame,
    label,
    menu_button,
    row,
)
from explorer.gui.widgets.chart_view import ChartView
from explorer.gui.widgets.editors import choice
from explorer.gui.widgets.result_table import ROW_HEIGHT, ResultTable
from explorer.gui.widgets.tabs import Tabs
from explorer.project import runs
from explorer.tasks.base import Task
from explorer.tasks.runs import EditRun, KeepAndAnswer, save_as_field

_TABLES = {
    "documents": "Documents with their clusters",
    "clusters": "Clusters",
    "summary": "Scores",
    "keywords": "Keywords",
    "make_up": "Make-up",
    "memberships": "Memberships",
}
# Beside k, the setting that matters most to each algorithm.
_SETTINGS = {
    "agglomerative": "linkage",
    "dbscan": "eps",
    "hdbscan": "min_points",
    "mean-shift": "bandwidth",
}


class ClustersPage(RepresentingPage):
    analysis = Clusters
    title = "Clusters"
    instant = ("labels", "clustering")
    _kept: Request | None = None

    def lay_out(self) -> tuple[QLayout, QWidget]:
        form, session = self.form, self.session
        self._settings = {name: frame(form.labelled(name)) for name in ("k", *_SETTINGS.values())}
        for name in ("k", "eps", "min_points", "bandwidth"):
            form.widget(name).setSpecialValueText("auto")
        self.parameters_changed.connect(self._show_settings)
        more = form.more("distance", *DETAILS, "starts", "covariance", "leaves")
        first = row(
            form.labelled("algorithm"),
            *self._settings.values(),
            self.features(),
            STRETCH,
            more,
            self.run_button,
        )
        self.runs = choice(
            lambda _: {name: name for name in session.corpus.clusterings}, self._recall
        )
        self.runs.widget.setAccessibleName("The run or field in view")
        self.manage = menu_button("Edit", self._fill_menu, "link")
        self.rename = button("Rename cluster…", self._rename_cluster, "link")
        second = row(
            label("Showing", "muted"),
            self.runs.widget,
            self.manage,
            self.rename,
            STRETCH,
            form.labelled("labels"),
        )
        self._show_settings()
        self.scores, self.table = ResultTable(session), ResultTable(session, ["name"])
        self.scores.setFixedHeight(2 * ROW_HEIGHT + 18)
        self.words, self.central = ResultTable(session, ["item"]), ResultTable(session, ["opening"])
        self.chart = ChartView(session)
        self.table.renamable = columns.NAME.name
        self.table.rename_wanted.connect(self._rename_cluster)
        self.table.rows_selected.connect(self._select)
        self.table.selectionModel().currentRowChanged.connect(lambda *_: self._show_cluster())
        self.table.row_visited.connect(lambda _: self._show_detail("one"))
        self.central.row_visited.connect(self._read)
        self.detail, self._details = (
            Tabs({"all": "Make-up", "one": "Keywords and central documents"}),
            QStackedWidget(),
        )
        one = side_by_side(self.words, self.central, (1, 1))
        one.setOrientation(Qt.Orientation.Vertical)
        self._details.addWidget(self.chart)
        self._details.addWidget(one)
        self.detail.chosen.connect(self._show_detail)
        right = frame(column(row(self.detail, STRETCH), self._details, spacing=4))
        both = side_by_side(self.table, right, (9, 10))
        return column(first, second), frame(column(self.scores, both, growing=both))

    def _show_detail(self, name: str) -> None:
        self.detail.show_choice(name)
        self._details.setCurrentIndex(name == "one")

    def _show_settings(self) -> None:
        algorithm = self.form.values["algorithm"]
        for name, widget in self._settings.items():
            widget.setHidden(
                not (name == _SETTINGS.get(algorithm) or (name == "k" and algorithm in WITH_K))
            )

    def task(self, request: Request) -> Task:
        """A run that was kept once and then deleted is not kept again unasked."""
        is_new = request != self._kept and not Clusters.like(request.analysis).clustering
        return KeepAndAnswer(request) if is_new else super().task(request)

    def run(self) -> None:
        self._kept, self.form.values["clustering"] = None, ""
        super().run()

    def _recall(self, name: str) -> None:
        run, own = self.session.corpus.runs.get(name), {"labels": self.form.values["labels"]}
        try:
            self.present(
                Clusters.of(
                    (run.parameters if run else self.form.values) | own | {"clustering": name}
                )
            )
        except ExplorerError:
            self.present(Clusters(clustering=name))

    def headline(self, result: Result) -> str:
        return counted(result["summary"].value("clusters", 0), "cluster")

    def draw(self, request: Request, result: Result) -> None:
        facts, self._kept = result.facts, request
        if facts["is_run"] and facts["title"] not in self.session.corpus.runs:
            self.session.reload()
        self.runs.show(facts["title"])
        self.manage.setEnabled(facts["is_run"])
        self.rename.setEnabled(facts["is_run"])
        scores = [*columns.INTERNAL, *(columns.EXTERNAL if facts["against"] else ())]
        self.scores.show_table(request, result, "summary", [score.name for score in scores])
        self.table.show_table(request, result, "clusters", result["clusters"].names[:-1])
        self.chart.show_chart(
            request, result, View(chart="make-up" if facts["against"] else "sizes")
        )
        self._show_cluster()

    def _current(self) -> int:
        """The row of the cluster whose keywords and documents are shown."""
        return self.table.rows.source_row(max(self.table.currentIndex().row(), 0))

    def emptiness(self, request: Request, result: Result) -> tuple[str, str] | None:
        if len(result["clusters"]):
            return None
        return "It covers no document of this scope", "Press Run, or widen the scope."

    def _show_cluster(self) -> None:
        if self.shown is None:
            return
        result, row = self.shown[1], self._current()
        number, first, size = (
            result["clusters"].value(n, row) for n in ("cluster", FIRST.name, "documents")
        )
        words = np.flatnonzero(result["keywords"].numbers("cluster") == number)
        self.words.show_table(
            *self.shown, "keywords", ["cluster", "item", "count", "documents"], words
        )
        names = [
            n
            for n in ("id", "distance", MEMBERSHIP.name, "opening")
            if n in result["documents"].columns
        ]
        self.central.show_table(
            *self.shown, "documents", names, result.arrays["by_centrality"][first : first + size]
        )

    def _select(self, rows: Ints) -> None:
        if self.shown is not None:
            documents, numbers = (
                self.shown[1]["documents"],
                self.shown[1]["clusters"].numbers("cluster"),
            )
            chosen = np.isin(documents.numbers("cluster"), numbers[rows])
            self.session.select_documents(documents.numbers(DOCUMENT.name)[chosen])

    def _read(self, row: int) -> None:
        if self.shown is not None:
            self.session.set_focus(Focus(self.shown[1]["documents"].value(DOCUMENT.name, row)))

    def _edit(self, change: Callable[..., None], notice: str, *details: object) -> None:
        if self.shown is not None:
            request = self.shown[0]
            self._kept = request.asking(request.analysis.but(clustering=""))
            task = EditRun(self.session.corpus.ref, change, self.shown[1].facts["title"], details)
            self.session.edit(task, notice)

    def _ask_name(self, title: str, hint: str, initial: str, edit: Callable[[str], None]) -> None:
        dialog = NameDialog(self, title, hint, initial)
        dialog.named.connect(edit)
        dialog.open()

    def _rename_cluster(self) -> None:
        if self.shown is not None and self.shown[1].facts["is_run"]:
            number, name = (
                self.shown[1]["clusters"].value(n, self._current()) for n in ("cluster", "name")
            )
            edit = partial(self._edit, runs.name_cluster, "Renamed the cluster.", number)
            if number:
                self._ask_name(
                    f"Rename cluster {number}", "The name is used in every view.", name, edit
                )

    def _delete(self, name: str) -> None:
        dialog = Confirmation(
            self, f"Delete the run “{name}”?", "Your names for its clusters go with it.", "Delete"
        )
        dialog.accepted.connect(partial(self._edit, runs.delete_run, "Deleted the run."))
        dialog.open()

    def _fill_menu(self, menu: QMenu) -> None:
        name = self.shown[1].facts["title"] if self.shown else ""
        rename = partial(self._edit, runs.rename_run, "Renamed the run.")
        save = partial(self._edit, save_as_field, "Saved the field.")
        hint = "Each document gets its cluster's name, in a field that is exported with its row."
        add_action(
            menu, "Rename this run…", partial(self._ask_name, "Rename this run", "", name, rename)
        )
        add_action(
            menu, "Save as field…", partial(self._ask_name, "Save as field", hint, "cluster", save)
        )
        add_action(menu, "Delete this run…", partial(self._delete, name))

    def exportable(self) -> list[Exportable]:
        present = self.shown[1].tables if self.shown else {}
        return [
            Exportable(f"Table: {text}", name) for name, text in _TABLES.items() if name in present
        ]
