"""The import dialog's list of the parts that were found, each of which can be turned off."""

from functools import partial

from PySide6.QtWidgets import QCheckBox, QWidget

from explorer.corpus.parts.naming import counted_units, unit_plural
from explorer.errors import listing
from explorer.gui.widgets.basics import caption, clear, column, label, shortened, tooltip
from explorer.gui.widgets.form import Form

_SPEAKERS_SHOWN = 8


class FoundPartsList(QWidget):
    """A tick for each kind of part, and the speakers' names."""

    def __init__(self, form: Form) -> None:
        super().__init__()
        self._form, self._list = form, column(spacing=6)
        self.boxes: dict[str, QCheckBox] = {}
        self.speakers = label(role="note", wraps=True)
        self.setLayout(column(label("PARTS FOUND", "section"), self._list, self.speakers))
        self.hide()

    def _turn(self, kind: str, box: QCheckBox, *_: bool) -> None:
        others = (k for k in self._form.values["without_parts"] if k.casefold() != kind.casefold())
        self._form.set("without_parts", (*others, *([] if box.isChecked() else [kind])))

    def show_parts(self, counts: dict[str, int], speakers: list[str]) -> None:
        """A kind that is off stays in the list, even if these files have none."""
        off = {kind.casefold(): kind for kind in self._form.values["without_parts"]}
        found = set(map(str.casefold, counts))
        kinds = [*counts, *(kind for name, kind in off.items() if name not in found)]
        if kinds != list(self.boxes):
            clear(self._list)
            self.boxes = {kind: QCheckBox() for kind in kinds}
            for kind, box in self.boxes.items():
                box.setToolTip(tooltip("Untick a wrong guess. Its labels then count as text."))
                box.clicked.connect(partial(self._turn, kind, box))
                self._list.addWidget(box)
        for kind, box in self.boxes.items():
            text = counted_units(counts[kind], kind) if counts.get(kind) else unit_plural(kind)
            only_asides = counts.get(kind) == 0
            box.setText(caption(f"Comments and labels of {text}" if only_asides else text, 48))
            box.setChecked(kind.casefold() not in off)
        names = listing((shortened(name, 30) for name in speakers), _SPEAKERS_SHOWN)
        self.speakers.setText(f"Speakers: {names}")
        self.speakers.setVisible(bool(speakers))
        self.setVisible(bool(kinds))
