"""Storing the codes of concordance lines so that they outlive edits of the text.

A line is known by its document's key and by its text with some context. If that is no longer at
the stored offset, it is sought in the document.
"""

from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from explorer.algorithms.arrays import Ints, segment_of
from explorer.algorithms.strings import as_numpy, slices, strings
from explorer.corpus.index import Index, open_index
from explorer.corpus.line_codes import LineCodes
from explorer.corpus.query import Hits
from explorer.corpus.storage import map_table

_CONTEXT_TOKENS = 4
Columns = dict[str, pa.Array]


def anchored(index: Index, hits: Hits) -> Columns:
    documents = segment_of(index.token_bounds, hits.starts)
    first = np.maximum(hits.starts - _CONTEXT_TOKENS, index.token_bounds[documents])
    last = np.minimum(hits.ends + _CONTEXT_TOKENS, index.token_bounds[documents + 1])
    origin = index.starts_of(first)
    return {
        "key": index.metadata.keys.take(documents),
        "offset": pa.array(origin - index.text_bounds[documents]),
        "context": slices(index.text, origin, index.ends_of(last - 1)),
        "start": pa.array(index.starts_of(hits.starts) - origin),
        "end": pa.array(index.ends_of(hits.ends - 1) - origin),
    }


def _origin(index: Index, document: int, offset: int, context: bytes) -> int:
    """Where the context is in the corpus's text now, or -1 if it is gone or in doubt."""
    start, end = index.text_bounds[document : document + 2]
    if index.text[start + offset : min(start + offset + len(context), end)].tobytes() == context:
        return int(start + offset)
    text = index.text[start:end].tobytes()
    return int(start + text.find(context)) if text.count(context) == 1 else -1


def located(index: Index, stored: Columns) -> Ints:
    """Each stored line as a packed token range, or -1."""
    documents = index.key_finder.documents(stored["key"]).tolist()
    lines = zip(documents, stored["offset"].to_pylist(), stored["context"].to_pylist(), strict=True)
    origins = np.array(
        [-1 if d < 0 else _origin(index, d, at, c.encode()) for d, at, c in lines], int
    )
    starts, ends = (
        np.searchsorted(
            index.token_starts, (origins + as_numpy(stored[edge])).astype(index.token_starts.dtype)
        )
        for edge in ("start", "end")
    )
    return np.where(origins < 0, -1, Hits(starts, ends).packed())


@lru_cache(maxsize=4)
def line_codes(index_path: Path, path: Path) -> LineCodes:
    stored = map_table(path)
    ranges = located(open_index(index_path), stored)
    order = np.argsort(ranges)[np.count_nonzero(ranges < 0) :]
    return LineCodes(
        path.stem,
        ranges[order],
        stored["code"].take(order),
        as_numpy(stored["struck"])[order],
        len(ranges) - len(order),
    )


def recoded(index: Index, path: Path | None, hits: Hits, change: dict[str, Any]) -> Columns:
    """The stored lines after `change` sets the code or the strike of some hits."""
    codes, struck = (line_codes(index.path, path) if path else LineCodes()).of(hits)
    if "code" in change:
        codes = strings([change["code"].strip() or None] * len(struck))
    struck = np.full(len(struck), change["struck"]) if "struck" in change else struck
    new = anchored(index, hits) | {"code": codes, "struck": pa.array(struck)}
    parts = [{name: c.filter(struck | as_numpy(codes.is_valid())) for name, c in new.items()}]
    if path is not None:
        old = map_table(path)
        kept = ~np.isin(located(index, old), hits.packed())
        parts.append({name: column.filter(kept) for name, column in old.items()})
    return {name: pa.concat_arrays([part[name] for part in parts]) for name in new}
