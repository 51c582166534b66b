"""Coding: the passages of a code, and the tables of codes."""

from functools import partial
from typing import ClassVar

import numpy as np
from PySide6.QtWidgets import QLayout, QMenu, QWidget

from explorer.analyses.base import Request
from explorer.analyses.columns import DOCUMENT
from explorer.analyses.concordance import START
from explorer.analyses.results import Result, Table
from explorer.charts.options import View
from explorer.corpus.coding.codings import PEOPLE
from explorer.corpus.parts.wording import UnitText
from explorer.errors import counted
from explorer.features.coding.by_field import BY_MODEL_ALONE, CodesByField
from explorer.features.coding.pairs import CodePairs
from explorer.features.coding.passages import CODER, FROM, MEMO, TEXT, TO, PassageList
from explorer.gui.coding.actions import NO_CODES, CodeActions, add_codes
from explorer.gui.dialogs.naming import NameDialog
from explorer.gui.pages.document_list import DocumentListPage
from explorer.gui.pages.page import Page
from explorer.gui.session import Focus
from explorer.gui.widgets.basics import STRETCH, add_action, frame, menu_button, row
from explorer.gui.widgets.chart_view import ChartView
from explorer.gui.widgets.message import Emptiness
from explorer.gui.widgets.result_table import ResultTable
from explorer.gui.widgets.splitters import side_by_side
from explorer.project.coding.book_edits import split_code
from explorer.project.coding.targets import Passages
from explorer.tasks.base import Call


def _whose_choice(page: Page) -> QWidget:
    """In sight only where a model has coded."""
    switch, session = frame(page.form.labelled("coded_by")), page.session
    page.settled.connect(
        lambda: switch.setVisible(
            bool(session.corpus.codebook.models or page.form.values["coded_by"] != PEOPLE)
        )
    )
    return switch


class PassagesPage(DocumentListPage):
    """Lists coded passages, which can be read, coded further, or split off to another code."""

    analysis = PassageList
    table_name = "passages"
    tables: ClassVar = {"passages": "Passages"}

    def lay_out(self) -> tuple[QLayout, QWidget]:
        form, table = (
            self.form,
            self.document_table([TEXT.name, MEMO.name]),
        )
        self.coding = CodeActions(self.session, table, self._selected, "passages")
        self.code = menu_button("Code", self.coding.fill_menu)
        self.split = menu_button("Split off", self._fill_split)
        self.split.setToolTip("Move the selected passages from this code to another")
        self.settled.connect(lambda: self.split.setVisible(self._may_split))
        table.menu_wanted.connect(lambda menu, *_: self.coding.add_submenu(menu))
        controls = form.labelled("code"), form.labelled("with_code"), form.widget("show")
        more = form.more("together")
        return row(*controls, _whose_choice(self), STRETCH, self.split, self.code, more), table

    @property
    def _may_split(self) -> bool:
        return bool(self.form.values["code"]) and self.form.values["coded_by"] == PEOPLE

    def _selected(self) -> Passages | None:
        if self.shown is None or not len(rows := self.table.selected_rows()):
            return None
        ranges = self.shown[1]["passages"].arrays[TEXT.name].take(rows)
        return Passages(*(np.asarray(ranges.field(edge)) for edge in ("start", "end")))

    def _split(self, into: str) -> None:
        if target := self.coding.chosen():
            task = Call(split_code, self.session.corpus.ref, self.form.values["code"], target, into)
            self.session.edit(
                task,
                "",
                lambda moved: self.session.noticed.emit(f"Moved {counted(moved, 'coding')}."),
            )

    def _fill_split(self, menu: QMenu) -> None:
        hint = "The selected passages get this code in place of their present one."
        add_action(
            menu,
            "To a new code…",
            partial(NameDialog.ask, self, "Split off", hint, "", self._split),
        )
        menu.addSeparator()
        add_codes(menu, self.session.corpus.codebook, lambda code: self._split(code.id), keys=False)

    def emptiness(self, request: Request, result: Result) -> tuple[str, str] | None:
        if not self.session.corpus.codebook.codes:
            return NO_CODES
        advice = " ".join([*result.notes, "Try another code, or a wider scope."])
        return None if len(result["passages"]) else ("No such passage", advice)

    def headline(self, result: Result) -> str:
        return counted(len(result["passages"]), "passage")

    def draw(self, request: Request, result: Result) -> None:
        table, hidden = result["passages"], [FROM.name, TO.name]
        hidden += [MEMO.name] * (table.arrays[MEMO.name].null_count == len(table))
        hidden += [CODER.name] * (len(self.session.corpus.codebook.coders) < 2)
        # The passage leads, since a narrow table has room for little else.
        shown = sorted((n for n in table.names if n not in hidden), key="id".__eq__)
        self.table.show_table(request, result, "passages", shown)

    def focus_of(self, request: Request, table: Table, row: int) -> Focus:
        start, end = table.range(TEXT.name, row)
        return Focus(
            table.value(DOCUMENT.name, row), table.value(START.name, row) if start < end else None
        )


class _CrossTablePage(Page):
    """A table beside its heat map, which shows one of the `measures`."""

    measures: ClassVar[dict[str, str]]

    def controls(self) -> list[QLayout]:
        """The page's own."""
        raise NotImplementedError

    def more(self) -> QWidget:
        """The button for the rest of the parameters."""
        return self.form.more("code")

    def lay_out(self) -> tuple[QLayout, QWidget]:
        self.table, self.chart = ResultTable(self.session), ChartView(self.session)
        self.measure = self.option_tabs("measure", self.measures, next(iter(self.measures)))
        controls = row(*self.controls(), _whose_choice(self), STRETCH, self.measure, self.more())
        return controls, side_by_side(self.table, self.chart, (3, 2))

    def emptiness(self, request: Request, result: Result) -> Emptiness | None:
        return (
            super().emptiness(request, result) if self.session.corpus.codebook.codes else NO_CODES
        )

    def draw(self, request: Request, result: Result) -> None:
        name = next(iter(self.tables))
        measure, shown = self.option("measure", next(iter(self.measures))), result[name].names
        if BY_MODEL_ALONE.name in shown and measure == "share":  # or it would be out of sight
            shown = [*shown[:2], "share", "documents", BY_MODEL_ALONE.name, "group_size"]
        self.table.show_table(request, result, name, shown)
        self.chart.show_chart(request, result, View(measure=measure))


class ByFieldPage(_CrossTablePage):
    """Shows each code in each group."""

    analysis = CodesByField
    tables: ClassVar = {"codes": "Codes by field"}
    measures: ClassVar = {"share": UnitText("Share of {units}"), "passages": "Passages"}
    if_empty = ("Nothing to count", "Choose a code that has values, or a wider scope.")

    def controls(self) -> list[QLayout]:
        return [self.form.labelled("field")]

    def more(self) -> QWidget:
        return self.form.more("code", "of_all", "period", "bin")


class PairsPage(_CrossTablePage):
    """Shows which codes go together."""

    analysis = CodePairs
    tables: ClassVar = {"pairs": "Pairs of codes"}
    measures: ClassVar = {"passages": "Passages", "share": "Share"}
    if_empty = (
        "No two codes go together",
        UnitText("Try those in the same {unit}, or a wider scope."),
    )

    def controls(self) -> list[QLayout]:
        return [self.form.labelled("together")]
