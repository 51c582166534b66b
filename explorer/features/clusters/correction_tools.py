"""The controls that merge, split and empty the clusters selected in a table."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QListWidget, QMenu, QWidget

from explorer.analyses.base import Request
from explorer.analyses.kept_runs import ShownRunFacts
from explorer.analyses.results import Result
from explorer.errors import counted
from explorer.features.clusters.agreement import Overlap
from explorer.features.clusters.analysis import Clusters
from explorer.features.clusters.applying import ApplyRun
from explorer.features.clusters.correction_menus import clusters_of, correct
from explorer.gui.dialogs.base import Dialog
from explorer.gui.session import Session, ShownClustering
from explorer.gui.widgets.basics import (
    Line,
    add_action,
    add_heading,
    button,
    label,
    menu_button,
    row,
    tooltip,
)
from explorer.gui.widgets.result_table import ResultTable

_PARTS = {2: "In two", 3: "In three", 4: "In four", 0: "As the data suggest"}


def original_of(session: Session, name: str) -> str:
    """The run that a corrected one started from, if that is still there."""
    runs = session.corpus.runs
    origin = runs[name].origin if name in runs else ""
    return next((other for other, run in runs.items() if run.stored == origin), "")


class NewCorrections(QObject):
    """Tells of each corrected run that appears: by a first correction, by Redo or by a new name."""

    appeared = Signal(str)

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._session, self._known = session, set(session.corpus.runs)
        session.unit_changed.connect(self._learn)
        session.work_changed.connect(self._look)

    def _learn(self) -> None:
        self._known = set(self._session.corpus.runs)

    def _look(self) -> None:
        new = [n for n, r in self._session.corpus.runs.items() if r.edits and n not in self._known]
        self._learn()
        if new:
            self.appeared.emit(new[-1])


class EditsDialog(Dialog):
    """A corrected run's record, with a way to the documents that have moved."""

    def __init__(self, session: Session, name: str, parent: QWidget) -> None:
        super().__init__(parent, "Edits", "Compare with the original")
        self._session, self._pair = session, (original_of(session, name), name)
        self.list = QListWidget()
        self.list.setWordWrap(True)
        self.list.setSpacing(3)
        self.list.setAccessibleName("Edits")
        self.list.addItems([f"{n}. {e}" for n, e in enumerate(session.corpus.runs[name].edits, 1)])
        self.lay_out(label(f"The edits of “{name}”", "heading", wraps=True), self.list)
        self.setMinimumWidth(600)
        self.cancel.setText("Close")
        self.primary.setVisible(all(self._pair))

    def confirm(self) -> None:
        self.accept()
        self._session.show(self._session.request(Overlap(field=self._pair)))


class CorrectionTools(QWidget):
    """For the table of a result of `Clusters`. `recall` shows a kept run in its place."""

    def __init__(self, session: Session, table: ResultTable, recall: Callable[[str], None]) -> None:
        super().__init__()
        self._session, self._table, self._recall = session, table, recall
        self._subject, self._awaited = ShownClustering(""), ""
        self.merge = button("Merge", self._merge)
        self.merge.setToolTip(tooltip("Ctrl-click several to merge them, or choose one's partner."))
        self.split = menu_button("Split", self._fill_parts)
        self.junk = button("Junk", self._junk)
        self.junk.setToolTip(tooltip("No theme: leave what is selected unassigned."))
        self.partners, self._hint = QMenu(self), Line(role="note")
        self.edits = button("", self._show_edits, "link")
        self.place = button("", self._show_new, "link")
        buttons = (self.merge, self.split, self.junk)
        self.setLayout(row(*buttons, 2, self._hint, self.place, self.edits, spacing=4))
        table.rows_selected.connect(self._show_state)
        table.selection_shared.connect(self._show_state)
        table.clicked.connect(self._take_selection_back)
        table.menu_wanted.connect(self._fill_context_menu)
        session.selection_changed.connect(self._show_state)
        NewCorrections(session, self).appeared.connect(self._follow)

    def show_result(self, request: Request, result: Result) -> None:
        """Take these as the clusters to correct, here and from any selection."""
        facts, table, session = result.facts_as(ShownRunFacts), result["clusters"], self._session
        is_kept = facts["is_run"] or Clusters.like(request.analysis).profile.clustering
        pairs = zip(
            table.numbers("cluster").tolist(), table.column("name").to_pylist(), strict=True
        )
        clusters = tuple((number, name) for number, name in pairs if number)
        self._subject = ShownClustering(facts["title"], None if is_kept else request, clusters)
        session.clustering = self._subject
        run = session.corpus.runs.get(facts["title"]) if facts["is_run"] else None
        self.edits.setVisible(bool(run and run.edits))
        self.edits.setText(counted(len(run.edits) if run else 0, "edit"))
        uncovered = result.documents - len(result["documents"])
        self.place.setVisible(bool(run and uncovered))
        self.place.setText(f"Place {uncovered:,} more…")
        self._show_state()
        awaited, self._awaited = self._awaited, ""
        if awaited and original_of(session, awaited) == facts["title"]:
            QTimer.singleShot(0, self, partial(self._recall, awaited))

    def _follow(self, name: str) -> None:
        """A hidden page waits, since Back would bring its earlier request again."""
        if self.isVisible():
            self._recall(name)
        else:
            self._awaited = name

    def _chosen(self) -> list[int]:
        """The numbers of the selected clusters, the largest first."""
        table, rows = self._table.rows.table, self._table.selected_rows().tolist()
        if table is None:
            return []
        rows.sort(key=lambda row: -table.value("documents", row))
        return [number for row in rows if (number := table.value("cluster", row))]

    def _strays(self) -> int:
        """How many documents are selected, unless they were selected as whole clusters here."""
        documents = self._session.selection.documents
        return 0 if documents is None or self._table.holds_selection else int(documents.sum())

    def _take_selection_back(self) -> None:
        """A click on a row that is selected already changes nothing in the table."""
        if self._strays():
            self._table.share_selection()

    def _show_state(self) -> None:
        """The buttons act on what the selection bar counts, and on nothing else."""
        strays = self._strays()
        count = 0 if strays else len(self._chosen())
        self.merge.setEnabled(count > 0 and len(self._subject.clusters) > 1)
        self.merge.setText(f"Merge {count}" if count > 1 else "Merge")
        self.split.setEnabled(count == 1)
        self.junk.setEnabled(count + strays > 0)
        self.junk.setText(f"Junk {self._session.counted(strays)}" if strays else "Junk")
        self._hint.say("" if count + strays else "Select rows first")

    def _junk(self) -> None:
        if self._strays():
            self._correct("move", self._session.selection.chosen, 0)
        else:
            self._correct("junk", self._chosen())

    def _correct(self, action: str, *details: object) -> None:
        correct(self._session, self._subject, action, *details)

    def _merge(self) -> None:
        if len(chosen := self._chosen()) > 1:
            self._correct("merge", chosen)
        else:
            self.partners.clear()
            add_heading(self.partners, "Merge into")
            self._fill_partners(self.partners)
            self.partners.popup(self.merge.mapToGlobal(self.merge.rect().bottomLeft()))

    def _fill_partners(self, menu: QMenu) -> None:
        chosen = self._chosen()
        for number, name in clusters_of(self._session, self._subject).items():
            if number not in chosen:
                merge = partial(self._correct, "merge", [number, *chosen])
                add_action(menu, f"{number}  {name}", merge)

    def _fill_parts(self, menu: QMenu) -> None:
        for cluster in self._chosen()[:1]:
            for parts, text in _PARTS.items():
                add_action(menu, text, partial(self._correct, "split", cluster, parts))

    def _fill_context_menu(self, menu: QMenu) -> None:
        if not (chosen := self._chosen()):
            return
        self._take_selection_back()
        if len(chosen) > 1:
            add_action(menu, f"Merge these {len(chosen)}", self._merge)
        else:
            self._fill_partners(menu.addMenu("Merge into"))
            self._fill_parts(menu.addMenu("Split"))
        add_action(menu, "Mark as junk", partial(self._correct, "junk", chosen))
        menu.addSeparator()

    def _show_edits(self) -> None:
        if self._subject.title in self._session.corpus.runs:
            EditsDialog(self._session, self._subject.title, self).open()

    def _show_new(self) -> None:
        self._session.show(self._session.request(ApplyRun(run=self._subject.title)))
