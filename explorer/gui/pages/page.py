"""One analysis in the window: its parameters, its latest result, and the states in between."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, ClassVar

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QLayout, QMenu, QSplitter, QWidget

from explorer.analyses.base import Analysis, Request
from explorer.analyses.code_names import CodeName
from explorer.analyses.concordance import SortKey
from explorer.analyses.results import GapFacts, Result
from explorer.analyses.search_query import Grouper
from explorer.analyses.stop_lists import USUAL, with_own_words
from explorer.charts.options import View
from explorer.charts.specs import Chart
from explorer.corpus.coding.lines import code_columns
from explorer.corpus.parts.wording import UnitText
from explorer.corpus.scope import EVERYTHING
from explorer.errors import ExplorerError, Failure
from explorer.gui.dialogs.annotating import NEEDS_ANNOTATION, ask_to_annotate
from explorer.gui.dialogs.models import download_question
from explorer.gui.export_menu import Exportable, fill_exports, fill_recipes
from explorer.gui.jobs import Channel
from explorer.gui.pages.state import PageState, Question
from explorer.gui.session import Session
from explorer.gui.widgets.basics import Notes, button, column, delete_with, frame, row
from explorer.gui.widgets.chart_view import ChartView
from explorer.gui.widgets.filter_chips import FilterChips
from explorer.gui.widgets.form import Form
from explorer.gui.widgets.message import Emptiness, Message, Remedy
from explorer.gui.widgets.result_table import ResultTable
from explorer.gui.widgets.stack import LeanStackedLayout
from explorer.gui.widgets.tabs import Tabs
from explorer.gui.widgets.veil import Veil
from explorer.gui.widgets.wrapping import wrapping
from explorer.parameters import ClusteringName, FieldName, Kind, Several, UnitId
from explorer.registry import registered
from explorer.tasks.base import RunAnalysis
from explorer.tasks.models import Obtain

# A result that comes sooner replaces the old one with no flicker in between.
_PATIENCE_MS = 150


class Page(QWidget):
    """A subclass lays out its controls and body, and draws a result. It never computes."""

    analysis: ClassVar[type[Analysis]]
    tables: ClassVar[dict[str, str]] = {}  # with their titles in the export menu
    if_empty: ClassVar[tuple[str, str] | None] = None  # is said if the first of them has no rows
    failure_heading: ClassVar[str] = "That cannot be shown"
    hint: ClassVar[str] = ""  # the headline, where it does not depend on the result
    needs_documents: ClassVar[bool] = True
    shares: ClassVar[tuple[str, ...]] = ()  # parameters that follow the user from page to page
    sharing: ClassVar[str] = ""  # among the pages that have the same name here
    parameters_changed = Signal()
    settled = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.state = PageState(self._restored())
        self.form = Form(self.asked, session, self, self.initial())
        self._fields: set[str] = set()
        self._found_nothing: Request | None = None  # which may be worth reporting too
        self._channel = Channel(session.jobs, self)
        self.message, self.notes = Message(), Notes(role="note")
        controls, self._body = self.lay_out()
        self._stack = LeanStackedLayout()
        self._stack.addWidget(self.message)
        self._stack.addWidget(self._body)
        self.message.say("")
        holder = frame(self._stack)
        self._veil = Veil(holder, session.theme)
        self.finish = button("Finish annotating…", partial(ask_to_annotate, session, self), "link")
        self.finish.hide()
        foot = row(self.notes, self.finish)
        self.chips = FilterChips(session, self.form)
        self.chips.removed.connect(self.replace_lost)
        self.setLayout(column(wrapping(controls), self.chips, holder, foot, growing=holder))
        for number, splitter in enumerate(self.findChildren(QSplitter)):
            self._keep_sizes(splitter, f"sizes{number or ''}")
        for part in vars(self).values():
            if isinstance(part, QWidget):
                delete_with(self, part)
        self._patience = QTimer(self, singleShot=True, interval=_PATIENCE_MS)
        self._patience.timeout.connect(self._veil.show)
        self.form.changed.connect(self._edited)
        session.scope_changed.connect(self.refresh)
        session.unit_changed.connect(self.follow_unit)
        session.work_changed.connect(self.follow_work)
        self._forget_what_is_gone()

    @property
    def title(self) -> str:
        """The name of its tab."""
        return registered(self.analysis.name).entry.title

    def take_words(self, query: str) -> bool:
        """Whether it has used plain words from the search box, which else go to the lines."""
        return False

    def take_variant(self, variant: str) -> None:
        """Called when the user comes by a tab that has one, as a page in two panels may."""

    @property
    def asked(self) -> Analysis:
        """The analysis, with its parameters, that the page last took from its form."""
        return self.state.analysis

    @property
    def shown(self) -> tuple[Request, Result] | None:
        """The request and the result on display, or None if there is none."""
        return self.state.shown

    def lay_out(self) -> tuple[QLayout, QWidget]:
        """The row of controls, and the widget that shows a result."""
        raise NotImplementedError

    def draw(self, request: Request, result: Result) -> None:
        """Show a result. By default a table shows the first of `tables`, and each chart its own."""
        for table in self.findChildren(ResultTable):
            table.show_table(request, result, next(iter(self.tables)))
        for chart in self.findChildren(ChartView):
            chart.show_chart(request, result)

    def chart_views(self, *names: str) -> dict[str, ChartView]:
        """A widget for each of these charts of the analysis."""
        return {name: ChartView(self.session, View(chart=name)) for name in names}

    def option_tabs(self, name: str, labels: Mapping[str, str], default: str = "") -> Tabs:
        """Tabs for an option, which is stored and redraws the result."""
        tabs = Tabs(labels)
        tabs.show_choice(self.option(name, default))
        tabs.chosen.connect(partial(self.set_option, name))
        return tabs

    def exportable(self) -> list[Exportable]:
        """By default, those of `tables` that the result has, each in the order shown."""
        present = self.shown[1].tables if self.shown else {}
        orders = {view.whole_table: view.rows.order for view in self.findChildren(ResultTable)}
        return [
            Exportable(
                f"Table: {self.session.worded(text)}" if len(self.tables) > 1 else "Table",
                name,
                orders.get(name),
            )
            for name, text in self.tables.items()
            if name in present
        ]

    def headline(self, result: Result) -> str:
        """The result's size, shown beside the panel's title."""
        return self.hint

    def initial(self) -> Analysis:
        """The analysis to start with when no usable parameters are stored."""
        return self.analysis()

    def usual_stop_list(self) -> tuple[str, ...]:
        """For a first view that function words would otherwise fill."""
        return USUAL

    def use_stop_list(self) -> None:
        """Put the list that the user has just edited in force, if the page takes one."""
        if (names := self.form.values.get("stopwords")) is not None:
            language = self.session.corpus.language
            if (wanted := with_own_words(names, language)) != names:
                self.replace_lost({"stopwords": wanted})

    def emptiness(self, request: Request, result: Result) -> Emptiness | None:
        """The heading, advice and any remedy to show in place of an empty result."""
        return None if not self.if_empty or len(result[next(iter(self.tables))]) else self.if_empty

    def failure(self, message: str) -> tuple[str, str, Remedy]:
        """The heading, detail and remedy to show for an error message."""
        return self.failure_heading, message, self._again()

    def download(self, kind: str, name: str) -> None:
        """Fetch what the analysis lacks, and run it again."""
        again = ("Try again", partial(self.download, kind, name))
        self.say("Downloading…")
        self.session.jobs.start(
            "Downloading",
            Obtain(kind, name),
            self,
            done=lambda _: self.session.reload(),
            failed=lambda message: self.say("That could not be fetched", message, again),
            cancelled=lambda _: self.say("Cancelled", "", again),
        )

    def fail(self, message: str) -> None:
        """Show an error, offering to annotate or download if that is what is missing."""
        lack = message.missing if isinstance(message, Failure) else None
        if lack is None:
            self.say(*self.failure(message))
        elif lack.kind == "annotation":
            remedy = ("Annotate the corpus…", partial(ask_to_annotate, self.session, self))
            self.say("This needs annotation", NEEDS_ANNOTATION, remedy)
        else:
            remedy = ("Download", partial(self.download, lack.kind, lack.name))
            self.say(*download_question(lack.kind, lack.name), remedy)

    def charts(self) -> list[Chart]:
        """The charts of the page's chart views, as they are now shown."""
        return [chart for view in self.findChildren(ChartView) if (chart := view.as_shown())]

    def _restored(self) -> Analysis:
        stored = self.session.stored.get("parameters", {}).get(self.analysis.name)
        try:
            return self.analysis.of(stored) if isinstance(stored, dict) else self.initial()
        except ExplorerError:
            return self.initial()

    def _keep_sizes(self, splitter: QSplitter, name: str) -> None:
        sizes = self.option(name, [])
        if len(sizes) == splitter.count() and all(isinstance(size, int) for size in sizes):
            splitter.setSizes(sizes)
        key = f"{self.analysis.name}.{name}"
        splitter.splitterMoved.connect(lambda: self.session.stored.set(key, splitter.sizes()))

    def option(self, name: str, default: Any) -> Any:
        """A stored choice about how the result is drawn."""
        return self.session.stored.get(f"{self.analysis.name}.{name}", default)

    def set_option(self, name: str, value: Any) -> None:
        """Store a display option for this page, and redraw without computing again."""
        self.session.stored.set(f"{self.analysis.name}.{name}", value)
        if self.shown is not None:
            self.draw(*self.shown)

    @property
    def is_busy(self) -> bool:
        """Whether a job is under way, or the form is waiting for typing to pause."""
        return self._channel.is_busy or self.form.is_settling

    def request(self) -> Request:
        """The page's analysis on the session's corpus and present scope."""
        return self.session.request(self.asked)

    def present(self, analysis: Analysis) -> None:
        """Fill the form with an analysis's parameters, as if the user had entered them."""
        self.form.show(analysis)
        self._edited()

    def shared_values(self) -> dict[str, Any]:
        """What follows the user from here to the pages that share it."""
        return {name: getattr(self.asked, name) for name in self.shares}

    def adopt(self, values: Mapping[str, Any]) -> None:
        """Take some parameters from elsewhere, and keep the others."""
        if any(self.form.values[name] != value for name, value in values.items()):
            self.form.values |= values
            self.form.show_again()
            self._edited()

    def take_parameters(self) -> bool:
        """From the form. False, with a message, if they do not go together."""
        try:
            self.state.analysis = self.form.value()
        except ExplorerError as error:
            self.state.is_refused = True
            self.state.drop()
            self._channel.stop()
            self.say("That cannot be shown", str(error))
            return False
        self.state.is_refused, stored = False, self.session.stored
        stored.set(
            "parameters", stored.get("parameters", {}) | {self.analysis.name: self.asked.plain()}
        )
        stored.set(f"{self.analysis.name}.unit", self.session.unit)
        self.parameters_changed.emit()
        return True

    def _forget_what_is_gone(self) -> None:
        """Runs and fields that are gone, and ids of another unit, give way to the default."""
        corpus, kept = self.session.corpus, {}
        fields = {field.name for field in corpus.every_field}
        fields |= {column.name for column in code_columns(corpus.codebook)}
        deleted, self._fields = self._fields - fields, fields

        def is_gone(kind: Kind, value: str) -> bool:
            if isinstance(kind, ClusteringName):
                return value not in ("", "id", *corpus.clusterings)
            if isinstance(kind, CodeName):
                return bool(value) and value not in corpus.codebook.labels
            if isinstance(kind, UnitId):
                return bool(value) and self.option("unit", "") != self.session.unit
            if isinstance(kind, SortKey | Grouper):
                return value.removeprefix("field:") in deleted
            return isinstance(kind, FieldName) and value in deleted

        for name, declared in self.asked.parameters().items():
            kind, value = declared.kind, self.form.values[name]
            if isinstance(kind, Several):
                if len(rest := [one for one in value if not is_gone(kind.each, one)]) < len(value):
                    kept[name] = tuple(rest)
            elif is_gone(kind, value):
                kept[name] = declared.default
        if kept:
            self.replace_lost(kept)

    def replace_lost(self, values: Mapping[str, Any]) -> None:
        """Adopt values in place of parameters that name something no longer there."""
        self.adopt(values)

    def follow_unit(self) -> None:
        """What is shown or under way has rows of the last unit, and goes at once."""
        self._channel.stop()
        self.state.drop()
        if not self.state.is_refused:
            self.say("")

    def follow_work(self) -> None:
        """When the user's work changes, drop parameters for what is gone, and refresh."""
        if not self.session.only_coded:
            self._forget_what_is_gone()
        self.refresh()

    def _edited(self) -> None:
        if self.take_parameters():
            self.follow_parameters()

    def follow_parameters(self) -> None:
        """Called after the parameters change; by default it refreshes at once."""
        self.refresh()

    def run_again(self) -> None:
        """Forget what was sent, stop any job, and ask again."""
        self.state.drop()
        self._channel.stop()
        self.refresh()

    def _now(self, request: Request) -> Question:
        return Question(request, self.session.revision)

    def refresh(self) -> None:
        """Ask for a new result if the page is visible and its present one is outdated."""
        self._ask_if_outdated(self.request())

    def _ask_if_outdated(self, request: Request) -> None:
        is_long_busy = self._channel.is_long_busy
        if self.isVisible() and self.state.is_outdated(
            self._now(request), is_long_busy=is_long_busy
        ):
            self.ask(request)

    def wait_for(self, request: Request) -> None:
        """Whatever was asked before is dropped, and its result fades if the wait is long."""
        self.state.sent = self._now(request)
        self._channel.stop()
        self._patience.start()

    def ask(self, request: Request) -> None:
        """Start the job for a request, and start it again if it ends out of date."""

        def end(show: Callable[[Any], None], outcome: Any) -> None:
            self.ask(request) if self.state.is_outdated(self._now(request)) else show(outcome)

        self.wait_for(request)
        self._channel.start(
            self.session.worded(self.title),
            RunAnalysis(request),
            preview=partial(self._show, request),
            done=partial(end, partial(self._show, request)),
            failed=partial(end, self.fail),
            cancelled=lambda _: self.say_cancelled(),
        )

    def say_cancelled(self) -> None:
        """Say that the job was cancelled, with a button to run it again."""
        self.say("Cancelled", "", self._again())

    def _again(self) -> Remedy:
        return "Run again", self.run_again

    def showEvent(self, event: Any) -> None:
        if self.shown is not None and self.shown[0] != self.request():
            self.say("")  # the last visit's result answers another question
        self.refresh()

    def hideEvent(self, event: Any) -> None:
        if self._channel.is_busy and not event.spontaneous():
            self._channel.stop()
            self.state.drop()

    def _settle(self, widget: QWidget, notes: str) -> None:
        self._patience.stop()
        self._veil.hide()
        self.chips.show_filters(self.asked)
        self._stack.setCurrentWidget(widget)
        self.notes.say(notes)
        gaps = self.shown[1].facts_as(GapFacts) if self.shown else GapFacts()
        self.finish.setVisible("unannotated" in gaps)
        self.settled.emit()

    def say(self, heading: str, detail: str = "", remedy: Remedy | None = None) -> None:
        """Show a message, and perhaps a button, in place of the result."""
        self.state.shown = self._found_nothing = None
        self.message.say(self.session.worded(heading), self.session.worded(detail), remedy)
        self._settle(self.message, "")

    def _show(self, request: Request, result: Result) -> None:
        if not self.session.corpus.documents and self.session.unit and self.needs_documents:
            remedy = ("Count whole documents", partial(self.session.set_unit, ""))
            self.say(UnitText("This corpus has no {units}"), "", remedy)
        elif not self.session.corpus.documents and self.needs_documents:
            self.say("This corpus is empty", "Its sources hold no documents. Open others.")
        elif not result.documents and self.needs_documents:
            remedy = ("Remove all filters", partial(self.session.set_scope, EVERYTHING))
            self.say(UnitText("No {unit} is in this scope"), "The filters leave nothing.", remedy)
        elif empty := self.emptiness(request, result):
            self.say(*empty)
            self._found_nothing = request
        else:
            self.state.shown = (request, result)
            self._settle(self._body, "  ".join(result.shown_notes))
            self.draw(request, result)

    def fill_export_menu(self, menu: QMenu) -> None:
        """Add the result's exports to a menu, or a disabled line if it is not ready."""
        if self.shown is None and self._found_nothing and not self.is_busy:
            fill_recipes(menu, self.session, self._found_nothing)
        elif self.shown is None or self.is_busy:
            menu.addAction("There is no result to export yet").setEnabled(False)
        else:
            fill_exports(menu, self, self.session, self.shown[0], self.charts(), self.exportable())
