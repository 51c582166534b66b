"""Probabilistic grammars, read and induced by NLTK, and the likeliest parse under one.

Under a treebank's grammar NLTK's ViterbiParser reaches its time limit on a dozen words, so the
chart is filled with arrays. The tests hold the two to the same results.
"""

import math
import re
import zipfile
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from explorer.algorithms.arrays import Floats, run_bounds
from explorer.annotation.phrases import without_traces
from explorer.errors import ExplorerError
from explorer.monitor import Monitor

LONGEST_PARSED = 80
EXAMPLE_GRAMMAR = """S -> NP VP [0.6] | NP VP '.' [0.4]
NP -> 'DT' 'NN' [0.4] | 'PRP' [0.3] | 'NNS' [0.1] | NP PP [0.2]
VP -> V NP [0.7] | VP PP [0.3]
PP -> 'IN' NP [1.0]
V -> 'VBD' [0.6] | 'VBZ' [0.4]
"""
_TOP = "TOP"


class Parser:
    """Symbols are NLTK's nonterminals, strings for terminals, and tuples for a rule's tail."""

    def __init__(self, grammar: Any) -> None:
        rules: dict[tuple[Any, ...], float] = {}
        for rule in (rule for rule in grammar.productions() if rule.prob() > 0):
            parent, children, weight = rule.lhs(), rule.rhs(), math.log(rule.prob())
            if not children:
                raise ExplorerError(f"The rule for {parent} has nothing on its right side.")
            while len(children) > 2:
                rules[parent, children[0], children[1:]] = weight
                parent, children, weight = children[1:], children[1:], 0
            rules[parent, *children] = max(weight, rules.get((parent, *children), weight))
        self._symbols = list(dict.fromkeys([grammar.start(), *(s for rule in rules for s in rule)]))
        self._numbers = {symbol: number for number, symbol in enumerate(self._symbols)}
        self._rules, self._weights = {}, {}
        for size in (2, 3):
            own = sorted(
                (*map(self._numbers.get, r), w) for r, w in rules.items() if len(r) == size
            )
            table = np.array(own, np.float64).reshape(-1, size + 1)
            self._rules[size], self._weights[size] = table[:, :-1].astype(np.intp).T, table[:, -1]

    def _improve(self, cells: Floats, size: int, scores: Floats) -> bool:
        """Give each parent its best rule's score, where that is better. Rows are symbols."""
        parents = self._rules[size][0]
        if not len(parents):
            return False
        firsts = run_bounds(parents)[:-1]
        best = np.maximum.reduceat(scores + self._weights[size][:, None], firsts)
        before = cells[parents[firsts]]
        cells[parents[firsts]] = np.maximum(before, best)
        return bool((best > before).any())

    def _chart(self, leaves: list[tuple[str, str]], monitor: Monitor) -> list[Floats]:
        """For each length from 1, the best log probability of each symbol at each start."""
        chart: list[Floats] = []
        _, lefts, rights = self._rules[3]
        alive: list[np.ndarray] = []
        for length in range(1, len(leaves) + 1):
            monitor.progress("Parsing", length**2, len(leaves) ** 2)
            starts = len(leaves) - length + 1
            cells, scores = (
                np.full((n, starts), -np.inf) for n in (len(self._symbols), len(lefts))
            )
            for start, leaf in enumerate(leaves if length == 1 else ()):
                cells[[self._numbers[s] for s in leaf if s in self._numbers], start] = 0
            for split in range(1, length):
                left, right = chart[split - 1], chart[length - split - 1]
                rules = np.flatnonzero(alive[split - 1][lefts] & alive[length - split - 1][rights])
                both = left[lefts[rules], :starts] + right[rights[rules], split:]
                scores[rules] = np.maximum(scores[rules], both)
            self._improve(cells, 3, scores)
            while self._improve(cells, 2, cells[self._rules[2][1]]):
                pass
            chart.append(cells)
            alive.append(np.isfinite(cells).any(axis=1))
        return chart

    def _children(
        self, chart: list[Floats], symbol: int, start: int, length: int, above: set[int]
    ) -> list[tuple[int, int, int]]:
        """`above` are the symbols over the same words, which single rules must not repeat."""
        ways = []
        for rule in np.flatnonzero(self._rules[2][0] == symbol):
            if (child := self._rules[2][1, rule]) not in above:
                ways.append(
                    (
                        chart[length - 1][child, start] + self._weights[2][rule],
                        [(child, start, length)],
                    )
                )
        rules = np.flatnonzero(self._rules[3][0] == symbol)
        _, lefts, rights = self._rules[3][:, rules]
        for split in range(1, length if len(rules) else 0):
            scores = (
                chart[split - 1][lefts, start] + chart[length - split - 1][rights, start + split]
            )
            best = (scores := scores + self._weights[3][rules]).argmax()
            ways.append(
                (
                    scores[best],
                    [(lefts[best], start, split), (rights[best], start + split, length - split)],
                )
            )
        return max(ways, key=lambda way: way[0])[1]

    def parse(
        self, words: list[str], tags: list[str], monitor: Monitor
    ) -> tuple[Any, float] | None:
        """The tree and its log10 probability. A terminal matches a token's tag or its word."""
        from nltk import Tree

        chart = self._chart(list(zip(tags, words, strict=True)), monitor)

        def built(number: int, start: int, length: int, above: set[int]) -> list[Any]:
            if isinstance(symbol := self._symbols[number], str):
                return [
                    Tree(symbol, [words[start]])
                    if symbol != words[start] or symbol == tags[start]
                    else symbol
                ]
            parts = self._children(chart, number, start, length, above := above | {number})
            children = [
                t for part in parts for t in built(*part, above if len(parts) == 1 else set())
            ]
            is_helper = isinstance(symbol, tuple) or "|" in str(symbol)
            return children if is_helper else [Tree(str(symbol).partition("^<")[0], children)]

        if not np.isfinite(best := chart[-1][0, 0]):
            return None
        (tree,) = built(0, 0, len(words), set())
        return (tree[0] if tree.label() == _TOP and len(tree) == 1 else tree), best / math.log(10)


def written_grammar(text: str) -> Any:
    """An NLTK PCFG from its rules as text; an invalid grammar raises ExplorerError."""
    from nltk import PCFG

    try:
        return PCFG.fromstring(text)
    except ValueError as error:
        raise ExplorerError(f"The grammar is not valid. {' '.join(str(error).split())}") from None


def treebank_trees(place: Path) -> Iterator[Any]:
    """Yield the trees of a Penn Treebank zip or folder, with plain labels and no traces."""
    from nltk import Tree

    root: Any = zipfile.Path(place, f"{place.stem}/") if place.is_file() else place
    files = (path for path in (root / "combined").iterdir() if path.name.endswith(".mrg"))
    for path in sorted(files, key=lambda path: path.name):
        for text in re.split(r"^(?=\()", path.read_text(encoding="latin-1"), flags=re.MULTILINE):
            if text.strip():
                yield without_traces(Tree.fromstring(text), plain_labels=True)


def induced_grammar(trees: Iterator[Any]) -> Any:
    """Over tags. A phrase knows its parent and, in a long rule, one sister."""
    from nltk import Nonterminal, Tree, induce_pcfg

    def over_tags(tree: Any) -> Any:
        return (
            tree.label() if isinstance(tree[0], str) else Tree(tree.label(), map(over_tags, tree))
        )

    rules = []
    for tree in trees:
        top = Tree(_TOP, [tree])
        top.chomsky_normal_form(horzMarkov=1, vertMarkov=1)
        rules += over_tags(top).productions()
    return induce_pcfg(Nonterminal(_TOP), rules)


@lru_cache(maxsize=1)
def treebank_parser(place: Path) -> Parser:
    """A parser with the grammar induced from a treebank; the latest one is cached."""
    return Parser(induced_grammar(treebank_trees(place)))
