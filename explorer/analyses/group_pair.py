"""Two groups compared directly, with a sentence for each thing that was measured."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from explorer.algorithms.arrays import Floats, Ints, segment_sums
from explorer.algorithms.inference import significance
from explorer.algorithms.inference.intervals import Estimate, Quantity, difference, log_ratio
from explorer.algorithms.inference.significance import Exposure
from explorer.algorithms.inference.sums import Sums
from explorer.algorithms.strings import as_numpy, strings
from explorer.analyses.base import SharedSettings
from explorer.analyses.columns import ITEM, PER_MILLION
from explorer.analyses.findings import IN_WORDS, Q, interval_text, verdict, with_interval
from explorer.analyses.results import Column, Table
from explorer.analyses.sampling import Sample
from explorer.corpus.groups import Groups
from explorer.parameters import Kind, Several, parameter

THE_REST, HALVES = "the rest", ("the later half", "the earlier half")
FEWEST_STEPS = 4  # for a scale to have halves
RATIO = Column("ratio", "Ratio", "The rate in A over that in B, a count of 0 taken as 0.5.", 2)
DIFFERENCE = Column("difference", "Difference", "The value in A less that in B.")


class Measure(NamedTuple):
    """What is estimated for each group, its column, and the factor by which it is shown."""

    quantity: Quantity
    column: Column
    factor: float = 1


class Pair(NamedTuple):
    """The two sides' names, and their units in a sample. A unit that is in both is in neither."""

    names: tuple[str, str]
    a: Ints
    b: Ints
    note: str = ""


def _halves(groups: Groups, sample: Sample) -> tuple[dict[str, Ints], str]:
    """The units of the later and the earlier groups of a scale, and a note on where they meet."""
    if (count := int(np.isfinite(groups.positions).sum())) < FEWEST_STEPS:
        return {}, ""
    running = segment_sums(sample.sizes, sample.bounds)[:count].cumsum()
    last = int(np.abs(running - running[-1] / 2)[:-1].argmin())
    middle, end = sample.bounds[[last + 1, count]]
    halves = dict(zip(HALVES, (np.arange(middle, end), np.arange(middle)), strict=True))
    return halves, f"The earlier half of the text ends with {groups.labels[last]}."


class GroupPair(SharedSettings):
    """Which two groups are compared."""

    compare: tuple[str, ...] = parameter(
        (),
        Several(Kind(), 2),
        "Compare",
        "Two groups to compare, or one to compare with the rest. By default the two largest or, "
        "of numbers and dates, “the later half” and “the earlier half”.",
    )

    def _names(self, groups: Groups, sample: Sample, halves: dict[str, Ints]) -> list[str]:
        if self.compare or halves:
            return list(self.compare or halves)
        sizes = segment_sums(sample.sizes, sample.bounds)
        usable = np.flatnonzero(as_numpy(groups.labels.is_valid()) & (sizes > 0))
        largest = usable[np.argsort(-sizes[usable], kind="stable")[:2]]
        return list(groups.labels.take(largest).to_pylist())

    def chosen(self, groups: Groups, sample: Sample) -> Pair:
        """A group that is not in scope has no units, and gets a note."""
        known, note = _halves(groups, sample)
        names, labels = self._names(groups, sample, known), groups.labels.to_pylist()
        note *= any(name in known for name in names)
        known |= {n: np.arange(*sample.bounds[labels.index(n) :][:2]) for n in names if n in labels}
        sides = [known.get(name, np.arange(0)) for name in names or [""]]
        a, identities = sides[0], sample.identities
        if len(sides) == 2:
            b = sides[1][~np.isin(identities[sides[1]], identities[a])]
            a = a[~np.isin(identities[a], identities[sides[1]])]
        else:
            b = np.unique(identities, return_index=True)[1]
            b = b[~np.isin(identities[b], identities[a])]
        if missing := [name for name in names if name not in known]:
            note = f"There is no group “{missing[0]}” in the scope to compare."
        first, second = [*(names or [""]), THE_REST][:2]
        return Pair((first, second), a, b, note)


def _of_rates(item: str, first: str, second: str, numbers: list[float]) -> str:
    a, b, times, low, high = numbers
    said = f"“{item}” occurs {a:,.1f} times per million words in {first} and {b:,.1f} in {second}"
    if not a or not b:
        return f"{said}."
    if times < 1:
        times, low, high, first = 1 / times, 1 / high, 1 / low, second
    form = ",.2f" if times < 10 else ",.0f"
    return f"{said}: {times:{form}} times as often in {first}{interval_text(low, high, form)}."


def _of_levels(measure: Measure, item: str, first: str, second: str, numbers: list[float]) -> str:
    a, b, more, low, high = numbers
    form, points = f"z,.{measure.column.digits}f", ""
    said = f"{item} is {a:{form}} in {first} and {b:{form}} in {second}"
    if measure.quantity == "share":
        said = f"“{item}” takes {a:.1%} of {first} and {b:.1%} of {second}"
        form, points, more, low, high = "z.1f", " points", 100 * more, 100 * low, 100 * high
    if more < 0:
        more, low, high, first = -more, -high, -low, second
    return f"{said}: {more:{form}}{points} more in {first}{interval_text(low, high, form)}."


def _sentence(measure: Measure, names: tuple[str, ...], numbers: list[float], chance: str) -> str:
    (item, first, second), (a, b) = names, numbers[:2]
    if np.isnan(a + b):
        return f"There is too little text in {first if np.isnan(a) else second} to compare."
    if measure.quantity != "rate":
        return f"{_of_levels(measure, item, first, second, numbers)} {chance}"
    if not a and not b:
        return f"“{item}” is in neither {first} nor {second}."
    return f"{_of_rates(item, first, second, numbers)} {chance}"


def comparison_table(
    measures: list[Measure],
    items: list[str],
    pair: Pair,
    sample: Sample,
    sides: list[list[Sums]],
    column: Column,
) -> Table:
    """A row for each item, from its measure and the sums of its two sides."""
    exposure = Exposure.of(sample.sizes[pair.a], sample.sizes[pair.b])
    numbers, p = np.full((5, len(items)), np.nan), np.full(len(items), np.nan)
    for row, (measure, (a, b)) in enumerate(zip(measures, sides, strict=True)):
        numbers[:2, row] = a.value * measure.factor, b.value * measure.factor
        if measure.quantity != "rate":
            numbers[2:, row] = np.ravel(difference(measure.quantity, a, b))
            p[row] = significance.t_test(a, b)
        elif a.size and b.size and a.total + b.total:
            numbers[2:, row] = np.exp2(np.ravel(log_ratio(a, b)))
            p[row] = significance.rate_test(a, b, exposure) if a.units + b.units > 2 else np.nan
    numbers[3:, np.isnan(p)] = np.nan
    q: Floats = significance.q_values(p)
    name = "q" if len(items) > 1 else "p"
    sentences = (
        _sentence(measure, (item, *pair.names), own, verdict(chance, name))
        for measure, item, own, chance in zip(measures, items, numbers.T.tolist(), q, strict=True)
    )
    value = replace(column, link=False)
    effect = RATIO if column.name == PER_MILLION.name else replace(DIFFERENCE, digits=value.digits)
    return Table(
        {
            ITEM: strings(items),
            Column("a", "A"): strings([pair.names[0]] * len(items)),
            Column("b", "B"): strings([pair.names[1]] * len(items)),
            value.called("in_a", "In A"): numbers[0],
            value.called("in_b", "In B"): numbers[1],
            **with_interval(effect, Estimate(*numbers[2:])),
            Q: q,
            IN_WORDS: strings(sentences),
        }
    )
