"""The methods of frequency lists, as a paper would state them."""

from explorer.analyses.methods import Describers, grouped_rates, rate_intervals
from explorer.analyses.results import Result
from explorer.errors import listing
from explorer.features.frequency.analysis import Frequency, WordList
from explorer.features.frequency.by_field import ConditionalFrequency
from explorer.features.frequency.two_scopes import CompareFrequencies


def items_of(listed: WordList) -> str:
    """What a list counts, such as Words or 2-grams."""
    return f"{listed.item_column.label}s"


def _frequency(analysis: Frequency, result: Result) -> list[str]:
    return [
        f"{items_of(analysis.word_list)} were counted, with their dispersion by Juilland's D "
        "(Juilland and Chang-Rodríguez 1964) and DP (Gries 2008)."
    ]


def _two_scopes(analysis: CompareFrequencies, result: Result) -> list[str]:
    return [f"{items_of(analysis.word_list)} were counted in two scopes.", rate_intervals(result)]


def _by_field(analysis: ConditionalFrequency, result: Result) -> list[str]:
    words = [f"“{word}”" for word in result["comparison"].column("item").to_pylist()]
    return [f"These were counted: {listing(words, 100)}.", *grouped_rates(result)]


METHODS: Describers = {
    "frequency": _frequency,
    "compare-frequencies": _two_scopes,
    "conditional-frequency": _by_field,
}
