"""Documents: a row for each, with its fields and measures."""

from PySide6.QtWidgets import QLayout, QWidget

from explorer.analyses.base import Analysis, Request
from explorer.analyses.documents import Documents
from explorer.analyses.results import Result
from explorer.gui.export_menu import Exportable
from explorer.gui.panels.document_list import DocumentListPage
from explorer.gui.widgets.basics import STRETCH, row


class DocumentsPage(DocumentListPage):
    analysis = Documents
    title = "Documents"
    table_name = "documents"

    def initial(self) -> Analysis:
        return Documents(measures=True)

    def lay_out(self) -> tuple[QLayout, QWidget]:
        more = self.form.more("attribute", "stemmer", "keep_case", "punctuation")
        return row(self.form.widget("measures"), STRETCH, more), self.document_table(["text"])

    def draw(self, request: Request, result: Result) -> None:
        self.table.show_table(request, result, "documents")

    def exportable(self) -> list[Exportable]:
        return [
            Exportable("Original rows with my fields", "rows", self.table.rows.order),
            Exportable("Table as shown", "documents", self.table.rows.order),
        ]
