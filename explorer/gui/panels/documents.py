"""Documents: a row for each, with its fields and measures."""

from PySide6.QtWidgets import QLayout, QWidget

from explorer.algorithms.arrays import Ints
from explorer.analyses.base import Analysis, Request
from explorer.analyses.columns import DOCUMENT
from explorer.analyses.documents import Documents
from explorer.analyses.results import Result
from explorer.gui.panels.page import Exportable, Page
from explorer.gui.session import Focus
from explorer.gui.widgets.basics import STRETCH, row
from explorer.gui.widgets.result_table import ResultTable


class DocumentsPage(Page):
    analysis = Documents
    title = "Documents"

    def initial(self) -> Analysis:
        return Documents(measures=True)

    def lay_out(self) -> tuple[QLayout, QWidget]:
        self.table = ResultTable(self.session, ["text"])
        self.table.rows_selected.connect(self._select)
        self.table.row_visited.connect(self._read)
        more = self.form.more("attribute", "stemmer", "keep_case", "punctuation")
        return row(self.form.widget("measures"), STRETCH, more), self.table

    def draw(self, request: Request, result: Result) -> None:
        self.table.show_table(request, result, "documents")

    def _select(self, rows: Ints) -> None:
        if self.shown is not None:
            self.select_documents(self.shown[1]["documents"], rows)

    def _read(self, row: int) -> None:
        if self.shown is not None:
            document = self.shown[1]["documents"].value(DOCUMENT.name, row)
            self.session.set_focus(Focus(document))

    def exportable(self) -> list[Exportable]:
        return [
            Exportable("Original rows with my fields", "rows", self.table.rows.order),
            Exportable("Table as shown", "documents", self.table.rows.order),
        ]
