"""A typed column of metadata, with a value, several or none for each document."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.algorithms.arrays import Ints
from explorer.algorithms.strings import as_numpy

FieldKind = Literal["text", "number", "date"]
QUESTION = "question"  # the field that says which question a survey's answer is to


@dataclass(frozen=True)
class Field:
    """`version` changes whenever the values do; the cache relies on it.

    The user gave the values of a field `made_by_user`, and a rule of theirs those of a `derived`
    one. `order` lists text values that have an order of their own, as bins do. A `label` says
    what the field holds, as a survey question's wording does.
    """

    name: str
    values: pa.Array = field(compare=False)
    version: str
    made_by_user: bool = False
    is_derived: bool = False
    is_edited: bool = False  # a field of the source, with the user's changes
    order: tuple[str, ...] = ()
    label: str = ""
    unit: str = ""  # what has the values, if not the documents

    @property
    def is_multiple(self) -> bool:
        """Whether each document has a list of values rather than one."""
        return bool(pa.types.is_list(self.values.type))

    @property
    def kind(self) -> FieldKind:
        """Whether the values, or the items of their lists, are dates, numbers or text."""
        each = self.values.type.value_type if self.is_multiple else self.values.type
        if pa.types.is_date(each):
            return "date"
        return "number" if pa.types.is_integer(each) or pa.types.is_floating(each) else "text"

    def pairs(self) -> tuple[Ints, pa.Array]:
        """Each value that is present, with its document."""
        documents, values = np.arange(len(self.values)), self.values
        if self.is_multiple:
            documents, values = as_numpy(pc.list_parent_indices(values)), values.flatten()
        present = values.is_valid()
        return documents[as_numpy(present)], values.filter(present)


def titled(name: str, label: str) -> str:
    """A field's name followed by its label, if it has one."""
    return f"{name} · {label}" if label else name


def unused_name(name: str, taken: set[str]) -> str:
    """The name, numbered if it is taken in any case. It is then added to `taken`."""
    candidate, number = name, 1
    while candidate.casefold() in taken:
        number += 1
        candidate = f"{name} ({number})"
    taken.add(candidate.casefold())
    return candidate
