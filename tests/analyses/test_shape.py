"""Analyses are flat: what they share is a value that they hold."""

import pickle
import pkgutil
from dataclasses import FrozenInstanceError
from importlib import import_module

import pytest

import explorer
from explorer.analyses.base import Analysis
from explorer.errors import ExplorerError
from explorer.parameters import Declared, Whole, group, parameter

MOST_ANCESTORS = 3


def descendants(base):
    return {each for child in base.__subclasses__() for each in (child, *descendants(child))}


def is_ours(cls):
    return cls.__module__.startswith("explorer.")


def test_no_analysis_or_value_that_it_holds_has_more_than_three_ancestors():
    for module in pkgutil.walk_packages(explorer.__path__, "explorer."):
        if module.name.split(".")[1] in ("analyses", "features"):
            import_module(module.name)
    analyses = {each for each in descendants(Analysis) if is_ours(each) and "name" in vars(each)}
    held = {type(value) for each in analyses for value in each().held()}
    assert len(analyses) > 50
    assert len(held) > 20
    lines = {each.__name__: [*filter(is_ours, each.__mro__[1:])] for each in analyses | held}
    assert {name: line for name, line in lines.items() if len(line) > MOST_ANCESTORS} == {}


class Span(Declared):
    low: int = parameter(1, Whole(1, 9), "Low", "")
    high: int = parameter(5, Whole(1, 9), "High", "")

    def __post_init__(self):
        if self.low > self.high:
            raise ExplorerError("The span runs backwards.")


class Ruler(Declared):
    span: Span = group(Span, high=7)
    step: int = parameter(1, Whole(), "Step", "")


class Chart(Declared):
    width: int = parameter(3, Whole(), "Width", "")
    ruler: Ruler = group(Ruler)
    low: int = parameter(0, Whole(0, 9), "From", "")


def test_groups_are_flat_from_outside():
    assert list(Chart.parameters()) == ["width", "low", "high", "step"]
    chart = Chart(high=8)
    assert chart.plain() == {"high": 8}
    assert chart.identity() == {"width": 3, "low": 0, "high": 8, "step": 1}
    assert Ruler.like(chart, low=2) == Ruler(low=2, high=8)
    with pytest.raises(ExplorerError, match="no parameter “ruler”"):
        Chart(ruler=Ruler())


def test_a_group_has_its_holders_values_and_defaults():
    assert (Span().high, Chart().ruler.span.high) == (5, 7)
    assert Chart().but(high="4").ruler.span.high == 4
    assert pickle.loads(pickle.dumps(Chart(low=2))).ruler.span == Span(low=2, high=7)
    with pytest.raises(FrozenInstanceError):
        Chart().ruler.step = 2


def test_a_holder_may_declare_a_groups_parameter_again():
    assert Chart.parameters()["low"].label == "From"
    assert Chart(low=0).ruler.span.low == 0


def test_a_group_checks_its_values_together():
    with pytest.raises(ExplorerError, match="backwards"):
        Chart(low=8)


def test_a_group_cannot_hide_a_parameter():
    with pytest.raises(TypeError, match="named step"):

        class Clash(Declared):
            step: Ruler = group(Ruler)
