"""Sentence models: the speed of embedding, and search by meaning on Cranfield.

Usage: meaning.py FOLDER. The texts are those in ../shared/data.
"""

import os
import tempfile
from functools import partial
from pathlib import Path

from measuring import Report, in_fresh_process, run_script, seconds

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
CRANFIELD = DATA / "cranfield"
QUERY = "heat transfer in a boundary layer at high speed"


def embedding(model: str) -> dict[str, float]:
    from explorer import open_corpus
    from explorer.monitor import Monitor
    from explorer.project.embedding_models import download

    corpus = open_corpus(DATA / "themes" / "stackoverflow.csv.gz")
    download(model, Monitor())
    return {"seconds": seconds(partial(corpus.searcher, ranking="meaning", embeddings=model))}


def retrieval() -> dict[str, float]:
    from explorer import open_corpus

    corpus = open_corpus(CRANFIELD / "documents.jsonl")
    files = {"queries": CRANFIELD / "queries.tsv", "qrels": CRANFIELD / "qrels.txt"}
    answer = corpus.run("search-accuracy", ranking=["bm25", "meaning", "hybrid"], **files)
    figures = {row["ranking"]: row["map"] for row in answer["summary"].rows()}
    search = corpus.searcher(ranking="hybrid")
    panel = partial(corpus.run, "search", ranking="hybrid", query=QUERY)
    return figures | {"query": seconds(partial(search, QUERY), 9), "panel": seconds(panel)}


def compare(folder: Path, report: Report) -> None:
    with tempfile.TemporaryDirectory() as home:
        os.environ["CORPUS_EXPLORER_HOME"] = home
        for model in ("minilm", "multilingual"):
            found = in_fresh_process("meaning.py", "embedding", model)
            print(
                f"20,000 titles by {model}: {found['seconds']:.1f} s, {found['peak'] / 1e9:.2f} GB"
            )
        found = in_fresh_process("meaning.py", "retrieval")
    report.over("MAP of the hybrid on Cranfield", found["hybrid"], 0.355)
    print(f"  BM25 alone: {found['bm25']:.3f}; meaning alone: {found['meaning']:.3f}")
    print(f"  a query: {found['query'] * 1000:.1f} ms; with snippets: {found['panel']:.2f} s")


if __name__ == "__main__":
    run_script(compare, embedding, retrieval)
