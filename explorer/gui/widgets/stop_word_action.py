"""The entry of a context menu that puts a result's words on the stop list."""

from functools import partial

import numpy as np
from PySide6.QtWidgets import QMenu

from explorer.algorithms.arrays import Ints
from explorer.analyses.columns import IS_WORD
from explorer.analyses.results import Table
from explorer.corpus.stoplists import MOST_ENTRIES
from explorer.errors import counted
from explorer.gui.session import Session
from explorer.gui.widgets.basics import add_action, shortened
from explorer.project.stop_words import add_stop_words, entries_for, quoted
from explorer.tasks.base import Call


def _add(session: Session, items: list[str], form: str) -> None:
    def store(words: list[str]) -> None:
        task = Call(add_stop_words, session.corpus.ref, words)
        notice = f"Added {quoted(words)} to the stop list."
        session.edit(task, notice, lambda _: session.stop_list_edited.emit())

    task = Call(entries_for, session.corpus.ref, items, form)
    session.jobs.start("Finding the forms", task, session, done=store)


def offer_stop_words(
    menu: QMenu, session: Session, table: Table, rows: Ints, clicked: str = ""
) -> None:
    """Offer the rows' words, if they have any: those in the clicked column, or else the first."""
    columns = [column for column in table.columns.values() if column.words]
    if not columns or len(rows) > MOST_ENTRIES:
        return
    column = next((each for each in columns if each.name == clicked), columns[0])
    if IS_WORD.name in table.columns:
        rows = rows[np.asarray(table.column(IS_WORD.name, rows), bool)]
    if items := list(filter(None, table.column(column.name, rows).unique().to_pylist())):
        what = f"“{shortened(items[0], 30)}”" if len(items) == 1 else counted(len(items), "item")
        add_action(
            menu, f"Add {what} to the stop list", partial(_add, session, items, column.words)
        )
        menu.addSeparator()
