"""Another file's documents, to which a run or a classifier of this corpus is applied."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from explorer.algorithms.arrays import Floats
from explorer.analyses.base import Context
from explorer.analyses.columns import ID
from explorer.analyses.group_columns import OPENING, TEXT, listed, openings
from explorer.analyses.references import SourcePath
from explorer.analyses.results import Column, Table
from explorer.corpus.fields import unused_name
from explorer.corpus.folder import is_corpus
from explorer.corpus.parts.kinds import kind_named
from explorer.corpus.parts.naming import counted_units
from explorer.corpus.subcorpus import Subcorpus
from explorer.errors import ExplorerError
from explorer.parameters import Declared, Kind, parameter


class OtherFile(Declared):
    """A file that is read as the corpus was, and never added to it."""

    apply_to: str = parameter(
        "", SourcePath(), "Apply to", "Another file, folder or corpus, in place of this one's."
    )
    apply_column: str = parameter(
        "",
        Kind(),
        "Text column",
        "That file's column of text. By default, the same as the corpus's, or else found.",
    )

    def _read(self, like: Subcorpus, context: Context) -> Subcorpus:
        path, index = Path(self.apply_to), like.index.whole
        # A few short texts might be taken for another language, and get other stems.
        options: dict[str, Any] = {"language": index.language}
        if not is_corpus(path):
            options |= {n: getattr(index.options, n) for n in ("clean", "remove", "keep_markup")}
        if self.apply_column:
            options["text_column"] = self.apply_column
        elif index.options.text_column:
            with suppress(ExplorerError):
                same = {"text_column": index.options.text_column}
                return context.other_corpus(path, index, **options | same)[0]
        return context.other_corpus(path, index, **options)[0]

    def documents(self, like: Subcorpus, context: Context) -> Subcorpus:
        """In the same unit if the file has such parts, and otherwise whole."""
        other, unit = self._read(like, context), like.corpus.units.name
        if not unit or not kind_named(other.index, unit):
            return other
        parts = Subcorpus.everything(other.corpus.viewing(other.corpus.units_named(unit)))
        return parts if len(parts) else other

    def refuse_keeping(self) -> None:
        """The corpus has no place for values of documents that are not in it."""
        if self.apply_to:
            raise ExplorerError(
                "Another file's documents are not in this corpus, so nothing can be kept. Export "
                "the table, or add the file to the corpus first."
            )

    def table(self, documents: Subcorpus, found: dict[Column, Any], certainty: Floats) -> Table:
        """The corpus's own, least certain first; or another file's rows, in their order."""
        index, rows = documents.index, documents.documents
        if not self.apply_to:
            own = listed(index, rows) | found | {OPENING: openings(index, rows)}
            return Table(own, index.path / "text.bin").take(np.argsort(certainty, kind="stable"))
        # The texts are copied, since the file's index may be replaced while the result is cached.
        table = {ID: index.metadata.ids.take(rows)} | found
        table[replace(TEXT, excerpt="")] = index.texts(rows)
        taken = {column.name for column in table}
        for field in documents.corpus.fields():
            name = unused_name(field.name, taken)
            table[Column(name, name)] = field.values.take(rows)
        return Table(table)

    def notes(self, documents: Subcorpus) -> list[str]:
        """What was read, and from which column."""
        if not self.apply_to:
            return []
        size = counted_units(len(documents), documents.corpus.units.name)
        headings = [c.heading for c in documents.index.whole.metadata.layout if c.role == "text"]
        where = "".join(f", from “{heading}”" for heading in headings[:1] if heading != "text")
        return [f"{size} of {Path(self.apply_to).name}{where}."]
