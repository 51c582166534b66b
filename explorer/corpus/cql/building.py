"""CQL from plain choices, for people who do not know the language."""

import re
from collections.abc import Sequence
from typing import NamedTuple

ANY_TOKEN = ""
TESTS = {
    "is": "is",
    "not": "is not",
    "starts": "starts with",
    "ends": "ends with",
    "contains": "contains",
    "regex": "matches the regex",
}
REPEATS = {
    "": "once",
    "?": "optional",
    "+": "one or more",
    "*": "any number",
    "{0,3}": "up to three",
}
_AROUND = {"starts": "{}.*", "ends": ".*{}", "contains": ".*{}.*"}


class TokenChoice(NamedTuple):
    """`value` may list alternatives with commas. One that `continues` adds to the token before."""

    attribute: str
    test: str = "is"
    value: str = ""
    keeps_case: bool = False
    repeat: str = ""
    continues: bool = False


def _escaped(value: str) -> str:
    return re.sub(r"[\\.^$*+?{}\[\]()|]", r"\\\g<0>", value)


def _condition(choice: TokenChoice) -> str:
    pattern = choice.value.strip()
    if choice.test != "regex":
        values = [value.strip() for value in pattern.split(",") if value.strip()] or [pattern]
        pattern = "|".join(map(_escaped, values))
        if choice.test in _AROUND:
            pattern = _AROUND[choice.test].format(f"({pattern})" if len(values) > 1 else pattern)
    quoted = pattern.replace('"', '""')
    operator, flag = "!=" if choice.test == "not" else "=", "" if choice.keeps_case else "%c"
    return f'{choice.attribute}{operator}"{quoted}"{flag}'


def exact_cql(attribute: str, items: Sequence[str]) -> str:
    """The query for any of some items, each of one or more tokens' values."""
    phrases = (
        [
            TokenChoice(attribute, "regex", _escaped(value), keeps_case=True)
            for value in item.split()
        ]
        for item in items
    )
    return " | ".join(map(build_cql, phrases))


def span_having(field: str, values: str) -> str:
    """For `within`: the parts whose attribute, such as speech.speaker, has one of some values."""
    kind, _, attribute = field.partition(".")
    return (
        f"<{kind} {_condition(TokenChoice(attribute, value=values))}/>" if values.strip() else kind
    )


def build_cql(choices: Sequence[TokenChoice], within: str = "") -> str:
    """The CQL query for a list of choices about tokens, optionally within a kind of span."""
    tokens: list[tuple[list[str], str]] = []
    for choice in choices:
        if not (choice.continues and tokens):
            tokens.append(([], choice.repeat))
        if choice.attribute != ANY_TOKEN and choice.value.strip():
            tokens[-1][0].append(_condition(choice))
    query = " ".join(f"[{' & '.join(conditions)}]{repeat}" for conditions, repeat in tokens)
    return f"{query} within {within}" if within else query
