"""What models have added to a corpus, stored by each text's hash and by offsets in it.

So it serves any index that holds the same text. A file has a row for each token of some runs of
tokens, and appears whole or not at all.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from filelock import FileLock, Timeout

from explorer.algorithms.arrays import Ints, bounds_of, positions_in, segment_of
from explorer.algorithms.strings import as_numpy
from explorer.annotation.passages import Passage, Shard
from explorer.annotation.reprojection import reprojected
from explorer.checksums import checksum
from explorer.corpus.folder import ReadOnly
from explorer.corpus.index import Index
from explorer.corpus.layers import KINDS, MODEL_LAYERS, Added, Patch
from explorer.corpus.storage import DAMAGE, Columns, packed, read_packed
from explorer.errors import Damaged, ExplorerError
from explorer.files import discard, is_writable, read_json, unique_name, write_file, write_json
from explorer.project.library import copies_folder

FOLDER_NAME = re.compile(r"[0-9a-f]{12,16}")


def annotation_folder(corpus: Path) -> Path:
    """The folder inside a corpus for what models and chunk grammars have added."""
    return corpus / "annotation"


class Runs(NamedTuple):
    """Each run of tokens: its text's hash, its document's key, its bytes and its tokens' number."""

    texts: Ints
    keys: Ints
    starts: Ints
    ends: Ints
    sizes: Ints

    @classmethod
    def of(cls, about: Any) -> "Runs":
        """Rebuild the runs from the lists that `plain` gave."""
        texts, *others = (about[name] for name in cls._fields)
        return cls(np.array(texts, np.uint64), *(np.array(each, np.int64) for each in others))

    def plain(self) -> dict[str, list[int]]:
        """The arrays as lists of integers by name, ready for JSON."""
        return {name: values.tolist() for name, values in self._asdict().items()}

    def token_rows(self, runs: Ints) -> Ints:
        """The rows of these runs' tokens, among the tokens of all the runs."""
        bounds = bounds_of(self.sizes)
        return positions_in(bounds[runs], bounds[runs + 1])


@contextmanager
def sole_writer(corpus: Path, kind: str) -> Iterator[Path]:
    """Lock one kind of annotation and yield the folder; refused if busy or read-only."""
    if corpus.parent == copies_folder() or not is_writable(corpus):
        raise ReadOnly(corpus)
    (folder := annotation_folder(corpus)).mkdir(exist_ok=True)
    try:
        lock = FileLock(folder / f".{kind}.lock").acquire(timeout=2)
    except Timeout:
        raise ExplorerError(
            "This corpus is being annotated already. Wait for that to end."
        ) from None
    with lock:
        yield folder


def pointer(folder: Path, kind: str) -> dict[str, str]:
    """Which model or grammar is in use, and the name of its folder. It is stored twice."""
    for path in (folder / f"{kind}.json", folder / f"{kind}.copy.json"):
        try:
            about = {name: str(value) for name, value in dict(read_json(path)).items()}
        except DAMAGE:
            continue
        if FOLDER_NAME.fullmatch(about.get("folder", "")):
            return about
    return {}


def point_to(folder: Path, kind: str, about: dict[str, str] | None) -> None:
    """An earlier model's work is kept for going back to it. A grammar's is soon made again."""
    before = pointer(folder, kind).get("folder")
    for path in (folder / f"{kind}.copy.json", folder / f"{kind}.json"):
        write_json(path, about) if about else discard(path)
    if kind == "chunks" and before not in (None, (about or {}).get("folder")):
        discard(folder / str(before))


def patch_files(folder: Path, kind: str) -> list[Path]:
    """The annotation files of the model or grammar in use, sorted by name."""
    name = pointer(folder, kind).get("folder")
    return sorted((folder / name).glob("*.arrow")) if name else []


def _narrow(values: Ints) -> pa.Array:
    return pa.array(values.astype(np.min_scalar_type(-int(values.max(initial=0)) - 1)))


def _tokenizer_of(index: Index) -> list[str]:
    return [index.tokenizer.name, index.tokenizer.pattern]


def write_patch(
    folder: Path, index: Index, shard: Shard, kind: str, layers: dict[str, pa.DictionaryArray]
) -> None:
    """Store the layers of a shard's tokens in a new file, placed by text hash and offset."""
    documents = segment_of(index.token_bounds, shard.starts)
    origins, text_ends = index.text_ranges(documents)
    is_last = shard.ends == index.token_bounds[documents + 1]
    runs = Runs(
        index.text_hashes[documents],
        index.keys[documents],
        np.where(
            shard.starts == index.token_bounds[documents], origins, index.starts_of(shard.starts)
        )
        - origins,
        np.where(is_last, text_ends, index.starts_of(shard.ends - is_last)) - origins,
        shard.ends - shard.starts,
    )
    positions = shard.positions
    starts = index.starts_of(positions)
    columns = {
        "start": _narrow(starts - np.repeat(origins, runs.sizes)),
        "length": _narrow(index.ends_of(positions) - starts),
        "number": _narrow(Passage.of(index, shard).numbers),
    }
    for name, layer in layers.items():
        columns[name] = pa.DictionaryArray.from_arrays(
            _narrow(as_numpy(layer.indices)), layer.dictionary
        )
    store_patch(folder, columns, {"kind": kind, "tokenizer": _tokenizer_of(index)} | runs.plain())


def store_patch(folder: Path, columns: Columns, about: Any) -> None:
    """Write annotation columns and their description to a new file with a random name."""
    folder.mkdir(parents=True, exist_ok=True)
    write_file(folder / f"{unique_name()}.arrow", packed(columns, about))


def read_patch(path: Path) -> tuple[Columns, Runs, Any]:
    """An annotation file's columns, runs of tokens and description; may raise Damaged."""
    try:
        return checked_patch(*read_packed(path))
    except DAMAGE:
        raise Damaged(f"{path} is damaged. Annotate again, to make up for it.") from None


def checked_patch(columns: Columns, about: Any) -> tuple[Columns, Runs, Any]:
    """The columns, runs of tokens and description; raises ValueError if they do not agree."""
    runs, layers = Runs.of(about), [columns[name] for name in MODEL_LAYERS if name in columns]
    is_whole = {len(each) for each in runs} == {len(runs.sizes)} and bool((runs.sizes > 0).all())
    is_whole &= {len(columns[name]) for name in ("start", "length", "number")} == {runs.sizes.sum()}
    is_whole &= all(pa.types.is_dictionary(each.type) and not each.null_count for each in layers)
    if not is_whole or about["kind"] not in KINDS or len(about["tokenizer"]) != 2:
        raise ValueError("it is no annotation")
    return columns, runs, about


def _placed(index: Index, runs: Runs, kind: str) -> tuple[Ints, Ints, Shard]:
    """For each place in the index that a run fits: the run, the document and the tokens."""
    order = index.once("text order", lambda: np.argsort(index.text_hashes))
    hashes = index.once("sorted texts", lambda: index.text_hashes[order])
    low, high = (np.searchsorted(hashes, runs.texts, side) for side in ("left", "right"))
    # Equal texts need only one of their runs, however many of each there are.
    chosen = np.unique(np.stack([low, runs.starts]), axis=1, return_index=True)[1]
    own = np.repeat(chosen, (high - low)[chosen])
    documents = order[positions_in(low[chosen], high[chosen])]
    if kind == "chunks":  # they come from the tags, which equal texts need not share
        documents = index.key_finder.rows(runs.keys)
        own = np.flatnonzero(
            (documents >= 0) & (np.append(index.text_hashes, np.uint64(0))[documents] == runs.texts)
        )
        documents = documents[own]
    origins, limits = index.text_ranges(documents)
    starts, ends = (
        index.tokens_before((origins + edge[own]).clip(origins, limits))
        for edge in (runs.starts, runs.ends)
    )
    kept = np.flatnonzero(starts < ends)[np.argsort(starts[starts < ends])]
    kept = kept[starts[kept] >= np.maximum.accumulate(np.append(0, ends[kept]))[:-1]]
    return own[kept], documents[kept], Shard(starts[kept], ends[kept])


def _patch(index: Index, path: Path) -> Patch | None:
    columns, runs, about = read_patch(path)
    names = tuple(name for name in MODEL_LAYERS if name in columns)
    made_with = about["tokenizer"] if about["tokenizer"] != _tokenizer_of(index) else [""]
    own, documents, shard = _placed(index, runs, about["kind"])
    if not len(own) or made_with[0] == "regex":  # whose tokens may leave out any part of a text
        return None

    def offsets(stored: Columns) -> tuple[Ints, Ints]:
        starts = as_numpy(stored["start"]) + np.repeat(
            index.text_bounds[documents], runs.sizes[own]
        )
        return starts, starts + as_numpy(stored["length"])

    def stored() -> Columns:
        rows = runs.token_rows(own)
        return {name: column.take(rows) for name, column in read_patch(path)[0].items()}

    @cache
    def projected() -> Columns | None:
        """None if the tokens and sentences are those that it was made on."""
        theirs, passage, positions = stored(), Passage.of(index, shard), shard.positions
        ours = index.starts_of(positions), index.ends_of(positions)
        pairs = zip((*ours, passage.numbers), (*offsets(theirs), theirs["number"]), strict=True)
        if all(np.array_equal(first, second) for first, second in pairs):
            return None
        return reprojected(passage, ours, offsets(theirs), theirs)

    is_rough = made_with[0] == "whitespace"
    return Patch(*shard, about["kind"], names, lambda: projected() or stored(), is_rough)


@lru_cache(maxsize=2)
def _annotated(
    index: Index, model: tuple[str, str], grammar: str, files: tuple[Path, ...]
) -> Index:
    patches, notes = list[Patch](), []
    for path in files:
        try:
            patches += filter(None, [index.once(f"patch {path}", partial(_patch, index, path))])
        except Damaged as error:
            notes.append(str(error))
    added = Added(
        *model,
        tuple(patch for patch in patches if patch.kind != "chunks"),
        grammar,
        tuple(patch for patch in patches if patch.kind == "chunks"),
        checksum(ascii([model, grammar, [path.name for path in files], notes]).encode()),
        tuple(notes),
    )
    return index.with_added(added)


def with_annotation(index: Index) -> Index:
    """With what models have added so far."""
    folder = annotation_folder(index.path.parent)
    model, grammar = pointer(folder, "model"), pointer(folder, "chunks").get("grammar", "")
    files = (*patch_files(folder, "model"), *patch_files(folder, "chunks"))
    return _annotated(index, (model.get("model", ""), model.get("folder", "")), grammar, files)


def stored_patches(index: Index, folder: Path) -> list[Patch]:
    """Those in one model's folder. Damaged files are deleted, to be made again."""
    patches = []
    for path in sorted(folder.glob("*.arrow")):
        try:
            patches.append(_patch(index, path))
        except Damaged:
            discard(path)
    return list(filter(None, patches))
