"""Making fields of file names, by pointing at their pieces."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QLineEdit, QPushButton, QScrollArea, QWidget

from explorer.errors import counted, listing
from explorer.gui.dialogs.field_edits import EditDialog
from explorer.gui.session import Session
from explorer.gui.widgets.basics import button, frame, label, shortened
from explorer.gui.widgets.plain_list import PlainList
from explorer.project.field_edits import take_name_pieces
from explorer.project.name_pieces import Shape
from explorer.tasks.base import Call
from explorer.tasks.field_previews import PiecesPreview, preview_pieces

_HINT = (
    "Click each piece that should become a field, and name it. Neighbours that have the same name "
    "make one field, as the pieces of a date do."
)


class NamePiecesDialog(EditDialog):
    """Makes fields from the parts of file names that the user picks, with a preview."""

    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(session, parent, "Fields from file names", "Make the fields")
        self.pieces: list[tuple[QPushButton, QLineEdit]] = []
        self._grid, self.summary, self.list = QGridLayout(), label(role="muted"), PlainList("Names")
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setHorizontalSpacing(4)
        area = QScrollArea(widgetResizable=True)
        area.setWidget(frame(self._grid, "window"))
        area.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        area.setFixedHeight(3 * self.primary.sizeHint().height())
        self.lay_out(
            label("Fields from file names", "heading"),
            label(_HINT, "note", wraps=True),
            area,
            self.summary,
            self.list,
        )
        self.resize(760, 540)
        self._preview()

    def _lay_out_pieces(self, shape: Shape) -> None:
        for place, (text, after) in enumerate(zip(shape.pieces, shape.separators[1:], strict=True)):
            piece = button(shortened(text, 18), None, "piece")
            name = QLineEdit(placeholderText="Not used")
            piece.setCheckable(True)
            piece.clicked.connect(lambda _=False, place=place: self._point_at(place))
            name.setAccessibleName(f"Field for {text}")
            name.setFixedWidth(
                max(piece.sizeHint().width(), 8 * name.fontMetrics().horizontalAdvance("n") + 24)
            )
            name.textChanged.connect(self._preview)
            self._grid.addWidget(piece, 0, 2 * place)
            self._grid.addWidget(label(after, "muted"), 0, 2 * place + 1)
            self._grid.addWidget(name, 1, 2 * place)
            self.pieces.append((piece, name))
        self._grid.setColumnStretch(2 * len(shape.pieces), 1)
        self._grid.setRowStretch(2, 1)

    def _point_at(self, place: int) -> None:
        piece, name = self.pieces[place]
        name.setText(f"piece {place + 1}" if piece.isChecked() else "")
        if piece.isChecked():
            name.selectAll()
            name.setFocus()

    def _names(self) -> tuple[str, ...]:
        return tuple(name.text().strip() for _, name in self.pieces)

    def _preview(self) -> None:
        for (piece, _), name in zip(self.pieces, self._names(), strict=True):
            piece.setChecked(bool(name))
        self.primary.setEnabled(any(self._names()))
        task = Call(preview_pieces, self.session.corpus.ref, self._names())
        self.channel.start("Reading the names", task, done=self._show, failed=self.refuse)

    def _show(self, preview: PiecesPreview) -> None:
        if not self.pieces:
            self._lay_out_pieces(preview.shape)
        self.error.clear()
        odd = f". The pieces are not found in {preview.unmatched:,}, listed first."
        self.summary.setText(counted(preview.names, "name") + (odd if preview.unmatched else ""))
        self.list.show_rows(["Name", *preview.fields], preview.rows)

    def confirm(self) -> None:
        made = listing(dict.fromkeys(filter(None, self._names())))
        self.apply(take_name_pieces, (self._names(),), f"New fields: {made}.", self.accept)
