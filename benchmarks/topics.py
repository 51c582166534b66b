"""Topics against scikit-learn's LDA, and word vectors against gensim's word2vec.

Usage: topics.py FOLDER, which holds reuters8.csv, mixed.jsonl and mixed-x10.jsonl.
"""

import csv
import json
import os
import re
import statistics
import sys
import tempfile
from pathlib import Path

from measuring import Report, in_fresh_process, seconds

_SEEDS = range(1, 6)


def topics(source: str) -> dict[str, float]:
    """Ours from the open corpus, and the peer from its matrix. NPMI is counted on the peer's."""
    import numpy as np
    from sklearn.decomposition import LatentDirichletAllocation
    from sklearn.feature_extraction.text import CountVectorizer

    from explorer import open_corpus

    with open(source, newline="", encoding="utf-8") as file:
        texts = [row["text"] for row in csv.DictReader(file)]
    words = {"token_pattern": r"\b[a-zA-Z]{3,}\b"}
    held = (every := CountVectorizer(binary=True, **words)).fit_transform(texts).tocsc()

    def npmi(top: list[str]) -> float:
        columns = held[:, [every.vocabulary_[word] for word in top]]
        joint = (columns.T @ columns).toarray() / len(texts)
        a, b = np.triu_indices(len(top), 1)
        both = joint[a, b].clip(1e-300)
        scores = np.log(both / joint[a, a] / joint[b, b]) / -np.log(both)
        return np.where(joint[a, b] > 0, scores, -1).mean()

    corpus, times, scores = open_corpus(source), [], []
    for seed in _SEEDS:
        found: list = []
        run = lambda: found.append(corpus.run("topics", k=20, seed=seed, cache=False))  # noqa: B023, E731
        times.append(seconds(run))
        rows = [r for r in found[0]["words"].rows() if r["word"] in every.vocabulary_]
        scores += [npmi([r["word"] for r in rows if r["topic"] == t][:10]) for t in range(1, 21)]
    counts = CountVectorizer(stop_words="english", min_df=5, max_df=0.5, **words).fit_transform(
        texts
    )
    peer = seconds(lambda: LatentDirichletAllocation(20, random_state=1).fit(counts))
    return {"ours": statistics.median(times), "npmi": statistics.mean(scores), "peer": peer}


def vectors(source: str) -> dict[str, float]:
    """Ours from the open corpus, and gensim from lists of words."""
    from gensim.models import Word2Vec

    from explorer import open_corpus
    from explorer.monitor import usable_cores

    corpus, found = open_corpus(source), {}

    def ours(model: str) -> None:
        answer = corpus.run("word-vectors", model=model, pairs="wordsim353", cache=False)
        found[f"{model} score"] = answer["summary"].value("spearman", 0)

    for model in ("svd", "glove"):  # numba compiles on the first use after an installation
        corpus.run("word-vectors", model=model, where="id = 1 or id = 2", min_count=1)
    for model in ("svd", "cbow", "skip-gram", "glove"):
        found[model] = seconds(lambda: ours(model))  # noqa: B023
    with open(source, encoding="utf-8") as file:
        texts = [json.loads(line)["text"].lower() for line in file]
    sentences = [re.findall(r"\w+", s) for text in texts for s in re.split(r"[.!?]\s", text)]
    for name, sg in (("cbow", 0), ("skip-gram", 1)):
        for label, workers in (("one", 1), ("all", usable_cores())):
            train = lambda: Word2Vec(sentences, sg=sg, workers=workers)  # noqa: B023, E731
            found[f"gensim {name} {label}"] = seconds(train)
    return found


def large(source: str, analysis: str) -> dict[str, float]:
    from explorer import open_corpus

    corpus = open_corpus(source)
    return {"seconds": seconds(lambda: corpus.run(analysis))}


def compare(folder: Path, report: Report) -> None:
    from explorer import open_corpus

    with tempfile.TemporaryDirectory() as home:
        os.environ["CORPUS_EXPLORER_HOME"] = home
        found = in_fresh_process("topics.py", "topics", folder / "reuters8.csv")
        report.over("NPMI of 20 topics, five seeds", found["npmi"], 0.24)
        report.within("LDA / scikit-learn", found["ours"], found["peer"], 0.5)
        found = in_fresh_process("topics.py", "vectors", folder / "mixed.jsonl")
        report.over("WordSim-353 of the default vectors", found["svd score"], 0.44)
        report.within("They / CBOW on all cores", found["svd"], found["gensim cbow all"], 0.5)
        for model in ("cbow", "skip-gram"):
            name = f"{model} ({found[f'{model} score']:.3f}) / gensim, one worker"
            report.within(name, found[model], found[f"gensim {model} one"], 1.15)
        name = f"GloVe ({found['glove score']:.3f}) / skip-gram on all cores"
        report.within(name, found["glove"], found["gensim skip-gram all"], 2)
        open_corpus(folder / "mixed-x10.jsonl")
        for analysis in ("topics", "word-vectors"):
            found = in_fresh_process("topics.py", "large", folder / "mixed-x10.jsonl", analysis)
            report.under(
                f"Tenfold {analysis} ({found['seconds']:.0f} s)", found["peak"] / 1e9, 6, "GB"
            )


if __name__ == "__main__":
    if sys.argv[1] in ("topics", "vectors", "large"):
        print(json.dumps(globals()[sys.argv[1]](*sys.argv[2:])))
    else:
        compare(Path(sys.argv[1]), report := Report())
        raise SystemExit(report.missed > 0)
