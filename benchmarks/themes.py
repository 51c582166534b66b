"""The quality and speed of default clusters, on labelled sets of short and long texts.

Usage: themes.py FOLDER, which holds reuters8.csv. Downloads the embedding model.
"""

import os
import statistics
import tempfile
from pathlib import Path

from meaning import DATA
from measuring import Report, in_fresh_process, medians, run_script, seconds

# Each set's number of labels, and its NMI in 0.2.0 with that k and with its own.
SETS = {
    "banking77.csv.gz": (77, 0.654, 0.481),
    "stackoverflow.csv.gz": (20, 0.725, 0.619),
    "snippets.csv.gz": (8, 0.374, 0.389),
    "sib200-eng.csv.gz": (7, 0.166, 0.213),
    "reuters8.csv": (8, 0.550, 0.545),
}
# By the model, and whether k is given.
TARGETS = {("", True): 0.55, ("", False): 0.52, ("minilm", True): 0.65, ("minilm", False): 0.62}
SEEDS, MOST_LOSS = (1, 2, 3), 0.03


def named(source: str, model: str) -> dict[str, float]:
    """From the open corpus to named themes, with nothing cached and the libraries not loaded."""
    from explorer import open_corpus

    corpus = open_corpus(source)
    return {"seconds": seconds(lambda: corpus.run("clusters", embeddings=model, cache=False))}


def embedding(source: str, model: str) -> dict[str, float]:
    from explorer import open_corpus
    from explorer.analyses.embeddings import embed
    from explorer.corpus.subcorpus import Subcorpus
    from explorer.engine.runner import Runner
    from explorer.monitor import Monitor
    from explorer.project.snapshots import snapshot

    every, runner = Subcorpus.everything(snapshot(open_corpus(source).ref)), Runner(Monitor(), None)
    return {"seconds": seconds(lambda: embed(every, model, runner, any_language=False))}


def _quality(folder: Path, report: Report) -> None:
    from explorer import open_corpus

    for (model, is_told), target in TARGETS.items():
        title, means = f"{model or 'words'}, {'true' if is_told else 'own'} k", []
        for name, (k, *before) in SETS.items():
            source = folder / name if name.endswith(".csv") else DATA / "themes" / name
            corpus = open_corpus(source)
            options = {"embeddings": model, "k": k * is_told, "labels": "label"}
            runs = [corpus.run("clusters", seed=seed, **options)["summary"] for seed in SEEDS]
            means.append(statistics.mean(run.value("nmi", 0) for run in runs))
            found = f"  {name.split('.')[0]}, k = {runs[0].value('clusters', 0)}"
            report.over(found, means[-1], round(before[not is_told] - MOST_LOSS, 3))
        report.over(f"Mean NMI: {title}", statistics.mean(means), target)


def compare(folder: Path, report: Report) -> None:
    from explorer import open_corpus

    titles = DATA / "themes" / "stackoverflow.csv.gz"
    with tempfile.TemporaryDirectory() as home:
        os.environ["CORPUS_EXPLORER_HOME"] = home
        _quality(folder, report)
        plain = in_fresh_process("themes.py", "named", titles, "")
        report.under("20,000 titles to named themes", plain["seconds"], 5, "s")
        ours, alone = (
            medians([in_fresh_process("themes.py", step, titles, "minilm") for _ in range(3)])
            for step in ("named", "embedding")
        )
        report.within("With a model / embedding alone", ours["seconds"], alone["seconds"], 1.3)
        corpus = open_corpus(titles)
        report.under("Another k", seconds(lambda: corpus.run("clusters", k=12)), 1, "s")


if __name__ == "__main__":
    run_script(compare, named, embedding)
