"""The import dialog's controls that depend on what the source holds."""

from functools import partial

from PySide6.QtWidgets import QComboBox, QGridLayout, QLineEdit, QMenu, QWidget

from explorer.corpus.fields import titled
from explorer.corpus.options import FIELD_TYPES
from explorer.gui.widgets.basics import (
    Line,
    add_action,
    caption,
    clear,
    label,
    menu_button,
    row,
    tooltip,
)
from explorer.gui.widgets.editors import fill_combo
from explorer.gui.widgets.form import Form
from explorer.tasks.previewing import Preview

_MOST_FIELDS = 40


class TextColumns(QWidget):
    """Ticks one column as the text, or several."""

    def __init__(self, form: Form) -> None:
        super().__init__()
        self._form = form
        self._titles: dict[str, str] = {}
        self._chosen: list[str] = []
        self.button = menu_button("", self._fill, "combo")
        self.button.setAccessibleName("Text column")
        self.setLayout(row(self.button))

    def show_columns(self, labels: dict[str, str], chosen: list[str]) -> None:
        """Offer the columns, each with any label, and tick those that are the text."""
        self._titles = {heading: titled(heading, own) for heading, own in labels.items()}
        self._chosen = chosen
        self.button.setText(caption(" + ".join(self._chosen), 28))

    def _choose(self, columns: list[str]) -> None:
        self._form.set("text_column", tuple(columns))

    def _fill(self, menu: QMenu) -> None:
        for heading, title in self._titles.items():
            action = add_action(menu, title, partial(self._choose, [heading]))
            action.setCheckable(True)
            action.setChecked(heading in self._chosen)
        menu.addSeparator()
        adding = menu.addMenu("Add another column")
        for heading in (heading for heading in self._titles if heading not in self._chosen):
            add_action(
                adding, self._titles[heading], partial(self._choose, [*self._chosen, heading])
            )


class FieldGrid(QWidget):
    """A type and missing-value codes for each field."""

    def __init__(self, form: Form) -> None:
        super().__init__()
        self._form, self._grid = form, QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self.rows: dict[str, tuple[QComboBox, QLineEdit]] = {}

    def _settings(self, option: str, field: str) -> list[str]:
        pairs = (setting.rpartition("=") for setting in self._form.values[option])
        return [value for name, _, value in pairs if name == field]

    def _set(self, option: str, field: str, values: list[str]) -> None:
        others = [s for s in self._form.values[option] if s.rpartition("=")[0] != field]
        self._form.set(option, (*others, *(f"{field}={v.strip()}" for v in values if v.strip())))

    def _add_row(self, field: str, wording: str) -> None:
        kind, codes = QComboBox(), QLineEdit(", ".join(self._settings("missing", field)))
        kind.setFixedWidth(kind.fontMetrics().horizontalAdvance("Number (found)") + 44)
        codes.setFixedWidth(90)
        codes.setPlaceholderText("such as 99")
        kind.activated.connect(lambda _: self._set("field_type", field, [kind.currentData()]))
        codes.editingFinished.connect(lambda: self._set("missing", field, codes.text().split(",")))
        for place, widget in enumerate((Line(field), kind, codes)):
            widget.setAccessibleName(field)
            self._grid.addWidget(widget, 2 * len(self.rows) + 1, place)
        if wording:
            self._grid.addWidget(Line(wording, "note"), 2 * len(self.rows) + 2, 0, 1, 3)
        self.rows[field] = (kind, codes)

    def reset(self) -> None:
        """Its rows are made anew from the form with the next preview."""
        clear(self._grid)
        self.rows = {}

    def show_fields(self, preview: Preview) -> None:
        """Show the preview's fields and types, rebuilding the rows if their names changed."""
        names = list(preview.fields)[:_MOST_FIELDS]
        if names != list(self.rows):
            self.reset()
            for place, heading in enumerate(("FIELD", "TYPE", "NO VALUE") if names else ()):
                self._grid.addWidget(label(heading, "section"), 0, place)
            for name in names:
                self._add_row(name, preview.labels.get(name, ""))
            if len(names) < len(preview.fields):
                rest = f"{len(preview.fields) - len(names):,} more fields keep the types found."
                self._grid.addWidget(label(rest, "note"), 2 * len(names) + 1, 0, 1, 3)
            self._grid.setColumnStretch(0, 1)
        for name, (kind, _) in self.rows.items():
            (found, examples), chosen = preview.fields[name], self._settings("field_type", name)
            usual = "As found" if chosen else f"{FIELD_TYPES[found]} (found)"
            fill_combo(kind, {"": usual} | FIELD_TYPES, chosen[-1] if chosen else "")
            kind.setToolTip(tooltip(examples[:300]))
