"""Frequency: a list, two scopes side by side, and words by a field."""

from functools import partial

from PySide6.QtWidgets import QLayout, QStackedWidget, QWidget

from explorer.analyses.base import Analysis, Request
from explorer.analyses.group_field import GroupFacts
from explorer.analyses.results import Result
from explorer.charts.by_field import wants_trend
from explorer.charts.options import View
from explorer.features.frequency.analysis import Frequency
from explorer.features.frequency.by_field import ConditionalFacts, ConditionalFrequency, field_for
from explorer.features.frequency.two_scopes import CompareFrequencies, TwoScopeFacts
from explorer.gui.export_menu import Exportable
from explorer.gui.jobs import Channel
from explorer.gui.pages.page import Page
from explorer.gui.pages.ranked_list import RankedListPage
from explorer.gui.widgets.basics import STRETCH, Part, column, frame, label, row
from explorer.gui.widgets.chart_view import ChartView
from explorer.gui.widgets.grouping import TESTS, BinChoice, ComparisonBar
from explorer.gui.widgets.result_table import ResultTable
from explorer.gui.widgets.splitters import side_by_side
from explorer.gui.widgets.tabs import Tabs
from explorer.tasks.base import Call


class _ListPage(RankedListPage):
    table_name = "frequency"

    def _list_controls(self, *own: Part, more: tuple[str, ...] = ()) -> QLayout:
        form = self.form
        return row(
            *map(form.labelled, ("attribute", "n")),
            form.widget("filter", "Filter: *ing"),
            *own,
            form.more("stemmer", "keep_case", "punctuation", "min_count", *more),
        )


class FrequencyPage(_ListPage):
    """Shows a frequency list of words or n-grams beside a bar chart of the first ones."""

    analysis = Frequency

    def lay_out(self) -> tuple[QLayout, QWidget]:
        own = self.form.labelled("stopwords"), self.form.widget("hapaxes")
        return self._list_controls(*own), self.table_and_chart()


class TwoScopesPage(_ListPage):
    """Shows the frequencies of the same items in two subcorpora, side by side."""

    analysis = CompareFrequencies

    def lay_out(self) -> tuple[QLayout, QWidget]:
        first, second = self.form.widget("only"), self.form.widget("against")
        sides = row(label("A", "heading"), first, 16, label("B", "heading"), second, STRETCH)
        return column(self._list_controls(more=("stopwords",)), sides), self.table_and_chart()

    def draw(self, request: Request, result: Result) -> None:
        super().draw(request, result)
        for side, name in zip(
            ("only", "against"), result.facts_as(TwoScopeFacts)["names"], strict=True
        ):
            self.form.widget(side).placeholder.setText(name[:40])


class ByFieldPage(Page):
    """Shows chosen words' frequencies across a field's values, with their intervals."""

    analysis = ConditionalFrequency

    def initial(self) -> Analysis:
        return ConditionalFrequency(stopwords=self.usual_stop_list(), bin="auto")

    def lay_out(self) -> tuple[QLayout, QWidget]:
        form = self.form
        self._choosing = Channel(self.session.jobs, self)
        self.kind = Tabs({"trend": "Trend", "intervals": "By group", "heat-map": "Heat map"})
        self.kind.chosen.connect(partial(self.set_option, "chart"))
        self.measure = self.option_tabs("measure", {"per_million": "Per million", "count": "Count"})
        self.bins, self.comparison = BinChoice(form), ComparisonBar(form)
        self.table, self.chart = ResultTable(self.session), ChartView(self.session)
        self.compared = ResultTable(self.session, ["item"])
        self.compared.row_visited.connect(self.comparison.say)
        self.shown_table, self._tables = (
            Tabs({"groups": "Groups", "two": "Two groups"}),
            QStackedWidget(),
        )
        self.shown_table.chosen.connect(lambda name: self._tables.setCurrentIndex(name == "two"))
        self.shown_table.setMinimumWidth(self.shown_table.sizeHint().width())
        self._tables.addWidget(self.table)
        self._tables.addWidget(self.compared)
        form.reset_with("word", item=())
        controls = row(
            form.labelled("field"),
            self.bins,
            form.widget("word", "Words, separated by commas"),
            form.more("attribute", "stemmer", "keep_case", "punctuation", "stopwords", "top"),
        )
        left = frame(column(row(self.shown_table, STRETCH), self._tables, spacing=4))
        both = side_by_side(left, self.chart, (1, 2))
        body = frame(column(both, self.comparison, growing=both))
        self.no_trend = label("No trend, since this field holds text", "muted")
        self.no_trend.setToolTip(
            "One value such as “about 1850” makes a whole field text. Correct it in your table, or "
            "make periods of the plain numbers with Corpus · Group into ranges…"
        )
        self.no_trend.hide()
        return column(controls, row(self.measure, STRETCH, self.no_trend, self.kind)), body

    def take_variant(self, variant: str) -> None:
        """Each of its two tabs has a field of its own, at first the likeliest."""

        def take(field: str) -> None:
            self.adopt({"field": field})
            if variant == "time" and not field:
                self.session.noticed.emit("This corpus has no dates or numbers to follow words by.")

        stored, name, field = self.session.stored, self.analysis.name, self.form.values["field"]
        kinds = {each.name: each.kind for each in self.session.corpus.every_field}
        by_kind = {None: "", "text": "groups"}.get(kinds.get(field), "time")
        last = self.option("variant", "") or by_kind
        stored.set(f"{name}.variant", variant)
        if last and field:
            stored.set(f"{name}.{last}", field)
        if last != variant or not field:
            task = Call(field_for, self.session.corpus.ref, variant, self.option(variant, ""))
            self._choosing.start("Choosing a field", task, done=take)

    def take_words(self, query: str) -> bool:
        words = filter(None, map(str.strip, query.split(",")))
        self.adopt({"word": tuple(words), "item": ()})
        return True

    def emptiness(self, request: Request, result: Result) -> tuple[str, str] | None:
        return (
            None
            if result.facts_as(ConditionalFacts)["columns"]
            else ("No words to count", "Type some words above.")
        )

    def _table_name(self) -> str:
        return "counts" if self.measure.current == "count" else "rates"

    def draw(self, request: Request, result: Result) -> None:
        has_scale = result.facts_as(GroupFacts)["kind"] != "text"
        usual, chosen = (
            "trend" if wants_trend(result, View()) else "intervals",
            self.option("chart", ""),
        )
        self.kind.buttons["trend"].setVisible(has_scale)
        self.no_trend.setVisible(not has_scale and self.option("variant", "") == "time")
        self.kind.show_choice(chosen if chosen and (has_scale or chosen != "trend") else usual)
        self.bins.show_result(result)
        self.comparison.show_result(result, "cells")
        compared = ["item", "ratio", "low", "high", "q", "in_a", "in_b"]
        self.compared.show_table(request, result, "comparison", compared)
        self.table.show_table(request, result, self._table_name())
        view = View(chart=self.kind.current, measure=self.measure.current)
        self.chart.show_chart(request, result, view)

    def exportable(self) -> list[Exportable]:
        tables = self.shown[1].tables if self.shown else {}
        return [
            Exportable("Table", self._table_name(), self.table.rows.order),
            Exportable("Table with a row and an interval for each cell", "cells"),
            *(Exportable(title, name) for name, title in TESTS.items() if name in tables),
        ]
