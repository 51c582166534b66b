"""Exporting a chart. The preview is the exported picture itself, drawn by a worker."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPixmap
from PySide6.QtWidgets import QApplication, QLayout, QLineEdit, QScrollArea, QWidget

from explorer.charts.options import Figure
from explorer.charts.specs import Chart, HeatMap
from explorer.charts.tasks import ExportChart, RenderChart
from explorer.errors import ExplorerError
from explorer.gui.dialogs.base import Dialog
from explorer.gui.dialogs.files import ask_where_to_save
from explorer.gui.exports import export
from explorer.gui.jobs import Channel
from explorer.gui.session import Session
from explorer.gui.widgets.basics import STRETCH, button, column, frame, label, row
from explorer.gui.widgets.form import Form
from explorer.gui.widgets.tabs import Tabs

KINDS = {".png": "PNG picture", ".svg": "SVG drawing", ".pdf": "PDF drawing"}
_REMEMBERED = ("width", "height", "unit", "dpi", "font_size", "grey")
_PREVIEW = (620, 480)
_CLIPBOARD_DPI = 200


class ExportChartDialog(Dialog):
    """Previews a chart at a chosen size with editable labels, then saves or copies it."""

    def __init__(self, session: Session, chart: Chart, parent: QWidget) -> None:
        super().__init__(parent, "Export chart", "Export…")
        self._session, self._chart = session, chart
        self._channel = Channel(session.jobs, self)
        self.form = Form(self._initial(), session, self)
        self._unit = self.form.values["unit"]
        self.kind = Tabs({suffix: suffix[1:].upper() for suffix in KINDS})
        self.kind.show_choice(session.stored.get("figure_kind", ".png"))
        self.preview, self._size = label("Drawing…", "muted"), label(role="note")
        self.preview.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.preview.setFixedSize(*_PREVIEW)
        settings = frame(self._settings(), "window")
        scroll = QScrollArea(widgetResizable=True)
        scroll.setWidget(settings)
        scroll.setFixedWidth(330)
        scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        body = row(column(self.preview, self._size, STRETCH), scroll, spacing=18)
        copy = button("Copy picture", self._copy)
        self.setLayout(column(body, self.error, self.buttons(copy), margins=18))
        self.form.changed.connect(self._refresh)
        self.kind.chosen.connect(self._refresh)
        self.finished.connect(self._channel.stop)
        self._refresh()

    def _initial(self) -> Figure:
        chart, stored = self._chart, self._session.stored.get("figure", {})
        try:
            figure = Figure.of({name: stored[name] for name in _REMEMBERED if name in stored})
        except ExplorerError:
            figure = Figure()
        legend = [series.label for series in chart.series]
        return figure.but(
            title=chart.title, x_label=chart.x_label, y_label=chart.y_label, legend=legend
        )

    def _settings(self) -> QLayout:
        form = self.form.rows(*_REMEMBERED, "title", "x_label", "y_label")
        form.insertRow(0, label("Format", "muted"), self.kind)
        form.setContentsMargins(0, 0, 8, 0)
        self.legend: list[QLineEdit] = []
        if self._chart.has_legend:
            form.addRow("", self.form.widget("no_legend"))
            heading = "Rows" if isinstance(self._chart, HeatMap) else "Legend"
            for number, series in enumerate(self._chart.series):
                self.legend.append(line := QLineEdit(series.label))
                line.textEdited.connect(self._rename)
                form.addRow(label("" if number else heading, "muted"), line)
        return form

    def _rename(self) -> None:
        self.form.set("legend", tuple(line.text() for line in self.legend))

    def _convert_size(self) -> None:
        """A new unit keeps the size on paper."""
        if (unit := self.form.values["unit"]) != self._unit:
            self._unit, factor = unit, 2.54 if unit == "cm" else 1 / 2.54
            for side in ("width", "height"):
                self.form.set(side, min(max(round(self.form.values[side] * factor, 2), 1), 200))

    def _refresh(self) -> None:
        self._convert_size()
        figure: Figure = self.form.value()
        is_png = self.kind.current == ".png"
        self.form.widget("dpi").setEnabled(is_png)
        try:
            pixels = (
                "{:,} × {:,} pixels".format(*figure.pixels()) if is_png else "sharp at any size"
            )
        except ExplorerError as error:
            self._fail(str(error))
            return
        self._size.setText(f"{figure.width:g} × {figure.height:g} {figure.unit}, {pixels}")
        fitting = min(room / side for room, side in zip(_PREVIEW, figure.inches, strict=True))
        dpi = min(max(int(fitting * self.devicePixelRatioF()), 4), 2400)
        task = RenderChart(self._chart, figure.but(dpi=dpi))
        self._channel.start("Previewing", task, done=self._show, failed=self._fail)

    def _show(self, png: bytes) -> None:
        picture = QPixmap.fromImage(QImage.fromData(png))
        picture.setDevicePixelRatio(self.devicePixelRatioF())
        self.preview.setPixmap(picture)
        self.error.clear()
        self.primary.setEnabled(True)

    def _fail(self, message: str) -> None:
        self._channel.stop()
        self.error.setText(message)
        self.primary.setEnabled(False)

    def _copy(self) -> None:
        def put(png: bytes) -> None:
            QApplication.clipboard().setImage(QImage.fromData(png))
            session.noticed.emit("Copied the chart.")

        session, figure = self._session, self.form.value()
        task = RenderChart(self._chart, figure.but(dpi=min(figure.dpi, _CLIPBOARD_DPI)))
        session.jobs.start("Copying the chart", task, session, done=put)
        self.accept()

    def confirm(self) -> None:
        figure, suffix = self.form.value(), self.kind.current
        name = f"{self._session.corpus.name} {figure.title}"
        ask_where_to_save(self, name, {suffix: KINDS[suffix]}, partial(self._export, figure))

    def _export(self, figure: Figure, path: Path) -> None:
        session = self._session
        session.stored.set("figure", {name: getattr(figure, name) for name in _REMEMBERED})
        session.stored.set("figure_kind", self.kind.current)
        export(session, ExportChart(self._chart, figure, path, session.corpus.ref), path)
        self.accept()
