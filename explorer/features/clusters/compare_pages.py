"""Compare: runs and fields side by side, as maps, flows, tables and trees."""

from collections.abc import Callable
from functools import partial
from typing import ClassVar

import numpy as np
from PySide6.QtWidgets import QLayout, QWidget

from explorer.analyses.base import Cell, Request
from explorer.analyses.group_columns import MOST_CLUSTERS
from explorer.analyses.results import Result
from explorer.charts.options import View
from explorer.corpus.parts.wording import UnitText
from explorer.features.clusters.agreement import (
    CompareClusterings,
    ComparedFacts,
    Overlap,
    OverlapFacts,
)
from explorer.features.clusters.analysis import Clusters
from explorer.features.clusters.clustering_list import ClusteringList
from explorer.features.clusters.flow import Flow, words_apart
from explorer.features.clusters.maps import CompareMaps
from explorer.features.clusters.methods import ClusterMethod
from explorer.features.clusters.representation_page import RepresentingPage
from explorer.features.clusters.reruns import CompareTrees, Stability, with_distinct_trees
from explorer.features.clusters.view_pages import PLACING
from explorer.gui.jobs import Channel
from explorer.gui.pages.costly import CostlyPage
from explorer.gui.pages.document_list import DocumentListPage
from explorer.gui.pages.page import Page
from explorer.gui.widgets.basics import Line, button, column, frame, label, row
from explorer.gui.widgets.chart_view import ChartView
from explorer.gui.widgets.editors import Editor
from explorer.gui.widgets.message import Remedy
from explorer.gui.widgets.panes import Panes
from explorer.gui.widgets.result_table import ResultTable
from explorer.gui.widgets.splitters import side_by_side
from explorer.tasks.base import RunAnalysis
from explorer.tasks.editing import Keep

_WORDS_SHOWN, _MOST_BARS = 40, 40


class ComparingPage(Page):
    """Base of the pages that compare clusterings; offers to run two if there are too few."""

    shares: ClassVar[tuple[str, ...]] = ("field",)
    usual_pair: ClassVar[tuple[str, str]] = ("kmeans", "agglomerative")

    def chooser(self, *, selects: bool = False) -> QWidget:
        """Also makes the page's chart."""
        self.chart = ChartView(self.session, selects=selects)
        self.list = ClusteringList(self.session)
        self.list.chosen.connect(partial(self.form.set, "field"))
        self.form.use("field", Editor(self.list, self._show_chosen))
        self.run_pair = button(*self._usual_runs(), "primary")
        self.run_pair.hide()
        self.settled.connect(self._offer_runs)
        return frame(row(self.run_pair, self.list, spacing=4))

    def _offer_runs(self) -> None:
        """Fields can be compared with no run at all, and then nothing else says how to get one."""
        self.run_pair.setVisible(self.shown is not None and not self.has_enough_runs())

    def _usual_runs(self) -> tuple[str, Callable[[], None]]:
        """A button's text, and what keeps the usual two runs, with the k of the user's own."""
        methods = [Clusters(algorithm=name) for name in self.usual_pair]

        def start() -> None:
            runs = self.session.corpus.runs
            own = [name for name in self.list.names if name in runs] or [*runs][-1:]
            k = len(runs[own[-1]].clusters) if own else 0
            alike = (each.but(k=k if 1 < k <= MOST_CLUSTERS else 0) for each in methods)
            task = Keep(tuple(map(self.session.request, alike)))
            self.session.edit(task, "Kept the runs.", lambda made: self._compare([*own, *made]))

        names = (ClusterMethod.like(each).method_name for each in methods)
        return "Run " + " and ".join(names), start

    def _show_chosen(self, names: tuple[str, ...]) -> None:
        """With none chosen, the result says which were taken."""
        if names:
            self.list.show_names(names)

    def view(self) -> View:
        """How the comparison is charted; by default only the number of bars is limited."""
        return View(bars=_MOST_BARS)

    def draw(self, request: Request, result: Result) -> None:
        self.list.show_names(result.facts_as(ComparedFacts)["compared"])
        self.chart.show_chart(request, result, self.view())

    def failure(self, message: str) -> tuple[str, str, Remedy]:
        if self.has_enough_runs():
            return super().failure(message)
        return "There is too little to compare", message, self._usual_runs()

    def _compare(self, runs: list[str]) -> None:
        """The user asked for runs, and for no field beside them."""
        if "field" in self.form.values:
            self.replace_lost({"field": tuple(dict.fromkeys(runs))})

    def has_enough_runs(self) -> bool:
        """Whether the corpus has at least two kept runs."""
        return len(self.session.corpus.runs) > 1


class MapsPage(RepresentingPage, ComparingPage):
    """Shows the same map of documents several times, coloured by each clustering."""

    analysis = CompareMaps
    instant = ("field", "method")
    shares = ("field", *PLACING)
    tables: ClassVar = {"points": "Points"}

    def lay_out(self) -> tuple[QLayout, QWidget]:
        more = self.options("perplexity", has_box=False)
        return row(self.chooser(), self.form.widget("method"), more, self.run_button), self.chart


class FlowPage(ComparingPage):
    """Shows how documents move between clusterings, and a clicked ribbon's keywords."""

    analysis = Flow
    tables: ClassVar = {"ribbons": "Ribbons", "groups": "Clusters"}
    hint = "Click a ribbon"

    def lay_out(self) -> tuple[QLayout, QWidget]:
        controls = row(self.chooser(selects=True))
        self._words = Channel(self.session.jobs, self)
        self.table = ResultTable(self.session, ["item"])
        self._about = label(role="note", wraps=True)
        self._about.setMinimumWidth(1)
        self._side = frame(
            column(Line("What sets them apart", "heading"), self._about, self.table, spacing=4)
        )
        self.chart.picked.connect(self._find_words)
        return controls, side_by_side(self.chart, self._side, (2, 1))

    def draw(self, request: Request, result: Result) -> None:
        super().draw(request, result)
        self._words.stop()
        self._side.hide()

    def _find_words(self, cell: Cell) -> None:
        if self.shown is None or not (
            found := words_apart(self.shown[0], cell, self.usual_stop_list())
        ):
            return
        request, others = found
        size = self.session.counted(int(cell.number("documents")))

        def show(result: Result) -> None:
            scores = result["keywords"].numbers("log_likelihood")[:_WORDS_SHOWN]
            self.table.show_table(
                request,
                result,
                "keywords",
                ["item", "count", "log_ratio"],
                np.flatnonzero(scores > 0),
            )
            say(f"{size} against {others}, by log-likelihood.")
            self.table.show()

        def say(text: str) -> None:
            self._about.setText(text)
            self.table.hide()
            self._side.show()

        self._words.start("Keywords", RunAnalysis(request), done=show, failed=say)


class OverlapPage(ComparingPage, DocumentListPage):
    """Shows the contingency table of two clusterings, and the documents that moved."""

    analysis = Overlap
    table_name = "moved"
    tables: ClassVar = {"moved": UnitText("{Units} that moved"), "cells": "Contingency"}

    def lay_out(self) -> tuple[QLayout, QWidget]:
        form, chooser = self.form, self.chooser()
        self.list.chosen.connect(lambda _: self.adopt({"first": "", "second": ""}))
        self._moved = Line(role="heading")
        moved = frame(column(self._moved, self.document_table(["opening"]), spacing=4))
        controls = row(chooser, form.labelled("first", "Rows"), form.labelled("second", "Columns"))
        return controls, Panes({"Table": self.chart, "What moved": moved}, (3, 2))

    def draw(self, request: Request, result: Result) -> None:
        super().draw(request, result)
        self._moved.say(
            f"{len(result['moved']):,} of {result.facts_as(OverlapFacts)['shared']:,} moved"
        )
        self.table.show_table(request, result, "moved")


class AgreementPage(ComparingPage):
    """Shows ARI, NMI or the Rand index for every pair of the chosen clusterings."""

    analysis = CompareClusterings
    tables: ClassVar = {"pairs": "Pairs"}

    def lay_out(self) -> tuple[QLayout, QWidget]:
        self.measure = self.option_tabs("measure", {"ari": "ARI", "nmi": "NMI", "rand": "Rand"})
        self.table = ResultTable(self.session, ["a", "b"])
        controls = row(self.chooser(), self.measure)
        return controls, Panes({"Chart": self.chart, "Pairs": self.table}, (1, 1))

    def view(self) -> View:
        return View(measure=self.measure.current)

    def draw(self, request: Request, result: Result) -> None:
        super().draw(request, result)
        self.table.show_table(request, result, "pairs")


class StabilityPage(CostlyPage, ComparingPage):
    """Shows how well each cluster recurs when the clustering is repeated."""

    analysis = Stability
    tables: ClassVar = {"clusters": "Clusters"}

    def lay_out(self) -> tuple[QLayout, QWidget]:
        self.table = ResultTable(self.session, ["name"])
        controls = row(
            self.chooser(), *map(self.form.labelled, ("vary", "repeats")), self.run_button
        )
        return controls, Panes({"List": self.table, "Chart": self.chart}, (3, 2))

    def draw(self, request: Request, result: Result) -> None:
        super().draw(request, result)
        self.table.show_table(request, result, "clusters")


class TreesPage(ComparingPage):
    """Shows two dendrograms face to face, with a line joining each document's leaves."""

    analysis = CompareTrees
    tables: ClassVar = {"links": "Places in the trees"}
    usual_pair = ("agglomerative", "divisive")

    def has_enough_runs(self) -> bool:
        return len(with_distinct_trees(self.session.corpus.runs, [])) > 1

    def lay_out(self) -> tuple[QLayout, QWidget]:
        form = self.form
        return row(
            self.chooser(), form.labelled("first", "Left"), form.labelled("second", "Right")
        ), self.chart
