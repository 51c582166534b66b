"""A box that makes one speaker's words the scope."""

from PySide6.QtWidgets import QFrame

from explorer.corpus.corpus import SPEAKER_FIELD
from explorer.corpus.scope import Not, Scope, Values, all_of, conditions
from explorer.gui.jobs import Channel
from explorer.gui.session import Session
from explorer.gui.widgets.basics import label, row
from explorer.gui.widgets.editors import choice
from explorer.tasks.scopes import ListValues, ValueList


def _speakers_in(condition: Scope) -> tuple[str, ...]:
    return (
        condition.values
        if isinstance(condition, Values) and condition.field == SPEAKER_FIELD
        else ()
    )


class SpeakerChoice(QFrame):
    """It lists those with the most speeches first, and is hidden in a corpus with no speakers."""

    def __init__(self, session: Session, text: str) -> None:
        super().__init__()
        self._session, self._lister = session, Channel(session.jobs, self)
        self._labels = {"": "the scope"}
        self.box = choice(lambda _: self._labels, self._choose)
        self.box.widget.setAccessibleName("Speaker")
        self.setLayout(row(label(text, "muted"), self.box.widget, 4, spacing=6))
        session.scope_changed.connect(self._show)
        session.work_changed.connect(self._load)
        self._show()
        self._load()

    def _load(self) -> None:
        def show(values: ValueList) -> None:
            self._labels = {"": "the scope"} | {name: name for name, _ in values.commonest if name}
            self._show()

        if self._session.corpus.has_speakers:
            task = ListValues(self._session.corpus.ref, SPEAKER_FIELD)
            self._lister.start("Listing speakers", task, done=show)
        else:
            self.hide()

    def _show(self) -> None:
        named = [name for part in conditions(self._session.scope) for name in _speakers_in(part)]
        self.box.show(named[0] if len(named) == 1 else "")

    def _choose(self, name: str) -> None:
        """In place of whoever was chosen or left out. The other conditions stay."""
        others = [
            part
            for part in conditions(self._session.scope)
            if not _speakers_in(part.part if name and isinstance(part, Not) else part)
        ]
        self._session.set_scope(
            all_of(*others, *([Values(SPEAKER_FIELD, (name,))] if name else []))
        )
