"""Joining a table to the documents, on any field."""

from pathlib import Path

from PySide6.QtWidgets import QComboBox, QWidget

from explorer.errors import listing
from explorer.gui.dialogs.field_edits import EditDialog
from explorer.gui.session import Session
from explorer.gui.widgets.basics import STRETCH, Line, label, row
from explorer.gui.widgets.editors import fill_combo
from explorer.gui.widgets.plain_list import PlainList
from explorer.project.field_edits import JoinPlan, join_table
from explorer.tasks.field_previews import PreviewJoin, Rows


class JoinDialog(EditDialog):
    """Adds a table's columns as fields, matching one of its columns to a field or the id."""

    def __init__(self, session: Session, path: Path, parent: QWidget) -> None:
        super().__init__(session, parent, "Join a table", "Join")
        self._path, self._names = path, list[str]()
        self.column, self.field = QComboBox(), QComboBox()
        self.summary, self.list = label("Reading…", wraps=True), PlainList("The table")
        fields = session.corpus.stored_fields
        names = ["id", *(field.name for field in fields if not (field.unit or field.is_multiple))]
        self._fields = {name: name for name in names}
        fill_combo(self.field, self._fields, "id")
        for box, name in ((self.column, "Column of the table"), (self.field, "Field")):
            box.setAccessibleName(name)
            box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
            box.activated.connect(
                lambda _: self._preview(self.field.currentData(), self.column.currentData() or "")
            )
        self.lay_out(
            Line(f"Join {path.name}", "heading"),
            row(
                label("Its column", "muted"),
                self.column,
                label("matches the field", "muted"),
                self.field,
                STRETCH,
            ),
            self.summary,
            self.list,
        )
        self.resize(720, 480)
        self._preview("", "")

    def _preview(self, field: str, column: str) -> None:
        def fail(message: str) -> None:
            self.summary.clear()
            self.error.setText(message)

        self.primary.setEnabled(False)
        task = PreviewJoin(self.session.corpus.ref, self._path, field, column)
        self.channel.start("Reading the table", task, done=self._show, failed=fail)

    def _show(self, found: tuple[JoinPlan, Rows]) -> None:
        plan, rows = found
        self._names = plan.names
        fill_combo(self.column, {heading: heading for heading in plan.headings}, plan.column)
        fill_combo(self.field, self._fields, plan.field)
        self.summary.setText(str(plan))
        self.list.show_rows([plan.column, *plan.names], rows)
        self.error.setText(plan.problem)
        self.primary.setEnabled(not plan.problem)

    def confirm(self) -> None:
        details = (self._path, self.field.currentData(), self.column.currentData())
        self.apply(join_table, details, f"New fields: {listing(self._names)}.", self.accept)
