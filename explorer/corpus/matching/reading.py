"""What the matcher knows of the documents of one reading."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.algorithms.arrays import Ints, Mask
from explorer.algorithms.strings import Strings, as_numpy, encoded, strings
from explorer.corpus.documents import Metadata
from explorer.corpus.fields import QUESTION
from explorer.corpus.keys import read_keys
from explorer.corpus.options import ImportOptions
from explorer.corpus.storage import Columns
from explorer.corpus.texts import SEPARATOR, Texts
from explorer.errors import Damaged

# Many people give the same short answer, so below this a text alone does not say whose it is.
TELLING_BYTES = 30
FILE = "\0file"  # among the cells: the file that a row is from, where there are several
ANSWERS = "\0question"  # and the question that it answers, where each answer is a document


def as_text(values: pa.Array) -> Strings:
    """Cells as text, with the values of a list joined."""
    if pa.types.is_list(values.type):
        values = pc.binary_join(values.cast(pa.list_(pa.string())), "; ")
    return values.cast(pa.large_string())


def split_of(options: ImportOptions) -> str:
    """How the import split texts into documents, or an empty string if it did not."""
    return "" if options.split == "none" else options.split


def _texts_in(index: Path, bounds: Ints) -> Callable[[Ints], Strings]:
    def texts(rows: Ints) -> Strings:
        # Read and not mapped, since Windows could not then move the folder.
        with (index / "text.bin").open("rb") as file:

            def text(start: int, end: int) -> str:
                file.seek(start)
                return file.read(end - start - len(SEPARATOR)).decode(errors="replace")

            return strings(map(text, bounds[rows].tolist(), bounds[rows + 1].tolist()))

    return texts


def no_texts(rows: Ints) -> Strings:
    """An empty string for each row, for documents whose texts are not at hand."""
    return strings([""] * len(rows))


@dataclass(frozen=True, eq=False)
class ReadDocuments:
    """`Origins` explains the names and hashes. `sizes` are the texts' bytes, or 0 if not known.

    If `is_format_1`, nothing is left of them but one hash of each text together with its name.
    """

    keys: Ints
    ids: Strings
    names: Strings
    text_hashes: Ints
    read_hashes: Ints
    sizes: Ints
    texts: Callable[[Ints], Strings] = no_texts
    cells: Columns = field(default_factory=dict)
    are_files: bool = False  # whether the names are paths, which a user changes freely
    split: str = ""
    is_format_1: bool = False
    have_left: bool = False  # before the last reading
    first_delivery: int | None = None  # how many of them it has, if that is known
    text_heading: str = ""
    is_survey: bool = False  # whether its columns have labels, and so are questions

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def are_telling(self) -> Mask:
        """The texts that say by themselves which document they are."""
        groups, _ = encoded(pa.array(self.read_hashes))
        return (self.sizes >= TELLING_BYTES) & (np.bincount(groups)[groups] == 1)

    @classmethod
    def of(
        cls, index: Path, metadata: Metadata, bounds: Ints, options: ImportOptions, keys: Ints
    ) -> "ReadDocuments":
        """Gather what matching needs from an index's folder and metadata."""
        origins = metadata.origins
        cells = {name.casefold(): values for name, values in metadata.fields.items()}
        are_files = bool(pc.all(pc.equal(origins.names, origins.files)).as_py())
        if not are_files and len(origins.files.unique()) > 1:
            cells[FILE] = origins.files
        if options.by_question and QUESTION in cells:
            cells[ANSWERS] = as_text(cells.pop(QUESTION)).fill_null("")
        return cls(
            keys,
            metadata.ids,
            origins.names,
            as_numpy(origins.text_hashes),
            as_numpy(origins.read_hashes),
            np.diff(bounds) - len(SEPARATOR),
            _texts_in(index, bounds),
            cells,
            are_files,
            split_of(options),
            first_delivery=metadata.segments[0].documents,
            text_heading=next((c.heading for c in metadata.layout if c.role == "text"), ""),
            is_survey=any(column.label for column in metadata.layout),
        )

    @classmethod
    def stored(cls, index: Path) -> "ReadDocuments":
        """Of a damaged index, what its file of keys holds. Raises Damaged if that is lost too."""
        kept = read_keys(index)
        keys, names = as_numpy(kept["key"]), kept["name"]
        with suppress(Damaged):
            texts = Texts(index)
            return cls.of(index, texts.metadata, texts.text_bounds, texts.options, keys)
        hashes = as_numpy(kept["text_hash"]), as_numpy(kept["read_hash"])
        return cls(keys, names.fill_null(""), names, *hashes, np.zeros(len(keys), np.int64))

    def take(self, rows: Ints) -> "ReadDocuments":
        """Only the given rows, in that order; the same object if nothing would change."""
        if len(rows) == len(self) and (np.diff(rows) > 0).all():
            return self
        return ReadDocuments(
            self.keys[rows],
            self.ids.take(rows),
            self.names.take(rows),
            self.text_hashes[rows],
            self.read_hashes[rows],
            self.sizes[rows],
            lambda own: self.texts(rows[own]),
            {name: values.take(rows) for name, values in self.cells.items()},
            self.are_files,
            self.split,
            self.is_format_1,
            self.have_left,
            text_heading=self.text_heading,
            is_survey=self.is_survey,
        )
