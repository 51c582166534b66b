"""Clusters: running an algorithm, and reading, naming and keeping what it finds."""

from typing import ClassVar

import numpy as np
from PySide6.QtWidgets import QLayout, QStackedWidget, QWidget

from explorer.algorithms.arrays import Ints
from explorer.analyses import group_columns as columns
from explorer.analyses.base import Request
from explorer.analyses.columns import DOCUMENT
from explorer.analyses.results import Result
from explorer.charts.options import View
from explorer.corpus.parts.wording import UnitText
from explorer.errors import ExplorerError, counted
from explorer.features.clusters.analysis import FIRST, MEMBERSHIP, ClusterFacts, Clusters
from explorer.features.clusters.correction_tools import CorrectionTools
from explorer.features.clusters.methods import WITH_K
from explorer.features.clusters.representation_page import DETAILS, RepresentingPage
from explorer.features.documents.run_tools import RunTools
from explorer.gui.session import Focus
from explorer.gui.widgets.basics import (
    STRETCH,
    Line,
    column,
    frame,
    label,
    row,
)
from explorer.gui.widgets.chart_view import ChartView
from explorer.gui.widgets.result_table import ResultTable, score_row
from explorer.gui.widgets.splitters import side_by_side, stacked
from explorer.gui.widgets.unit_words import worded_tabs

# Beside k, the setting that matters most to each algorithm.
_SETTINGS = {
    "agglomerative": "linkage",
    "dbscan": "eps",
    "hdbscan": "min_points",
    "mean-shift": "bandwidth",
}


class ClustersPage(RepresentingPage):
    """Runs a clustering and shows its scores, make-up, keywords and central documents."""

    analysis = Clusters
    title = "Clusters"
    instant = ("labels", "clustering")
    tables: ClassVar = {
        "documents": UnitText("{Units} with their clusters"),
        "clusters": "Clusters",
        "summary": "Scores",
        "keywords": "Keywords",
        "make_up": "Make-up",
        "memberships": "Memberships",
    }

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
        self.run_tools = RunTools(session, "cluster", lambda: session.corpus.clusterings)
        self.run_tools.recalled.connect(self._recall)
        self.run_tools.rename.clicked.connect(self._rename_cluster)
        second = row(self.run_tools, STRETCH, form.labelled("labels"))
        self._show_settings()
        self.scores, self.table = score_row(session), ResultTable(session, ["name"])
        self.words, self.central = ResultTable(session, ["item"]), ResultTable(session, ["opening"])
        self.chart = ChartView(session)
        for view in (self.table, self.words, self.chart):
            view.picked.connect(self.run_tools.keep_and_open)
        self.table.renamable = columns.NAME.name
        self.table.rename_wanted.connect(self._rename_cluster)
        self.table.rows_selected.connect(self._select)
        self.table.selectionModel().currentRowChanged.connect(lambda *_: self._show_cluster())
        self.table.row_visited.connect(lambda _: self._show_detail("one"))
        self.central.row_visited.connect(self._read)
        self.detail = worded_tabs(
            session, {"all": "Make-up", "one": UnitText("Keywords and central {units}")}
        )
        self._details = QStackedWidget()
        one = stacked(self.words, self.central, (1, 1))
        self._details.addWidget(self.chart)
        self._details.addWidget(one)
        self.detail.chosen.connect(self._show_detail)
        right = frame(column(row(self.detail, STRETCH), self._details, spacing=4))
        self.corrections = CorrectionTools(session, self.table, self._recall)
        both = side_by_side(frame(column(self.table, self.corrections, spacing=4)), right, (9, 10))
        self.verdict, self.reason = label(role="heading"), Line(role="muted")
        body = column(row(self.verdict, self.reason), self.scores, both, growing=both)
        self.offer = self.model_offer()
        return column(first, second, self.offer), frame(body)

    def _show_detail(self, name: str) -> None:
        self.detail.show_choice(name)
        self._details.setCurrentIndex(name == "one")

    def _show_settings(self) -> None:
        algorithm = self.form.values["algorithm"]
        for name, widget in self._settings.items():
            widget.setHidden(
                not (name == _SETTINGS.get(algorithm) or (name == "k" and algorithm in WITH_K))
            )

    def run(self) -> None:
        self.form.values["clustering"] = ""
        super().run()

    def _recall(self, name: str) -> None:
        run, own = self.session.corpus.runs.get(name), {"labels": self.form.values["labels"]}
        try:
            self.present(
                Clusters.of(
                    (self.session.run_parameters(name) if run else self.form.values)
                    | own
                    | {"clustering": name}
                )
            )
        except ExplorerError:
            self.present(Clusters(clustering=name))

    def headline(self, result: Result) -> str:
        return counted(result["summary"].value("clusters", 0), "cluster")

    def draw(self, request: Request, result: Result) -> None:
        self.keep_if_run(request)
        facts = result.facts_as(ClusterFacts)
        is_field = bool(Clusters.like(request.analysis).profile.clustering)
        self.run_tools.show_run(facts["title"], facts["is_run"], None if is_field else request)
        self.verdict.setText(facts["verdict"][0])
        self.reason.say(facts["verdict"][1])
        scores = [*columns.INTERNAL, *(columns.EXTERNAL if facts["against"] else ())]
        self.scores.show_table(request, result, "summary", [score.name for score in scores])
        self.table.show_table(request, result, "clusters", result["clusters"].names[:-1])
        self.corrections.show_result(request, result)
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
        return UnitText("It covers no {unit} of this scope"), "Press Run, or widen the scope."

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
            documents = self.shown[1]["documents"]
            numbers = self.shown[1]["clusters"].numbers("cluster")
            chosen = np.isin(documents.numbers("cluster"), numbers[rows])
            self.session.select_documents(documents.numbers(DOCUMENT.name)[chosen])

    def _read(self, row: int) -> None:
        if self.shown is not None:
            self.session.set_focus(Focus(self.shown[1]["documents"].value(DOCUMENT.name, row)))

    def _rename_cluster(self) -> None:
        if self.shown is not None:
            clusters = self.shown[1]["clusters"]
            self.run_tools.rename_group(
                *(clusters.value(n, self._current()) for n in ("cluster", "name"))
            )
