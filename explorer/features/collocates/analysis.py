"""The words that keep company with a search's hits."""

from dataclasses import replace
from typing import Any

import numpy as np

from explorer.algorithms.arrays import Ints
from explorer.algorithms.association import Contingency
from explorer.algorithms.strings import among
from explorer.analyses import columns
from explorer.analyses.base import Cell, Context, Request
from explorer.analyses.concordance import HITS, Concordance
from explorer.analyses.counting import Stopping
from explorer.analyses.results import Column, Result, Table
from explorer.analyses.scores import (
    COLLOCATION_SCORES,
    DICE,
    LOG_DICE,
    Working,
    attraction,
    collocation_scores,
    working,
)
from explorer.analyses.searching import WIDEST_WINDOW, Searching
from explorer.analyses.totals import item_totals
from explorer.corpus.input import Input
from explorer.corpus.query import Hits, item_labels
from explorer.corpus.windows import Windows, over_windows
from explorer.errors import ExplorerError
from explorer.parameters import Choice, Whole, parameter

CONVENTIONS = {"window": "Window (CQPweb)", "sketch-engine": "Sketch Engine", "antconc": "AntConc"}
TOGETHER = replace(
    columns.COUNT, help="Its occurrences in the windows. Click for the lines that have it."
)
OVERALL = Column("frequency", "In scope", "Its occurrences anywhere in the scope.", link=True)
SLOTS = Column("slots", "Slots", "The positions in all windows, each counted once.")
SCORE_NAMES = {score.name: score.label for score in COLLOCATION_SCORES}


class Collocating(Searching, Stopping):
    left: int = parameter(5, Whole(0, WIDEST_WINDOW), "Left", "Words before the match.")
    right: int = parameter(5, Whole(0, WIDEST_WINDOW), "Right", "Words after the match.")
    min_count: int = parameter(3, Whole(1), "Minimum count", "Hide rarer collocates.")
    convention: str = parameter(
        "window",
        Choice(CONVENTIONS),
        "Convention",
        "How the totals of the contingency table are taken.",
    )

    def lines_with(self, item: str | None) -> Concordance:
        window = {"near_left": self.left, "near_right": self.right, "near_match": self.attribute}
        return Concordance.like(self, near_item=item, **window)

    def tables(
        self, observed: Any, overall: Any, facts: dict[str, Any]
    ) -> tuple[Contingency, Contingency]:
        """The contingency table, and the one that Dice takes."""
        hits, slots, words = facts["hits"], facts["slots"], facts["words"]
        by_hits, width = Contingency.of(observed, hits, overall, words), self.left + self.right
        if self.convention == "antconc":
            table = Contingency.of(observed, slots, width * overall, width * words)
            return table, table
        return (
            by_hits
            if self.convention == "sketch-engine"
            else Contingency.of(observed, slots, overall, words)
        ), by_hits


class Collocates(Collocating):
    """The words near a search's hits, scored six ways."""

    name = "collocates"

    rank_by: str = parameter(
        "log_likelihood", Choice(SCORE_NAMES), "Rank by", "The score that orders the rows."
    )

    def _in_windows(
        self, input: Input, hits: Hits, types: int, context: Context
    ) -> tuple[Ints, int]:
        codes, of_code, _ = self.reading(input.index)

        def count(windows: Windows) -> Ints:
            return np.bincount(codes[windows.origin :].take(windows.covered()))

        totals = np.zeros(len(of_code), np.int64)
        sides, every_token = (self.left, self.right), self.counts_every_token
        for counts in over_windows(
            input.index, hits, sides, count, context, every_token=every_token
        ):
            totals[: len(counts)] += counts
        # A token with no value is -1, and fills a slot without being a collocate.
        return np.bincount(of_code + 1, totals, types + 1)[1:].astype(np.int64), int(totals.sum())

    def compute(self, input: Input, context: Context) -> Result:
        if not self.left + self.right:
            raise ExplorerError("The window is empty. Give it a word on the left or the right.")
        labels = item_labels(input.index.attribute(self.form).vocabulary)
        hits, _ = self.matches(input, context)
        observed, slots = self._in_windows(input, hits, len(labels), context)
        facts = {"hits": len(hits.starts), "slots": slots, "words": int(self.sizes(input).sum())}
        rows = np.flatnonzero(observed >= self.min_count)
        if self.stopwords:
            rows = rows[~among(labels.take(rows), self.stopped_labels(input.index))]
        overall = item_totals(input, self, context)[0][rows] if len(rows) else rows
        scores = collocation_scores(*self.tables(observed[rows], overall, facts))
        order = np.argsort(-attraction(scores, self.rank_by), kind="stable")
        table = {
            columns.ITEM.called("item", self.item_name(self.attribute)): labels.take(rows[order]),
            TOGETHER: observed[rows[order]],
            OVERALL: overall[order],
            **{column: values[order] for column, values in scores.items()},
        }
        summary = {HITS: [facts["hits"]], SLOTS: [slots], columns.WORDS: [facts["words"]]}
        notes = (
            f"{self.left} left and {self.right} right; {CONVENTIONS[self.convention]} convention; "
            f"a count of at least {self.min_count}.",
            *(
                [f"The search matches {self.form_name(self.match).lower()}."]
                * (self.match != "norm")
            ),
            self.counting_note(),
            *self.stop_notes(),
        )
        return Result(
            {"collocates": Table(table), "summary": Table(summary)},
            notes,
            facts | {"wanted": self.wanted, "score": self.rank_by},
        )

    def evidence(self, request: Request, cell: Cell) -> Request | None:
        if cell.column == OVERALL.name:
            anywhere = {"query": "", "cql": "", "regex": "", "match": self.attribute}
            return request.asking(Concordance.like(self, item=cell.beside("item"), **anywhere))
        return request.asking(self.lines_with(cell.beside("item")))

    def explain(self, cell: Cell) -> Working | None:
        table, for_dice = self.tables(
            cell.number("count"), cell.number("frequency"), cell.result.facts
        )
        item = cell.beside("item") or ""
        names = (
            f"{SCORE_NAMES[cell.column]} of “{item}” near “{self.wanted}”",
            "Near it",
            "Elsewhere",
            item,
        )
        shown = for_dice if cell.column in (DICE.name, LOG_DICE.name) else table
        return working(cell.column, cell.number(cell.column), shown, names)
