"""Random queries, each with a matcher that tries every way of matching from every start.

A state is a place and the tokens of the labels `a` and `target`.
"""

from typing import NamedTuple


class Word(NamedTuple):
    word: str
    tag: str
    s: int  # the numbers of its sentence, its turn or None, and its document
    turn: int | None
    text: int
    who: str | None
    kind: str


CONDITIONS = {
    "[]": lambda t, a: True,
    '"a"': lambda t, a: t.word == "a",
    '"z"': lambda t, a: t.word == "z",
    '"b|c"': lambda t, a: t.word in "bc",
    '"A"%c': lambda t, a: t.word in "aA",
    '[pos="X"]': lambda t, a: t.tag == "X",
    '[word!="a" & pos="Y"]': lambda t, a: t.word != "a" and t.tag == "Y",
    '[!(word="b" | pos="X")]': lambda t, a: not (t.word == "b" or t.tag == "X"),
    '[lc="a" & _.turn_who="p"]': lambda t, a: t.word in "aA" and t.who == "p",
}
DEPENDENT = {"[word=a.word]": lambda t, a: a is not None and t.word == a.word}
REPEATS = {"?": (0, 1), "*": (0, 99), "+": (1, 99), "{2}": (2, 2), "{0,3}": (0, 3), "{2,}": (2, 99)}


class Region(NamedTuple):
    """A match lies from `low` up to `high` in a stretch of running text."""

    words: list
    low: int
    high: int

    def opens(self, span, place):
        own = getattr(self.words[place], span) if place < self.high else None
        return own is not None and (not place or getattr(self.words[place - 1], span) != own)

    def end_of(self, span, place):
        own = getattr(self.words[place], span)
        return 1 + max(p for p, word in enumerate(self.words) if getattr(word, span) == own)


def token(chance, conditions, label=""):
    text = chance.choice(list(conditions))

    def match(region, states):
        return {
            (p + 1, p if label == "a:" else a, p if label == "@" else target)
            for p, a, target in states
            if p < region.high
            and conditions[text](region.words[p], None if a < 0 else region.words[a])
        }

    return label + text, match


def series(first, second):
    return f"({first[0]} {second[0]})", lambda r, states: second[1](r, first[1](r, states))


def _gate(chance):
    gates = {
        "<s>": lambda r, p: r.opens("s", p),
        "</s>": lambda r, p: p > r.low and r.end_of("s", p - 1) == p,
        '[: pos="X" :]': lambda r, p: p < len(r.words) and r.words[p].tag == "X",
    }
    text = chance.choice(list(gates))
    return text, lambda r, states: {state for state in states if gates[text](r, state[0])}


def _enclosed(span, inner):
    def match(region, states):
        found = set()
        for state in states:
            if (
                region.opens(span, state[0])
                and (end := region.end_of(span, state[0])) <= region.high
            ):
                inside = region._replace(low=state[0], high=end)
                found |= {own for own in inner[1](inside, {state}) if own[0] == end}
        return found

    return f"(<{span}> {inner[0]} </{span}>)", match


def _repeated(quantifier, inner):
    least, most = REPEATS[quantifier]

    def match(region, states):
        reached = set() if least else set(states)
        for times in range(1, most + 1):
            states = inner[1](region, states) - (reached if times > least else set())
            reached |= states if times >= least else set()
            if not states:
                break
        return reached

    return f"({inner[0]}){quantifier}", match


def pattern(chance, depth, conditions):
    """Its text, and a function from a region and a set of states to the states after it."""
    kinds = ["token", "series", "series", "choice", "repeat", "repeat", "gate", "span"]
    if (kind := chance.choice(kinds) if depth else "token") == "token":
        return token(chance, conditions, chance.choice(["", "", "", "@"]))
    first, second = (pattern(chance, depth - 1, conditions) for _ in "12")
    if kind == "choice":
        return f"({first[0]} | {second[0]})", lambda r, at: first[1](r, at) | second[1](r, at)
    if kind == "span":
        return _enclosed(chance.choice(["s", "turn"]), series(first, _repeated("*", second)))
    if kind == "gate":
        return (
            series(first, _gate(chance)) if chance.random() < 0.5 else series(_gate(chance), first)
        )
    return (
        series(first, second)
        if kind == "series"
        else _repeated(chance.choice(list(REPEATS)), first)
    )


def matches(region, match, passes, *, longest):
    """Each match's start, end and target."""
    found = []
    for start in range(region.low, region.high):
        if states := [
            state for state in match(region, {(start, -1, -1)}) if passes(region, start, state)
        ]:
            end, _, target = max(states, key=lambda s: (s[0] if longest else -s[0], s[1:]))
            if all(end > other if longest else end != other for _, other, _ in found):
                found.append((start, end, target))
    return found
