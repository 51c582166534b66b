"""False discoveries and coverage, by simulation, for groups of 50%, 10% and 2% of a corpus.

Tests get groups that were drawn at random, where there is nothing to find. Intervals get samples
that were drawn with replacement, whose true values are those of the whole corpus.
"""

import os
import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np
from measuring import Report, run_script
from scipy.sparse import csr_array

from explorer import ExplorerError, open_corpus
from explorer.algorithms.inference import intervals
from explorer.algorithms.inference.intervals import Estimate
from explorer.algorithms.inference.significance import LEVEL, Scale, q_values, t_test
from explorer.algorithms.inference.smoothing import Smoother
from explorer.algorithms.inference.sums import Sums
from explorer.corpus.parts.dealing import dealt
from explorer.corpus.subcorpus import Subcorpus
from explorer.features.classify import classifying, uncertainty
from explorer.features.vectors.chance import MapChance
from explorer.registry import analysis_named

CORPORA = {"brown": "folder", "reviews.csv": "label", "reuters8.csv": "label"}
SHARES = (0.5, 0.1, 0.02)
DRAWS, SLOW_DRAWS, WORDS = 40, 8, 30

Tally = dict[str, list[float]]


def covers(estimate: Estimate, truth: np.ndarray | float) -> float:
    return float(np.mean((estimate.low <= truth) & (truth <= estimate.high)))


def finds(q: np.ndarray) -> bool:
    return bool((q < LEVEL).any())


class Simulation:
    """One corpus, with random fields, and the units' counts, shares and predictions."""

    def __init__(self, source: Path, labels: str, folder: Path) -> None:
        self.corpus, self.random = open_corpus(source), np.random.default_rng(1)
        run, self.folder = self.corpus.run, folder
        documents = run("documents")
        self.ids, self.runner = documents["documents"].column("id").to_pylist(), documents.runner
        self.whole = documents.request.subcorpus(self.runner)
        bounds, items, counts = self.whole.document_counts()
        self.counts, self.sizes = (
            csr_array((counts, items, bounds)).tocsc(),
            self.whole.word_counts(),
        )
        # From the 2,000 words that are in the most documents, at even steps of log rank.
        ranks = np.unique(np.geomspace(1, 2000, WORDS + 8).astype(int)) - 1
        self.words = self.counts[:, np.argsort(-np.diff(self.counts.indptr))[ranks]].toarray().T
        topics = run("topics", k=10)["mixtures"].numbers("share").reshape(len(self.ids), -1)
        clusters = run("clusters", k=8)["documents"].numbers("cluster")
        self.shares = {
            "topic": np.nan_to_num(topics, nan=0.1).T,
            "cluster": (clusters == np.arange(1, 9)[:, None]) * 1.0,
        }
        self.outcomes = run("classify", labels=labels, folds=5).result.arrays

    def _drawn(self, share: float, *, again: bool) -> np.ndarray:
        return np.sort(self.random.choice(len(self.ids), round(share * len(self.ids)), again))

    def _with_fields(self, rows: np.ndarray) -> None:
        """`drawn` says whether a document is among the rows, which get a `time` and a `coin`."""
        chosen, path = np.isin(np.arange(len(self.ids)), rows), self.folder / "fields.csv"
        times, coins = (
            self.random.integers(1000, size=len(chosen)),
            self.random.choice(["x", "y"], len(chosen)),
        )
        lines = map("{},{},{},{}".format, self.ids, np.where(chosen, "yes", "no"), times, coins)
        path.write_text("\n".join(["id,drawn,time,coin", *lines]))
        for name in {"drawn", "time", "coin"} & set(self.corpus.fields):
            self.corpus.delete_field(name)
        self.corpus.join(path)

    def tests(self, share: float, tally: Tally) -> None:
        self._with_fields(rows := self._drawn(share, again=False))
        run, group = self.corpus.run, {"where": "drawn = yes", "cache": False}
        keywords = run("keywords", **group)["keywords"]
        tally["test: log-likelihood, p < 0.001 (words)"].append(
            (np.abs(keywords.numbers("log_likelihood")) > 10.83).sum()
        )
        tally["test: keywords"].append(finds(keywords.numbers("q")))
        tally["test: rising and falling"].append(
            len(run("changing-words", field="time", top=1, **group)["words"]) > 0
        )
        compared = run("conditional-frequency", field="drawn", top=20, cache=False)["comparison"]
        tally["test: two groups' rates"].append(finds(compared.numbers("q")))
        others, ones = np.setdiff1d(np.arange(len(self.ids)), rows), np.ones(len(self.ids))
        scale = Scale.of(self.random.random(len(rows)), ones[rows])
        for name, every in self.shares.items():
            p = [
                t_test(*(Sums.of(each[side], ones[side]) for side in (rows, others)))
                for each in every
            ]
            tally[f"test: {name}s by group"].append(finds(q_values(np.array(p))))
            p = [scale.slope_of(each[rows])[1] for each in every]
            tally[f"test: {name}s over time"].append(finds(q_values(np.array(p))))

    def slow_tests(self, share: float, tally: Tally) -> None:
        self._with_fields(rows := self._drawn(share, again=False))
        found = self.corpus.run("compare-groups", field="drawn", cache=False)["comparison"]
        tally["test: two groups' diversity"].append(finds(found.numbers("q")))
        apart = Estimate(*map(found.numbers, ("difference", "low", "high")))
        tally["interval: difference in diversity"].append(covers(apart, 0))
        try:
            summary = self.corpus.run("classify", where="drawn = yes", labels="coin", cache=False)[
                "summary"
            ]
            is_better = summary.value("accuracy", 0) > summary.value("baseline", 0)
            tally["test: classifier beats baseline"].append(
                is_better and summary.value("p", 0) < LEVEL
            )
        except ExplorerError:  # ten tosses may all fall one way
            pass
        shuffled = dealt(Subcorpus(self.whole.corpus, rows), int(self.random.integers(100, 10**6)))
        chance = self.runner.result(MapChance(), shuffled)["summary"].value("above_chance", 0)
        if chance is not None:
            tally["test: word map above chance"].append(chance)
        found = self.runner.result(analysis_named("clusters")(k=3), shuffled)["summary"]
        tally["test: clusters above chance"].append(bool(found.value("above_chance", 0)))

    def coverage(self, share: float, tally: Tally) -> None:
        rows, others = self._drawn(share, again=True), self._drawn(1 - share, again=True)
        both, bounds = np.append(rows, others), np.array([0, len(rows), len(rows) + len(others)])
        places, ones = self.random.random(len(rows)), np.ones(len(self.ids))
        kinds = {"rate": ("rate", self.words, self.sizes)}
        kinds |= {f"{name}'s share": ("share", every, ones) for name, every in self.shares.items()}
        for name, (quantity, every, sizes) in kinds.items():
            smoother, scale = Smoother(places, sizes[rows]), Scale.of(places, sizes[rows])
            for each in every:
                truth, a, b = (
                    each.sum() / sizes.sum(),
                    *(Sums.of(each[s], sizes[s]) for s in (rows, others)),
                )
                found = intervals.estimates(quantity, Sums.of(each[both], sizes[both], bounds))
                apart = (
                    intervals.log_ratio(a, b)
                    if quantity == "rate"
                    else intervals.difference(quantity, a, b)
                )
                tally[f"interval: {name}"].append(covers(found.at(0), truth))
                tally[f"interval: {name}, between groups"].append(covers(apart, 0))
                tally[f"interval: {name}, band"].append(
                    covers(smoother.curve(quantity, each[rows]), truth)
                )
                tally[f"interval: {name}, change"].append(covers(scale.slope_of(each[rows])[0], 0))
        gold, predicted, units = (
            self.outcomes["gold"],
            self.outcomes["predicted"],
            np.arange(len(rows)),
        )
        truths, scores = (classifying.overall(gold[r], predicted[r]) for r in (slice(None), rows))
        right = (gold == predicted).all(axis=1)[rows, None]
        tally["interval: accuracy"].append(
            covers(uncertainty.share_of(right, np.ones_like(right), units), truths["accuracy"])
        )
        means = uncertainty.mean_intervals(gold[rows], predicted[rows], units, scores, 1)
        tally["interval: macro F1"].append(covers(means["macro_f1"], truths["macro_f1"]))


def compare(corpora: Path, report: Report) -> None:
    columns: list[Tally] = []
    with tempfile.TemporaryDirectory() as folder:
        os.environ["CORPUS_EXPLORER_HOME"] = folder
        for name, labels in CORPORA.items():
            simulation = Simulation(corpora / name, labels, Path(folder))
            for share in SHARES:
                columns.append(tally := defaultdict(list))
                for draw in range(DRAWS):
                    simulation.tests(share, tally)
                    simulation.coverage(share, tally)
                    if draw < SLOW_DRAWS:
                        simulation.slow_tests(share, tally)
    print(
        "|", " | ".join(["", *(f"{name} {share:.0%}" for name in CORPORA for share in SHARES)]), "|"
    )
    for row in sorted({row for tally in columns for row in tally}):
        factor = 1 if row.endswith("(words)") else 100
        cells = (f"{factor * np.mean(tally[row]):,.0f}" if tally[row] else "" for tally in columns)
        print("|", " | ".join([row, *cells]), "|")
    for row, limit in (("test: keywords", LEVEL), ("test: rising and falling", LEVEL)):
        report.under(
            f"Runs with a false find ({row})", np.mean([t[row] for t in columns]), limit, ""
        )
    report.over(
        "Coverage of rates, at worst", min(np.mean(t["interval: rate"]) for t in columns), 0.9
    )


if __name__ == "__main__":
    run_script(compare)
