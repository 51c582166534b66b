"""Defining and deleting the user's own kinds of part."""

from explorer.corpus.corpus import SPEAKER
from explorer.corpus.parts.kinds import kind_named, units_of
from explorer.corpus.parts.rules import PartRule
from explorer.errors import ExplorerError, listing
from explorer.project.catalogue import checked_name
from explorer.project.snapshots import CorpusRef, snapshot


def count_parts(ref: CorpusRef, name: str, rule: PartRule) -> int:
    """How many parts a rule would make; a faulty one is refused."""
    index = snapshot(ref.per("")).index
    return units_of(index.with_rules({**index.part_rules, name: rule}), name).count


def define_parts(ref: CorpusRef, name: str, rule: PartRule) -> int:
    """A rule of the same name is replaced. Returns the number of parts."""
    name = checked_name(name, "kind of part")
    if not name.isidentifier():
        raise ExplorerError("The name of a kind of part has only letters, digits and _.")
    corpus = snapshot(ref.per(""))
    taken = ["id", "s", "text", "document", SPEAKER, *corpus.every_field, *corpus.kept_runs]
    is_kind = kind_named(corpus.index, name) and name not in corpus.index.part_rules
    if is_kind or name.casefold() in map(str.casefold, taken):
        raise ExplorerError(f"“{name}” is the name of other parts, or of a field. Choose another.")
    count = count_parts(ref, name, rule)
    with ref.files.editing(f"Defined the parts “{name}”") as catalogue:
        catalogue.parts[name] = rule
    return count


def delete_parts(ref: CorpusRef, name: str) -> None:
    """The fields and runs that were made on them must go first."""
    with ref.files.editing(f"Deleted the parts “{name}”") as catalogue:
        if name not in catalogue.parts:
            raise ExplorerError(f"“{name}” is not a kind of part that you defined.")
        fields = [own for own, unit in catalogue.field_units.items() if unit == name]
        runs = [own for own, run in catalogue.runs.items() if run.unit == name]
        if fields or runs:
            raise ExplorerError(f"Delete {listing([*fields, *runs])} first, made on “{name}”.")
        del catalogue.parts[name]
        catalogue.excluded_parts.pop(name, None)
