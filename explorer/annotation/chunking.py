"""NLTK chunk grammars over tags."""

import re
from itertools import pairwise
from typing import Any

import numpy as np

from explorer.algorithms.arrays import Ints
from explorer.algorithms.strings import Strings, strings
from explorer.corpus.patterns import repeat_refusal, repeats_too_much
from explorer.corpus.query import Hits
from explorer.corpus.spans import Spans
from explorer.errors import ExplorerError

DEFAULT_GRAMMAR = r"""NP:
  {<DT|PRP\$|POS>?<RB|JJ.*>?(<JJR><IN>)?<\$|\#><CD>+<JJ|NN|NNS>*}  # amounts
  {<PDT>?<DT|PRP\$|WP\$|POS><RB.*|JJ.*|VB[NG]|CD|NN|NNP.*|CC>*<NN.*|CD><NNS>?}
  {(<JJ.*><CC>)*<JJ.*|CD|NN|NNP.*>*<NN.*|CD><NNS>?}  # with no determiner
  {<PRP|EX|WP|WDT|DT>}  # words that stand alone
"""


def _as_pattern(line: str) -> str:
    """A rule as the regular expression that NLTK makes of it, as far as its repeats go."""
    rule = re.match(r"(?:\\.|[^#])*", line.split(":", 1)[-1])
    return re.sub(r"\s", "", rule[0] if rule else "").replace("<", "(<(").replace(">", ")>)")


class Chunker:
    """Gives IOB chunk tags by an NLTK grammar; an empty or invalid grammar is refused."""

    def __init__(self, grammar: str) -> None:
        from nltk import RegexpParser

        if not re.sub("#.*", "", grammar).strip():
            raise ExplorerError("The grammar is empty. Write a rule, such as NP: {<DT>?<JJ>*<NN>}")
        if any(repeats_too_much(_as_pattern(line)) for line in grammar.split("\n")):
            raise repeat_refusal("chunk grammar")
        try:
            self._parser = RegexpParser(grammar)
        except (ValueError, re.error) as error:
            raise ExplorerError(f"The chunk grammar is not valid. {error}") from None

    def _sentence(self, tags: list[str]) -> list[str]:
        """Of chunks inside chunks, the outermost count."""
        try:
            tree: Any = self._parser.parse([("", tag) for tag in tags])
        except (ValueError, TimeoutError) as error:
            raise ExplorerError(f"The chunk grammar cannot be applied. {error}") from None
        marks: list[str] = []
        for part in tree:
            if isinstance(part, tuple):
                marks.append("O")
            else:
                marks += [f"B-{part.label()}", *[f"I-{part.label()}"] * (len(part.leaves()) - 1)]
        return marks

    def tag(self, tags: Strings, sentences: Ints) -> Strings:
        """IOB tags. `sentences` are bounds from 0."""
        # NLTK writes tags between angle brackets and chunks between braces.
        every = [re.sub("[<>{}]", "", tag) or "-" for tag in tags.unique().to_pylist()]
        own = np.array(every, object)[np.asarray(tags.dictionary_encode().indices)].tolist()
        return strings(m for a, b in pairwise(sentences.tolist()) for m in self._sentence(own[a:b]))


def span_scores(found: Spans, gold: Spans, label: str) -> tuple[int, int, int]:
    """How many of a label both have, the first has, and the second has."""
    first, second = (
        Hits(spans.starts, spans.ends).packed()[
            (np.array(spans.labels.to_pylist()) == label)[spans.kinds]
        ]
        for spans in (found, gold)
    )
    return len(np.intersect1d(first, second)), len(first), len(second)
