"""Keywords: what sets the scope apart from a reference, and what rises and falls within it."""

from functools import partial
from pathlib import Path
from typing import Any, cast

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QComboBox, QLayout, QMenu, QWidget

from explorer.analyses.base import Analysis, Request
from explorer.analyses.findings import ThresholdFacts
from explorer.analyses.results import Result
from explorer.charts.catalogue import chart_of
from explorer.charts.options import View
from explorer.charts.specs import Chart
from explorer.corpus.parts.naming import unit_plural
from explorer.corpus.parts.wording import UnitText
from explorer.corpus.scope import EVERYTHING, Not, Scope, Values, all_of, conditions
from explorer.features.keywords.analysis import KeywordFacts, Keywords
from explorer.features.keywords.changing import CHANGE, ChangingWords
from explorer.gui.dialogs.files import ask_for_files, ask_for_folder
from explorer.gui.pages.ranked_list import RankedListPage
from explorer.gui.recents import recents
from explorer.gui.widgets.basics import (
    STRETCH,
    add_action,
    label,
    menu_button,
    row,
    shortened,
)
from explorer.gui.widgets.editors import Editor
from explorer.gui.widgets.group_choice import GroupChoice
from explorer.gui.widgets.grouping import BinChoice
from explorer.gui.widgets.message import Emptiness, Remedy
from explorer.project.library import settings_file
from explorer.project.settings import Settings

_OF_TESTS = ("low", "high", "q", "rests_on")
_COMMONEST = 1000


def nothing_passes(page: RankedListPage, result: Result) -> Emptiness | None:
    """What to say where every word was set aside, with a way out if very many were tested."""
    facts = result.facts_as(ThresholdFacts)
    if len(result[page.table_name]) or not facts["set_aside"]:
        return None
    sample = "stretches" if result.facts.get("is_cut") else "{units}"
    detail = (
        f"Of {facts['tested']:,} words tested over {sample}, none that meets the other settings "
        "differs by more than chance would give. With few {units} and many words, only a large "
        "difference can pass. To see them anyway, choose Every word in Show."
    )
    remedy = None
    if facts["tested"] > 2 * _COMMONEST:
        narrow = partial(page.adopt, {"test_commonest": _COMMONEST})
        remedy = f"Test only the {_COMMONEST:,} commonest", narrow
    return "No word passes the test", UnitText(detail), remedy


class KeywordsPage(RankedListPage):
    """Ranks items by keyness against another subcorpus, a corpus or a frequency list."""

    analysis = Keywords
    table_name = "keywords"

    def initial(self) -> Analysis:
        return Keywords(fdr="0.05")

    def lay_out(self) -> tuple[QLayout, QWidget]:
        form = self.form
        self.outside, self.other = (
            label(),
            menu_button("Another group", self._fill, "link"),
        )
        self.settled.connect(self._show_reference)
        more = form.more(
            *("n", "stemmer", "keep_case", "punctuation", "min_count", "min_documents"),
            *("test_commonest", "stopwords", "filter", "significance", "rank_by", "smoothing"),
            "reference_words",
        )
        self.group = GroupChoice(self.session, "Keywords of", self._choose)
        form.use("target", Editor(self.group.box.widget, self.group.show_group))
        self.group.listed.connect(self._offer_groups)
        against = (label("against", "muted"), form.widget("against"), self.outside, self.other)
        counting = map(form.labelled, ("attribute", "fdr"))
        return row(self.group, *against, *counting, STRETCH, more), self.table_and_chart((1, 1))

    def _offer_groups(self) -> None:
        """The advice on what to compare may have come before the groups were listed."""
        if self.session.scope == EVERYTHING and not (self.shown or self.is_busy):
            self.run_again()

    def _choose(self, group: Scope | None) -> None:
        """A rival stays if it is another group of the same field."""
        rival = self.form.values["against"]
        stays = not isinstance(rival, Values) or rival in self.group.rivals().values()
        self.adopt({"target": group, "against": rival if stays else None})

    def showEvent(self, event: QShowEvent) -> None:
        """Opening a count's lines made its side the scope, which would leave no other side."""
        if (target := self.form.values["target"]) is not None:
            sides = (target, Not(target), self.form.values["against"])
            added = [part for side in sides if side for part in conditions(side)]
            kept = (part for part in conditions(self.session.scope) if part not in added)
            self.session.set_scope(all_of(*kept))
        super().showEvent(event)

    def headline(self, result: Result) -> str:
        count, aside = len(result["keywords"]), result.facts_as(KeywordFacts)["set_aside"]
        if not aside:
            return super().headline(result)
        return f"{count:,} of {count + aside:,} differ beyond chance"

    def emptiness(self, request: Request, result: Result) -> Emptiness | None:
        return nothing_passes(self, result) or super().emptiness(request, result)

    def column_order(self, result: Result) -> tuple[list[str], list[str]]:
        untested = _OF_TESTS if self.form.values["reference_list"] else ()
        first = ["item", self.leading_score(result), "count", "reference_count"]
        others = dict.fromkeys(["log_ratio", *_OF_TESTS, *result["keywords"].names])
        return first, [name for name in others if name not in (*first, *untested)]

    def draw(self, request: Request, result: Result) -> None:
        is_tested = not self.form.values["reference_list"]
        self.show_list(request, result)
        self.chart.show_chart(request, result, View(chart="effects" if is_tested else "bars"))

    def charts(self) -> list[Chart]:
        drawn = super().charts()
        if self.shown and drawn and not self.form.values["reference_list"]:
            drawn.append(chart_of(self.analysis.name, self.shown[1], View()))
        return drawn

    def _show_reference(self) -> None:
        rest = (
            f"the rest of the {unit_plural(self.session.unit) if self.session.unit else 'corpus'}"
        )
        self.form.widget("against").placeholder.setText(
            "the rest" if self.form.values["target"] else rest
        )
        outside = self.form.values["reference"] or self.form.values["reference_list"]
        known = {recent.folder: recent.name for recent in recents(Settings(settings_file()))}
        self.outside.setText(shortened(known.get(outside) or Path(outside).name, 50))
        self.outside.setVisible(bool(outside))
        self.form.widget("against").setHidden(bool(outside))

    def _use(self, **reference: Any) -> None:
        none = {"against": None, "reference": "", "reference_list": ""}
        self.present(Keywords.of(self.form.values | none | reference))

    def _fill(self, menu: QMenu) -> None:
        def ask(asker: Any, title: str, name: str) -> None:
            add_action(
                menu,
                f"{title}…",
                partial(asker, self, title, lambda p: self._use(**{name: str(p[0])})),
            )

        add_action(menu, "The rest, or another scope", self._use)
        menu.addSeparator()
        for name, scope in self.group.rivals().items():
            add_action(menu, name, partial(self._use, against=scope))
        menu.addSeparator()
        for recent in recents(Settings(settings_file())):
            if recent.folder != str(self.session.corpus.ref.folder):
                add_action(menu, recent.name, partial(self._use, reference=recent.folder))
        menu.addSeparator()
        ask(ask_for_files, "A file of texts", "reference")
        ask(ask_for_folder, "A folder of texts", "reference")
        ask(ask_for_files, "A frequency list", "reference_list")

    def failure(self, message: str) -> tuple[str, str, Remedy]:
        has_reference = any(
            self.form.values[name] for name in ("target", "against", "reference", "reference_list")
        )
        if self.session.scope != EVERYTHING or has_reference:
            return super().failure(message)
        if self.group.has_groups:
            box = cast(QComboBox, self.group.box.widget)
            detail = "Choose a group to compare with the rest or with another, or add any filter."
            return "Whose keywords?", detail, ("Choose a group", box.showPopup)
        return "Choose what to compare", message, ("Add a filter", self.session.filter_wanted.emit)


class ChangingPage(RankedListPage):
    """Lists the words that rise and then those that fall, beside the trends of the surest."""

    analysis = ChangingWords
    table_name = "words"

    def lay_out(self) -> tuple[QLayout, QWidget]:
        form, self.bins = self.form, BinChoice(self.form)
        more = form.more(
            "top", "test_commonest", "attribute", "stemmer", "keep_case", "punctuation"
        )
        shown = (
            form.labelled("field"),
            self.bins,
            form.labelled("stopwords"),
            form.labelled("fdr"),
        )
        return row(*shown, STRETCH, more), self.table_and_chart((1, 1))

    def headline(self, result: Result) -> str:
        changes, aside = (
            result["words"].numbers("log_ratio"),
            result.facts_as(ThresholdFacts)["set_aside"],
        )
        counts = f"{(changes > 0).sum():,} rise  ·  {(changes < 0).sum():,} fall"
        return f"{counts}  ·  {aside:,} with no sure change" if aside else counts

    def emptiness(self, request: Request, result: Result) -> Emptiness | None:
        if len(result["words"]):
            return None
        advice = "The scope needs text from several values of the field."
        return nothing_passes(self, result) or ("Nothing can be tested", advice)

    def leading_score(self, result: Result) -> str:
        return CHANGE.name

    def column_order(self, result: Result) -> tuple[list[str], list[str]]:
        first = ["item", CHANGE.name, "earlier", "later"]
        return first, [name for name in result["words"].names if name not in first]

    def draw(self, request: Request, result: Result) -> None:
        super().draw(request, result)
        self.bins.show_result(result)
