"""The methods of collocates and phrases, as a paper would state them."""

from explorer.analyses.methods import SCORE_SOURCES, Describers, searched
from explorer.analyses.results import Result
from explorer.features.collocates.analysis import Collocates
from explorer.features.collocates.phrases import Phrases
from explorer.features.collocates.two_words import CompareCollocates
from explorer.features.frequency.describing import items_of


def _collocates(analysis: Collocates, result: Result) -> list[str]:
    window = analysis.window
    ranked = (
        f"Words that occur at least {window.min_count} times within {window.span} of it were "
        f"ranked by {SCORE_SOURCES[analysis.rank_by]}."
    )
    return [searched(analysis.search), ranked]


def _two_words(analysis: CompareCollocates, result: Result) -> list[str]:
    return [
        searched(analysis.search),
        f"Its collocates (A) were compared with those of “{analysis.other}” (B), by the difference "
        f"in {SCORE_SOURCES['log_dice']}.",
    ]


def _phrases(analysis: Phrases, result: Result) -> list[str]:
    return [f"{items_of(analysis.word_list)} were ranked by {SCORE_SOURCES[analysis.rank_by]}."]


METHODS: Describers = {
    "collocates": _collocates,
    "compare-collocates": _two_words,
    "phrases": _phrases,
}
