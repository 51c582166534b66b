"""The methods of a concordance, as a paper would state them."""

from explorer.analyses.methods import Describers, grouped_rates, searched
from explorer.analyses.results import Result
from explorer.corpus.parts.naming import unit_plural
from explorer.features.concordance.breakdown import CROSSED, Breakdown, lowered


def _breakdown(analysis: Breakdown, result: Result) -> list[str]:
    if "comparison" in result.tables:
        return [searched(analysis.search), *grouped_rates(result)]
    columns = result["breakdown"].columns
    counted = " and ".join(lowered(columns[name]) for name in ("item", CROSSED) if name in columns)
    return [
        searched(analysis.search),
        f"The hits were counted by {counted}.",
        "Their shares have 95% score intervals (Wilson 1927), widened for their variation between "
        f"{unit_plural(result.unit)}.",
    ]


METHODS: Describers = {
    "concordance": lambda analysis, result: [searched(analysis.search)],
    "breakdown": _breakdown,
    "dispersion": lambda analysis, result: [searched(analysis.search)],
}
