"""A page that lists items beside a chart of the first ones."""

from typing import ClassVar, Protocol, runtime_checkable

from PySide6.QtWidgets import QWidget

from explorer.algorithms.arrays import Ints
from explorer.analyses.base import Request
from explorer.analyses.concordance import Concordance
from explorer.analyses.results import Result
from explorer.errors import counted
from explorer.gui.export_menu import Exportable
from explorer.gui.pages.page import Page
from explorer.gui.session import Selection
from explorer.gui.widgets.basics import button, column, frame, label, row
from explorer.gui.widgets.chart_view import ChartView
from explorer.gui.widgets.message import Emptiness
from explorer.gui.widgets.result_table import ResultTable
from explorer.gui.widgets.splitters import side_by_side

MOST_SELECTED = 20_000


@runtime_checkable
class ListOfItems(Protocol):
    """A value of an analysis that can find the lines of its list's rows."""

    def lines_of_items(self, *items: str | None) -> Concordance: ...


class RankedListPage(Page):
    """Base of pages that show a ranked table of items beside a chart of the first ones."""

    table_name: ClassVar[str]

    def table_and_chart(self, shares: tuple[int, int] = (3, 2)) -> QWidget:
        """Make the table and the chart, side by side in the given proportions."""
        self.table, self.chart = ResultTable(self.session, ["item"]), ChartView(self.session)
        self.table.rows_selected.connect(self._select)
        self.reading = label(role="muted", wraps=True)
        self.all_scores = button("", self._toggle_scores, "link")
        (above := row(self.reading, self.all_scores)).setStretch(0, 1)
        self._above = frame(above)
        self._above.hide()
        both = side_by_side(self.table, self.chart, shares)
        return frame(column(self._above, both, spacing=4, growing=both))

    def leading_score(self, result: Result) -> str:
        """The column that ranks the list, if one of several scores does."""
        return str(result.facts.get("score", ""))

    def column_order(self, result: Result) -> tuple[list[str], list[str]]:
        """The columns that are in view at first, and those that More scores adds."""
        table, score = result[self.table_name], self.leading_score(result)
        others = [n for n in table.names if score and n != score and table.columns[n].reading]
        first = dict.fromkeys(filter(None, [table.names[0], score, *table.names]))
        return [name for name in first if name not in others], others

    def _toggle_scores(self) -> None:
        self.set_option("all_scores", not self.option("all_scores", False))

    def show_list(self, request: Request, result: Result) -> None:
        """Fill the table, under a sentence on how to read the score that leads."""
        (first, others), has_all = self.column_order(result), self.option("all_scores", False)
        self.table.show_table(request, result, self.table_name, first + others * has_all)
        score = result[self.table_name].columns.get(self.leading_score(result))
        self._above.setVisible(score is not None)
        self.reading.setText(f"{score.label}: {score.reading}" if score else "")
        self.all_scores.setText("Fewer scores" if has_all else "More scores")
        self.all_scores.setVisible(bool(others))

    def emptiness(self, request: Request, result: Result) -> Emptiness | None:
        if len(result[self.table_name]):
            return None
        return "Nothing to list", "Try a looser filter, a lower minimum count or a wider scope."

    def draw(self, request: Request, result: Result) -> None:
        self.show_list(request, result)
        self.chart.show_chart(request, result)

    def headline(self, result: Result) -> str:
        return counted(len(result[self.table_name]), "row")

    def _select(self, rows: Ints) -> None:
        held = self.shown[0].analysis.held() if self.shown else ()
        listing = next((each for each in held if isinstance(each, ListOfItems)), None)
        if self.shown is None or listing is None:
            return
        request, result = self.shown
        if len(rows) > MOST_SELECTED:
            self.session.noticed.emit(
                f"At most {MOST_SELECTED:,} rows can make a scope or a field. These can be copied."
            )
            self.session.select(Selection(is_too_large=True))
            return
        lines = listing.lines_of_items(*result[self.table_name].column("item", rows).to_pylist())
        self.session.select(Selection(lines=request.asking(lines)) if len(rows) else Selection())

    def exportable(self) -> list[Exportable]:
        return [Exportable("Table", self.table_name, self.table.rows.order)]
