"""Writes a corpus with work, and what the program shows of it, as NAME.zip beside this file.

Run it with a released version on PYTHONPATH: make.py NAME. 0.1.0 is commit e607e15, and 0.2.0 is
052dc17. `make` uses those versions' own modules, and does not run with today's.
"""

import json
import os
import shutil
import sys
import tempfile
from pathlib import Path

import numpy as np

from explorer import open_corpus
from explorer.corpus.query import Hits
from explorer.project import work
from explorer.project.samples import sample_source

GONE = """,,,,The old lighthouse keeper left the town before the survey was over.
Last word,,,,Nobody came to the hall once the survey was over.
"""


def shown(corpus, *, is_annotated):
    def rows(analysis, table, **parameters):
        return corpus.run(analysis, **parameters)[table].rows()

    found = {
        "documents": rows("documents", "documents"),
        "rows": rows("documents", "rows"),
        "lines": rows("concordance", "lines", query="the"),
        "saved": corpus.count("saved picked"),
        "judged": [row["relevant"] for row in rows("search", "results", query="harbour")],
    }
    if is_annotated:
        found |= {name: rows("annotations", name) for name in ("tokens", "entities", "chunks")}
        found["runs"] = corpus.runs
    return found


def make(folder, source):
    town = sample_source("town").read_text("utf-8")
    source.write_text(town + GONE, "utf-8")
    open_corpus(source, to=folder).set_field("theme", "gone", where='contains "survey was over"')
    source.write_text(town, "utf-8")
    open_corpus(source, to=folder, tokenizer="whitespace")
    corpus = open_corpus(source, to=folder)
    corpus.set_field("theme", "sea", where='contains "harbour | boat*"')
    corpus.exclude("date = 2021-03")
    corpus.save_scope("picked", work.store_selection(corpus.ref, np.array([0, 5, 9])))
    index = work.snapshot(corpus.ref).index
    places = np.flatnonzero(np.array(index.words.take(index.tokens).to_pylist()) == "the")
    work.code_lines(corpus.ref, Hits(places[:5], places[:5] + 1), code="early")
    work.code_lines(corpus.ref, Hits(places[7:9], places[7:9] + 1), struck=True)
    work.judge(corpus.ref, "harbour", np.arange(20), True)
    if hasattr(corpus, "annotate"):
        corpus.annotate("en_core_web_sm")
        corpus.apply_chunks("NP: {<DT><NN>}")
        corpus.run("clusters", k=3, keep="three").pin("clusters")
        corpus.name_cluster("three", 2, "Mine")
    return corpus


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["CORPUS_EXPLORER_HOME"] = home
        (out := Path(home, "out")).mkdir()
        corpus = make(out / "town.corpus", out / "town.csv")
        (out / "shown.json").write_text(
            json.dumps(shown(corpus, is_annotated=hasattr(corpus, "annotate")), default=str)
        )
        manifest = out / "town.corpus" / "manifest.json"
        manifest.write_text(
            json.dumps(json.loads(manifest.read_text()) | {"sources": ["/town.csv"]})
        )
        shutil.make_archive(str(Path(__file__).with_name(sys.argv[1])), "zip", out)
