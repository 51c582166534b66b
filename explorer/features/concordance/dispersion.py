"""Where in each document a search's hits fall."""

from dataclasses import replace
from typing import TypedDict

import numpy as np
import pyarrow as pa

from explorer.algorithms.arrays import bounds_of, descending_order, positions_in, ratio, run_bounds
from explorer.analyses import columns
from explorer.analyses.base import Cell, Context, Request
from explorer.analyses.concordance import HITS, START, Concordance
from explorer.analyses.line_filter import LineFilter
from explorer.analyses.results import Column, Result, Table
from explorer.analyses.search_query import HitAnalysis, SearchQuery
from explorer.corpus.parts.wording import UnitText
from explorer.corpus.subcorpus import Subcorpus
from explorer.parameters import Switch, group, parameter

FIRST_HIT = Column(
    "#first",
    "Where they fall",
    "From its start to its end. Click a stroke to read there.",
    hidden=True,
)
PLACE = Column(
    "place", "Place", UnitText("From 0 at the {unit}'s first token to 1 after its last."), 4
)


class WantedFacts(TypedDict):
    """What was searched for."""

    wanted: str


class HitPlaces(HitAnalysis):
    """Where a search's hits fall in each document. Struck lines are left out."""

    name = "dispersion"

    search: SearchQuery = group(SearchQuery)
    filters: LineFilter = group(LineFilter)
    in_order: bool = parameter(False, Switch(), "Corpus order", "Otherwise, the most hits first.")

    def compute(self, subcorpus: Subcorpus, context: Context) -> Result:
        index = subcorpus.index
        hits, documents, notes, weight, _ = self.filters.but(hide_struck=True).lines(
            subcorpus, context
        )
        runs = run_bounds(documents)
        order = np.arange(len(runs) - 1) if self.in_order else descending_order(np.diff(runs))
        rows, counts = documents[runs[:-1]][order], np.diff(runs)[order]
        words = self.search.sizes(Subcorpus(subcorpus.corpus, rows))
        arranged = positions_in(runs[:-1][order], runs[1:][order])
        starts, owners = hits.starts[arranged], documents[arranged]
        first, last = index.token_bounds[owners], index.token_bounds[owners + 1]
        by_document = {
            columns.DOCUMENT: rows,
            FIRST_HIT: bounds_of(counts)[:-1],
            columns.ID: index.metadata.ids.take(rows),
            HITS: counts,
            replace(columns.PER_MILLION, link=False): ratio(counts * weight * 1e6, words),
        }
        by_hit = {
            columns.DOCUMENT: owners,
            START: index.positions_in_whole(starts),
            columns.ID: pa.DictionaryArray.from_arrays(owners, index.metadata.ids),
            PLACE: (starts - first) / (last - first),
        }
        notes.append(UnitText(f"{len(rows):,} of {len(subcorpus):,} {{units}} have a hit."))
        return Result(
            {"documents": Table(by_document), "hits": Table(by_hit)},
            tuple(notes),
            WantedFacts(wanted=self.search.wanted),
        )

    def evidence(self, request: Request, cell: Cell) -> Request | None:
        lines = Concordance.like(self, hide_struck=True)
        if self.filters.sample:  # a narrower scope would draw another sample
            return (
                None
                if self.filters.having
                else request.asking(lines.but(having="id", value=cell.beside("id")))
            )
        return request.asking(lines, cell.own_document)
