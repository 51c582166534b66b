"""Two groups compared directly, with a sentence for each thing that was measured."""

from dataclasses import dataclass, replace
from functools import cached_property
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
from explorer.analyses.sampling import Sample, middle_of, place_text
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


@dataclass(frozen=True)
class Pair:
    """The two sides' names, their units in a sample, and the sizes of what is compared.

    A unit that is in both is in neither.
    """

    names: tuple[str, str]
    members: list[Ints]
    sizes: list[Floats | Ints]
    note: str = ""

    def in_stretches(self, sizes: list[Floats | Ints]) -> "Pair":
        """The same sides, in stretches of these sizes."""
        return replace(self, sizes=sizes)

    @cached_property
    def exposure(self) -> Exposure:
        """What the test on holders expects of the sides."""
        return Exposure.of(*self.sizes)

    @property
    def is_cut(self) -> bool:
        """Whether either side is in stretches."""
        return list(map(len, self.sizes)) != list(map(len, self.members))


def _halves(groups: Groups, sample: Sample) -> tuple[dict[str, Ints], str]:
    """The later and the earlier units of a scale, and a note on where they meet."""
    placed = np.flatnonzero(np.isfinite(sample.places))
    if len(np.unique(places := sample.places[placed])) < FEWEST_STEPS:
        return {}, ""
    middle = middle_of(places, sample.sizes[placed])
    halves: dict[str, Ints] = dict(
        zip(HALVES, (placed[places > middle], placed[places <= middle]), strict=True)
    )
    return halves, f"The earlier half ends with {place_text(middle, is_date=bool(groups.period))}."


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
        return Pair((first, second), [a, b], [sample.sizes[a], sample.sizes[b]], note)


def _of_rates(item: str, first: str, second: str, numbers: list[float], per: Column) -> str:
    a, b, times, low, high = numbers
    is_usual = per.name == PER_MILLION.name
    unit, form = ("per million words", ",.1f") if is_usual else (per.label.lower(), ",.2f")
    said = f"“{item}” occurs {a:{form}} times {unit} in {first} and {b:{form}} in {second}"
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
        said = f"The share of “{item}” is {a:.1%} in {first} and {b:.1%} in {second}"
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
    return f"{_of_rates(item, first, second, numbers, measure.column)} {chance}"


def compared(measure: Measure, amounts: list[Floats | Ints], pair: Pair) -> list[float]:
    """Both sides' values, their ratio or difference with its interval, and the p."""
    a, b = (Sums.of(*side) for side in zip(amounts, pair.sizes, strict=True))
    effect, p = np.full(3, np.nan), np.array(np.nan)
    if measure.quantity != "rate":
        effect, p = np.ravel(difference(measure.quantity, a, b)), significance.t_test(a, b)
    elif a.size and b.size and a.total + b.total:
        effect = np.exp2(np.ravel(log_ratio(a, b)))
        if a.units + b.units > 2:
            p = significance.rate_test(
                a, b, pair.exposure, significance.ranked(amounts, pair.sizes, pair.exposure)
            )
    return [float(a.value * measure.factor), float(b.value * measure.factor), *effect, float(p)]


def _chance(measure: Measure, numbers: list[float], q: float, pair: Pair, items: int) -> str:
    said, (low, high) = verdict(q, "q" if items > 1 else "p"), numbers[3:]
    if q >= significance.LEVEL and not low <= (measure.quantity == "rate") <= high:
        causes = "the number of things compared, and " * (items > 1)
        said += f" Unlike the interval, the test allows for {causes}how few texts may carry it."
    elif measure.quantity == "rate" and items == 1 and q > 0.995:
        said += " It is that high because it allows for trying several kinds of test."
    return said + " That speaks of these texts only." * (pair.is_cut and not np.isnan(q))


def comparison_table(
    measures: list[Measure], items: list[str], pair: Pair, found: list[list[float]], column: Column
) -> Table:
    """A row for each item, from what `compared` gave for it."""
    numbers, (p,) = np.vsplit(np.reshape(found, (len(items), 6)).T.astype(np.float64), [5])
    numbers[3:, np.isnan(p)] = np.nan
    q: Floats = significance.q_values(p)
    sentences = (
        _sentence(
            measure, (item, *pair.names), own, _chance(measure, own, chance, pair, len(items))
        )
        for measure, item, own, chance in zip(measures, items, numbers.T.tolist(), q, strict=True)
    )
    value = replace(column, link=False)
    is_rate = column.name == PER_MILLION.name or any(m.quantity == "rate" for m in measures)
    effect = RATIO if is_rate else DIFFERENCE.as_difference(value)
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
