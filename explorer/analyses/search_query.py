"""The parameters of a search for hits, and of the filters on its lines."""

from typing import Any, NamedTuple, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.algorithms.arrays import (
    Ints,
    Mask,
    bounds_of,
    positions_in,
)
from explorer.algorithms.strings import Strings, among, as_numpy, strings
from explorer.analyses.base import Analysis, SharedSettings
from explorer.analyses.units import AttributeName, Forms
from explorer.corpus.characters import has_unspaced
from explorer.corpus.cql.matcher import find_cql
from explorer.corpus.cql.syntax import names_in, parse_cql
from explorer.corpus.groups import group_scope
from explorer.corpus.query import Hits, find_in_compounds, find_items, find_query, item_labels
from explorer.corpus.relations.partners import in_relation
from explorer.corpus.subcorpus import Subcorpus
from explorer.corpus.text_search import find_regex
from explorer.corpus.windows import near
from explorer.errors import ExplorerError, listing
from explorer.monitor import Monitor
from explorer.parameters import Kind, OptionalText, Several, Switch, Whole, group, parameter

WIDEST_WINDOW = 50
CODE = "code"


class SearchQuery(Forms):
    """What to find: a plain query, CQL, a regular expression, or rows of a list."""

    query: str = parameter(
        "",
        Kind(),
        "Query",
        "A word or phrase. * stands for any letters, ? for one, and | separates alternatives.",
    )
    cql: str = parameter("", Kind(), "CQL", 'A query such as [tag="JJ"]+ "tea" within s.')
    regex: str = parameter("", Kind(), "Regex", "A regular expression over the text as written.")
    item: tuple[str, ...] = parameter(
        (),
        Several(Kind()),
        "Item",
        "In place of a query: a row of a frequency list, to get exactly the hits that it counts.",
    )
    match: str = parameter(
        "norm", AttributeName(), "Match", "What a plain query is matched against."
    )
    in_compounds: bool = parameter(
        False, Switch(), "In compounds", "Find an item between hyphens too."
    )
    longest: bool = parameter(False, Switch(), "Longest match", "For CQL; otherwise the shortest.")

    def __post_init__(self) -> None:
        if sum(map(bool, (self.query, self.cql, self.regex, self.item))) > 1:
            raise ExplorerError("Give only one of --query, --cql, --regex and --item.")

    @property
    def is_quick(self) -> bool:
        return not self.regex and super().is_quick

    @property
    def wanted(self) -> str:
        """The search as a user would name it, or nothing if there is none."""
        return (self.query or self.cql or self.regex or listing(self.item or [""], 5)).strip()

    @property
    def attributes(self) -> set[str]:
        """The attributes and spans that the search reads."""
        if self.cql.strip():
            return names_in(parse_cql(self.cql))
        return set() if self.regex else {self.match}

    def sizes(self, subcorpus: Subcorpus) -> Ints:
        """Each document's size in tokens or in words, to suit what is matched."""
        return self.sizes_of(self.match, subcorpus, self.attributes)

    def note(self) -> str:
        """A sentence that says how the query is matched."""
        if self.cql:
            return f"CQL, taking the {'longest' if self.longest else 'shortest'} match."
        if self.regex:
            return "Matches of the regular expression, widened to whole tokens."
        if has_unspaced(self.query):
            return (
                f"{self.form_name(self.match)}. Text without spaces is found inside and across "
                "words; a row of Frequency, or CQL, gives a whole word."
            )
        return f"{self.form_name(self.match)}."

    def matches(self, subcorpus: Subcorpus, monitor: Monitor) -> tuple[Hits, Ints]:
        """The hits in the scope, in text order, and the document of each."""
        index, form = subcorpus.index, self.form_of(self.match)
        if self.cql.strip():
            found = find_cql(index, self.cql, monitor, longest=self.longest)
        elif self.regex:
            found = find_regex(
                index, subcorpus.documents, self.regex, monitor, keep_case=self.keep_case
            )
        elif len(self.item) == 1 and self.in_compounds:
            found = find_in_compounds(index, self.item[0], form, monitor)
        elif self.item:
            words_only = self.match.endswith("lemma") and not self.punctuation
            found = find_items(index, self.item, form, monitor, words_only=words_only)
        else:
            found = find_query(index, self.query, form, monitor)
        return subcorpus.keep(found)


class FilteredLines(NamedTuple):
    """The hits that pass, their documents, and notes. In a sample, each stands for `weight`."""

    hits: Hits
    documents: Ints
    notes: list[str]
    weight: float


class LineFilter(SharedSettings):
    """Which hits of a search are kept. The filters apply in the order declared."""

    search: SearchQuery = group(SearchQuery)
    near: str = parameter("", Kind(), "Near", "Keep the lines with this word or phrase nearby.")
    near_item: str = parameter(
        "", Kind(), "Near item", "The same, for a row of a list of collocates."
    )
    near_match: str = parameter(
        "norm", AttributeName(), "Near, matching", "What that is matched against."
    )
    near_left: int = parameter(
        5, Whole(0, WIDEST_WINDOW), "Words left", "How far before the match."
    )
    near_right: int = parameter(5, Whole(0, WIDEST_WINDOW), "Words right", "How far after it.")
    not_near: bool = parameter(False, Switch(), "Without it", "Keep the other lines instead.")
    relation: str = parameter(
        "", Kind(), "Relation", "Keep the lines whose match has this relation of a word sketch."
    )
    collocate: str = parameter(
        "", Kind(), "Collocate", "Keep those where it is related to this row of a word sketch."
    )
    sample: int = parameter(0, Whole(), "Sample", "Draw this many lines by the seed; 0 keeps all.")
    having: str = parameter("", Kind(), "Having", "An attribute, a field or code, for --value.")
    value: str | None = parameter(
        None, OptionalText(), "Value", "Keep the lines of this row of a breakdown."
    )
    hide_struck: bool = parameter(
        False, Switch(), "Hide struck lines", "Leave out the lines that you struck."
    )

    def labels(self, subcorpus: Subcorpus, hits: Hits, by: str) -> Strings:
        """Each hit's code, or its tokens' values of an attribute."""
        if by == CODE:
            return subcorpus.corpus.line_codes().of(hits)[0]
        vocabulary, of_code, codes = subcorpus.index.attribute(self.search.form_of(by))
        values = item_labels(vocabulary).take(of_code[codes[positions_in(*hits)]])
        lists = pa.LargeListArray.from_arrays(bounds_of(hits.ends - hits.starts), values)
        return pc.binary_join(lists, strings([" "])[0])

    @staticmethod
    def is_field(subcorpus: Subcorpus, name: str) -> bool:
        """`field:NAME` reaches a field that shares its name with an attribute."""
        return name != CODE and name not in subcorpus.index.attribute_names

    def _near(self, subcorpus: Subcorpus, hits: Hits, monitor: Monitor) -> Mask:
        index, form = subcorpus.index, self.search.form_of(self.near_match)
        if self.near_item:
            others = find_items(index, [self.near_item], form, monitor, words_only=False)
        else:
            others = find_query(index, self.near, form, monitor)
        every_token = self.search.counts_every_token_of(self.near_match)
        sides = (self.near_left, self.near_right)
        return (
            near(subcorpus.index, hits, others, sides, monitor, every_token=every_token)
            != self.not_near
        )

    def _having(self, subcorpus: Subcorpus, hits: Hits, monitor: Monitor) -> Mask:
        if self.is_field(subcorpus, self.having):
            pieces = subcorpus.cut_by(name := self.having.removeprefix("field:"))
            scope = group_scope(name, self.value, pieces.corpus.field(name).kind)
            return pieces.narrowed(scope, monitor).mask[pieces.documents_of(hits)]
        labels = self.labels(subcorpus, hits, self.having)
        return as_numpy(labels.is_null()) if self.value is None else among(labels, [self.value])

    def lines(self, subcorpus: Subcorpus, monitor: Monitor) -> FilteredLines:
        """The hits that pass the filters, their documents, and a note on each filter."""
        hits, documents = self.search.matches(subcorpus, monitor)
        notes, weight = [], 1.0

        def keep(kept: Mask, what: str) -> None:
            nonlocal hits, documents
            notes.append(f"{np.count_nonzero(kept):,} of {len(kept):,} lines {what}.")
            hits, documents = hits.where(kept), documents[kept]

        if word := self.near_item or self.near.strip():
            window = f"{self.near_left} words left or {self.near_right} right"
            keep(
                self._near(subcorpus, hits, monitor),
                f"{'lack' if self.not_near else 'have'} “{word}” within {window}",
            )
        if self.relation or self.collocate:
            keep(
                in_relation(subcorpus.index, hits, self.relation, self.collocate, monitor),
                f"have {f'“{self.collocate}”' if self.collocate else 'a word'} under "
                + (f"“{self.relation}”" if self.relation else "any relation"),
            )
        if 0 < self.sample < len(documents):
            drawn = np.zeros(len(documents), bool)
            drawn[
                np.random.default_rng(self.seed).choice(len(drawn), self.sample, replace=False)
            ] = True
            weight = len(drawn) / self.sample
            keep(drawn, f"are drawn at random, with seed {self.seed}; rates are for all")
        if self.having:
            value = f"no {self.having}" if self.value is None else f"{self.having} “{self.value}”"
            keep(self._having(subcorpus, hits, monitor), f"have {value}")
        if self.hide_struck and (struck := subcorpus.corpus.line_codes().of(hits)[1]).any():
            keep(~struck, "are not struck out")
        return FilteredLines(hits, documents, [self.search.note(), *notes], weight)


class HitAnalysis(Analysis):
    """An analysis of a search's hits, which the search box drives."""

    search: SearchQuery

    def anew(self, **search: Any) -> Self:
        """With another search, and without what a click on a count had set for this one."""
        names = ["query", "cql", "regex", "item", "in_compounds", "punctuation"]
        names += ["having", "value", "hide_struck", "relation", "collocate"]
        if self.search.item:
            names.append("match")
        if "near_item" in self.plain():
            names += ["near_item", "near_match", "near_left", "near_right"]
        defaults = {name: each.default for name, each in self.parameters().items() if name in names}
        return self.but(**defaults | search)


class Grouper(Kind):
    """The kind of a parameter that groups hits by a token attribute, a field or their codes."""

    metavar = "NAME"
