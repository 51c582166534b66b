"""The metadata of several segments as one table, and one segment's taken out again."""

from collections.abc import Sequence
from dataclasses import replace

import pyarrow as pa

from explorer.algorithms.strings import strings
from explorer.corpus.documents import Metadata, Origins, SourceColumn, made_distinct
from explorer.corpus.fields import Field, unused_name
from explorer.corpus.options import PrepareOptions
from explorer.formats.collector import as_written, typed_field
from explorer.formats.contents import Cell
from explorer.formats.field_types import Typed


def _spelled(metadata: Metadata, role: str) -> list[Cell]:
    return list(metadata.written.get(role, metadata.fields[role]).to_pylist())


def _roles(metadata: Metadata) -> dict[str, str]:
    """By their names in any case, without the field that was made of the sources."""
    segments = metadata.segments
    own = {c.role.casefold() for s in segments for c in s.layout if c.role != s.source_field}
    return {role.casefold(): role for role in metadata.fields if role.casefold() in own}


def segment_of(metadata: Metadata, number: int, options: PrepareOptions) -> Metadata:
    """As it would be alone: with its own columns, typed by its own cells."""
    if len(metadata.segments) == 1:
        return metadata
    segment, rows = metadata.segments[number], metadata.rows_of(number)
    own, roles = slice(rows.start, rows.stop), _roles(metadata)
    origins = Origins(*(column[own] for column in metadata.origins))
    fields, written = {}, {}
    for role in (column.role for column in segment.layout if column.role != "text"):
        if role == segment.source_field:
            fields[role] = origins.sources
        elif role == "id":
            written[role] = metadata.written.get(role, metadata.ids)[own]
        else:
            cells = _spelled(metadata, roles[role.casefold()])[own]
            fields[role] = typed_field(role, cells, options).values
            if (exact := as_written(cells, fields[role])) is not None:
                written[role] = exact
    return Metadata(metadata.ids[own], origins, fields, written, segment.layout, (segment,))


def _column(
    name: str, roles: list[str | None], parts: Sequence[Metadata], options: PrepareOptions
) -> tuple[Typed, pa.Array | None]:
    """The values and their spellings. Where the parts disagree on the type, it is found anew."""
    pairs = list(zip(roles, parts, strict=True))
    types = {part.fields[role].type for role, part in pairs if role}
    is_respelled = any(role in part.written for role, part in pairs)
    if len(types) == 1 and not is_respelled:
        (kind,) = types
        each = [part.fields[r] if r else pa.nulls(len(part.ids), kind) for r, part in pairs]
        return Typed(pa.concat_arrays(each)), None
    cells = [c for r, part in pairs for c in (_spelled(part, r) if r else [None] * len(part.ids))]
    typed, first = typed_field(name, cells, options), next(p.fields[r] for r, p in pairs if r)
    kind, later = Field(name, first, "").kind, [p.fields[r] for r, p in pairs if r][1:]
    if kind != "text" and any(Field(name, values, "").kind == "text" for values in later):
        # A few odd cells in a later file must not cost the field its type, and its ranges.
        forced = typed_field(name, cells, options.but(field_type=(f"{name}={kind}",)))
        lost = forced.values.null_count - typed.values.null_count
        if 3 * lost <= sum(len(values) - values.null_count for values in later):
            typed = forced
    return typed, as_written(cells, typed.values)


def merged(parts: Sequence[Metadata], options: PrepareOptions) -> Metadata:
    """Columns of one name are one field, and the field `source` tells the segments apart."""
    if len(parts) == 1:
        return parts[0]
    roles = list(map(_roles, parts))
    layout: dict[str, SourceColumn] = {}
    for part, own in zip(parts, roles, strict=True):
        for column in part.layout:
            if column.role in ("id", "text", *own.values()):
                layout.setdefault(column.role.casefold(), column)
    fields, written, notes = {}, {}, list[str]()
    for key, name in ((key, column.role) for key, column in layout.items()):
        if name == "id":
            each = [part.written.get(name, part.ids) for part in parts]
            is_mixed = len({values.type for values in each}) > 1
            written[name] = pa.concat_arrays(
                [values.cast(pa.large_string()) if is_mixed else values for values in each]
            )
        elif name != "text":
            (fields[name], note), exact = _column(
                name, [own.get(key) for own in roles], parts, options
            )
            notes += [f"With the added files, the column “{name}” {note}"] if note else []
            written |= {} if exact is None else {name: exact}
    origins = Origins(*map(pa.concat_arrays, zip(*(part.origins for part in parts), strict=True)))
    source = unused_name("source", {*layout})
    *earlier, last = (segment for part in parts for segment in part.segments)
    ids = pa.concat_arrays([part.ids for part in parts])
    return Metadata(
        ids if len(ids.unique()) == len(ids) else strings(made_distinct(ids.to_pylist())),
        origins,
        fields | {source: origins.sources},
        written,
        (*layout.values(), SourceColumn(source, source)),
        (*earlier, replace(last, notes=tuple(dict.fromkeys((*last.notes, *notes))))),
    )
