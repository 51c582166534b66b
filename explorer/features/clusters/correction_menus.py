"""Making a correction from the window, and the menu that moves the selection to a cluster."""

from functools import partial
from operator import methodcaller

from PySide6.QtWidgets import QMenu, QWidget

from explorer.features.clusters.corrections import Correct
from explorer.gui.dialogs.naming import NameDialog
from explorer.gui.session import Selection, Session, ShownClustering
from explorer.gui.widgets.basics import add_action, add_heading, caption
from explorer.tasks.editing import Chosen, Undoably


def correct(session: Session, subject: ShownClustering, action: str, *details: object) -> None:
    """Call a method of `Draft` in a worker, as a step that can be undone."""

    def done(outcome: tuple[str, str]) -> None:
        name, record = outcome
        session.clustering = ShownClustering(name)
        session.select(Selection())
        where = "" if name == subject.title else f" This is now the run “{name}”."
        session.noticed.emit(f"{record}{where}")

    tasks = (job.task for job in session.jobs.active)
    if any(isinstance(task, Undoably) and isinstance(task.task, Correct) for task in tasks):
        session.noticed.emit("The last correction is still being made.")
        return
    source, correction = subject.unkept or subject.title, methodcaller(action, *details)
    session.edit(Correct(session.corpus.ref, source, correction, "", action != "split"), "", done)


def clusters_of(session: Session, subject: ShownClustering) -> dict[int, str]:
    """A kept run's as they are now, and otherwise those that were in view."""
    run = None if subject.unkept else session.corpus.runs.get(subject.title)
    return run.clusters if run else dict(subject.clusters)


def _subjects(session: Session) -> list[ShownClustering]:
    """The one that was last in view, and then the runs from the latest."""
    shown, every = session.clustering, [*map(ShownClustering, reversed(session.corpus.runs))]
    if shown is None or not (shown.unkept or shown.title in session.corpus.clusterings):
        return every
    return [shown, *(each for each in every if each.title != shown.title)]


def _offer(
    menu: QMenu, session: Session, subject: ShownClustering, chosen: Chosen, parent: QWidget
) -> None:
    move = partial(correct, session, subject, "move", chosen)
    for number, name in clusters_of(session, subject).items():
        add_action(menu, f"{number}  {name}", partial(move, number))
    menu.addSeparator()
    hint = "The selection becomes a cluster of its own."
    add_action(menu, "New cluster…", partial(NameDialog.ask, parent, "New cluster", hint, "", move))
    add_action(menu, "Junk", partial(move, 0))


def fill_move_menu(menu: QMenu, session: Session, parent: QWidget) -> None:
    """The clusters that the selected documents, or those with the selected words, can go to."""
    chosen, subjects = session.selection.chosen, _subjects(session)
    if chosen is None or not subjects:
        add_heading(menu, "There are no clusters yet")
        return
    add_heading(menu, f"In {subjects[0].title}")
    _offer(menu, session, subjects[0], chosen, parent)
    if subjects[1:]:
        menu.addSeparator()
        others = menu.addMenu("In another run")
        for subject in subjects[1:]:
            _offer(others.addMenu(caption(subject.title)), session, subject, chosen, parent)
