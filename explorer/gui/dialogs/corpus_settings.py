"""Changing a corpus's language, tokenizer and sentences."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from explorer.corpus.languages import language_name
from explorer.corpus.options import IndexOptions
from explorer.errors import ExplorerError
from explorer.gui.dialogs.base import Dialog
from explorer.gui.session import Session
from explorer.gui.widgets.basics import label
from explorer.gui.widgets.form import Form

_ORIGINS = {
    "found": "The language was found to be {}.",
    "assumed": "There was too little to tell the language from, so it is taken as {}.",
    "chosen": "The language was set to {}.",
}


class CorpusSettings(Dialog):
    """A dialog for language, tokenizer and sentence splitting; emits the options if changed."""

    chosen = Signal(object)

    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent, "Language and tokens", "Apply")
        corpus = self._corpus = session.corpus
        self.form = Form(IndexOptions.like(corpus.options), session, self)
        self.form.widget("token_pattern", r"such as \w+")
        origin = _ORIGINS.get(corpus.language_origin, "").format(language_name(corpus.language))
        self.lay_out(
            label("Language and tokens", "heading"),
            self.form.rows("language", "tokenizer", "token_pattern", "sentences"),
            label(
                f"{origin} A change indexes the text again; your work is kept.", "note", wraps=True
            ),
        )
        self.form.changed.connect(self._enable_pattern)
        self._enable_pattern()

    def _enable_pattern(self) -> None:
        is_regex = self.form.values["tokenizer"] == "regex"
        self.form.widget("token_pattern").setEnabled(is_regex)
        if not is_regex:
            self.form.set("token_pattern", "")

    def confirm(self) -> None:
        try:
            options = self._corpus.options.but(**self.form.values)
        except ExplorerError as error:
            self.error.setText(str(error))
            return
        self.accept()
        if options != self._corpus.options:
            self.chosen.emit(options)
