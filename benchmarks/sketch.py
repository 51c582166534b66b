"""Word sketches on 30 million parsed tokens.

Usage: sketch.py FOLDER, which holds brown. It downloads the model. Brown's news is parsed once
and repeated, since a text's annotation serves its copies; the vocabulary is therefore small.
"""

import json
import os
import tempfile
import time
from pathlib import Path

from measuring import Report, run_script

from explorer import open_corpus

COPIES = 300
WORDS = ("hospital", "money", "take", "be")


def build(folder: Path, scratch: Path) -> Path:
    texts = [p.read_text(encoding="utf-8") for p in sorted((folder / "brown/news").glob("*.txt"))]
    source, stored = scratch / "news.jsonl", scratch / "news.corpus"
    for copies in (1, COPIES):
        with source.open("w", encoding="utf-8") as file:
            for copy in range(copies):
                file.writelines(json.dumps({"copy": copy, "text": text}) + "\n" for text in texts)
        open_corpus(source, to=stored, language="en", replace=True).annotate("en_core_web_sm")
    return stored


def measure(stored: Path) -> None:
    corpus = open_corpus(stored)

    def timed(name: str, analysis: str, **parameters: object) -> None:
        wall, processor = time.perf_counter(), time.process_time()
        corpus.run(analysis, cache=False, **parameters)
        wall, processor = time.perf_counter() - wall, time.process_time() - processor
        print(f"{name:52}{wall:8.3f} s{processor:8.3f} s of CPU", flush=True)

    timed("The first sketch, which joins the model's layers", "word-sketch", word="school")
    for word in WORDS:
        found = corpus.run("concordance", cql=f'[lemma="{word}"]', sort=(), limit=1)["summary"]
        timed(f"{word} ({found.value('hits', 0):,} occurrences)", "word-sketch", word=word)
    timed("take, in a scope of 1%", "word-sketch", word="take", where="copy < 3")
    timed("take against make", "sketch-difference", word="take", other="make")
    lines = {"cql": '[lemma="take"]', "relation": "Objects", "collocate": "place"}
    timed("The lines of take place", "concordance", **lines)


def compare(folder: Path, report: Report) -> None:
    with tempfile.TemporaryDirectory() as home:
        os.environ["CORPUS_EXPLORER_HOME"] = home
        measure(build(folder, Path(home)))


if __name__ == "__main__":
    run_script(compare)
