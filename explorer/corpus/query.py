"""Finding words and phrases. A pattern is matched against the vocabulary, then against the ids."""

import math
import re
from collections.abc import Sequence
from itertools import chain, product
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from explorer.algorithms.arrays import (
    SHARD,
    Ints,
    Mask,
    distinct,
    even_shards,
    joined,
    positions_in,
    segment_of_sorted,
    segment_sums,
)
from explorer.algorithms.strings import Strings, among, as_numpy, literal_pattern, matches, strings
from explorer.corpus.characters import has_unspaced
from explorer.corpus.clitics import is_clitic, splits_pronouns
from explorer.corpus.folding import fold, fold_all
from explorer.corpus.index import Attribute, Index
from explorer.corpus.spellings import Spelled, is_spelling, multiwords_of
from explorer.corpus.unspaced_search import Speller
from explorer.errors import ExplorerError
from explorer.monitor import Monitor

# Wildcards pass through the tokenizer disguised as two letters that no modern text uses.
_ANY_RUN, _ANY_ONE = "\U00010400".lower(), "\U00010401".lower()
_PIECE = re.compile(r"\\.|.", re.DOTALL)
LONGEST_QUERY = 200
LONGEST_UNSPACED = 1000


class Test:
    """A condition on one token: that its code is among the wanted."""

    def __init__(self, codes: Ints, wanted: Mask) -> None:
        self.codes, self.wanted = codes, wanted
        self._few = np.flatnonzero(wanted).tolist() if np.count_nonzero(wanted) <= 4 else None

    def holds(self, places: Ints | slice) -> Mask:
        """Which of the tokens at these places meet the condition."""
        codes = self.codes[places]
        if self._few is None:
            return self.wanted.take(codes)
        # A few comparisons are quicker than a look-up.
        found = np.zeros(len(codes), bool)
        for code in self._few:
            found |= codes == code
        return found


class _SpelledTest(Test):
    """A condition that the spelling of a multiword token can meet too."""

    def __init__(self, test: Test, spelled: Spelled) -> None:
        super().__init__(test.codes, test.wanted)
        self.spelled = spelled


# A query is a list of slots. A slot has alternatives, each a sequence of tests.
Slot = list[list[Test]]


_LENGTH_BITS = 27  # of a packed hit, which leaves its start room for 68 billion tokens


class Hits(NamedTuple):
    """Token ranges in text order, none of which crosses a document's end."""

    starts: Ints
    ends: Ints

    def where(self, kept: Mask) -> "Hits":
        """Only the hits that the mask keeps."""
        return Hits(self.starts[kept], self.ends[kept])

    def packed(self) -> Ints:
        """One number for each hit, which sorts in text order."""
        lengths = self.ends - self.starts
        if lengths.max(initial=0) >> _LENGTH_BITS:
            raise ExplorerError(f"A match can have at most {2**_LENGTH_BITS - 1:,} tokens.")
        return self.starts << _LENGTH_BITS | lengths.clip(0)

    @classmethod
    def unpacked(cls, packed: list[Ints]) -> "Hits":
        """The distinct hits among these, in text order."""
        ordered = distinct(joined(packed))
        starts = ordered >> _LENGTH_BITS
        return cls(starts, starts + (ordered & (2**_LENGTH_BITS - 1)))


def split_like_text(index: Index, phrase: str) -> list[str]:
    """The phrase's tokens. A clitic that is written alone, as lists show it, stays whole."""
    if index.tokenizer.name == "default" and is_clitic(phrase):
        return [phrase]
    if _is_given_token(index, phrase) or (_has_wildcard(phrase) and has_unspaced(phrase)):
        return [phrase]
    return index.tokenizer.split(phrase)


def _is_given_token(index: Index, phrase: str) -> bool:
    """Whether the source or another tokenizer has this as one token."""
    is_foreign = index.tokenizer.name != "default" or index.annotated.any()
    norms = index.attribute("norm").vocabulary
    is_known = is_foreign and among(norms, [fold(phrase, index.language)]).any()
    return bool(is_known) or is_spelling(index, phrase)


def _has_wildcard(text: str) -> bool:
    return _ANY_RUN in text or _ANY_ONE in text


def literal_query(text: str) -> str:
    """The text with its wildcards, bars and backslashes escaped, so a query finds it as is."""
    return re.sub(r"[*?|\\]", r"\\\g<0>", text)


def _alternatives(chunk: str) -> list[str]:
    if chunk in ("?", "|"):
        return [chunk]
    special = {"*": _ANY_RUN, "?": _ANY_ONE, "|": " "}
    pieces = (special.get(piece, piece[-1]) for piece in _PIECE.findall(chunk))
    return "".join(pieces).split()


def _test(index: Index, token: str, attribute: str) -> Test:
    test = _word_test(index, token, attribute, index.attribute(attribute), index.is_word)
    if attribute in index.layers or (multiwords := multiwords_of(index)) is None:
        return test
    forms = multiwords.forms(index, attribute)
    by_form = _word_test(index, token, attribute, forms, True)
    return _SpelledTest(test, multiwords.where(by_form.holds(slice(None)), test.holds))


def _word_test(
    index: Index, token: str, attribute: str, forms: Attribute, is_word: Mask | bool
) -> Test:
    vocabulary, of_code, codes = forms
    is_layer = attribute in index.layers
    if not (is_layer or _has_wildcard(token)):
        return Test(codes, among(vocabulary, index.values_of(attribute, strings([token])))[of_code])
    folding = attribute if attribute in ("word", "cased") else "norm"
    (value,) = index.values_of(folding, strings([token])).to_pylist()
    pattern = literal_pattern(value, {_ANY_RUN: ".*", _ANY_ONE: "."})
    values = fold_all(vocabulary, index.language) if is_layer else vocabulary
    wanted = matches(values, f"(?s)^{pattern}$")[of_code]
    return Test(codes, wanted & (np.arange(len(wanted)) > 0 if is_layer else is_word))


def _parse(index: Index, phrase: str, attribute: str) -> list[Slot]:
    slots = []
    for chunk in phrase.split():
        sequences = [
            [choice] if attribute in index.layers else split_like_text(index, choice)
            for choice in _alternatives(chunk)
        ]
        if attribute not in index.layers and splits_pronouns(index.language):
            # dit-* may stand for a verb and the pronoun that is split off it.
            joined_on = (
                c for c in _alternatives(chunk) if _has_wildcard(c) and "-" in c.strip("-")
            )
            sequences += [index.tokenizer.split(c.replace("-", " - ")) for c in joined_on]
        slot = [[_test(index, t, attribute) for t in tokens] for tokens in sequences]
        if slot := [sequence for sequence in slot if sequence]:
            slots.append(slot)
    return slots


def positions_passing(test: Test, monitor: Monitor) -> Ints:
    """The ascending positions of all tokens that pass the test, searched for in parallel."""

    def find(shard: slice) -> Ints:
        return np.flatnonzero(test.holds(shard)) + shard.start

    shards = even_shards(len(test.codes), 2 * SHARD) if test.wanted.any() else []
    return joined(list(monitor.map(find, shards, "Searching")))


def _extended(index: Index, hits: Hits, sequence: list[Test]) -> Hits:
    for test in sequence:
        hits = hits.where(hits.ends < len(index.tokens))
        before, hits = hits, hits.where(test.holds(hits.ends))
        hits = Hits(hits.starts, hits.ends + 1)
        if isinstance(test, _SpelledTest):
            kept, ends = test.spelled.from_starts(before.ends)
            hits = united([hits, Hits(before.starts[kept], ends)])
    return hits


def united(parts: list[Hits]) -> Hits:
    """The hits of several searches as one list, in text order and without repeats."""
    return parts[0] if len(parts) == 1 else Hits.unpacked([part.packed() for part in parts])


def _inside(hits: Hits, bounds: Ints) -> Hits:
    if (hits.ends - hits.starts == 1).all():
        return hits
    return hits.where(hits.ends <= bounds[segment_of_sorted(bounds, hits.starts) + 1])


def _find(index: Index, slots: list[Slot], monitor: Monitor) -> Hits:
    firsts = np.logical_or.reduce([sequence[0].wanted for sequence in slots[0]])
    starts = positions_passing(Test(slots[0][0][0].codes, firsts), monitor)
    if spelled := [each[0].spelled for each in slots[0] if isinstance(each[0], _SpelledTest)]:
        starts = distinct(joined([starts, *(each.starts for each in spelled)]))
    hits = Hits(starts, starts)
    if len(slots[0]) == 1 and not spelled:  # its first test has just been passed
        hits, slots = Hits(starts, starts + 1), [[slots[0][0][1:]], *slots[1:]]
    for slot in slots:
        monitor.check()
        hits = united([_extended(index, hits, sequence) for sequence in slot])
    return hits


def _find_words(index: Index, phrase: str, attribute: str, monitor: Monitor) -> list[Hits]:
    slots = _parse(index, phrase, attribute)
    return [_find(index, slots, monitor)] if slots else []


def _find_text(index: Index, phrase: str, attribute: str, monitor: Monitor) -> Hits:
    """The tokens that spell the phrase, wherever their edges fall."""
    form = attribute if attribute in ("word", "cased") else "norm"
    vocabulary, of_code, codes = index.attribute(form)
    text = "".join(index.values_of(form, strings(phrase.split())).to_pylist())
    speller = Speller(vocabulary, text)
    starts = positions_passing(Test(codes, speller.may_start[of_code]), monitor)
    found = speller.follow(starts, lambda places: of_code[codes[places]], len(codes))
    return Hits.unpacked([Hits(*found).packed()])


def _find_phrase(index: Index, phrase: str, attribute: str, monitor: Monitor) -> list[Hits]:
    choices = [_alternatives(chunk) for chunk in phrase.split()]
    is_text = has_unspaced(phrase) and attribute not in index.layers
    if not is_text or any(map(_has_wildcard, chain(*choices))):
        return _find_words(index, phrase, attribute, monitor)
    if math.prod(map(len, choices)) > LONGEST_QUERY or len(phrase) > LONGEST_UNSPACED:
        raise ExplorerError(
            f"A phrase without spaces has at most {LONGEST_UNSPACED:,} characters, "
            f"and {LONGEST_QUERY} combinations of alternatives."
        )
    found = []
    for words in product(*filter(None, choices)):
        if all(_is_given_token(index, word) or not has_unspaced(word) for word in words):
            found += _find_words(index, literal_query(" ".join(words)), attribute, monitor)
        else:
            found.append(_find_text(index, " ".join(words), attribute, monitor))
    return found


def find_query(index: Index, query: str, attribute: str, monitor: Monitor) -> Hits:
    """`*` and `?` are wildcards. `|` joins alternative words or, between spaces, whole phrases."""
    if len(re.split(r"[\s|]+", query)) > LONGEST_QUERY:
        raise ExplorerError(f"A query has at most {LONGEST_QUERY} words.")
    phrases = re.split(r"\s\|\s", query)
    found = [hits for each in phrases for hits in _find_phrase(index, each, attribute, monitor)]
    hits = _inside(united(found), index.stretch_bounds)
    # Of alternatives that match at one place, the shortest is the hit.
    repeats = hits.starts[1:] == hits.starts[:-1]
    return hits.where(np.append(True, ~repeats)) if repeats.any() else hits


def item_labels(vocabulary: Strings) -> Strings:
    """Tokens as lists show them. A plain space is kept for joining the tokens of an n-gram."""
    content = vocabulary.buffers()[2]
    if content is None or not (np.frombuffer(content, np.uint8) == ord(" ")).any():
        return vocabulary
    return pc.replace_substring(vocabulary, " ", "\u00a0")


def joined_labels(labels: Strings, ids: Sequence[Ints] | Ints) -> Strings:
    """N-grams as strings with spaces, from an array of ids for each position in them."""
    columns = [labels.take(column) for column in ids]
    if len(columns) == 1:
        return columns[0]
    return pc.binary_join_element_wise(*columns, strings([" "])[0])


def find_items(
    index: Index, items: Sequence[str], attribute: str, monitor: Monitor, *, words_only: bool
) -> Hits:
    """Exactly the occurrences that a frequency list counts for these rows."""
    vocabulary, of_code, codes = index.attribute(attribute)
    labels = item_labels(vocabulary)
    found = []
    for length in sorted({item.count(" ") + 1 for item in items}):
        group = [item for item in items if item.count(" ") + 1 == length]
        columns = zip(*(item.split(" ") for item in group), strict=True)
        sequence = [Test(codes, among(labels, column)[of_code]) for column in columns]
        hits = _inside(_find(index, [[sequence]], monitor), index.sentence_bounds)
        if length > 1 and len(group) > 1:
            ids = [of_code[codes[hits.starts + offset]] for offset in range(length)]
            hits = hits.where(among(joined_labels(labels, ids), group))
        for offset in range(length if words_only else 0):
            hits = hits.where(index.is_word[index.tokens[hits.starts + offset]])
        found.append(hits)
    return united(found)


def find_in_compounds(index: Index, item: str, attribute: str, monitor: Monitor) -> Hits:
    """The item's occurrences if each hyphenated word were split, widened to whole tokens."""
    source = attribute if attribute in ("word", "cased") or attribute in index.layers else "norm"
    vocabulary, of_code, codes = index.attribute(source)
    split = pc.split_pattern(vocabulary, "-")
    parts, bounds = (
        item_labels(index.values_of(attribute, split.flatten())),
        as_numpy(split.offsets),
    )
    first, *rest = (among(parts, [term]) for term in item.split(" "))
    starts = positions_passing(Test(codes, (segment_sums(first, bounds) > 0)[of_code]), monitor)
    words = of_code[codes[starts]]
    part = positions_in(bounds[words], bounds[words + 1])
    starts = np.repeat(starts, np.diff(bounds)[words])[first[part]]
    last, part = starts, part[first[part]]
    for wanted in rest:
        ends_word = part + 1 == bounds[of_code[codes[last]] + 1]
        last = last + ends_word
        part = np.where(ends_word, bounds[of_code[codes.take(last, mode="clip")]], part + 1)
        kept = wanted[part] & (last < len(codes))
        starts, last, part = starts[kept], last[kept], part[kept]
    return _inside(Hits(starts, last + 1), index.sentence_bounds)
