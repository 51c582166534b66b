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
from explorer.gui.widgets.chart_view import ChartView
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
        return side_by_side(self.table, self.chart, shares)

    def emptiness(self, request: Request, result: Result) -> tuple[str, str] | None:
        if len(result[self.table_name]):
            return None
        return "Nothing to list", "Try a looser filter, a lower minimum count or a wider scope."

    def draw(self, request: Request, result: Result) -> None:
        self.table.show_table(request, result, self.table_name)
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
