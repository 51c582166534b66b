"""Labels and messages that name whatever is counted as one."""

from typing import Self

from explorer.corpus.parts.naming import unit_noun, unit_plural


def _filled(template: str, unit: str) -> str:
    nouns = {"unit": unit_noun(unit), "units": unit_plural(unit)}
    capitals = {name.title(): noun[0].upper() + noun[1:] for name, noun in nouns.items()}
    return template.format(**nouns, **capitals)


class UnitText(str):
    """Written with {unit}, {units}, {Unit} or {Units}. As it stands, it speaks of documents."""

    template: str

    def __new__(cls, template: str) -> Self:
        text = super().__new__(cls, _filled(template, ""))
        text.template = template
        return text

    def __getnewargs__(self) -> tuple[str]:
        return (self.template,)


def so_many(count: int, adjective: str = "") -> str:
    """For a `UnitText`: a number of units."""
    return " ".join(filter(None, (f"{count:,}", adjective, "{unit}" if count == 1 else "{units}")))


def worded(text: str, unit: str) -> str:
    """A `UnitText` for this unit. Any other text, such as the user's own, stays as it is."""
    return _filled(text.template, unit) if isinstance(text, UnitText) else text
