"""The controls of a page that goes by a field: its bins, and two of its groups compared."""

from typing import cast

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QFrame

from explorer.analyses.group_field import GroupFacts
from explorer.analyses.group_pair import FEWEST_STEPS, HALVES, THE_REST
from explorer.analyses.results import Result, Table
from explorer.gui.widgets.basics import STRETCH, column, label, row, shortened, with_role
from explorer.gui.widgets.editors import choice
from explorer.gui.widgets.form import Form

# A period and a width, as the parameters have them.
_AUTOMATIC = {"auto auto": "Automatic"}
_BINS = {
    "date": {
        "day ": "Days",
        "day 7": "Weeks",
        "month ": "Months",
        "month 3": "Quarters",
        "year ": "Years",
        "year 5": "5 years",
        "year 10": "Decades",
        "year 50": "50 years",
    },
    "number": {"auto ": "Each value"} | {f"auto {n}": f"Of {n}" for n in (2, 5, 10, 20, 50, 100)},
}
# The titles of the tables that a result by a field may have beside its own.
TESTS = {"comparison": "Two groups", "change": "Changes", "trend": "Smoothed trends"}
_MOST_LISTED = 500


class BinChoice(QFrame):
    """Hidden unless the field holds numbers or dates. Another field starts with automatic bins."""

    def __init__(self, form: Form, field: str = "field") -> None:
        super().__init__()
        self._form, self._kind = form, "text"
        self.box = choice(lambda _: _AUTOMATIC | _BINS.get(self._kind, {}), self._choose)
        self.box.widget.setAccessibleName("Bins")
        self.setLayout(row(label("Bins", "muted"), self.box.widget, 4, spacing=6))
        self.hide()
        form.reset_with(field, period="auto", bin="auto")

    def _choose(self, chosen: str) -> None:
        self._form.set_all(dict(zip(("period", "bin"), chosen.split(" "), strict=True)))

    def show_result(self, result: Result) -> None:
        """Offer the bins that suit the result's field."""
        self._kind, values = result.facts_as(GroupFacts).get("kind", "text"), self._form.values
        period = values["period"] if self._kind == "date" else "auto"
        if self._kind == "date" and values["bin"] != "auto":
            period = result.facts_as(GroupFacts)["period"]
        self.box.show(f"{period} {values['bin']}")
        self.setVisible(self._kind != "text")


class ComparisonBar(QFrame):
    """Two groups to choose, and a sentence on how they differ."""

    def __init__(self, form: Form, field: str = "field") -> None:
        super().__init__()
        with_role(self, "card")
        self._form, self._labels, self._table = form, {"": THE_REST}, Table({})
        self.first = choice(lambda _: {n: n for n in self._labels if n}, self._choose)
        self.second = choice(lambda _: self._labels, self._choose)
        for box, name in ((self.first, "First group"), (self.second, "Second group")):
            box.widget.setAccessibleName(name)
            box.widget.setMaximumWidth(240)
        self.sentence = label(wraps=True)
        self.sentence.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        sides = (
            label("Compare", "muted"),
            self.first.widget,
            label("with", "muted"),
            self.second.widget,
        )
        self.setLayout(column(row(*sides, STRETCH, spacing=6), self.sentence, margins=8, spacing=4))
        for name in (field, "period", "bin"):
            form.reset_with(name, compare=())

    def _choose(self, _: str) -> None:
        chosen = (cast(QComboBox, box.widget).currentData() for box in (self.first, self.second))
        self._form.set("compare", tuple(dict.fromkeys(filter(None, chosen))))

    def show_result(self, result: Result, table: str, groups: str = "group") -> None:
        """`table` has the groups' names in the column `groups`."""
        self.setVisible(is_there := len(result.tables.get("comparison", ())) > 0)
        if not is_there:
            return
        self._table, count = result["comparison"], result.facts_as(GroupFacts)["groups"]
        names = result[table].column(groups)[: min(count, _MOST_LISTED)].drop_null().to_pylist()
        has_halves = result.facts_as(GroupFacts)["kind"] != "text" and (
            len(names) >= FEWEST_STEPS or self._table.value("a", 0) in HALVES
        )
        self._labels = {"": THE_REST} | {name: name for name in (*HALVES * has_halves, *names)}
        first, second = (self._table.value(side, 0) for side in "ab")
        is_rest = len(self._form.values["compare"]) == 1 or len(names) < 2
        self.first.show(first)
        self.second.show("" if is_rest else second)
        self.say(int(np.nan_to_num(self._table.numbers("q"), nan=2).argmin()))

    def say(self, item: int) -> None:
        """The sentence on an item, by its number from 0."""
        if item < len(self._table.arrays.get("item", ())):
            self.sentence.setText(shortened(self._table.value("in_words", item), 600))
