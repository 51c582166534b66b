"""CQL, collocates, keywords and ranked queries, warm and in one process.

Usage: search.py FOLDER, where FOLDER holds mixed.jsonl and mixed-x10.jsonl.
The yardstick is one NumPy comparison over the token array. No result comes from the cache.
"""

import json
import os
import statistics
import sys
import tempfile
from functools import partial
from pathlib import Path
from typing import Any

from measuring import Report, in_fresh_process, seconds

CQL = ['".*ing"', '"the"%c []{0,3} "of"', '[] [] "of" ".*tion"']
SCOPES = ["source = brown", "source = reuters", "source != inaugural"]
RANKED = [
    "oil prices and opec production",
    "the white whale",
    "interest rates bank of england",
    "a funny romantic comedy with a happy ending",
    "constitution liberty government people",
]
REPEATS = 9


def median_of(work: Any) -> float:
    work()
    return seconds(work, REPEATS)


def ranked_times(corpus: Any, source: str) -> dict[str, float]:
    import bm25s
    import Stemmer

    stemmer, peer = Stemmer.Stemmer("english"), bm25s.BM25()
    split = partial(bm25s.tokenize, stopwords="en_plus", stemmer=stemmer, show_progress=False)
    with open(source, encoding="utf-8") as file:
        peer.index(split([json.loads(line)["text"] for line in file]), show_progress=False)
    search = corpus.searcher(ranking="bm25")
    ways = {
        "bm25s": lambda query: peer.retrieve(split(query), k=10, show_progress=False),
        "ranked": lambda query: search(query, 10),
    }
    times = {
        name: statistics.mean(median_of(partial(way, query)) for query in RANKED)
        for name, way in ways.items()
    }
    # The panel's whole answer, with snippets and contributions. Only its index is cached.
    corpus.run("search", query="warm up")
    answers = (seconds(partial(corpus.run, "search", query=query, limit=10)) for query in RANKED)
    return times | {"panel": statistics.mean(answers)}


def measure(source: str) -> dict[str, float]:
    from explorer import open_corpus
    from explorer.corpus.cql.matcher import find_cql
    from explorer.monitor import Monitor
    from explorer.project.snapshots import snapshot

    corpus = open_corpus(source)
    index, run = snapshot(corpus.ref).index, partial(corpus.run, cache=False)
    times = {"yardstick": median_of(lambda: index.tokens == 7)}
    for query in CQL:
        times[query] = median_of(partial(find_cql, index, query, Monitor()))
        times[f"{query} lines"] = median_of(partial(run, "concordance", cql=query))
    times["collocates"] = median_of(partial(run, "collocates", query="the"))
    times["keywords"] = max(median_of(partial(run, "keywords", where=scope)) for scope in SCOPES)
    return times | ranked_times(corpus, source)


def compare(folder: Path, report: Report) -> None:
    with tempfile.TemporaryDirectory() as home:
        os.environ["CORPUS_EXPLORER_HOME"] = home
        small, large = (
            in_fresh_process("search.py", "measure", folder / n)
            for n in ("mixed.jsonl", "mixed-x10.jsonl")
        )
    for query in CQL:
        report.within(f"{query} / yardstick", small[query], small["yardstick"], 30)
        print(f"  as a sorted concordance: {small[f'{query} lines']:.3f} s")
    for name in ("collocates", "keywords"):
        report.within(f"{name.capitalize()} / yardstick", small[name], small["yardstick"], 40)
    report.within("Ranked query / bm25s", small["ranked"], small["bm25s"], 2)
    print(f"  with snippets and contributions: {small['panel']:.3f} s")
    for name in (*CQL, "collocates", "keywords", "ranked", "panel"):
        report.within(f"Ten times the text: {name}", large[name], small[name], 12)


if __name__ == "__main__":
    if sys.argv[1] == "measure":
        print(json.dumps(measure(sys.argv[2])))
    else:
        compare(Path(sys.argv[1]), report := Report())
        raise SystemExit(report.missed > 0)
