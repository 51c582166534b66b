"""Classifiers against scikit-learn's pipelines, and the neural language model against Kneser-Ney.

Usage: classifiers.py FOLDER, which holds reuters8.csv, reviews.csv and Brown's two halves.
"""

import csv
import json
import os
import sys
import tempfile
from pathlib import Path

from language import AS_GIVEN
from measuring import Report, in_fresh_process, seconds

OWN_SPLIT = {"labels": "label", "test": "split = test", "cache": False}


def classifiers(folder: str) -> dict[str, float]:
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.metrics import accuracy_score
    from sklearn.neural_network import MLPClassifier
    from sklearn.pipeline import make_pipeline, make_union
    from sklearn.svm import LinearSVC

    from explorer import open_corpus

    with Path(folder, "reuters8.csv").open(newline="", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    found: dict[str, float] = {}

    def peer(name: str, *steps: object) -> None:
        (texts, labels), (unseen, gold) = (
            zip(*((row["text"], row["label"]) for row in rows if row["split"] == part), strict=True)
            for part in ("training", "test")
        )
        found[f"{name} peer"] = accuracy_score(
            gold, make_pipeline(*steps).fit(texts, labels).predict(unseen)
        )

    def ours(name: str, corpus: object, **asked: object) -> None:
        (summary,) = corpus.run("classify", **asked)["summary"].rows()
        found.update({name: summary["accuracy"], f"{name} f1": summary["macro_f1"]})

    news, words = open_corpus(Path(folder, "reuters8.csv")), TfidfVectorizer(sublinear_tf=True)
    found["svm time"] = seconds(lambda: ours("svm", news, **OWN_SPLIT), 5)
    found["svm peer time"] = seconds(lambda: peer("svm", words, LinearSVC()), 5)
    found["mlp time"] = seconds(lambda: ours("mlp", news, model="mlp", **OWN_SPLIT))
    found["mlp peer time"] = seconds(
        lambda: peer("mlp", words, MLPClassifier(early_stopping=True, random_state=1))
    )
    ours("reviews", open_corpus(Path(folder, "reviews.csv")), labels="label", folds=5)
    with tempfile.TemporaryDirectory() as place:
        for row in rows:
            row["text"] = row["text"].strip().partition("\n")[0]
        (path := Path(place, "lines.jsonl")).write_text("\n".join(map(json.dumps, rows)), "utf-8")
        ours("short", open_corpus(path), **OWN_SPLIT)
    pairs = TfidfVectorizer(sublinear_tf=True, ngram_range=(1, 2))
    letters = TfidfVectorizer(sublinear_tf=True, analyzer="char_wb", ngram_range=(2, 5))
    peer("short", make_union(pairs, letters), LinearSVC())
    return found


def neural(folder: str) -> dict[str, float]:
    from explorer import open_corpus

    corpus, found = open_corpus(Path(folder, "brown-train.txt"), **AS_GIVEN), {}
    asked = {"test": Path(folder, "brown-test.txt"), "top_words": 10_000}

    def perplexity(smoothing: str) -> None:
        answer = corpus.run("language-model", smoothing=smoothing, **asked)
        found[smoothing] = answer["summary"].value("perplexity", 0)

    found["seconds"] = seconds(lambda: perplexity("neural-mix"))
    perplexity("neural")
    perplexity("kneser-ney")
    return found


def compare(folder: Path, report: Report) -> None:
    with tempfile.TemporaryDirectory() as home:
        os.environ["CORPUS_EXPLORER_HOME"] = home
        found = in_fresh_process("classifiers.py", "classifiers", folder)
        report.over(f"Newswires: accuracy (peer {found['svm peer']:.3f})", found["svm"], 0.97)
        report.over("Newswires: macro-F1", found["svm f1"], 0.91)
        report.within("The default / scikit-learn", found["svm time"], found["svm peer time"], 1)
        report.over("Reviews: accuracy in five folds", found["reviews"], 0.87)
        report.over(
            "First lines: accuracy, to a point of the peer's",
            found["short"],
            round(found["short peer"] - 0.01, 3),
        )
        report.over(f"The network: accuracy (peer {found['mlp peer']:.3f})", found["mlp"], 0.96)
        report.within("It / MLPClassifier", found["mlp time"], found["mlp peer time"], 1)
        found = in_fresh_process("classifiers.py", "neural", folder)
        print(f"  the neural model: {found['seconds']:.0f} s, alone {found['neural']:.1f}")
        report.under(
            "Its perplexity with Kneser-Ney", found["neural-mix"], round(found["kneser-ney"], 1), ""
        )


if __name__ == "__main__":
    if sys.argv[1] in ("classifiers", "neural"):
        print(json.dumps(globals()[sys.argv[1]](*sys.argv[2:])))
    else:
        compare(Path(sys.argv[1]), report := Report())
        raise SystemExit(report.missed > 0)
