"""A banner that offers the sentence model which suits the corpus, where it would help."""

from collections.abc import Callable
from functools import cache

from PySide6.QtWidgets import QFrame

from explorer.gui.jobs import Channel
from explorer.gui.session import Session
from explorer.gui.widgets.basics import button, label, row, tooltip, with_role
from explorer.project.embedding_models import NAMED_MODELS, model_for, needs_download
from explorer.project.library import settings_file
from explorer.project.settings import Settings
from explorer.tasks.models import Obtain

_DECLINED = "declined sentence model"
_SLOW_TOKENS = 1_000_000
# One for all offers, so that each hears of a refusal before it is written.
_settings = cache(Settings)


class ModelOffer(QFrame):
    """Its page says when it would help. It goes for good on that page and corpus once a model
    has been used there, and everywhere once it is declined. Only a click downloads."""

    def __init__(
        self, session: Session, page: str, benefit: str, use: Callable[[str], object]
    ) -> None:
        """`benefit` is a sentence, and `use` is given the model's name once it is present."""
        super().__init__()
        self._session, self._benefit, self._use = session, benefit, use
        self._used = f"{page}.used a sentence model"
        self._settings = _settings(settings_file())
        self._name = model_for(session.corpus.language) or ""
        self._download = Channel(session.jobs, self)
        self.text = label(wraps=True)
        self.accept = button("", self._accept)
        self.decline = button("No thanks", self._decline, "quiet")
        self.decline.setToolTip(tooltip("Do not offer it again. It stays among the options."))
        layout = row(self.text, self.accept, self.decline, margins=(10, 5, 4, 5))
        layout.setStretchFactor(self.text, 1)
        with_role(self, "banner").setLayout(layout)
        self.hide()

    def follow(self, *, would_help: bool, is_in_use: bool) -> None:
        """Show or hide the offer, by what the page now shows."""
        if is_in_use:
            self._session.stored.set(self._used, True)
        if self._download.is_busy:
            return
        is_over = self._settings.get(_DECLINED, False) or self._session.stored.get(
            self._used, False
        )
        self.setVisible(is_shown := would_help and bool(self._name) and not is_over)
        if is_shown:
            self._offer()

    def _offer(self) -> None:
        model, sentences = NAMED_MODELS[self._name], [self._session.worded(self._benefit)]
        if is_absent := needs_download(self._name):
            sentences.append("It comes from Hugging Face, and your texts stay on this computer.")
        if self._session.corpus.tokens > _SLOW_TOKENS:
            sentences.append("Reading so large a corpus takes it some minutes, once.")
        action = f"Download and use ({model.megabytes} MB)" if is_absent else "Use it"
        self._say(" ".join(sentences), action)
        self.accept.setToolTip(tooltip(f"{model.repository}, for {model.coverage}"))

    def _say(self, text: str, action: str = "") -> None:
        self.text.setText(text)
        self.accept.setText(action)
        self.accept.setVisible(bool(action))
        self.decline.setVisible(bool(action))

    def _accept(self) -> None:
        self._say("Downloading the model. You can work on meanwhile.")
        self._download.start(
            "Downloading",
            Obtain("embeddings", self._name),
            done=self._arrived,
            failed=lambda message: self._say(message, "Try again"),
            cancelled=lambda _: self._offer(),
        )

    def _arrived(self, _: object) -> None:
        self._session.stored.set(self._used, True)
        self.hide()
        self._use(self._name)

    def _decline(self) -> None:
        self._settings.set(_DECLINED, True)
        self.hide()
