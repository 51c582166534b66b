"""What a file's parts come to, once it has gone through the pipeline."""

import re
from typing import NamedTuple

from explorer.corpus.options import ImportOptions
from explorer.formats.preparing.pipeline import Pipeline
from explorer.formats.sources import list_files
from explorer.monitor import Monitor


class Document(NamedTuple):
    text: str
    parts: list

    def of_kind(self, kind):
        return sorted((part for part in self.parts if part.kind == kind), key=lambda p: p.start)

    def words(self, start=0, end=None):
        """Those that are counted."""
        letters = list(self.text)
        for aside in self.of_kind("aside"):
            letters[aside.start : aside.end] = " " * (aside.end - aside.start)
        return " ".join(re.findall(r"[\w']+", "".join(letters[start:end])))

    def values(self, kind, name):
        return [part.attributes.get(name) for part in self.of_kind(kind)]

    @property
    def said(self):
        speeches = self.of_kind("speech")
        return [(part.attributes["speaker"], self.words(part.start, part.end)) for part in speeches]


def imported(path, data, **options):
    """The documents and the notes."""
    path.write_bytes(data.encode() if isinstance(data, str) else data)
    pipeline = Pipeline(list_files([path], Monitor()), ImportOptions(**options), Monitor())
    documents, notes = [], []
    for batch in pipeline.batches():
        documents += map(Document, batch.texts, batch.parts or [()] * len(batch.texts))
        notes += batch.notes
    return documents, notes + pipeline.notes()


def document(path, data, **options):
    (only,), _ = imported(path, data, **options)
    return only


SAVED = {
    "plain": str.encode,
    "windows": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "old mac": lambda text: text.replace("\n", "\r").encode(),
    "utf-16": lambda text: text.encode("utf-16"),
    "blank lines": lambda text: (text + "\n\n\n").encode(),
    "no last line end": lambda text: text.rstrip("\n").encode(),
}
