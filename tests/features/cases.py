"""What the contract test needs to know of an analysis. Each feature's tests hold their `CASES`."""

from collections.abc import Callable
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path


@dataclass(frozen=True)
class Case:
    """The `parameters` differ from the defaults, and might trip a shell or an option parser.

    `without_words` and `when_empty` are the outcomes on four documents of punctuation and on none:
    the lengths of the tables that have rows, or a piece of the refusal.
    """

    parameters: dict
    without_words: dict | str = field(default_factory=dict)
    when_empty: dict | str = field(default_factory=dict)
    with_one_document: str = ""  # a piece of the refusal, if it is refused
    fixtures: tuple[str, ...] = ()
    prepare: Callable = lambda corpus, folder, **parts: corpus  # `where` or `per`, if it has parts


def every_case():
    cases, here = {}, Path(__file__).parent
    for path in sorted(here.glob("*/*.py")):
        if "\nCASES = " in path.read_text(encoding="utf-8"):
            cases |= import_module(f"tests.features.{path.parent.name}.{path.stem}").CASES
    return cases
