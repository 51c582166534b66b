"""The parameters of a search for hits, and of the filters on its lines."""

from collections.abc import Collection
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
import pyarrow as pa

from explorer.algorithms.arrays import Ints, Mask
from explorer.analyses.base import Analysis, SharedSettings
from explorer.analyses.hit_values import Labels, Place, is_label, place_name, token_labels
from explorer.analyses.units import AttributeName, Forms
from explorer.corpus.characters import has_unspaced
from explorer.corpus.cql.attributes import is_token_attribute
from explorer.corpus.cql.matcher import cql_finder
from explorer.corpus.cql.parsing import parse_cql
from explorer.corpus.cql.syntax import DERIVED, TARGET, labels_in, looks_like_cql, names_in
from explorer.corpus.finding.checks import NO_MARKS, Marks
from explorer.corpus.finding.combining import text_holding
from explorer.corpus.finding.finder import Finder, Found, Matches
from explorer.corpus.finding.matching import Extent
from explorer.corpus.finding.ranges import Ranges
from explorer.corpus.groups import group_scope
from explorer.corpus.query import Hits, find_in_compounds, find_items, hits_of, query_finder
from explorer.corpus.relations.partners import in_relation
from explorer.corpus.subcorpus import Subcorpus
from explorer.corpus.text_search import find_regex
from explorer.corpus.windows import near
from explorer.errors import ExplorerError, listing
from explorer.formats.decoding import decode
from explorer.monitor import Monitor
from explorer.parameters import (
    Choice,
    Kind,
    NameOrFile,
    OptionalText,
    Several,
    Switch,
    Whole,
    group,
    parameter,
)

WIDEST_WINDOW = 50
CODE = "code"
OF_A_ROW = {  # the filters that lead from a row of a breakdown to its lines, with their defaults
    "having": "",
    "value": None,
    "having_at": "",
    "also_having": "",
    "also_value": None,
    "also_at": "",
}
NARROWING_PLACES = {"match": "the match", "sentence": "the sentence", "text": "the whole text"}


def area_of(subcorpus: Subcorpus) -> Ranges | None:
    """The tokens of the scope, or None if that is all of them."""
    if len(subcorpus) == len(subcorpus.corpus):
        return None
    edges = np.flatnonzero(np.diff(subcorpus.mask, prepend=False, append=False))
    return Ranges(*(subcorpus.index.token_bounds[edges[side::2]] for side in (0, 1))).merged()


def _words_in(path: Path) -> list[str]:
    if not path.is_file():
        raise ExplorerError(f"The word list {path.name} is not a file.")
    return list(filter(None, map(str.strip, decode(path.read_bytes()).splitlines())))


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
    word_list: tuple[str, ...] = parameter(
        (),
        Several(NameOrFile()),
        "Word lists",
        "Files with a word on each line. In CQL, [lemma=$colours] stands for those of colours.txt.",
    )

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

    @property
    def labels(self) -> list[str]:
        """The labels that the search sets, the target among them."""
        return labels_in(parse_cql(self.cql)) if self.cql.strip() else []

    def sizes(self, subcorpus: Subcorpus) -> Ints:
        """Each document's size in tokens or in words, to suit what is matched."""
        return self.sizes_of(self.match, subcorpus, self.attributes)

    def note(self) -> str:
        """A sentence that says how the query is matched."""
        if self.cql:
            named = parse_cql(self.cql).strategy if self.cql.strip() else ""
            is_longest = named == "longest" if named else self.longest
            return f"CQL, taking the {'longest' if is_longest else 'shortest'} match."
        if self.regex:
            return "Matches of the regular expression, widened to whole tokens."
        if has_unspaced(self.query):
            return (
                f"{self.form_name(self.match)}. Text without spaces is found inside and across "
                "words; a row of Frequency, or CQL, gives a whole word."
            )
        if looks_like_cql(self.query):
            return (
                "The query was taken as plain words, though it looks like CQL. Use --cql for that."
            )
        return f"{self.form_name(self.match)}."

    def finder(
        self, subcorpus: Subcorpus, monitor: Monitor, labels: Collection[str] = ()
    ) -> Finder:
        """The search, bound to the subcorpus's index. Its matches have the tokens of the labels."""
        index, form = subcorpus.index, self.form_of(self.match)
        if missing := [label for label in labels if self.wanted and label not in self.labels]:
            how = "@[…]" if missing[0] == TARGET else f"{missing[0]}:[…]"
            raise ExplorerError(
                f"The search has no place “{missing[0]}”. Mark a token in CQL as {how}, or name "
                f"one of: {listing([*self.labels, 'match', 'matchend', 'L1', 'R1'], 20)} and so on."
            )
        if self.cql.strip():
            lists = {path.stem: _words_in(path) for path in map(Path, self.word_list)}
            fields = subcorpus.corpus.own_field
            return cql_finder(
                index, self.cql, longest=self.longest, labels=labels, fields=fields, lists=lists
            )
        if self.regex:
            found = find_regex(
                index, subcorpus.documents, self.regex, monitor, keep_case=self.keep_case
            )
        elif len(self.item) == 1 and self.in_compounds:
            found = find_in_compounds(index, self.item[0], form, monitor)
        elif self.item:
            words_only = self.match.endswith("lemma") and not self.punctuation
            area = area_of(subcorpus)
            found = find_items(index, self.item, form, monitor, words_only=words_only, area=area)
        else:
            return query_finder(index, self.query, form, monitor)
        return Found(index, *found)

    def matches(self, subcorpus: Subcorpus, monitor: Monitor) -> tuple[Hits, Ints]:
        """The hits in the scope, in text order, and the document of each."""
        hits = hits_of(self.finder(subcorpus, monitor), area_of(subcorpus), monitor)
        return hits, subcorpus.documents_of(hits)


class FilteredLines(NamedTuple):
    """The hits that pass, their documents, and notes. In a sample, each stands for `weight`."""

    hits: Hits
    documents: Ints
    notes: list[str]
    weight: float
    marks: Marks = NO_MARKS  # the tokens of the labels that were asked for

    @property
    def matches(self) -> Matches:
        """The hits with their marks."""
        return Matches(*self.hits, self.marks)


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
    narrow: str = parameter(
        "", Kind(), "Narrow by", "Keep the lines that have a hit of this query, in words or CQL."
    )
    narrow_in: str = parameter(
        "sentence", Choice(NARROWING_PLACES), "Narrow within", "Where that hit must lie."
    )
    narrow_out: bool = parameter(
        False, Switch(), "Drop those lines instead", "Keep the lines without such a hit."
    )
    sample: int = parameter(0, Whole(), "Sample", "Draw this many lines by the seed; 0 keeps all.")
    having: str = parameter("", Kind(), "Having", "An attribute, a field or code, for --value.")
    value: str | None = parameter(
        None, OptionalText(), "Value", "Keep the lines of this row of a breakdown."
    )
    having_at: str = parameter("", Place(), "Having, at", "The place of that attribute.")
    also_having: str = parameter("", Kind(), "Also having", "The same, for a crossed breakdown.")
    also_value: str | None = parameter(None, OptionalText(), "Also the value", "Its second value.")
    also_at: str = parameter("", Place(), "Also at", "The place of the second attribute.")
    hide_struck: bool = parameter(
        False, Switch(), "Hide struck lines", "Leave out the lines that you struck."
    )

    @property
    def keeps_all(self) -> bool:
        """Whether no filter is set."""
        texts = (
            self.near.strip(),
            self.near_item,
            self.narrow.strip(),
            self.having,
            self.also_having,
        )
        return not (
            any(texts) or self.relation or self.collocate or self.sample or self.hide_struck
        )

    def labels(self, subcorpus: Subcorpus, found: Matches, by: str, at: str = "") -> Labels:
        """Each hit's code, its value of a field, or its values of an attribute at a place."""
        hits = Hits(found.starts, found.ends)
        if by == CODE:
            return Labels.of(subcorpus.corpus.line_codes().of(hits)[0])
        if not self.is_field(subcorpus, by):
            return token_labels(subcorpus.index, found, self.search.form_of(by), at)
        pieces = subcorpus.cut_by(name := by.removeprefix("field:"))
        if (field := pieces.corpus.field(name)).is_multiple:
            raise ExplorerError(f"“{name}” has several values at once, so it cannot be crossed.")
        return Labels.of(field.values.cast(pa.large_string()), pieces.documents_of(hits))

    @staticmethod
    def is_field(subcorpus: Subcorpus, name: str) -> bool:
        """`field:NAME` reaches a field that shares its name with an attribute."""
        is_derived = name in DERIVED and is_token_attribute(subcorpus.index, name)
        return name != CODE and not is_derived and name not in subcorpus.index.attribute_names

    def _narrowed(self, subcorpus: Subcorpus, hits: Hits, monitor: Monitor) -> Mask:
        index, text = subcorpus.index, self.narrow.strip()
        is_cql = looks_like_cql(text) or text[0] == text[-1] == '"' != text
        asked = {"query": "", "cql": "", "regex": "", "item": (), "match": "norm"}
        finder = self.search.but(**asked | {"cql" if is_cql else "query": text}).finder(
            subcorpus, monitor
        )
        units, (starts, ends) = Ranges.between(index.token_bounds), hits
        others = finder.everywhere(units.holding(starts).merged(), monitor)
        if self.narrow_in != "match":
            one = Extent(
                1, units if self.narrow_in == "text" else Ranges.between(index.sentence_bounds)
            )
            starts, ends = one.start_from(starts + 1), one.end_from(ends - 1)
        return Matches(starts, ends).hold(others) != self.narrow_out

    def _near(self, subcorpus: Subcorpus, hits: Hits, monitor: Monitor) -> Mask:
        index, form = subcorpus.index, self.search.form_of(self.near_match)
        area = text_holding(index, hits.starts)
        if self.near_item:
            others = find_items(index, [self.near_item], form, monitor, words_only=False, area=area)
        elif looks_like_cql(self.near):
            asked = self.search.but(query="", regex="", item=(), cql=self.near)
            others = hits_of(asked.finder(subcorpus, monitor), area, monitor)
        else:
            others = hits_of(query_finder(index, self.near, form, monitor), area, monitor)
        every_token = self.search.counts_every_token_of(self.near_match)
        sides = (self.near_left, self.near_right)
        return (
            near(subcorpus.index, hits, others, sides, monitor, every_token=every_token)
            != self.not_near
        )

    def _having(self, subcorpus: Subcorpus, found: Matches, monitor: Monitor) -> Mask:
        hits = Hits(found.starts, found.ends)
        if self.is_field(subcorpus, self.having):
            pieces = subcorpus.cut_by(name := self.having.removeprefix("field:"))
            scope = group_scope(name, self.value, pieces.corpus.field(name).kind)
            return pieces.narrowed(scope, monitor).mask[pieces.documents_of(hits)]
        return self.labels(subcorpus, found, self.having, self.having_at).having(self.value)

    def lines(
        self, subcorpus: Subcorpus, monitor: Monitor, places: Collection[str] = ()
    ) -> FilteredLines:
        """The hits that pass, with the marks for some places and a note on each filter."""
        labels = set(filter(is_label, [*places, self.having_at, self.also_at]))
        found = self.search.finder(subcorpus, monitor, labels).everywhere(
            area_of(subcorpus), monitor
        )
        hits = Hits(found.starts, found.ends)
        documents, notes, weight = subcorpus.documents_of(hits), [], 1.0

        def keep(kept: Mask, what: str) -> None:
            nonlocal found, hits, documents
            notes.append(f"{np.count_nonzero(kept):,} of {len(kept):,} lines {what}.")
            found, documents = found.take(kept), documents[kept]
            hits = Hits(found.starts, found.ends)

        def have(by: str, value: str | None, at: str) -> str:
            return (f"have no {by}" if value is None else f"have {by} “{value}”") + place_name(at)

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
        if text := self.narrow.strip():
            what = f"{'lack' if self.narrow_out else 'have'} “{text}”"
            keep(
                self._narrowed(subcorpus, hits, monitor),
                f"{what} in {NARROWING_PLACES[self.narrow_in]}",
            )
        if 0 < self.sample < len(documents):
            drawn = np.zeros(len(documents), bool)
            drawn[
                np.random.default_rng(self.seed).choice(len(drawn), self.sample, replace=False)
            ] = True
            weight = len(drawn) / self.sample
            keep(drawn, f"are drawn at random, with seed {self.seed}; rates are for all")
        if self.having:
            keep(
                self._having(subcorpus, found, monitor),
                have(self.having, self.value, self.having_at),
            )
        if self.also_having:
            kept = self.labels(subcorpus, found, self.also_having, self.also_at).having(
                self.also_value
            )
            keep(kept, have(self.also_having, self.also_value, self.also_at))
        if self.hide_struck and (struck := subcorpus.corpus.line_codes().of(hits)[1]).any():
            keep(~struck, "are not struck out")
        return FilteredLines(hits, documents, [self.search.note(), *notes], weight, found.marks)


class HitAnalysis(Analysis):
    """An analysis of a search's hits, which the search box drives."""

    search: SearchQuery

    @staticmethod
    def _loses_label(place: str, search: dict[str, Any]) -> bool:
        mark = "@" if place == TARGET else f"{place}:"
        return is_label(place) and mark not in search.get("cql", "")

    def anew(self, **search: Any) -> Self:
        """With another search, and without what a click on a count had set for this one."""
        names = ["query", "cql", "regex", "item", "in_compounds", "punctuation"]
        names += [*OF_A_ROW, "hide_struck", "relation", "collocate"]
        names += [n for n in ("at", "cross_at") if self._loses_label(getattr(self, n, ""), search)]
        if self.search.item:
            names.append("match")
        if "near_item" in self.plain():
            names += ["near_item", "near_match", "near_left", "near_right"]
        defaults = {name: each.default for name, each in self.parameters().items() if name in names}
        return self.but(**defaults | search)


class Grouper(Kind):
    """The kind of a parameter that groups hits by a token attribute, a field or their codes."""

    metavar = "NAME"

    def __init__(self, unset: str = "") -> None:
        self.unset = unset  # what its box calls no choice, if that is allowed
