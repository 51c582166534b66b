"""CQL as a tree. Mistakes are reported at their place in the query."""

import math
import re
from dataclasses import dataclass
from functools import cache
from typing import Any

from explorer.errors import ExplorerError

MOST_REPEATS, MOST_STEPS = 1000, 20_000

_GRAMMAR = r"""
start: choice within? ";"?
within: "within" (NAME | "<" NAME label "/>")
choice: sequence ("|" sequence)*
sequence: (repeat | edge)+
repeat: (token | "(" choice ")") [QUANTIFIER]
token: "[" [either] "]" | bare
bare: STRING [FLAGS]
edge: OPENING label ">" | CLOSING ">"
label: [[NAME] "=" STRING [FLAGS]]
either: both ("|" both)*
both: single ("&" single)*
?single: NAME OPERATOR STRING [FLAGS] -> comparison | "!" single -> negation | "(" either ")"
OPERATOR: "=" | "!="
OPENING: /<[^\W\d][\w-]*/
CLOSING: /<\/[^\W\d][\w-]*/
NAME: /[^\W\d][\w-]*/
STRING: /"(?:\\.|""|[^"\\])*"|'(?:\\.|''|[^'\\])*'/
FLAGS: /%[cdl]+/
QUANTIFIER: /[?*+]|\{\s*(\d+\s*(,\s*\d*)?|,\s*\d+)\s*\}/
%ignore /\s+/
"""
_DESCRIPTIONS = {
    "STRING": 'a value in quotes, such as "fox"',
    "NAME": "a name, such as word",
    "OPERATOR": "= or !=",
    "RSQB": "]",
    "RPAR": ")",
    "MORETHAN": ">",
    "LSQB": "[",
}


def error_at(query: str, position: int, problem: str) -> ExplorerError:
    """An error to raise, which quotes the query and marks the character at fault."""
    before = query[max(position - 40, 0) : position]
    return ExplorerError(
        f"At character {position + 1}, {problem}:  {before}▶{query[position:][:40]}"
    )


def exactly(value: str) -> str:
    """A quoted pattern that matches just this value."""
    return '"' + re.sub(r"""[][\\.^$*+?{}()|"]""", r"\\\g<0>", value) + '"'


@dataclass(frozen=True)
class Comparison:
    """An attribute matched against a pattern, with its flags and its offset in the query."""

    attribute: str
    pattern: str
    flags: str
    position: int


@dataclass(frozen=True)
class Logic:
    """Conditions on one token, joined by and or or, or negated by not."""

    operator: str  # and, or, not
    parts: tuple["Condition", ...]


Condition = Comparison | Logic


@dataclass(frozen=True)
class Token:
    """A pattern for one token that meets the condition; with None, any token."""

    condition: Condition | None


@dataclass(frozen=True)
class Span:
    """A named kind of stretch, such as a sentence or an entity, optionally with a label."""

    name: str
    label: Comparison | None
    position: int


@dataclass(frozen=True)
class Edge:
    """A pattern for the start or the end of a span, which takes up no token."""

    span: Span
    opens: bool


@dataclass(frozen=True)
class Concatenation:
    """Patterns that must match one directly after another."""

    parts: tuple["Pattern", ...]


@dataclass(frozen=True)
class Alternation:
    """Alternative patterns, any one of which may match."""

    parts: tuple["Pattern", ...]


@dataclass(frozen=True)
class Repeat:
    """A pattern repeated from `least` to `most` times; `most` may be infinite."""

    part: "Pattern"
    least: int
    most: float


Pattern = Token | Edge | Concatenation | Alternation | Repeat


@dataclass(frozen=True)
class Query:
    """A parsed query: its text, its pattern and any span that matches must lie within."""

    text: str
    pattern: Pattern
    within: Span | None


def names_in(part: Query | Pattern | Condition | Span | None) -> set[str]:
    """The attributes and spans that a query, or a part of one, names."""
    match part:
        case Query(_, pattern, within):
            return names_in(pattern) | names_in(within)
        case Comparison(name) | Span(name):
            return {name}
        case Token(inner) | Edge(inner) | Repeat(inner):
            return names_in(inner)
        case Logic(_, parts) | Concatenation(parts) | Alternation(parts):
            return set().union(*map(names_in, parts))
    return set()


def lengths(pattern: Pattern) -> tuple[int, float]:
    """The fewest and the most tokens that a pattern can match."""
    match pattern:
        case Concatenation(parts) | Alternation(parts):
            least, most = zip(*map(lengths, parts), strict=True)
            return (
                (sum(least), sum(most))
                if isinstance(pattern, Concatenation)
                else (min(least), max(most))
            )
        case Repeat(part, times_least, times_most):
            low, high = lengths(part)
            return low * times_least, high * times_most if high and times_most else 0
    return (1, 1) if isinstance(pattern, Token) else (0, 0)


def _steps(pattern: Pattern) -> float:
    match pattern:
        case Concatenation(parts) | Alternation(parts):
            return sum(map(_steps, parts))
        case Repeat(part, least, most):
            return _steps(part) * (least + 1 if most == math.inf else most)
    return 1


def _comparison(attribute: str, string: Any, flags: Any, position: int) -> Comparison:
    pattern = string[1:-1].replace(2 * string[0], string[0])
    return Comparison(attribute, pattern, flags[1:] if flags else "", position)


def _repeat(query: str, part: Pattern, quantifier: Any) -> Pattern:
    if quantifier is None:
        return part
    text = {"?": "0,1", "*": "0,", "+": "1,"}.get(str(quantifier)) or quantifier[1:-1]
    low, comma, high = (piece.strip() for piece in text.partition(","))
    least = float(low or 0)
    most = float(high or math.inf) if comma else least
    if max(least, float(high or 0)) > MOST_REPEATS:
        raise error_at(query, quantifier.start_pos, f"a count's limit is {MOST_REPEATS:,}")
    if least > most:
        raise error_at(query, quantifier.start_pos, "counts must rise")
    return Repeat(part, int(least), most)


def _built(query: str, node: Any) -> Any:
    if not hasattr(node, "data"):
        return node
    parts = [_built(query, child) for child in node.children]
    match node.data, parts:
        case "comparison", [name, operator, string, flags]:
            comparison = _comparison(str(name), string, flags, name.start_pos)
            return comparison if operator == "=" else Logic("not", (comparison,))
        case "bare", [string, flags]:
            return _comparison("word", string, flags, string.start_pos)
        case "label", [name, string, flags]:
            return string and _comparison(str(name or ""), string, flags, string.start_pos)
        case "negation", _:
            return Logic("not", tuple(parts))
        case "token", [condition]:
            return Token(condition)
        case "edge", [tag, *label]:
            return Edge(Span(tag.lstrip("</"), next(iter(label), None), tag.start_pos), bool(label))
        case "within", [name, *label]:
            return Span(str(name), next(iter(label), None), name.start_pos)
        case "repeat", [part, quantifier]:
            return _repeat(query, part, quantifier)
        case "start", [pattern, *within]:
            return Query(query, pattern, next(iter(within), None))
        case _, [only]:
            return only
        case "either" | "both", _:
            return Logic("or" if node.data == "either" else "and", tuple(parts))
    return (Concatenation if node.data == "sequence" else Alternation)(tuple(parts))


@cache
def _parser() -> Any:
    from lark import Lark

    return Lark(_GRAMMAR, parser="lalr")


def _mistake(query: str, error: Any) -> ExplorerError:
    at_end = getattr(getattr(error, "token", None), "type", "") == "$END"
    position = len(query) if at_end else error.pos_in_stream
    if not hasattr(error, "token") and query[position] in "\"'":
        return error_at(query, position, "this quotation mark is never closed")
    allowed = error.interactive_parser.accepts()
    expected = " or ".join(text for name, text in _DESCRIPTIONS.items() if name in allowed)
    return error_at(query, position, f"expected {expected or 'the end of the query'}")


def parse_cql(query: str) -> Query:
    """The query as a tree; refused if it is malformed, too large or wholly optional."""
    from lark import UnexpectedInput

    try:
        parsed: Query = _built(query, _parser().parse(query))
        is_too_large = _steps(parsed.pattern) > MOST_STEPS
    except UnexpectedInput as error:
        raise _mistake(query, error) from None
    except RecursionError:
        is_too_large = True
    if is_too_large:
        raise ExplorerError(
            "The query nests or repeats too much. With its repeats written out, the limit is "
            f"{MOST_STEPS:,} tokens. Use smaller counts."
        )
    if not lengths(parsed.pattern)[0]:
        raise ExplorerError("Every token of the query is optional. Make one of them required.")
    return parsed
