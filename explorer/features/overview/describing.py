"""The overview's methods, as a paper would state them."""

from explorer.analyses.methods import ADJUSTED, Describers, grouped, saying
from explorer.analyses.results import Result
from explorer.features.documents.describing import DIVERSITY
from explorer.features.overview.duplicates import Duplicates
from explorer.features.overview.groups import CompareGroups


def _groups(analysis: CompareGroups, result: Result) -> list[str]:
    return [
        DIVERSITY,
        *grouped(result),
        "Their 95% intervals come from the variation between up to 30 batches of each group's "
        f"text. Two groups were compared by a t-test on those, with p {ADJUSTED}.",
    ]


def _duplicates(analysis: Duplicates, result: Result) -> list[str]:
    return [
        "Duplicates are exact copies, or near ones whose runs of words have a Jaccard similarity "
        f"of at least {analysis.similarity:g} (Broder 1997)."
    ]


METHODS: Describers = {
    "statistics": saying(DIVERSITY),
    "compare-groups": _groups,
    "languages": saying("Languages were identified with langid.py's model (Lui and Baldwin 2012)."),
    "duplicates": _duplicates,
}
