"""Fetching, listing and removing the models that analyses can lack, and writing trained ones."""

from dataclasses import dataclass
from pathlib import Path

from explorer.analyses.base import Analysis, Context, Request
from explorer.features.language.estimates import NEURAL
from explorer.features.language.model import LanguageAnalysis
from explorer.features.vectors.model import VectorAnalysis
from explorer.files import remove_drafts
from explorer.formats.arpa import write_arpa
from explorer.formats.vector_files import VECTOR_KINDS, write_vectors
from explorer.project import embedding_models, spacy_models, teaching
from explorer.tasks.base import Task

_FETCHERS = {
    "spacy": spacy_models.download,
    "embeddings": embedding_models.download,
    "nltk": teaching.obtain,
}


@dataclass(frozen=True)
class Obtain(Task):
    """Its kind and name are those of a `Lacking`."""

    kind: str
    name: str

    @property
    def is_quick(self) -> bool:
        return False

    def run(self, context: Context) -> None:
        _FETCHERS[self.kind](self.name, context)


@dataclass(frozen=True)
class ListModels(Task):
    """Returns each spaCy model that is present, and whether it is a download of ours."""

    removing: str = ""

    def run(self, context: Context) -> dict[str, bool]:
        spacy_models.remove(self.removing)
        return {
            n: spacy_models.downloaded_folder(n).is_dir() for n in spacy_models.present_models()
        }


def model_kinds(analysis: Analysis) -> dict[str, str]:
    """The files that an analysis's model can be written as."""
    if isinstance(analysis, LanguageAnalysis) and not analysis.arpa:
        return {} if analysis.model.smoothing in NEURAL else {".arpa": "ARPA model"}
    return VECTOR_KINDS if isinstance(analysis, VectorAnalysis) else {}


@dataclass(frozen=True)
class ExportModel(Task):
    saves_work = True

    request: Request
    path: Path

    @property
    def is_quick(self) -> bool:
        return False

    def run(self, context: Context) -> Path:
        analysis, input = self.request.analysis, self.request.input(context)
        self.request.refuse_overwriting(self.path)
        if isinstance(analysis, LanguageAnalysis):
            trained = analysis.loaded(input, context)
            write_arpa(self.path, trained.model, trained.words, context)
        elif isinstance(analysis, VectorAnalysis):
            vectors = analysis.embedding.loaded(input, context)
            write_vectors(self.path, vectors.words, vectors.vectors, context)
        return self.path

    def clean_up(self) -> None:
        remove_drafts(self.path)
