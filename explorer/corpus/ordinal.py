"""Text values that have an order of their own, such as age bands, months and survey answers."""

import re

from explorer.algorithms.strings import Strings

_MOST_VALUES = 1000
_NUMBER = re.compile(r"\d+(?:,\d{3})*(?:\.\d+)?")
_BAND = re.compile(
    r"(?P<below><|≤|under|below|less than|up to)?(?:>|≥|over|above|more than)?=?\s*[$€£]?#"
    r"k?(?:\s*(?:-|–|to)\s*[$€£]?#k?)?\s*(?:\+|(?:and|or) (?:over|older|above|more))?(?: years)?"
)
_NO_ANSWER = re.compile(r"n/?a|unknown|other|missing|no answer|don['’]t know|prefer not to \w+")
_MONTHS = "january february march april may june july august september october november december"
_DAYS = "monday tuesday wednesday thursday friday saturday sunday"


def _both_ways(against: str, towards: str) -> list[str]:
    return [
        *(f"{degree}{against}" for degree in ("strongly ", "very ", "", "somewhat ", "slightly ")),
        *("neutral", f"neither {towards} nor {against}"),
        *(f"{degree}{towards}" for degree in ("slightly ", "somewhat ", "", "very ", "strongly ")),
    ]


_SCALES = [
    *([name[:length] for name in each.split()] for each in (_MONTHS, _DAYS) for length in (3, 9)),
    ["spring", "summer", "autumn", "fall", "winter"],
    ["never", "rarely", "seldom", "occasionally", "sometimes", "often", "usually", "always"],
    ["very low", "low", "medium", "moderate", "high", "very high"],
    ["very poor", "poor", "fair", "good", "very good", "excellent"],
    _both_ways("disagree", "agree"),
    _both_ways("dissatisfied", "satisfied"),
    _both_ways("unlikely", "likely"),
    _both_ways("negative", "positive"),
]


def _numeric_ranks(labels: list[str]) -> list[list[float]] | None:
    """For bands such as 18-24, and for labels that differ only in their numbers."""
    shapes = [_NUMBER.sub("#", label) for label in labels]
    numbers = [[float(n.replace(",", "")) for n in _NUMBER.findall(label)] for label in labels]
    if len(set(shapes)) == 1:
        return numbers
    bands = [_BAND.fullmatch(shape) for shape in shapes]
    ranks = [[own[0], not band["below"]] for own, band in zip(numbers, bands, strict=True) if band]
    return ranks if len(ranks) == len(labels) else None


def own_order(values: Strings) -> list[str]:
    """The labels in their order, with such as “Don't know” last; none if they have no order."""
    labels = values.to_pylist() if len(values) <= _MOST_VALUES else []
    others = [label for label in labels if _NO_ANSWER.fullmatch(label.casefold())]
    if len(labels := [label for label in labels if label not in others]) < 2:
        return []
    folded = [label.casefold() for label in labels]
    scale = next((each for each in _SCALES if set(folded) <= set(each)), None)
    ranks = [[float(scale.index(label))] for label in folded] if scale else _numeric_ranks(folded)
    return [label for _, label in sorted(zip(ranks, labels, strict=True))] + others if ranks else []
