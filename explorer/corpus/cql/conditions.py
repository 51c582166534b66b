"""Conditions on a token and spans of tokens, bound to an index.

Values are matched by RE2, which runs in linear time whatever the pattern.
"""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.algorithms.arrays import Ints, Mask, bounds_of
from explorer.algorithms.strings import (
    Strings,
    among,
    as_numpy,
    encoded,
    literal_pattern,
    matches,
    rewrite_non_ascii,
)
from explorer.corpus.cql.syntax import Comparison, Condition, Logic, Span, error_at
from explorer.corpus.folding import without_accents
from explorer.corpus.index import Index
from explorer.corpus.parts.kinds import attribute_names, kind_named, kinds_of, units_of
from explorer.corpus.parts.view import stretches_in
from explorer.corpus.query import Test
from explorer.corpus.spans import SPAN_LAYERS, spans_in
from explorer.corpus.spellings import Spelled, multiwords_of
from explorer.errors import ExplorerError, MissingResource, listing

_PIECE = re.compile(r"\\.|\[\^?\]?(?:\\.|\[:\w+:\]|[^\]\\])*\]")
_CLASSES = {r"\w": r"\pL\pM\pN_", r"\d": r"\p{Nd}"}
# RE2 does not name its limits.
_LIMITS = {
    "invalid repetition size": "counts must rise; multiplied when nested, their limit is 1,000",
    "pattern too large - compile failed": "compiled, it passes the limit of 8 MB",
}
_SPECIAL = frozenset(r"\.^$*+?{}[]()")


def _unicode_aware(piece: re.Match[str]) -> str:
    """RE2 has \\w and \\d for ASCII alone."""
    text = piece[0]
    if text.startswith("["):
        return re.sub(r"\\.", lambda inner: _CLASSES.get(inner[0], inner[0]), text)
    if text.lower() in _CLASSES:
        return f"[{'' if text in _CLASSES else '^'}{_CLASSES[text.lower()]}]"
    return text


def matching_values(query: str, values: Strings, comparison: Comparison) -> Mask:
    """Which values the comparison's pattern matches in full; an invalid pattern is refused."""
    pattern, flags = comparison.pattern, comparison.flags
    if "d" in flags:
        values, pattern = rewrite_non_ascii(values, without_accents), without_accents(pattern)
    if "l" in flags:
        pattern = literal_pattern(pattern)
    elif "c" not in flags and _SPECIAL.isdisjoint(pattern):
        return among(values, pattern.split("|"))
    elif "c" not in flags and pattern.startswith(".*") and pattern[2:].isalnum():
        return as_numpy(pc.ends_with(values, pattern[2:]))
    try:
        pattern = _PIECE.sub(_unicode_aware, pattern)
        matches(values[:1], pattern)  # alone first, as ")(" would pass inside brackets
        return matches(values, f"(?s{'i' if 'c' in flags else ''})^(?:{pattern})$")
    except pa.ArrowInvalid as error:
        cause = str(error).removeprefix("Invalid regular expression: ").partition(":")[0]
        cause = _LIMITS.get(cause, cause)
        raise error_at(query, comparison.position, f"the pattern is not valid ({cause})") from None


class Combined(NamedTuple):
    """A condition on attributes that are stored apart."""

    join: Callable[[list[Mask]], Mask]
    parts: list[Any]


Bound = Test | Combined
_JOINS: dict[str, Callable[[list[Mask]], Mask]] = {
    "and": np.logical_and.reduce,
    "or": np.logical_or.reduce,
    "not": lambda masks: ~masks[0],
}


def bind(query: str, index: Index, condition: Condition) -> Bound:
    """A parsed condition as tests on an index's token codes; a missing attribute is refused."""
    if isinstance(condition, Logic):
        parts: list[Any] = [bind(query, index, part) for part in condition.parts]
        join = _JOINS[condition.operator]
        if all(isinstance(part, Test) and part.codes is parts[0].codes for part in parts):
            return Test(parts[0].codes, join([part.wanted for part in parts]))
        return Combined(join, parts)
    name = condition.attribute
    if name == "word" or name in index.layers:
        codes, values = index.layers.get(name, (index.tokens, index.words))
        return Test(codes, matching_values(query, values, condition))
    try:
        vocabulary, of_code, codes = index.attribute("snowball" if name == "stem" else name)
    except ExplorerError as error:
        raise type(error)(
            f"{error_at(query, condition.position, f'{name} is missing')}  {error}"
        ) from None
    return Test(codes, matching_values(query, vocabulary, condition)[of_code])


def holds(bound: Bound, places: Ints | slice) -> Mask:
    """Whether the token at each of the positions meets the bound condition."""
    if isinstance(bound, Test):
        return bound.holds(places)
    return bound.join([holds(part, places) for part in bound.parts])


def spelled_matches(query: str, index: Index, condition: Condition, bound: Bound) -> Spelled | None:
    """The multiword tokens that meet the condition by their spelling alone, if there are any.

    Their other attributes are those of their first word.
    """
    if (multiwords := multiwords_of(index)) is None:
        return None

    def met(part: Condition) -> Mask:
        if isinstance(part, Logic):
            return _JOINS[part.operator](list(map(met, part.parts)))
        if part.attribute in index.layers:
            return holds(bind(query, index, part), multiwords.starts)
        name = "snowball" if part.attribute == "stem" else part.attribute
        vocabulary, of_code, codes = multiwords.forms(index, name)
        return matching_values(query, vocabulary, part)[of_code][codes]

    spelled = multiwords.where(met(condition), lambda places: holds(bound, places))
    return spelled if len(spelled.starts) else None


def _tagged_spans(query: str, index: Index, span: Span) -> tuple[Ints, Ints]:
    spans = spans_in(index.layers[span.name], index.sentence_bounds)
    if span.label is not None:
        spans = spans.where(matching_values(query, spans.labels, span.label)[spans.kinds])
    return spans.starts, spans.ends


def _part_spans(query: str, index: Index, span: Span) -> tuple[Ints, Ints]:
    """A part that the scope breaks off is a span for each piece of it."""
    index.layers.note("parts")
    units = units_of(index, span.name)
    wanted = np.ones(units.count, bool)
    if span.label is not None:
        names = attribute_names(index, units.name)
        if (name := f"{units.name}.{span.label.attribute}") not in names:
            known = listing(each.removeprefix(f"{units.name}.") for each in names)
            problem = f"name one of the attributes of {units.name}: {known}"
            raise error_at(query, span.label.position, problem)
        rows, values = (index.whole.edited_attributes.get(name) or units.attribute(name)).pairs()
        codes, distinct = encoded(values.cast(pa.large_string()))
        wanted[:] = False
        wanted[rows[matching_values(query, distinct, span.label)[codes]]] = True
    pieces, _ = stretches_in(index).cut(index.whole, [units.stretches])
    bounds = bounds_of(pieces.lasts - pieces.firsts)
    kept = np.append(wanted, False)[units.stretches.holding(pieces)] & pieces.has_tokens
    return bounds[:-1][kept], bounds[1:][kept]


def span_names(index: Index) -> list[str]:
    """The spans that a query may name: s, text, the index's own span layers and its parts."""
    layers = (name for name in sorted(SPAN_LAYERS) if name in index.layers)
    parts = (kind for kind in kinds_of(index) if kind != "sentence" and kind.isidentifier())
    return list(dict.fromkeys(["s", "text", *layers, *parts]))


def spans_of(query: str, index: Index, span: Span | None) -> tuple[Ints, Ints]:
    """Starts and ends, in order and with no overlap. With no span, those of the running text."""
    if span is not None and span.name in SPAN_LAYERS and span.name in index.layers:
        return _tagged_spans(query, index, span)
    if span is not None and span.name not in ("s", "text"):
        if kind_named(index, span.name):
            return _part_spans(query, index, span)
        raise (MissingResource if span.name in SPAN_LAYERS else ExplorerError)(
            f"{error_at(query, span.position, f'{span.name} is missing')}  The corpus's spans are: "
            f"{listing(span_names(index), 20)}. For chunks and entities, annotate it."
        )
    if span is not None and span.label is not None:
        raise error_at(query, span.label.position, f"{span.name} has no label; filter the scope")
    is_sentence = span is not None and span.name == "s"
    bounds = index.sentence_bounds if is_sentence else index.stretch_bounds
    return bounds[:-1], bounds[1:]
