"""The kept versions of the user's work, and going back to one."""

from PySide6.QtWidgets import QWidget

from explorer.gui.dialogs.field_edits import EditDialog
from explorer.gui.session import Session
from explorer.gui.widgets.basics import label
from explorer.gui.widgets.plain_list import PlainList
from explorer.project.history import history, restore
from explorer.project.work_files import Version
from explorer.tasks.base import Call

_HINT = (
    "Each row is all your work as it was after that step: fields, edits, exclusions, codes, runs, "
    "scopes, stop words and the report. Restoring one is a new step, so nothing is lost. The "
    "documents stay as they are: added files go with Take out again."
)


class HistoryDialog(EditDialog):
    """Lists the saved versions of the user's work, and restores the chosen one."""

    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(session, parent, "Earlier versions", "Restore")
        self._versions: list[Version] = []
        self.list, self.hint = PlainList("Versions"), label(_HINT, "note", wraps=True)
        self.list.currentItemChanged.connect(
            lambda *_: self.primary.setEnabled(self.list.currentIndex().row() > 0)
        )
        self.cancel.setText("Close")
        self.primary.setEnabled(False)
        self.lay_out(label("Earlier versions of your work", "heading"), self.hint, self.list)
        self.resize(720, 480)
        self.channel.start(
            "Reading", Call(history, session.corpus.ref), done=self._show, failed=self.refuse
        )

    def _show(self, versions: list[Version]) -> None:
        self._versions = versions
        self.list.show_rows(["When", "What you did"], ([v.when, v.description] for v in versions))
        self.list.choose(0)

    def confirm(self) -> None:
        version = self._versions[self.list.currentIndex().row()]
        self.apply(
            restore, (version.number,), f"Restored your work of {version.when}.", self.accept
        )
