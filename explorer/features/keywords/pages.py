"""Keywords: what sets the scope apart from a reference."""

from functools import partial
from pathlib import Path
from typing import Any, cast

from PySide6.QtWidgets import QComboBox, QLayout, QMenu, QWidget

from explorer.analyses.base import Analysis
from explorer.corpus.scope import EVERYTHING
from explorer.features.keywords.analysis import Keywords
from explorer.gui.dialogs.files import ask_for_files, ask_for_folder
from explorer.gui.pages.ranked_list import RankedListPage
from explorer.gui.recents import recents
from explorer.gui.widgets.basics import (
    STRETCH,
    add_action,
    column,
    label,
    menu_button,
    row,
    shortened,
)
from explorer.gui.widgets.message import Remedy
from explorer.gui.widgets.speaker_choice import SpeakerChoice
from explorer.project.library import settings_file
from explorer.project.settings import Settings


class KeywordsPage(RankedListPage):
    """Ranks items by keyness against another subcorpus, a corpus or a frequency list."""

    analysis = Keywords
    title = "Keywords"
    table_name = "keywords"

    def initial(self) -> Analysis:
        return Keywords(significance="0.001")

    def lay_out(self) -> tuple[QLayout, QWidget]:
        form = self.form
        self.outside, self.other = label(), menu_button("Another reference", self._fill, "link")
        form.widget("against").placeholder.setText("the rest of the corpus")
        self.settled.connect(self._show_reference)
        more = form.more(
            *("min_count", "min_documents", "stopwords", "filter", "smoothing", "reference_words"),
            *("stemmer", "keep_case", "punctuation"),
        )
        first = row(
            *map(form.labelled, ("attribute", "n", "rank_by", "significance")), STRETCH, more
        )
        self.speaker = SpeakerChoice(self.session, "Keywords of")
        second = row(
            self.speaker,
            label("Against", "muted"),
            form.widget("against"),
            self.outside,
            self.other,
            STRETCH,
        )
        return column(first, second), self.table_and_chart((7, 3))

    def _show_reference(self) -> None:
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
        for recent in recents(Settings(settings_file())):
            if recent.folder != str(self.session.corpus.ref.folder):
                add_action(menu, recent.name, partial(self._use, reference=recent.folder))
        menu.addSeparator()
        ask(ask_for_files, "A file of texts", "reference")
        ask(ask_for_folder, "A folder of texts", "reference")
        ask(ask_for_files, "A frequency list", "reference_list")

    def failure(self, message: str) -> tuple[str, str, Remedy]:
        has_reference = any(
            self.form.values[name] for name in ("against", "reference", "reference_list")
        )
        if self.session.scope != EVERYTHING or has_reference:
            return super().failure(message)
        if self.session.corpus.has_speakers:
            box = cast(QComboBox, self.speaker.box.widget)
            detail = "Choose a speaker to compare with all the others, or add any other filter."
            return "Whose keywords?", detail, ("Choose a speaker", box.showPopup)
        return "Choose what to compare", message, ("Add a filter", self.session.filter_wanted.emit)
