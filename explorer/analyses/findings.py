"""The columns of intervals and tests, and findings in plain words."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, TypedDict

import numpy as np

from explorer.algorithms.arrays import Floats, Ints, Mask
from explorer.algorithms.inference.intervals import Estimate
from explorer.algorithms.inference.significance import LEVEL
from explorer.analyses import headings
from explorer.analyses.base import SharedSettings
from explorer.analyses.results import Column
from explorer.corpus.parts.wording import UnitText
from explorer.parameters import Choice, Whole, parameter

Q = Column(
    "q",
    "q",
    UnitText(
        "The p-value of a test over {units}, adjusted for the number of rows. Of the rows under "
        "0.05, at most 5% are expected to be chance. Blank where there is too little to test."
    ),
    significant=2,
)
IN_WORDS = Column("in_words", "In words")
RESTS_ON = Column(
    "rests_on",
    "Rests on",
    UnitText(
        "As many {units} as would, sharing it evenly, make it as bunched as it is. Near 1, it is "
        "nearly all in one."
    ),
    1,
)


class ThresholdFacts(TypedDict):
    """How many rows did not pass, and how many items were tested, whether listed or not."""

    set_aside: int
    tested: int


class Threshold(SharedSettings):
    """Which rows of a list of tests are kept."""

    filtering = ("fdr", "test_commonest")

    fdr: str = parameter(
        "any",
        Choice(
            {"any": "Every word"} | {q: f"What passes q < {q}" for q in ("0.1", "0.05", "0.01")}
        ),
        "Show",
        UnitText(
            "The false discovery rate: the share of the rows that may be chance, by a test over "
            "{units}."
        ),
    )
    test_commonest: int = parameter(
        0,
        Whole(zero="all"),
        "Test only the commonest",
        "So many words, counted on both sides together. The fewer are tested, the smaller a "
        "difference can pass. 0 tests all.",
        headings.KEPT,
    )

    def family(self, totals: Floats) -> Mask:
        """The items to test and list. Their totals say nothing of the sides, so q stays valid."""
        if not 0 < self.test_commonest < len(totals):
            return np.ones(len(totals), bool)
        return totals >= np.partition(totals, -self.test_commonest)[-self.test_commonest]

    def applied(self, q: Floats, rows: Ints) -> tuple[Ints, ThresholdFacts, list[str]]:
        """Those of the rows that pass, how many do not, and notes that say so."""
        kept = rows if self.fdr == "any" else rows[q[rows] < float(self.fdr)]
        facts = ThresholdFacts(set_aside=len(rows) - len(kept), tested=int(np.isfinite(q).sum()))
        notes: list[str] = []
        if self.test_commonest:
            notes.append(f"Only the commonest {self.test_commonest:,} are taken, with any ties.")
        if self.fdr != "any":
            note = (
                f"Tested over {{units}}: {facts['set_aside']:,} of {len(rows):,} are left out, "
                f"since they could be chance (q ≥ {self.fdr})."
            )
            notes.append(UnitText(note))
        return kept, facts, notes


def with_interval(column: Column, estimate: Estimate, prefix: str = "") -> dict[Column, Any]:
    """A column of values, which charts draw with the two columns of their interval."""
    labels = (f"{column.label}: low", f"{column.label}: high") if prefix else ("Low", "High")
    about = f"end of the 95% interval of “{column.label}”. Blank if there is none."
    ends = {
        Column(
            prefix + end, label, f"The {end}er {about}", column.digits, shown_as=column.shown_as
        ): values
        for end, label, values in zip(("low", "high"), labels, estimate[1:], strict=True)
    }
    return {replace(column, low=f"{prefix}low", high=f"{prefix}high"): estimate.value} | ends


def probability(value: float, name: str = "q") -> str:
    """Such as q = 0.03, or q < 0.001."""
    if value < 0.001:
        return f"{name} < 0.001"
    return f"{name} = {value:.3f}" if value < 0.1 else f"{name} = {value:.2f}"


def verdict(value: float, name: str = "q") -> str:
    """A sentence on whether a difference could be chance."""
    if np.isnan(value):
        return "There is too little text to test that."
    said = "is unlikely to be" if value < LEVEL else "could be"
    return f"That {said} chance ({probability(value, name)})."


def interval_text(low: float, high: float, form: str) -> str:
    """The interval in brackets after a space, or nothing if there is none."""
    return f" (95% interval {low:{form}} to {high:{form}})" if np.isfinite(low + high) else ""


def with_intervals_last(
    table: dict[Column, Any], estimates: Mapping[str, tuple[Estimate, str]]
) -> dict[Column, Any]:
    """The table with the ends of some columns' intervals added, each under its prefix."""
    own: dict[Column, Any] = {}
    ends: dict[Column, Any] = {}
    for column, values in table.items():
        if column.name in estimates:
            column, *others = found = with_interval(column, *estimates[column.name])
            ends |= {end: found[end] for end in others}
        own[column] = values
    return own | ends
