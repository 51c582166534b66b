"""The methods of keywords, as a paper would state them."""

from explorer.analyses.findings import Threshold
from explorer.analyses.methods import (
    ADJUSTED,
    SCORE_SOURCES,
    Describers,
    grouped,
    rate_test,
    sample_of,
)
from explorer.analyses.results import Result
from explorer.features.keywords.analysis import KeywordFacts, Keywords
from explorer.features.keywords.changing import ChangingWords

_EFFECT = "Effects are log ratios (Hardie 2014), with 95% intervals (Donner and Zou 2012)."


def _family(threshold: Threshold) -> str:
    count = threshold.test_commonest
    return f"Only the {count:,} items commonest in all the text were considered." * bool(count)


def _keywords(analysis: Keywords, result: Result) -> list[str]:
    facts = result.facts_as(KeywordFacts)
    sides = f"of {facts['target']} " * bool(facts["target"]) + f"against {facts['reference']}"
    ranked = f"Keywords {sides} were ranked by {SCORE_SOURCES[analysis.rank_by]}."
    if analysis.compared.reference_list:
        return [ranked, _family(analysis.threshold)]
    fdr, count = analysis.threshold.fdr, len(result["keywords"])
    kept = f"The number with q < {fdr} was {count:,}." * (fdr != "any")
    return [ranked, _family(analysis.threshold), f"Each was {rate_test(result)}.", kept, _EFFECT]


def _changing(analysis: ChangingWords, result: Result) -> list[str]:
    units = sample_of(result)
    return [
        *grouped(result),
        _family(analysis.threshold),
        f"Each word was tested for a trend with {units} as the sample (Lijffijt et al. 2016): by "
        f"the slope of its rate on their order, with robust standard errors, and by an "
        "exact test on those that hold it in each half. The smaller p was doubled and "
        f"{ADJUSTED}.",
        _EFFECT,
    ]


METHODS: Describers = {"keywords": _keywords, "changing-words": _changing}
