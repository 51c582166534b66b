"""The pages of authorship."""

from functools import partial
from typing import Any, ClassVar

import numpy as np
from PySide6.QtWidgets import QLayout, QMenu, QPushButton, QWidget

from explorer.algorithms.arrays import Ints
from explorer.analyses.base import Cell, Request
from explorer.analyses.columns import DOCUMENT, POSITION
from explorer.analyses.findings import interval_text
from explorer.analyses.group_pair import THE_REST
from explorer.analyses.results import Result
from explorer.charts.marks.base import Pick
from explorer.charts.options import View
from explorer.corpus.parts.naming import counted_units
from explorer.corpus.parts.wording import UnitText
from explorer.errors import counted
from explorer.features.authorship.attribution import AttributionFacts, Authorship
from explorer.features.authorship.components import StyleMap
from explorer.features.authorship.rolling import RollingFacts, RollingStyle
from explorer.features.authorship.trees import StyleConsensus, StyleTree
from explorer.features.authorship.whole_offer import WholeOffer
from explorer.features.authorship.zeta import SHARES, Zeta, ZetaFacts
from explorer.gui.pages.page import Page
from explorer.gui.session import Focus
from explorer.gui.widgets.basics import STRETCH, add_action, button, column, frame, label, row
from explorer.gui.widgets.chart_view import ChartView
from explorer.gui.widgets.editors import Editor, choice
from explorer.gui.widgets.message import Emptiness, Remedy
from explorer.gui.widgets.panes import Panes
from explorer.gui.widgets.result_table import ResultTable
from explorer.tasks.editing import Keep

_ITEMS = ("attribute", "stemmer", "keep_case", "punctuation", "characters", "stopwords")
_STYLE = (*_ITEMS, "culling", "most_samples", "sampling", "seed")
_SHARED = ("labels", "unknown", *_ITEMS, "culling", "sample_size", "most_samples", "sampling")
_MOST_OFFERED = 500  # texts in a box
_TOO_FEW = "There is nothing to compare", UnitText("It takes two {units} or samples that differ.")
_NO_CANDIDATES = (
    "There are no authors to choose between",
    UnitText(
        "It takes other {units} in the scope by two known authors, each at least as long as a "
        "sample. Check the field in Authors."
    ),
)


class _StylePage(Page):
    """Its rows and marks open the reader at their own text or sample."""

    shares: ClassVar[tuple[str, ...]] = (*_SHARED, "commonest")
    sharing = "style"

    def controls(self, *names: str, more: tuple[str, ...] = ()) -> QLayout:
        """The settings in sight, and a button for these others and the usual ones."""
        opener = self.form.more(*more, "unknown", *_STYLE)
        return self.above_offer(row(*map(self.form.labelled, names), STRETCH, opener))

    def above_offer(self, settings: QLayout) -> QLayout:
        """The settings, over the banner that offers whole documents."""
        self.offer = WholeOffer(self.session)
        self.settled.connect(self.offer.follow)
        return column(settings, self.offer)

    def read(self, name: str, row: int) -> None:
        """Open the text of a row of one of the tables."""
        table = self.shown[1].tables.get(name) if self.shown else None
        if table is not None and DOCUMENT.name in table.columns:
            position = table.value(POSITION.name, row) if POSITION.name in table.columns else None
            self.session.set_focus(Focus(table.value(DOCUMENT.name, row), position))

    def chart_view(self, name: str) -> ChartView:
        """A chart whose marks lead to their text."""

        def read_mark(pick: Pick | None) -> None:
            if pick is not None:
                self.read(pick.table, pick.row)

        view = ChartView(self.session, View(chart=name))
        view.canvas.clicked.connect(read_mark)
        return view


def _verdict(result: Result) -> str:
    (row,) = result["summary"].rows()
    if not row["tested"]:
        return "The method could not be tested here. That takes two works by one author."
    said = (
        f"Held out in turn, {row['right']:,} of {counted_units(row['tested'], result.unit)} got "
        f"their own author: {row['accuracy']:.0%}{interval_text(row['low'], row['high'], '.0%')}, "
        f"where always naming the commonest gives {row['baseline']:.0%}."
    )
    wrong = row["wrong_margin"]
    if wrong is None:
        return said
    return f"{said} The wrong answers, listed before the right, had margins of up to {wrong:.3f}."


class AttributionPage(_StylePage):
    """Lists each text's nearest author under the test's result, the unknown ones first."""

    analysis = Authorship
    tables: ClassVar = {
        "documents": "Nearest authors",
        "summary": "Accuracy",
        "confusion": "Confusion",
        "distances": "All distances",
        "samples": "Samples",
        "words": "Words used",
    }

    def lay_out(self) -> tuple[QLayout, QWidget]:
        self.verdict, self.table = label(wraps=True), ResultTable(self.session, ["id"])
        self.table.row_visited.connect(partial(self.read, "documents"))
        self.table.rows_selected.connect(self._select)
        self.chart = self.chart_view("margins")
        self.chart.picked.connect(self._select_cell)
        self.kind = self.option_tabs("chart", {"margins": "Margins", "confusion": "The test"})
        self.save: QPushButton = button("Save as field", self._save, "link")
        right = frame(column(row(self.kind, STRETCH, self.save), self.chart))
        self.withhold = button("Treat as unknown", self._withhold, "link")
        self.withhold.setToolTip("Attribute the selected texts as if nobody knew their author")
        self.table.menu_wanted.connect(self._fill_menu)
        left = frame(column(self.table, row(self.withhold, STRETCH), spacing=4, growing=self.table))
        panes = Panes({"List": left, "Chart": right}, (2, 1), "List")
        controls = self.controls(
            *("labels", "commonest", "delta", "sample_size"), more=("compare_with", "same_work")
        )
        return controls, frame(column(self.verdict, panes, growing=panes))

    def headline(self, result: Result) -> str:
        return counted(result.facts_as(AttributionFacts)["candidates"], "candidate")

    def emptiness(self, request: Request, result: Result) -> tuple[str, str] | None:
        if result.facts_as(AttributionFacts)["candidates"] < 2:
            return _NO_CANDIDATES
        return None if len(result["words"]) else _TOO_FEW

    def draw(self, request: Request, result: Result) -> None:
        self.verdict.setText(_verdict(result))
        own = result.facts_as(AttributionFacts)["column"]
        shown = ["id", "nearest", "right", own, "margin", "runner_up", "delta"]
        self.table.show_table(request, result, "documents", shown)
        self.withhold.setEnabled(bool(len(self.table.selected_rows())))
        self.chart.show_chart(request, result, View(chart=self.kind.current))

    def _fill_menu(self, menu: QMenu, place: int, _: str) -> None:
        rows = self.table.selected_rows()
        rows = rows if place in rows else np.array([place])
        add_action(menu, self.withhold.text(), partial(self._treat_as_unknown, rows))

    def _withhold(self) -> None:
        self._treat_as_unknown(self.table.selected_rows())

    def _treat_as_unknown(self, rows: Ints) -> None:
        if self.shown is not None:
            ids = self.shown[1]["documents"].column("id", rows).to_pylist()
            self.adopt({"unknown": tuple(dict.fromkeys([*self.form.values["unknown"], *ids]))})

    def _select(self, rows: Ints) -> None:
        self.withhold.setEnabled(bool(len(rows)))
        if self.shown is not None:
            self.session.select_documents(self.shown[1]["documents"].numbers(DOCUMENT.name)[rows])

    def _select_cell(self, cell: Cell) -> None:
        """A cell of the test stands for the texts of its row's author that got its column's."""
        if cell.table == "confusion":
            table, own = cell.result["documents"], cell.result.facts_as(AttributionFacts)["column"]
            sides = (table.column(name).to_pylist() for name in (own, "nearest", "right"))
            wanted = cell.beside("author"), cell.beside("nearest")
            is_in = [(a, b) == wanted and t is not None for a, b, t in zip(*sides, strict=True)]
            self.table.select_rows(rows := np.flatnonzero(is_in).tolist())
            for first in rows[:1]:
                self.table.make_current(first)

    def _save(self) -> None:
        if self.shown is not None:
            self.session.edit(Keep((self.shown[0],)), "Saved the nearest authors as a field.")


class RollingPage(_StylePage):
    """Draws each author's Delta along one text, beside the windows."""

    analysis = RollingStyle
    tables: ClassVar = {"windows": "Windows", "distances": "All distances"}
    hint = "Click a line to read there"

    def lay_out(self) -> tuple[QLayout, QWidget]:
        self._texts: dict[str, str] = {}
        box = choice(lambda _: {"": "Automatic"} | self._texts, partial(self.form.set, "along"))
        self.form.use("along", box)
        self.chart, self.table = self.chart_view("lines"), ResultTable(self.session, ["opening"])
        self.table.row_visited.connect(partial(self.read, "windows"))
        more = ("step", "delta", "compare_with", "same_work", "sample_size")
        controls = self.controls("along", "labels", "window", "commonest", more=more)
        return controls, Panes({"Chart": self.chart, "Windows": self.table}, (2, 1), "Chart")

    def emptiness(self, request: Request, result: Result) -> tuple[str, str] | None:
        """The box is filled here, since another text may have what this one lacks."""
        offered = result["texts"].take(np.arange(min(len(result["texts"]), _MOST_OFFERED))).rows()
        self._texts = {
            each["id"]: f"{each['id']} ({each['author'] or 'unknown'})" for each in offered
        }
        self.form.show_again()
        return _NO_CANDIDATES if len(result.facts_as(RollingFacts)["colours"]) < 2 else None

    def failure(self, message: str) -> tuple[str, str, Remedy]:
        heading, detail, remedy = super().failure(message)
        if self.form.values["along"]:
            remedy = "Take any text", partial(self.adopt, {"along": ""})
        return heading, detail, remedy


class TreePage(_StylePage):
    """Shows the dendrogram, whose cut can be dragged."""

    analysis = StyleTree
    tables: ClassVar = {"leaves": "Leaves", "merges": "Merges", "words": "Words used"}
    if_empty = _TOO_FEW
    hint = "Drag the dashed line"

    def lay_out(self) -> tuple[QLayout, QWidget]:
        self.chart = self.chart_view("tree")
        self.chart.canvas.cut_moved.connect(partial(self.form.set, "k"))
        shown = ("labels", "commonest", "delta", "sample_size")
        return self.controls(*shown, more=("linkage", "k")), self.chart


class ConsensusPage(_StylePage):
    """Shows the branches that hold for most numbers of words."""

    analysis = StyleConsensus
    shares = _SHARED
    tables: ClassVar = TreePage.tables
    if_empty = _TOO_FEW
    hint = "Click a branch"

    def lay_out(self) -> tuple[QLayout, QWidget]:
        self.chart = self.chart_view("tree")
        shown = ("labels", "fewest", "commonest", "delta", "sample_size")
        return self.controls(*shown, more=("trees", "strength", "linkage")), self.chart


class MapPage(_StylePage):
    """Shows the texts on two principal components, beside the words that make those."""

    analysis = StyleMap
    tables: ClassVar = {"points": "Points", "words": "Loadings", "components": "Components"}
    hint = "Click a text or a word"

    def lay_out(self) -> tuple[QLayout, QWidget]:
        self.chart, self.loadings = self.chart_view("texts"), self.chart_view("loadings")
        controls = self.controls("labels", "commonest", "sample_size", more=("across", "upwards"))
        return controls, Panes({"Texts": self.chart, "Words": self.loadings}, (1, 1), "Texts")

    def emptiness(self, request: Request, result: Result) -> tuple[str, str] | None:
        return None if len(result["words"]) else _TOO_FEW


class ZetaPage(_StylePage):
    """Lists the words that each of two authors favours, beside their chart or the segments."""

    analysis = Zeta
    shares = ("labels", "unknown", *_ITEMS)
    tables: ClassVar = {"words": "Words", "points": "Segments"}
    if_empty = (
        "No word sets them apart",
        UnitText("It takes {units} by two authors, each at least as long as a segment."),
    )

    def lay_out(self) -> tuple[QLayout, QWidget]:
        form = self.form
        self._authors: dict[str, str] = {}
        self._sides = ["", ""]
        self.first = choice(lambda _: self._authors, partial(self._choose, 0))
        self.second = choice(lambda _: self._authors | {"": THE_REST}, partial(self._choose, 1))
        self.first.widget.setAccessibleName("First author")
        self.second.widget.setAccessibleName("Second author")
        boxes = row(self.first.widget, label("and", "muted"), self.second.widget, spacing=6)
        form.use("compare", Editor(frame(boxes), self._show_sides))
        form.reset_with("labels", compare=())
        self.table, self.chart = ResultTable(self.session, ["item"]), self.chart_view("words")
        self.kind = self.option_tabs("chart", {"words": "Words", "segments": "Segments"})
        right = frame(column(row(self.kind, STRETCH), self.chart))
        shown = map(form.labelled, ("labels", "compare", "segment"))
        panes = Panes({"List": self.table, "Chart": right}, (1, 1), "List")
        return self.above_offer(row(*shown, STRETCH, form.more("top", "unknown", *_ITEMS))), panes

    def _show_sides(self, _: Any = None) -> None:
        if named := self.form.values["compare"]:
            self._sides = [*named, ""][:2]
        self.first.show(self._sides[0])
        self.second.show(self._sides[1])

    def _choose(self, side: int, name: str) -> None:
        """Choosing the other side's author swaps the two."""
        sides = self._sides[::-1] if name in self._sides else self._sides.copy()
        sides[side] = name
        self.form.set("compare", tuple(filter(None, sides)))

    def emptiness(self, request: Request, result: Result) -> Emptiness | None:
        """The boxes are filled here, since other authors may have what these lack."""
        facts = result.facts_as(ZetaFacts)
        self._authors = {name: name for name in facts["authors"]}
        self._sides = [name * (name in self._authors) for name in facts["sides"]]
        self._show_sides()
        return super().emptiness(request, result)

    def failure(self, message: str) -> tuple[str, str, Remedy]:
        heading, detail, remedy = super().failure(message)
        if self.form.values["compare"]:
            remedy = "Compare the two with most text", partial(self.adopt, {"compare": ()})
        return heading, detail, remedy

    def draw(self, request: Request, result: Result) -> None:
        self.table.show_table(request, result, "words", ["item", "favoured_by", "zeta", *SHARES])
        self.chart.show_chart(request, result, View(chart=self.kind.current))
