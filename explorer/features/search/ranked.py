"""Documents ranked against a query or another document, with the reasons."""

from collections import Counter
from typing import Any, TypedDict

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.algorithms.arrays import Floats, Ints, Mask, bounds_of, segment_of
from explorer.algorithms.strings import Strings, among, places_in, strings
from explorer.analyses import columns
from explorer.analyses.base import Analysis, Cell, Context, Request
from explorer.analyses.results import Column, Result, Table
from explorer.analyses.term_counts import TermCounts, TermFacts, Terms
from explorer.corpus.index import Index
from explorer.corpus.parts.wording import UnitText, so_many
from explorer.corpus.query import Hits, Test, find_query, positions_passing, united
from explorer.corpus.subcorpus import Subcorpus
from explorer.errors import ExplorerError, listing
from explorer.features.documents.clusterings import clustering_named
from explorer.features.search.boolean import parse_boolean, satisfying
from explorer.features.search.matrix import DF, IDF, TERM_COUNT
from explorer.features.search.ranking import (
    RANKINGS,
    Ranker,
    RetrievalModel,
    SearchIndex,
    Weighted,
    ranker_for,
)
from explorer.features.search.snippets import snippets
from explorer.parameters import Choice, ClusteringName, Kind, UnitId, Whole, group, parameter

RANK = Column("rank", "#", UnitText("{Units} with equal scores keep the corpus's order."))
SCORE = Column("score", "Score", "The sum of its terms' contributions.", 4)
REASONS = Column("because", "Because")
RELEVANT = Column("relevant", "Relevant")
FIRST_TERM = Column("#first", "Row of its first term", hidden=True)
TERM_ROWS = Column("#terms", "Rows of its terms", hidden=True)
CONTRIBUTION = Column(
    "contribution", "Contribution", UnitText("Its part of the {unit}'s score."), 4
)
_REASONS_SHOWN, _MARKED_TERMS = 5, 30


class SearchFacts(TypedDict):
    """How many documents were found, and the parameters of the search that marks them."""

    found: int
    marking: dict[str, object]


class Search(Analysis):
    """Documents ranked against a query or another document, with each term's contribution."""

    name = "search"

    terms: Terms = group(Terms, addresses="keep")
    retrieval: RetrievalModel = group(RetrievalModel)
    query: str = parameter("", Kind(), "Query", "Words; for Boolean, with AND, OR, NOT and quotes.")
    like_document: str = parameter(
        "", UnitId(), "Like document", UnitText("In place of a query: one {unit}'s id.")
    )
    ranking: str = parameter(
        "bm25",
        Choice(RANKINGS | {"boolean": "Boolean"}),
        "Ranking",
        UnitText("How {units} are scored."),
    )
    limit: int = parameter(1000, Whole(), "Limit", "The most ranked results to give; 0 gives all.")
    nearest_clusters: int = parameter(
        0,
        Whole(0, 1000),
        "Nearest clusters",
        UnitText(
            "Search only so many clusters, those whose {units} score highest on average; 0 is all."
        ),
    )
    clustering: str = parameter(
        "",
        ClusteringName(),
        "Clusters of",
        "The run or field for that. By default, the latest run.",
    )

    @property
    def is_quick(self) -> bool:
        return self.ranking != "lsa" and self.terms.stemmer != "lancaster"

    def _example(self, subcorpus: Subcorpus, context: Context) -> tuple[int, Counter[str]]:
        (document,) = places_in(strings([self.like_document]), subcorpus.index.metadata.ids)
        if document < 0:
            raise ExplorerError(f"No document has the id “{self.like_document}”.")
        own = context.result(
            TermCounts.like(self), Subcorpus(subcorpus.corpus, np.array([document]))
        )
        terms = own["terms"].column("term").take(own.arrays["terms"]).to_pylist()
        return int(document), Counter(dict(zip(terms, own.arrays["counts"].tolist(), strict=True)))

    def _nearest(self, subcorpus: Subcorpus, scores: Floats) -> tuple[Mask, str]:
        """The rows in the nearest clusters, and a note that names them."""
        if not (names := [self.clustering] if self.clustering else [*subcorpus.corpus.runs()]):
            raise ExplorerError("There are no clusters to search within. Run Clusters first.")
        groups = clustering_named(names[-1], subcorpus)
        labels = groups.labels.clip(0)
        means = np.bincount(labels, scores, len(groups.names)) / groups.sizes.clip(1)
        clusters = groups.present[groups.present > 0]
        best = clusters[np.argsort(-means[clusters], kind="stable")[: self.nearest_clusters]]
        chosen = listing((f"“{groups.names[number]}”" for number in best), 4)
        return np.isin(labels, best), f"Within {chosen} of {groups.title}."

    def _boolean(self, subcorpus: Subcorpus, context: Context) -> tuple[Ints, Hits, list[str]]:
        index = subcorpus.index
        found: list[Hits] = []
        phrases: list[str] = []

        def holding(phrase: str, wanted: bool) -> Mask:
            hits = find_query(index, phrase, self.terms.form(index), context)
            if wanted:
                found.append(hits)
                phrases.append(phrase)
            return (
                np.bincount(segment_of(index.token_bounds, hits.starts), minlength=len(index)) > 0
            )

        if self.nearest_clusters:
            raise ExplorerError("A Boolean search has no nearest clusters. Choose another ranking.")
        if self.like_document:
            raise ExplorerError("A Boolean search needs a query. Choose another ranking.")
        passing = (
            satisfying(parse_boolean(self.query), holding)
            if self.query.strip()
            else np.zeros(len(index), bool)
        )
        return np.flatnonzero(passing & subcorpus.mask), united(found), phrases

    def _marked_words(self, index: Index, ranker: Ranker, query: Weighted) -> Strings:
        """The words of the source attribute that hold one of the query's weightiest terms."""
        weightiest = np.argsort(-query.weights * ranker.arrays["idf"][query.terms], kind="stable")
        wanted = pc.split_pattern(
            ranker.terms.take(query.terms[weightiest[:_MARKED_TERMS]]), " "
        ).flatten()
        bounds, ids, terms = ranker.word_terms
        holds = (
            np.add.reduceat(np.append(among(terms, wanted), False)[ids], bounds[:-1])
            if len(ids)
            else ids
        )
        return index.attribute(self.terms.source(index)).vocabulary.filter(holds > 0)

    def _explained(
        self, ranker: Ranker, query: Weighted, rows: Ints, ids: Strings
    ) -> tuple[Table, dict[Column, Any]]:
        places, terms, counts, shares = ranker.contributions(query, rows)
        order = np.lexsort([-shares, places])
        places, terms, counts, shares = places[order], terms[order], counts[order], shares[order]
        bounds = np.searchsorted(places, np.arange(len(rows) + 1))
        table = {
            columns.ID: pa.DictionaryArray.from_arrays(places, ids),
            ranker.column: pa.DictionaryArray.from_arrays(terms, ranker.terms),
            TERM_COUNT: counts,
            DF: np.diff(ranker.arrays["bounds"])[terms],
            IDF: ranker.arrays["idf"][terms],
            CONTRIBUTION: shares,
        }
        leading = np.arange(len(places)) - bounds[places] < _REASONS_SHOWN
        space, comma = strings([" ", ", "])
        figures = pc.cast(pa.array(shares[leading].round(3)), pa.large_string())
        named = pc.binary_join_element_wise(ranker.terms.take(terms[leading]), figures, space)
        lists = pa.LargeListArray.from_arrays(
            bounds_of(np.diff(bounds).clip(max=_REASONS_SHOWN)), named
        )
        return Table(table), {
            REASONS: pc.binary_join(lists, comma),
            FIRST_TERM: bounds[:-1],
            TERM_ROWS: np.diff(bounds),
        }

    def _result(
        self,
        subcorpus: Subcorpus,
        documents: Ints,
        scores: Floats,
        hits: Hits,
        more: dict[Column, Any],
    ) -> Table:
        index = subcorpus.index
        table = {
            columns.DOCUMENT: documents,
            RANK: np.arange(len(documents)) + 1,
            columns.ID: index.metadata.ids.take(documents),
            SCORE: scores,
            **snippets(index, documents, hits),
            **more,
        }
        judged, relevant = subcorpus.corpus.judged(" ".join(self.query.split()))
        if len(judged):
            table[RELEVANT] = pa.array(relevant).take(pc.index_in(documents, pa.array(judged)))
        return Table(table, index.path / "text.bin")

    def compute(self, subcorpus: Subcorpus, context: Context) -> Result:
        index = subcorpus.index
        if self.ranking == "boolean":
            documents, hits, phrases = self._boolean(subcorpus, context)
            marking = {
                "query": " | ".join(phrases),
                "stemmer": self.terms.stemmer,
                **self.terms.term_facts(index),
            }
            table = self._result(subcorpus, documents, np.ones(len(documents)), hits, {})
            return Result(
                {"results": table},
                ("In the corpus's order.",),
                SearchFacts(found=len(documents), marking=marking),
            )
        ranker = ranker_for(SearchIndex.like(self), subcorpus, context)
        example, counts = (
            self._example(subcorpus, context)
            if self.like_document
            else (-1, ranker.terms_in(self.query))
        )
        query = ranker.weighted(counts)
        within = None
        notes: list[str] = []
        if self.nearest_clusters:
            within, *notes = self._nearest(subcorpus, ranker.scores(query))
        rows, scores, found = ranker.ranked(query, self.limit and self.limit + 1, within)
        others = subcorpus.documents[rows] != example
        found -= int((~others).sum())
        rows, scores = rows[others][: self.limit or None], scores[others][: self.limit or None]
        documents = subcorpus.documents[rows]
        terms, reasons = self._explained(ranker, query, rows, index.metadata.ids.take(documents))
        words = self._marked_words(index, ranker, query)
        vocabulary, of_code, codes = index.attribute(self.terms.source(index))
        starts = positions_passing(Test(codes, among(vocabulary, words)[of_code]), context)
        table = self._result(subcorpus, documents, scores, Hits(starts, starts + 1), reasons)
        if len(rows) < found:
            notes.append(UnitText(f"The best {len(rows):,} of {so_many(found)}."))
        if query.unknown and example < 0:
            notes.append(f"Not in the vocabulary: {listing(query.unknown, 8)}.")
        facts = SearchFacts(
            found=found,
            marking={"item": words.to_pylist(), "match": self.terms.source(index)},
        )
        return Result(
            {"results": table, "terms": terms},
            (*notes, *ranker.notes),
            {**facts, **self.terms.term_facts(index)},
        )

    def evidence(self, request: Request, cell: Cell) -> Request | None:
        lines = self.terms.lines_of(cell.beside("term"), cell.result.facts_as(TermFacts))
        return request.asking(lines, cell.own_document)
