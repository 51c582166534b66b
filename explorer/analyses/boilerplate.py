"""Which of a corpus's tokens are boilerplate, and its texts without them."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.algorithms.arrays import (
    Ints,
    Mask,
    bounds_of,
    distinct,
    gather,
    joined,
    positions_in,
    segment_of,
    segment_shards,
    segment_sums,
)
from explorer.algorithms.boilerplate import Formulas, Words
from explorer.algorithms.strings import among, matches, strings
from explorer.analyses.base import Analysis, Context
from explorer.analyses.results import Result
from explorer.corpus.index import Index
from explorer.corpus.parts.wording import UnitText, so_many
from explorer.corpus.special_words import ADDRESS_PATTERN
from explorer.corpus.subcorpus import Subcorpus

# Formulas are common by definition, so they show in an even spread of a large corpus.
_TOKENS_TO_SEARCH, _FEWEST_TO_SEARCH = 1_000_000, 200
_MOST_QUOTED = 10


class _Kinds(NamedTuple):
    """For each entry of the vocabulary."""

    is_address: Mask
    is_retweet: Mask
    asks: Mask


def _kinds(index: Index) -> _Kinds:
    def find() -> _Kinds:
        retweets, marks = among(index.words, ["RT", "rt"]), among(index.words, [*"?:？：؟"])
        return _Kinds(matches(index.words, ADDRESS_PATTERN), retweets, marks)

    kinds: _Kinds = index.whole.once("kinds of token", find)
    return kinds


def _positions(index: Index, documents: Ints) -> tuple[Ints, Ints]:
    """The documents' tokens, with the bounds of each one's among them."""
    starts, ends = index.token_bounds[documents], index.token_bounds[documents + 1]
    return positions_in(starts, ends), bounds_of(ends - starts)


def _read(index: Index, documents: Ints) -> tuple[Words, Mask, Mask]:
    """The words that may be in a formula; which tokens those are; and which tokens are RT."""
    starts, ends = index.token_bounds[documents], index.token_bounds[documents + 1]
    tokens, bounds, kinds = (
        gather(index.tokens, starts, ends),
        bounds_of(ends - starts),
        _kinds(index),
    )
    is_first = np.zeros(len(tokens) + 1, bool)
    is_first[bounds] = True
    is_word, is_address = index.are_words(tokens), kinds.is_address[tokens]
    is_retweet = kinds.is_retweet[tokens] & (is_first[:-1] | np.roll(is_address, -1))
    kept = is_word & ~is_address & ~is_retweet
    asks = np.roll(kinds.asks[tokens], -1) & ~is_first[1:]
    leads = ~np.roll(is_word, 1) & ~is_first[:-1]
    ids = index.whole.attribute("norm").of_code[tokens]
    return Words(ids, bounds, asks, leads).where(kept), kept, is_retweet


def _formulas(index: Index) -> Formulas:
    """Those of all the units, so that a text has the same terms in every scope."""

    def find() -> Formulas:
        filled = np.flatnonzero(np.diff(index.token_bounds))
        share = _TOKENS_TO_SEARCH / max(int(index.token_bounds[-1]), 1)
        count = max(int(share * len(filled)), _FEWEST_TO_SEARCH)
        drawn = np.sort(np.random.default_rng(0).permutation(filled)[:count])
        return Formulas.of(_read(index, drawn)[0])

    formulas: Formulas = index.once("formulas", find)
    return formulas


class Boilerplate(Analysis):
    """Arrays: the `places` of its words among the documents' tokens, with their rows and norms."""

    name = "boilerplate"

    def compute(self, subcorpus: Subcorpus, context: Context) -> Result:
        context.progress("Looking for boilerplate")
        index, bounds = subcorpus.index, bounds_of(subcorpus.token_counts())
        formulas = _formulas(index)
        has_any = len(formulas.anywhere) or len(formulas.at_edges) or _kinds(index).is_retweet.any()

        def mark(shard: slice) -> Ints:
            words, kept, marked = _read(index, subcorpus.documents[shard])
            marked[kept] = formulas.cover(words)
            return np.flatnonzero(marked) + bounds[shard.start]

        shards = segment_shards(bounds) if has_any else []
        places = joined(list(context.map(mark, shards, "Marking boilerplate")))
        rows = segment_of(bounds, places)
        tokens = index.tokens[places - bounds[rows] + index.token_bounds[subcorpus.documents[rows]]]
        norms, notes = index.whole.attribute("norm").of_code[tokens], []
        if len(rows):
            shown = np.zeros(bounds[rows[0] + 1] - bounds[rows[0]], bool)
            shown[places[rows == rows[0]][:_MOST_QUOTED] - bounds[rows[0]]] = True
            (example,) = _texts_of(index, subcorpus.documents[rows[:1]], shown)
            example, size = example.replace("{", "{{").replace("}", "}}"), len(distinct(rows))
            notes = [UnitText(f"Boilerplate such as “{example}” is left out of {so_many(size)}.")]
        return Result({}, tuple(notes), arrays={"places": places, "rows": rows, "norms": norms})


def _texts_of(index: Index, documents: Ints, kept: Mask) -> list[str]:
    """The kept tokens, with a space wherever the text had anything between them."""
    positions, bounds = _positions(index, documents)
    places = index.positions_in_whole(positions[kept])
    is_apart = np.roll(index.whole.starts_of(places), -1) != index.whole.ends_of(places)
    spaces, nothing = strings(["", " "]).take(is_apart.astype(np.int8)), strings([""])[0]
    tokens = index.words.take(index.tokens[positions[kept]])
    pieces = pc.binary_join_element_wise(tokens, spaces, nothing)
    lists = pa.LargeListArray.from_arrays(bounds_of(segment_sums(kept, bounds)), pieces)
    return list(pc.utf8_trim_whitespace(pc.binary_join(lists, nothing)).to_pylist())


def bare_texts(
    subcorpus: Subcorpus, context: Context, *, addresses: bool, boilerplate: bool
) -> list[str]:
    """The texts without their addresses, their boilerplate or both; empty if no word is left."""
    index, documents = subcorpus.index, subcorpus.documents
    positions, bounds = _positions(index, documents)
    tokens = index.tokens[positions]
    dropped = _kinds(index).is_address[tokens] & addresses
    if boilerplate:
        dropped[context.result(Boilerplate(), subcorpus).arrays["places"]] = True
    is_word = index.are_words(tokens)
    # Punctuation goes with the word before it.
    owners = np.where(is_word, np.arange(len(tokens)), 0)
    firsts = bounds[:-1][np.diff(bounds) > 0]
    owners[firsts] = firsts
    dropped = dropped[np.maximum.accumulate(owners)]
    texts = np.array(index.counted_texts(documents).to_pylist(), object)
    is_changed = segment_sums(dropped, bounds) > 0
    kept = ~dropped[np.repeat(is_changed, np.diff(bounds))]
    texts[is_changed] = _texts_of(index, documents[is_changed], kept)
    texts[segment_sums(is_word & ~dropped, bounds) == 0] = ""
    return list(texts)
