"""Language: scoring, predicting and evaluating with n-gram models."""

from functools import partial
from pathlib import Path
from typing import ClassVar

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLayout, QMenu, QPlainTextEdit, QWidget

from explorer.analyses.base import Request
from explorer.analyses.language.predicting import Bigrams, NextWord
from explorer.analyses.language.scoring import SENTENCE, ZERO, LanguageModel
from explorer.analyses.language.training import Modelled
from explorer.analyses.results import Result
from explorer.charts.options import View
from explorer.gui.dialogs.files import ask_where_to_save
from explorer.gui.exports import export
from explorer.gui.jobs import Channel
from explorer.gui.panels.page import Exportable, Page, side_by_side
from explorer.gui.session import Session
from explorer.gui.widgets.basics import STRETCH, Part, add_action, button, column, frame, row
from explorer.gui.widgets.chart_view import ChartView
from explorer.gui.widgets.editors import Editor
from explorer.gui.widgets.result_table import ResultTable
from explorer.gui.widgets.sheet_view import SheetView
from explorer.gui.widgets.tabs import Tabs
from explorer.tasks.base import Answer
from explorer.tasks.tables import ExportArpa

SETTINGS = ("add", "penalty", "weight", "min_count", "no_boundaries", "seed")
MODEL = ("order", "smoothing", "arpa", *SETTINGS[:-1])


class ModelPage(Page):
    """The model is trained by a job of its own, which no keystroke stops."""

    shares: ClassVar[tuple[str, ...]] = MODEL
    tables: ClassVar[dict[str, str]]

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._trainer = Channel(session.jobs, self)
        self._training: Request | None = None
        self._waiting: Request | None = None

    def model_row(self, *own: Part, more: tuple[str, ...] = ()) -> QLayout:
        chosen = (name for name in ("order", "smoothing") if name in self.shares)
        return row(
            *map(self.form.labelled, chosen),
            *own,
            STRETCH,
            self.form.more(*more, *SETTINGS, "arpa"),
        )

    @property
    def is_busy(self) -> bool:
        return super().is_busy or self._trainer.is_busy

    def ask(self, request: Request) -> None:
        def stopped(heading: str, message: str | None) -> None:
            self._training = None
            self.say(heading, message or "", ("Run again", self.run_again))

        assert isinstance(request.analysis, Modelled)
        training = request.asking(request.analysis.training())
        self._waiting = request
        if training != self._training:
            self._training = training
            self.wait_for(request)
            self._trainer.start(
                "Training",
                Answer(training),
                done=lambda _: self.ask(self._waiting or request),
                failed=partial(stopped, "That cannot be shown"),
                cancelled=partial(stopped, "Cancelled"),
            )
        elif self._trainer.is_busy:
            self.wait_for(request)
        else:
            super().ask(request)

    def exportable(self) -> list[Exportable]:
        return [Exportable(f"Table: {title}", name) for name, title in self.tables.items()]

    def fill_export_menu(self, menu: QMenu) -> None:
        def write(request: Request, path: Path) -> None:
            export(session, ExportArpa(request, path), path)

        super().fill_export_menu(menu)
        session = self.session
        if self.shown is not None and not self.is_busy:
            ask = partial(ask_where_to_save, self, session.corpus.name, {".arpa": "ARPA model"})
            menu.addSeparator()
            add_action(menu, "Model as ARPA…", partial(ask, partial(write, self.shown[0])))


class ScorePage(ModelPage):
    analysis = LanguageModel
    title = "Score"
    tables: ClassVar = {"sentences": "Sentences", "words": "Chain rule"}

    def initial(self) -> LanguageModel:
        is_english = self.session.corpus.language == "en"
        return LanguageModel(
            sentence=("He drank strong tea.", "He drank powerful tea.") * is_english
        )

    def lay_out(self) -> tuple[QLayout, QWidget]:
        session, form = self.session, self.form
        self.box = QPlainTextEdit(
            placeholderText="Type or paste sentences, one on each line", tabChangesFocus=True
        )
        self.box.setFixedHeight(74)
        form.use("sentence", Editor(self.box, self._show_lines, is_typed=True))
        self.box.textChanged.connect(lambda: form.set("sentence", self._lines()))
        self.table, self.steps = (
            ResultTable(session, ["text"]),
            ResultTable(session, ["context", "ngram"]),
        )
        self.chart = SheetView(session)
        self.table.row_visited.connect(self._show_steps)
        body = side_by_side(side_by_side(self.table, self.chart, (1, 1)), self.steps, (1, 1))
        body.setOrientation(Qt.Orientation.Vertical)
        return column(self.model_row(), self.box), body

    def _lines(self) -> tuple[str, ...]:
        return tuple(filter(None, map(str.strip, self.box.toPlainText().splitlines())))

    def _show_lines(self, lines: tuple[str, ...]) -> None:
        if lines != self._lines():
            self.box.setPlainText("\n".join(lines))

    def emptiness(self, request: Request, result: Result) -> tuple[str, str] | None:
        if len(result["sentences"]):
            return None
        return "Type a sentence", "See how probable it is, word by word. Type another to compare."

    def draw(self, request: Request, result: Result) -> None:
        sentences = result["sentences"]
        names = ["rank", "text", "log10_probability", "perplexity"]
        names += [ZERO.name] * (sentences.arrays[ZERO.name].null_count < len(sentences))
        ranked = np.argsort(sentences.numbers("rank"), kind="stable")
        self.table.show_table(request, result, "sentences", names, ranked)
        self.chart.show_chart(request, result, View())
        # The sentence that is being typed is the one whose working is wanted.
        before = self.box.toPlainText()[: self.box.textCursor().position() + 1].splitlines()
        self._show_steps(min(max(sum(map(bool, map(str.strip, before))), 1), len(sentences)) - 1)

    def _show_steps(self, row: int) -> None:
        if self.shown is not None:
            words = self.shown[1]["words"]
            rows = np.flatnonzero(words.numbers(SENTENCE.name) == row + 1)
            self.steps.show_table(*self.shown, "words", words.names[1:], rows)


class PredictPage(ModelPage):
    analysis = NextWord
    title = "Predict"
    tables: ClassVar = {"next": "Next words", "generated": "Generated sentences"}

    def lay_out(self) -> tuple[QLayout, QWidget]:
        session, form = self.session, self.form
        self.chart, self.table = ChartView(session), ResultTable(session, ["item"])
        self.generated = ResultTable(session, ["text"])
        form.widget("top_k").setSpecialValueText("all")
        self.again = button("Draw again", lambda: form.set("draw", form.values["draw"] + 1))
        drawing = row(
            *map(form.labelled, ("temperature", "top_k")),
            form.widget("greedy"),
            STRETCH,
            self.again,
        )
        body = side_by_side(
            side_by_side(self.chart, self.table, (3, 2)),
            frame(column(drawing, self.generated)),
            (3, 2),
        )
        body.setOrientation(Qt.Orientation.Vertical)
        prefix = form.widget("prefix", "The start of a sentence; a click on a bar adds its word")
        return column(self.model_row(more=("samples", "length")), prefix), body

    def emptiness(self, request: Request, result: Result) -> tuple[str, str] | None:
        return None if len(result["next"]) else ("Nothing can follow", result.notes[0])

    def draw(self, request: Request, result: Result) -> None:
        self.chart.show_chart(request, result, View(bars=12))
        self.table.show_table(request, result, "next")
        self.generated.show_table(request, result, "generated")


class BigramsPage(ModelPage):
    analysis = Bigrams
    title = "Bigrams"
    shares = tuple(name for name in MODEL if name not in ("order", "weight"))
    tables: ClassVar = {"bigrams": "Bigrams"}

    def lay_out(self) -> tuple[QLayout, QWidget]:
        self.chart = ChartView(self.session)
        self.measure = Tabs(
            {"count": "Counts", "probability": "Probabilities", "adjusted": "Adjusted counts"}
        )
        self.measure.show_choice(self.option("measure", "probability"))
        self.measure.chosen.connect(partial(self.set_option, "measure"))
        words = self.form.widget("word", "Words, such as: i, want, to, eat")
        return column(self.model_row(self.measure), words), self.chart

    def draw(self, request: Request, result: Result) -> None:
        self.chart.show_chart(request, result, View(measure=self.measure.current))
