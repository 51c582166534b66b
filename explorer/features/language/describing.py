"""The methods of language models, as a paper would state them."""

from typing import Any

from explorer.analyses.methods import Describer, Describers, saying
from explorer.analyses.results import Result


def _trained(analysis: Any) -> str:
    if getattr(analysis, "arpa", ""):
        return "An n-gram language model was read from an ARPA file."
    if analysis.smoothing.startswith("neural"):
        return "A neural language model (Bengio et al. 2003) was trained on this text."
    return "A smoothed n-gram language model (Chen and Goodman 1999) was trained on this text."


def _then(sentence: str) -> Describer:
    def describe(analysis: Any, result: Result) -> list[str]:
        return [_trained(analysis), sentence]

    return describe


METHODS: Describers = {
    "language-model": _then("It gave the probabilities of sentences."),
    "next-word": _then("It gave the likeliest next words, and generated sentences."),
    "bigram-table": _then("It gave the probabilities of words after one another."),
    "surprising-sentences": _then("Sentences were ranked by how little it expected them."),
    "perplexity": saying(
        "Language models of several orders and smoothings (Chen and Goodman 1999) were compared "
        "by their perplexity on held-out text."
    ),
    "cross-perplexity": _then(
        "There was one for each group, tested on every group's held-out text."
    ),
}
