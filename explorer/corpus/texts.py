"""The part of an index that was read from the sources. The rest can be derived from it."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from explorer.algorithms.arrays import Ints, Mask
from explorer.algorithms.strings import Strings, slices
from explorer.corpus.documents import Metadata, Origins, Segment, SourceColumn
from explorer.corpus.options import ImportOptions
from explorer.corpus.parts.stored import ASIDE, Part, parts_between, ranges_of, read_parts
from explorer.corpus.storage import DAMAGE, map_array, map_table, write_table
from explorer.errors import Damaged
from explorer.files import flush_to_disk, read_json, write_json

# Follows each document in text.bin, so that tokenizers need not know where documents end.
SEPARATOR = b"\n\n"


def plain_layout(layout: Iterable[SourceColumn]) -> list[list[str]]:
    """The sources' columns as JSON: each one's heading, role and any label."""
    return [[each.heading, each.role, *filter(None, [each.label])] for each in layout]


def read_layout(plain: Any) -> tuple[SourceColumn, ...]:
    """The sources' columns, from the JSON that `plain_layout` gave."""
    return tuple(SourceColumn(*map(str, each)) for each in plain)


def write_metadata(path: Path, metadata: Metadata, about: dict[str, Any]) -> None:
    """Write an index's tables of documents and fields, and then its index.json."""
    tables = {
        "documents": {"id": metadata.ids} | metadata.origins._asdict(),
        "fields": metadata.fields,
        "written": metadata.written,
    }
    for name, columns in tables.items():
        write_table(path / f"{name}.arrow", columns)
        flush_to_disk(path / f"{name}.arrow")
    segments = [vars(each) | {"layout": plain_layout(each.layout)} for each in metadata.segments]
    own = {"layout": plain_layout(metadata.layout), "segments": segments}
    write_json(path / "index.json", about | own)


def _read_metadata(path: Path, about: Any) -> Metadata:
    documents = map_table(path / "documents.arrow")
    segments = tuple(
        Segment(
            int(each["documents"]),
            read_layout(each["layout"]),
            tuple(map(str, each["notes"])),
            str(each["source_field"]),
            bool(each.get("has_skipped")),
        )
        for each in about["segments"]
    )
    return Metadata(
        documents.pop("id"),
        Origins(**documents),
        map_table(path / "fields.arrow"),
        map_table(path / "written.arrow"),
        read_layout(about["layout"]),
        segments,
    )


@contextmanager
def naming_damage(path: Path) -> Iterator[None]:
    """Turn errors from reading an index's files into Damaged, which names the corpus."""
    try:
        yield
    except DAMAGE as error:
        raise Damaged(
            f"{path.parent} is damaged or incomplete ({error}). Open its sources again: "
            "your work is kept."
        ) from None


def require_equal(*lengths: int) -> None:
    """Raise ValueError unless the lengths, taken from an index's files, are all the same."""
    if len(set(lengths)) > 1:
        raise ValueError("its files differ in length")


class Texts:
    """A file that a later index has extended is read only as far as this one's documents go."""

    def __init__(self, path: Path) -> None:
        self.path, self.id = path, path.name
        with naming_damage(path):
            self.about = read_json(path / "index.json")
            self.options = ImportOptions.of(self.about["options"])
            self.language: str = self.about["language"]
            self.language_origin: str = self.about["language_origin"]
            self.has_own_tokens = bool(self.about["has_own_tokens"])
            self.text_bounds = map_array(path / "text-bounds.bin", "<i8")
            self.text = map_array(path / "text.bin", "u1", self.text_bounds[-1])
            self.stored_parts = read_parts(path, self.about.get("parts", ()), len(self.text))
            self.metadata = metadata = _read_metadata(path, self.about)
            require_equal(
                len(self),
                len(self.text_bounds) - 1,
                sum(segment.documents for segment in metadata.segments),
                *map(len, (*metadata.fields.values(), *metadata.written.values())),
            )

    def __len__(self) -> int:
        return len(self.metadata.ids)

    def parts_of(self, document: int) -> list[Part]:
        """One document's stored parts, as an index takes them."""
        if not self.stored_parts:
            return []
        return parts_between(self.stored_parts, *self.text_bounds[document : document + 2].tolist())

    def has_asides(self, starts: Ints, ends: Ints) -> Mask:
        """Which ranges of bytes hold some text that is not counted."""
        low, high = ranges_of(self.stored_parts.get(ASIDE))
        return np.searchsorted(high, starts, "right") < np.searchsorted(low, ends)

    @cached_property
    def text_hashes(self) -> Ints:
        """The hash of each document's text, as recorded at import."""
        return np.asarray(self.metadata.origins.text_hashes)

    def text_ranges(self, documents: Ints) -> tuple[Ints, Ints]:
        """The start and end bytes of these documents' texts, without the separator."""
        return self.text_bounds[documents], self.text_bounds[documents + 1] - len(SEPARATOR)

    def stretches_of(self, documents: Ints) -> tuple[Ints, Ints, Ints]:
        """Bounds by document over the ranges of bytes that make up their texts; and the ranges."""
        return np.arange(len(documents) + 1), *self.text_ranges(documents)

    def texts(self, documents: Ints) -> Strings:
        """These documents' texts as an Arrow array of strings."""
        return slices(self.text, *self.text_ranges(documents))

    def text_of(self, document: int) -> bytes:
        """One document's text as UTF-8 bytes."""
        start, end = self.text_bounds[document : document + 2]
        return self.text[start : end - len(SEPARATOR)].tobytes()
