"""Frequency: a list, two scopes side by side, and words by a field."""

from functools import partial

from PySide6.QtWidgets import QLayout, QWidget

from explorer.analyses.base import Analysis, Request
from explorer.analyses.group_field import GroupFacts
from explorer.analyses.results import Result
from explorer.charts.options import View
from explorer.features.frequency.analysis import Frequency
from explorer.features.frequency.by_field import ConditionalFacts, ConditionalFrequency
from explorer.features.frequency.two_scopes import CompareFrequencies, TwoScopeFacts
from explorer.gui.export_menu import Exportable
from explorer.gui.pages.page import Page
from explorer.gui.pages.ranked_list import RankedListPage
from explorer.gui.widgets.basics import STRETCH, column, frame, label, row
from explorer.gui.widgets.chart_view import ChartView
from explorer.gui.widgets.result_table import ResultTable
from explorer.gui.widgets.splitters import stacked
from explorer.gui.widgets.tabs import Tabs


class _ListPage(RankedListPage):
    table_name = "frequency"

    def _list_controls(self, *extra: str) -> QLayout:
        form = self.form
        return row(
            form.labelled("attribute"),
            form.labelled("n"),
            form.labelled("stopwords"),
            form.widget("filter", "Filter: *ing"),
            *map(form.widget, extra),
            form.more("min_count", "stemmer", "keep_case", "punctuation"),
        )


class FrequencyPage(_ListPage):
    """Shows a frequency list of words or n-grams beside a bar chart of the first ones."""

    analysis = Frequency
    title = "List"

    def lay_out(self) -> tuple[QLayout, QWidget]:
        return self._list_controls("hapaxes"), self.table_and_chart()


class TwoScopesPage(_ListPage):
    """Shows the frequencies of the same items in two subcorpora, side by side."""

    analysis = CompareFrequencies
    title = "Two scopes"

    def lay_out(self) -> tuple[QLayout, QWidget]:
        first, second = self.form.widget("only"), self.form.widget("against")
        sides = row(label("A", "heading"), first, 16, label("B", "heading"), second, STRETCH)
        return column(self._list_controls(), sides), self.table_and_chart()

    def draw(self, request: Request, result: Result) -> None:
        super().draw(request, result)
        for side, name in zip(
            ("only", "against"), result.facts_as(TwoScopeFacts)["names"], strict=True
        ):
            self.form.widget(side).placeholder.setText(name[:40])


class ByFieldPage(Page):
    """Shows chosen words' frequencies across a field's values, as a heat map or trend."""

    analysis = ConditionalFrequency
    title = "By field"

    def initial(self) -> Analysis:
        return ConditionalFrequency(stopwords=self.usual_stop_list())

    def lay_out(self) -> tuple[QLayout, QWidget]:
        form = self.form
        self.kind = Tabs({"heat-map": "Heat map", "trend": "Trend"})
        self.kind.chosen.connect(partial(self.set_option, "chart"))
        self.measure = self.option_tabs("measure", {"per_million": "Per million", "count": "Count"})
        self.period = frame(form.labelled("period"))
        self.table, self.chart = ResultTable(self.session), ChartView(self.session)
        controls = row(
            form.labelled("field"),
            self.period,
            form.widget("word", "Words, separated by commas"),
            form.labelled("stopwords"),
            form.more("top", "attribute", "stemmer", "keep_case", "punctuation"),
        )
        body = stacked(self.chart, self.table, (3, 2))
        return column(controls, row(self.measure, STRETCH, self.kind)), body

    def emptiness(self, request: Request, result: Result) -> tuple[str, str] | None:
        return (
            None
            if result.facts_as(ConditionalFacts)["columns"]
            else ("No words to count", "Type some words above.")
        )

    def _table_name(self) -> str:
        return "counts" if self.measure.current == "count" else "rates"

    def draw(self, request: Request, result: Result) -> None:
        has_order = result.facts_as(GroupFacts)["kind"] != "text"
        self.kind.show_choice(self.option("chart", "trend") if has_order else "heat-map")
        self.kind.setVisible(has_order)
        self.period.setVisible(result.facts_as(GroupFacts)["kind"] == "date")
        self.table.show_table(request, result, self._table_name())
        view = View(chart=self.kind.current, measure=self.measure.current)
        self.chart.show_chart(request, result, view)

    def exportable(self) -> list[Exportable]:
        return [
            Exportable("Table", self._table_name(), self.table.rows.order),
            Exportable("Table with a row for each cell", "cells"),
        ]
