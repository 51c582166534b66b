"""Reading what format 1 stored, for the migration.

A key there was a text of three parts, which were tried in turn. Any but the second may be empty:

1. for a text that repeats, a hash of it with the other cells of its row;
2. a hash of the text and the document's id, and which occurrence of those it is;
3. the id, if the document has one of its own that no other has.
"""

import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.algorithms.arrays import Ints
from explorer.algorithms.strings import Strings, as_numpy, places_in, strings
from explorer.corpus.documents import Metadata, Origins, Segment
from explorer.corpus.keys import text_hash
from explorer.corpus.storage import map_array, map_table
from explorer.corpus.texts import SEPARATOR, read_layout
from explorer.files import read_json

_SHARD_FILE = re.compile(r"(\d+)-(\d+)-(tags|all|chunks)\.arrow")


def has_work(folder: Path) -> bool:
    """Whether the corpus has any file in the work folder that format 1 used."""
    return any((folder / "work").glob("*.*"))


def key_parts(keys: Strings) -> list[Strings]:
    """Keys of format 1 split at their tabs, as three arrays with one part in each."""
    split = pc.split_pattern(keys, "\t", max_splits=2)
    return [pc.list_element(split, level) for level in range(3)]


def rows_of(stored: Strings, own: Strings) -> Ints:
    """For each stored key, which may repeat, its row among an index's keys or -1."""
    distinct = stored.unique()
    rows, is_taken = np.full(len(distinct), -1), np.zeros(len(own), bool)
    for ours, theirs in zip(key_parts(own), key_parts(distinct), strict=True):
        candidates = np.flatnonzero((rows < 0) & (as_numpy(pc.binary_length(theirs)) > 0))
        found = places_in(ours, theirs.take(candidates))
        new = np.flatnonzero((found >= 0) & ~is_taken)
        rows[candidates[found[new]]], is_taken[new] = new, True
    return rows[places_in(stored, distinct)]


def text_hashes(index: Path) -> Ints:
    """The 64-bit hash of each document's text, computed from the index's text file."""
    bounds = map_array(index / "text-bounds.bin", "<i8")
    text = map_array(index / "text.bin", "u1", bounds[-1])
    texts = (text[a : b - len(SEPARATOR)].tobytes() for a, b in pairwise(bounds.tolist()))
    return np.fromiter(map(text_hash, texts), np.uint64, len(bounds) - 1)


def read_index(index: Path, sources: tuple[str, ...]) -> tuple[Metadata, Strings]:
    """Its metadata, as far as format 1 recorded where documents came from, and its keys."""
    about, documents = read_json(index / "index.json"), map_table(index / "documents.arrow")
    fields, written = map_table(index / "fields.arrow"), map_table(index / "written.arrow")
    ids = documents["id"]
    layout = read_layout(about["layout"])
    hashes = pa.array(text_hashes(index))
    made = [name for name in fields if re.fullmatch(r"source( \(\d+\))?", name)][-1:]
    source_field = made[0] if made and len(sources) > 1 else ""
    label = Path(sources[0]).name if sources else index.parent.stem
    labels = (
        fields[source_field].cast(pa.large_string())
        if source_field
        else strings([label] * len(ids))
    )
    is_split = about["options"].get("split", "none") != "none"
    third = key_parts(documents["key"])[2]
    names = pc.if_else(pc.equal(third, ""), None, third)
    if "id" in written and not is_split:
        names = pc.utf8_trim_whitespace(written["id"].cast(pa.large_string()))
    # An id is a path, or a row's number after its path or alone, and then perhaps a part's number.
    paths = pc.replace_substring_regex(ids, r"(^|:)\d+(#\d+)?( \(\d+\))?$|#\d+$", "")
    files = labels if "id" in written else pc.if_else(pc.equal(paths, ""), labels, paths)
    origins = Origins(labels, files, names, hashes, hashes, pa.nulls(len(ids), pa.large_string()))
    notes = tuple(map(str, about["notes"]))
    # Format 1 recorded this only in its notes, whose wording can no longer change.
    has_skipped = any("Skipped " in note for note in notes)
    segment = Segment(len(ids), layout, notes, source_field, has_skipped)
    return Metadata(ids, origins, fields, written, layout, (segment,)), documents["key"]


def shard_files(folder: Path) -> Iterator[tuple[int, int, str, Path]]:
    """A model's or a grammar's files, each with its range of tokens and its kind."""
    for path in sorted(folder.glob("*.arrow")):
        if parts := _SHARD_FILE.fullmatch(path.name):
            yield int(parts[1]), int(parts[2]), parts[3], path
