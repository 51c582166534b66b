"""Parts under the names that an XML or a vertical file gives its structures."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from explorer.corpus.parts.stored import ASIDE, Part
from explorer.errors import listing
from explorer.formats.contents import Contents
from explorer.formats.limits import MOST_KINDS, check_extent


def own_kind(name: str) -> str:
    """A dot would start an attribute's name, and a file's own <aside> is text that counts."""
    kind = name.replace(".", "_")
    return f"{kind}_" if kind == ASIDE else kind


def with_own_parts(contents: Contents, parts: Sequence[Sequence[Part]]) -> Contents:
    """Give the contents their parts, of the kinds that hold the most text if there are too many."""
    sizes: Counter[str] = Counter()
    rows: Counter[str] = Counter()
    names: dict[str, Counter[str]] = defaultdict(Counter)
    for kind, start, end, attributes in (part for own in parts for part in own):
        sizes[kind] += end - start
        rows[kind] += 1
        if attributes:
            names[kind].update(attributes.keys())
    for kind, own in names.items():
        check_extent(rows[kind], len(own), own.total())
    ranked = [kind for kind, _ in sizes.most_common() if kind != ASIDE]
    if dropped := set(ranked[MOST_KINDS:]):
        parts = [[part for part in own if part.kind not in dropped] for own in parts]
        contents.notes.append(
            f"Only the {MOST_KINDS} structures with the most text are parts. "
            f"These are not: {listing(sorted(dropped))}."
        )
    contents.parts = list(parts) if sizes else None
    return contents
