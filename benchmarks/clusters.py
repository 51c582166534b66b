"""The quality and speed of clusters and the map, against scikit-learn's.

Usage: clusters.py FOLDER, which holds reuters8.csv, brown and mixed-x10.jsonl. Needs a screen,
and downloads the embedding model.
"""

import csv
import itertools
import json
import os
import statistics
import sys
import tempfile
import time
from pathlib import Path

from measuring import Report, in_fresh_process, seconds

SEEDS = range(1, 6)


def mean_nmi(source: Path, field: str, k: int, **parameters: object) -> float:
    from explorer import open_corpus

    corpus = open_corpus(source, language="en")
    runs = (corpus.run("clusters", k=k, labels=field, seed=seed, **parameters) for seed in SEEDS)
    return statistics.mean(run["summary"].value("nmi", 0) for run in runs)


def against_scikit_learn(source: str) -> dict[str, float]:
    from sklearn.cluster import KMeans
    from sklearn.decomposition import TruncatedSVD
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.manifold import TSNE
    from sklearn.model_selection import cross_val_score
    from sklearn.neighbors import KNeighborsClassifier
    from sklearn.preprocessing import normalize

    from explorer import open_corpus

    corpus = open_corpus(source)
    rows = corpus.run("documents")["documents"].rows()
    texts, labels = ([row[name] for row in rows] for name in ("text", "label"))

    def reduced() -> object:
        matrix = TfidfVectorizer(sublinear_tf=True, stop_words="english", min_df=2)
        return normalize(
            TruncatedSVD(100, random_state=1).fit_transform(matrix.fit_transform(texts))
        )

    def accuracy(places: object) -> float:
        return cross_val_score(KNeighborsClassifier(10), places, labels).mean()

    found = {
        "clusters": seconds(lambda: corpus.run("clusters", k=8, cache=False), 5),
        "peer clusters": seconds(lambda: KMeans(8, n_init=10, random_state=1).fit(reduced()), 5),
    }
    vectors, start = reduced(), time.perf_counter()
    theirs = TSNE(random_state=1, n_jobs=-1).fit_transform(vectors)
    middle = time.perf_counter()
    points = corpus.run("map", cache=False)["points"]
    found |= {"peer map": middle - start, "map": time.perf_counter() - middle}
    ours = list(zip(points.numbers("x"), points.numbers("y"), strict=True))
    return found | {"accuracy": accuracy(ours), "peer accuracy": accuracy(theirs)}


def large(source: str, analysis: str) -> dict[str, float]:
    from explorer import open_corpus

    corpus = open_corpus(source)
    parameters = {} if analysis == "map" else {"k": 8}
    return {"seconds": seconds(lambda: corpus.run(analysis, cache=False, **parameters))}


def panning(source: str) -> dict[str, float]:
    """Frames a second while the map is dragged, whole and then enlarged, in a real window."""
    from PySide6.QtCore import QPoint, Qt
    from PySide6.QtTest import QTest
    from PySide6.QtWidgets import QApplication
    from window import Tour

    from explorer.tasks.opening import OpenSources

    tour = Tour()
    tour.window.resize(1280, 720)
    tour.step("opening", lambda: tour.window.opener.open(OpenSources((Path(source),))))
    tour.step("map", lambda: tour.window.workspace.show_page("map"))
    tour.step("running", tour.window.workspace.page.run)
    canvas, rates = tour.window.workspace.page.chart.canvas, []

    steps, frames = itertools.count(), []

    def frame() -> None:
        QTest.mouseMove(canvas.viewport(), QPoint(400 + 20 * (next(steps) % 2), 250))
        QApplication.processEvents()

    draw = canvas.marks.draw
    canvas.marks.draw = lambda painter: (draw(painter), frames.append(canvas.marks.zoom))

    for factor in (1.1, 3):
        canvas.zoom(factor)
        frames.clear()
        QTest.mousePress(canvas.viewport(), Qt.MouseButton.LeftButton, pos=QPoint(450, 250))
        rates.append(1 / seconds(frame, 40))
        QTest.mouseRelease(canvas.viewport(), Qt.MouseButton.LeftButton)
        assert len(frames) >= 40, "not every move was painted"
        assert len(set(frames)) > 1, "the map did not move"
    tour.window.close()
    return {"frames": min(rates)}


def _first_lines(source: Path, target: Path) -> Path:
    with source.open(newline="", encoding="utf-8") as file:
        rows = [
            {"label": r["label"], "text": r["text"].splitlines()[0]} for r in csv.DictReader(file)
        ]
    target.write_text("\n".join(map(json.dumps, rows)), encoding="utf-8")
    return target


def compare(folder: Path, report: Report) -> None:
    from explorer import open_corpus

    reuters, tenfold = folder / "reuters8.csv", folder / "mixed-x10.jsonl"
    with tempfile.TemporaryDirectory() as home:
        os.environ["CORPUS_EXPLORER_HOME"] = home
        report.over("NMI, default", mean_nmi(reuters, "label", 8), 0.52)
        report.over("NMI, embeddings", mean_nmi(reuters, "label", 8, embeddings="minilm"), 0.55)
        lines = _first_lines(reuters, Path(home) / "lines.jsonl")
        for algorithm in (
            "auto",
            "kmeans",
            "kmedians",
            "mixture",
            "agglomerative",
            "divisive",
            "dbscan",
            "hdbscan",
            "mean-shift",
        ):
            sets = ((reuters, "label", 8), (folder / "brown", "folder", 15), (lines, "label", 8))
            scores = (f"{mean_nmi(*each, algorithm=algorithm):.3f}" for each in sets)
            print(f"  NMI of {algorithm} on Reuters, Brown and first lines:", *scores, flush=True)
        found = in_fresh_process("clusters.py", "against_scikit_learn", reuters)
        report.within("Named clusters / scikit-learn", found["clusters"], found["peer clusters"], 1)
        report.within("t-SNE map / scikit-learn", found["map"], found["peer map"], 0.5)
        report.over("Its neighbour accuracy", found["accuracy"], 0.94)
        print(f"  scikit-learn's: {found['peer accuracy']:.3f}")
        open_corpus(tenfold)
        for analysis in ("clusters", "dendrogram", "map"):
            found = in_fresh_process("clusters.py", "large", tenfold, analysis)
            report.under(
                f"Tenfold {analysis} ({found['seconds']:.0f} s)", found["peak"] / 1e9, 4, "GB"
            )
        found = in_fresh_process("clusters.py", "panning", tenfold)
        report.under("Tenfold map, window and workers", found["peak"] / 1e9, 4, "GB")
        report.over("Frames a second while it pans", found["frames"], 15)


if __name__ == "__main__":
    if sys.argv[1] in ("against_scikit_learn", "large", "panning"):
        print(json.dumps(globals()[sys.argv[1]](*sys.argv[2:])))
    else:
        compare(Path(sys.argv[1]), report := Report())
        raise SystemExit(report.missed > 0)
