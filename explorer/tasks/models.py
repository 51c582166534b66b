"""Fetching, listing and removing the models that analyses can lack, and writing trained ones."""

from dataclasses import dataclass
from pathlib import Path

from explorer.analyses.base import Context, Request
from explorer.project import embedding_models, spacy_models, teaching
from explorer.tasks.base import Task, WriteFile

_FETCHERS = {
    "spacy": spacy_models.download,
    "embeddings": embedding_models.download,
    "nltk": teaching.obtain,
}


@dataclass(frozen=True)
class Obtain(Task):
    """Its kind and name are those of a `MissingResource`."""

    is_quick = False

    kind: str
    name: str

    def run(self, context: Context) -> None:
        _FETCHERS[self.kind](self.name, context)


def list_models(removing: str = "") -> dict[str, bool]:
    """Each spaCy or sentence model that is present, and whether it is a download of ours."""
    (embedding_models if embedding_models.is_hub_name(removing) else spacy_models).remove(removing)
    spacy = {n: spacy_models.downloaded_folder(n).is_dir() for n in spacy_models.present_models()}
    return spacy | dict.fromkeys(embedding_models.downloaded_models(), True)


@dataclass(frozen=True)
class ExportModel(WriteFile):
    """Writes the model that an analysis trains to a file, and returns the path."""

    request: Request
    path: Path

    def run(self, context: Context) -> Path:
        self.request.refuse_overwriting(self.path)
        self.request.analysis.write_model(self.path, self.request.subcorpus(context), context)
        return self.path
