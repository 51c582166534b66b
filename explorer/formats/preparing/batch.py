"""One file's documents, or a large file's next ones, on their way to the index."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from explorer.corpus.annotation import Annotation
from explorer.corpus.fields import unused_name
from explorer.corpus.parts.stored import Part
from explorer.formats.annotated.composing import AnnotatedContents
from explorer.formats.contents import Cell, Contents
from explorer.formats.sources import SourceFile


@dataclass
class Batch:
    """Every list but `notes` has an entry per document. `pieces` number those of a split.

    `originals` are the texts before anything was taken out, if anything may have been.
    `as_read` still have their markup, and are what a later reading recognises them by.
    """

    file: SourceFile
    texts: list[str]
    columns: dict[str, list[Cell]]
    headings: list[str]
    text_heading: str
    rows: list[int | str] | None
    annotations: list[Annotation] | None
    notes: list[str] = field(default_factory=list)
    pieces: list[int] | None = None
    originals: list[str] | None = None
    as_read: list[str] | None = None
    labels: dict[str, str] = field(default_factory=dict)
    parts: list[Sequence[Part]] | None = None
    continues: bool = False  # the file of the batch before

    @classmethod
    def of(cls, file: SourceFile, contents: Contents) -> "Batch":
        """Start a batch from what was read of one file."""
        headings = [*contents.headings, contents.text_heading, *contents.columns]
        return cls(
            file,
            contents.texts,
            dict(contents.columns),
            list(dict.fromkeys(headings)),
            contents.text_heading,
            contents.rows,
            contents.annotations if isinstance(contents, AnnotatedContents) else None,
            list(contents.notes),
            labels=dict(contents.labels),
            parts=list(contents.parts) if contents.parts and any(contents.parts) else None,
            continues=contents.continues,
        )

    def add_column(self, name: str, cells: list[Cell]) -> None:
        """A column of the file itself keeps its name, and the new one is numbered."""
        name = unused_name(name, {heading.casefold() for heading in self.headings})
        self.columns[name] = cells
        self.headings.append(name)

    def pop_column(self, name: str) -> list[Cell]:
        """Take a column out, and return its cells, or none if there is no such column."""
        if name in self.columns:
            self.headings.remove(name)
        return self.columns.pop(name, [])

    def edit(self, change: Callable[[str, Sequence[Part]], tuple[str, Sequence[Part]]]) -> None:
        """Replace each text and its parts with what `change` makes of them."""
        if self.parts is None:
            self.texts = [change(text, ())[0] for text in self.texts]
            return
        changed = list(map(change, self.texts, self.parts))
        self.texts, self.parts = [text for text, _ in changed], [parts for _, parts in changed]

    def take(self, documents: list[int]) -> None:
        """Keep or repeat documents, by their places."""

        def taken(values: list[Any]) -> list[Any]:
            return [values[place] for place in documents]

        self.texts = taken(self.texts)
        self.columns = {name: taken(cells) for name, cells in self.columns.items()}
        self.rows = self.rows and taken(self.rows)
        self.annotations = self.annotations and taken(self.annotations)
        self.pieces = self.pieces and taken(self.pieces)
        self.originals = self.originals and taken(self.originals)
        self.as_read = self.as_read and taken(self.as_read)
        self.parts = self.parts and taken(self.parts)
