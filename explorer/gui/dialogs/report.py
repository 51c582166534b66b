"""The report: what is pinned to it, and saving it."""

from pathlib import Path

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QListWidget, QWidget

from explorer.charts.reporting import SaveReport, list_pins
from explorer.errors import counted
from explorer.formats.report_page import Pin
from explorer.gui.dialogs.base import Dialog
from explorer.gui.dialogs.files import ask_where_to_save
from explorer.gui.exports import export
from explorer.gui.session import Session
from explorer.gui.widgets.basics import STRETCH, button, column, label, row, shortened
from explorer.tasks.base import Call

_PREVIEW_WIDTH = 480
_EMPTY = "Nothing is pinned yet. Choose Pin to the report in any panel's Export menu."


class ReportDialog(Dialog):
    """Previews and removes the results pinned to the report, and saves it as HTML."""

    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent, "Report", "Save as HTML…")
        self._session, self._pins = session, dict[str, Pin]()
        self.list, self.picture, self.about = QListWidget(), label(), label(role="note", wraps=True)
        self.list.setAccessibleName("Pinned results")
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.currentRowChanged.connect(self._preview)
        self.about.setFixedWidth(_PREVIEW_WIDTH)
        self.remove = button("Remove", lambda: self._load(list(self._pins)[self.list.currentRow()]))
        self.cancel.setText("Close")
        body = row(self.list, column(self.picture, self.about, STRETCH), spacing=14)
        self.setLayout(
            column(
                label("Report", "title"), body, self.error, self.buttons(self.remove), margins=18
            )
        )
        self.resize(860, 560)
        self._load()

    def _load(self, removing: str = "") -> None:
        self.remove.setEnabled(False)
        task = Call(list_pins, self._session.corpus.ref, removing)
        self._session.jobs.start("Reading", task, self, done=self._show, failed=self.error.setText)

    def _show(self, pins: dict[str, Pin]) -> None:
        place = min(self.list.currentRow() if self._pins else len(pins), len(pins) - 1)
        self.list.clear()
        self._pins = pins
        self.list.addItems([shortened(pin.title, 80) for pin in pins.values()])
        self.list.setCurrentRow(place)
        self._preview(place)
        for each in (self.primary, self.remove):
            each.setEnabled(bool(pins))

    def _preview(self, place: int) -> None:
        self.picture.clear()
        if place < 0:
            self.about.setText(_EMPTY)
            return
        pin, picture = list(self._pins.values())[place], QPixmap()
        self.about.setText(
            "\n".join(f"{n}: {shortened(text, 200)}" for n, text in pin.about.items())
        )
        if picture.loadFromData(QByteArray.fromBase64(pin.picture.encode())):
            picture.setDevicePixelRatio(density := self.devicePixelRatioF())
            smooth = Qt.TransformationMode.SmoothTransformation
            self.picture.setPixmap(picture.scaledToWidth(round(_PREVIEW_WIDTH * density), smooth))
        else:
            self.picture.setText(f"A table of {counted(len(pin.rows), 'row')}")

    def confirm(self) -> None:
        def write(path: Path) -> None:
            export(session, SaveReport(session.corpus.ref, path), path)

        session, parent = self._session, self.parentWidget() or self
        self.accept()
        ask_where_to_save(parent, f"{session.corpus.name} report", {".html": "Web page"}, write)
