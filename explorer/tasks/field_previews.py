"""What an edit of the fields would give, for its dialog to show before it is made."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pyarrow as pa

from explorer.algorithms.strings import as_numpy
from explorer.analyses.base import Context
from explorer.corpus.groups import group_documents
from explorer.corpus.scope_masks import numbers_of
from explorer.formats.columns import cell_text
from explorer.formats.table_files import flat
from explorer.project import field_edits
from explorer.project.field_rules import as_ranges, made_by, piece_names
from explorer.project.name_pieces import Shape
from explorer.project.snapshots import CorpusRef, snapshot
from explorer.tasks.base import Task

_SHOWN_ROWS = 50
_BINS = 4

Rows = list[list[str]]


def _rows(columns: list[pa.Array], rows: np.ndarray) -> Rows:
    cells = (column.take(rows[:_SHOWN_ROWS]).to_pylist() for column in columns)
    return [[cell_text(flat(cell)) for cell in row] for row in zip(*cells, strict=True)]


def _round_edges(values: np.ndarray, kind: str) -> list[str]:
    """Near the quartiles, and as round as they can be while they stay apart."""
    cuts = np.quantile(values, np.arange(1, _BINS) / _BINS, method="higher")
    if kind == "date":
        days = np.append(values.min(), cuts).astype(np.int64).astype("datetime64[D]")
        units = (np.unique(days.astype(f"datetime64[{unit}]")) for unit in "YMD")
        starts = max(units, key=len)
        return list(map(str, starts[1:] if len(starts) > 1 else starts))
    step = 10 ** np.floor(np.log10(max(np.ptp(values) / _BINS, 1e-9)))
    step = max(step, 1) if (values % 1 == 0).all() else step
    edges = np.unique(np.round(cuts / step) * step)
    return [
        f"{edge:.12g}"
        for edge in (edges[edges > values.min()] if edges[-1] > values.min() else edges)
    ]


def preview_bins(
    ref: CorpusRef, name: str, given: tuple[str, ...] | None
) -> tuple[list[str], Rows]:
    """The edges, which are suggested if none are given, and each bin's documents."""
    corpus = snapshot(ref.per(snapshot(ref.per("")).own_field(name).unit))
    field, edges = as_ranges(corpus.field(name)), list(given or ())
    if given is None and len(values := numbers_of(field, field.pairs()[1])):
        edges = _round_edges(values, field.kind)
    made = field_edits.bins_rule(ref, name, edges, "")[1]
    groups = group_documents(made, np.flatnonzero(corpus.included()))
    counts = dict(zip(groups.labels.to_pylist(), np.diff(groups.bounds).tolist(), strict=True))
    labels = [*made.order, *([None] if None in counts else [])]
    return edges, [[label or "(no value)", f"{counts.get(label, 0):,}"] for label in labels]


@dataclass(frozen=True)
class PreviewJoin(Task):
    """Returns the plan, without its table, and the table's first rows."""

    is_quick = False

    ref: CorpusRef
    path: Path
    field: str = ""
    column: str = ""

    def run(self, context: Context) -> tuple[field_edits.JoinPlan, Rows]:
        plan = field_edits.plan_join(self.ref, self.path, self.field, self.column)
        return replace(plan, table={}), _rows(
            list(plan.table.values()), np.arange(len(plan.table["on"]))
        )


@dataclass(frozen=True)
class PiecesPreview:
    """`rows` have a name and then its `fields`; those that give nothing come first."""

    shape: Shape
    fields: tuple[str, ...]
    rows: Rows
    names: int
    unmatched: int


def preview_pieces(ref: CorpusRef, pieces: tuple[str, ...]) -> PiecesPreview:
    """The fields that parts of file names would give, with unmatched names first."""
    index, rule = ref.open(), field_edits.pieces_rule(ref, pieces)
    names = piece_names(index, rule.field)
    firsts = np.unique(as_numpy(names.dictionary_encode().indices), return_index=True)[1]
    columns = [field.values for field in made_by(index, rule, None)] if rule.made else []
    is_blank = (
        np.array([as_numpy(column.is_null())[firsts] for column in columns]).all(axis=0)
        if columns
        else np.zeros(len(firsts), bool)
    )
    rows = _rows([names, *columns], firsts[np.argsort(~is_blank, kind="stable")])
    shape = field_edits.name_shape(ref)[1]
    return PiecesPreview(shape, rule.made, rows, len(firsts), int(is_blank.sum()))
