"""Sentence embeddings of documents, each stored as it is made so that a stopped job resumes."""

import sqlite3
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from explorer.algorithms.arrays import Floats, bounds_of, segment_shards
from explorer.analyses.base import Context
from explorer.analyses.embedder import embedder, knows_language
from explorer.checksums import checksum, file_checksum
from explorer.corpus.languages import language_name
from explorer.corpus.subcorpus import Subcorpus
from explorer.errors import ExplorerError
from explorer.parameters import NameOrFile
from explorer.project.embedding_models import model_folder, needs_download, network_file

_TOKENS_IN_A_SHARD = 3000
_TABLE = "CREATE TABLE IF NOT EXISTS vectors (document INTEGER PRIMARY KEY, vector BLOB, sum TEXT)"


def model_version(name: str) -> str:
    """Changes with the model's files, and with the code that runs it."""
    folder = model_folder(name)
    files = [network_file(name), *sorted([*folder.glob("*.json"), *folder.glob("1_*/*.json")])]
    files.append(Path(__file__).with_name("embedder.py"))
    return checksum("".join(map(file_checksum, files)).encode())[:16]


@dataclass(frozen=True)
class EmbeddingModel(NameOrFile):
    """The kind of a parameter naming a sentence encoder, whose version joins the cache key."""

    metavar = "minilm|OWNER/NAME|FOLDER"

    def identity(self, value: Any) -> Any:
        return [value, model_version(value)] if value and not needs_download(value) else value


def _opened(place: Path | str) -> sqlite3.Connection:
    connection = sqlite3.connect(place, timeout=30)
    try:
        connection.execute(_TABLE)
        if connection.execute("PRAGMA quick_check").fetchone() != ("ok",):
            raise sqlite3.DatabaseError
    except sqlite3.DatabaseError:
        connection.close()
        raise
    return connection


def _store(path: Path | None) -> sqlite3.Connection:
    """A damaged one starts anew. Without a cache to write to, the work is merely not kept."""
    try:
        return _opened(path or ":memory:")
    except sqlite3.OperationalError:
        return _opened(":memory:")
    except sqlite3.DatabaseError:
        assert path is not None
        path.unlink()
        return _opened(path)


def embed(subcorpus: Subcorpus, name: str, context: Context, *, any_language: bool) -> Floats:
    """A row for each document, of zeros if it has no words."""
    index, version = subcorpus.index, model_version(name)
    if not any_language and not knows_language(name, index.language):
        raise ExplorerError(
            f"The model {name} is not known to cover {language_name(index.language)}. Choose a "
            "multilingual model or use terms; or, if you know that it does, set Any language."
        )
    context.progress("Loading the model")
    model = embedder(name, version)
    vectors = np.zeros((len(subcorpus), model.dimensions), np.float32)
    row_of, missing = np.full(len(index), -1), subcorpus.word_counts() > 0
    row_of[subcorpus.documents] = np.arange(len(subcorpus))
    with closing(_store(context.side_file(f"embeddings-{version}.sqlite", subcorpus))) as store:
        for document, vector, stored_sum in store.execute("SELECT * FROM vectors"):
            if checksum(vector) == stored_sum and (row := row_of[document]) >= 0:
                vectors[row], missing[row] = np.frombuffer(vector, "<f4"), False
        documents = subcorpus.documents[missing]
        shards = segment_shards(bounds_of(subcorpus.token_counts()[missing]), _TOKENS_IN_A_SHARD)

        def work(shard: slice) -> list[Floats]:
            return [
                model.vector(t, context) for t in index.counted_texts(documents[shard]).to_pylist()
            ]

        for shard, made in zip(shards, context.map(work, shards, "Embedding"), strict=True):
            vectors[row_of[documents[shard]]] = made
            blobs = [vector.astype("<f4").tobytes() for vector in made]
            with store:
                rows = zip(documents[shard].tolist(), blobs, map(checksum, blobs), strict=True)
                store.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?, ?)", rows)
    return vectors


VECTOR_MODELS = {
    "svd": "Co-occurrence SVD",
    "lsa": "LSA",
    "cbow": "CBOW",
    "skip-gram": "Skip-gram",
    "glove": "GloVe",
    "neural": "Neural language model",
}
