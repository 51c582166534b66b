import statistics
from collections import Counter
from random import Random

import numpy as np
import pytest
from scipy.stats import binomtest

from explorer import ExplorerError, open_corpus
from explorer.algorithms.arrays import even_shards
from explorer.features.authorship import delta
from tests.features.authorship.writers import deltas_by_hand, write
from tests.support import column

AUTHORS = ["ann"] * 6 + ["bob"] * 3 + ["cy"] * 2 + ["lone", None, None]


def written(seed=0):
    """Each text has words of its own, so that the commonest change with the text left out."""
    random = Random(seed)
    return [
        write(author or "bob", random.randint(130, 300), random, own=f"name{'abcdefghijklmnop'[n]}")
        for n, author in enumerate(AUTHORS)
    ]


def distances(answer):
    return {(r["id"], r["candidate"]): r["delta"] for r in answer["distances"].rows()}


@pytest.mark.parametrize("kind", ["cosine", "burrows", "eder"])
@pytest.mark.parametrize(
    ("options", "folds"),
    [
        ({}, 0),
        ({"compare_with": "nearest", "culling": 85, "sample_size": 60}, 0),
        ({"characters": 3, "sample_size": 100, "same_work": "book"}, 0),
        ({"culling": 80}, 5),
    ],
)
def test_each_delta_is_as_if_its_work_had_never_been_there(
    corpus_of, monkeypatch, kind, options, folds
):
    texts, books = written(), [f"book{n // 2}" for n in range(len(AUTHORS))]
    works = list(zip(AUTHORS, books, strict=True)) if "same_work" in options else range(len(texts))
    if folds:
        monkeypatch.setattr(delta, "MOST_WORKS_ALONE", folds)
        monkeypatch.setattr(delta, "FOLDS", folds)
        monkeypatch.setattr(delta, "row_blocks", lambda rows, _: even_shards(rows, 5))
    answer = corpus_of(*texts, author=AUTHORS, book=books).run(
        "authorship", commonest=22, delta=kind, **options
    )
    expected, right = {}, []
    for n, text in enumerate(texts):
        known = [
            (AUTHORS[m], works[m], other)
            for m, other in enumerate(texts)
            if AUTHORS[m] and works[m] != works[n]
            if not (folds and AUTHORS[n] and m % folds == n % folds)
        ]
        own = deltas_by_hand(text, known, 22, kind, **options)
        expected |= {(str(n + 1), name): own.get(name) for name in filter(None, AUTHORS)}
        right += [min(own, key=own.get) == AUTHORS[n]] * (AUTHORS[n] in own)
        (row,) = (row for row in answer["documents"].rows() if row["id"] == str(n + 1))
        first, second = sorted(own, key=own.get)[:2]
        assert (row["nearest"], row["runner_up"]) == (first, second)
        assert row["margin"] == pytest.approx(own[second] - own[first])
    assert distances(answer) == pytest.approx(expected)
    (summary,) = answer["summary"].rows()
    assert (summary["right"], summary["tested"]) == (sum(right), len(right))
    assert sum(column(answer["confusion"], "documents")) == len(right)
    if "same_work" not in options:
        interval = binomtest(sum(right), len(right)).proportion_ci(method="wilson")
        assert (summary["low"], summary["high"]) == pytest.approx(interval)


def test_samples_and_chapters_cannot_vouch_for_their_own_book(corpus_of):
    """Every book has a manner of its own, and the authors' names mean nothing."""
    random, names = Random(1), [f"author{n % 4}" for n in range(24)]
    books = ["\n\n".join(write(f"book{n}", 150, random) for _ in range(4)) for n in range(24)]
    corpus = corpus_of(*books, author=names, chapter_of_nothing=[None] * 23 + ["x"])

    def accuracy(**options):
        return corpus.run("authorship", compare_with="nearest", **options)["summary"].rows()[0]

    assert accuracy(sample_size=150)["accuracy"] < 0.5
    by_chapter = accuracy(per="paragraph")
    assert (by_chapter["tested"], by_chapter["accuracy"] < 0.5) == (96, True)
    assert by_chapter["high"] - by_chapter["low"] > 0.25  # of 24 books, and not of 96 chapters
    assert accuracy(per="paragraph", same_work="chapter_of_nothing")["accuracy"] > 0.9


def test_parts_of_one_document_are_tested_with_a_warning(corpus_of):
    random = Random(1)
    books = ["\n\n".join(write(name, 150, random) for _ in range(3)) for name in "ab"]
    answer = corpus_of(*books, author=["a", "b"]).run("authorship", per="paragraph")
    assert answer["summary"].value("tested", 0) == 6
    assert any(note.startswith("No author has two documents") for note in answer.result.notes)


def test_samples_are_equal_spread_and_accounted_for(corpus_of):
    words = [f"w{n}" for n in range(105)]
    corpus = corpus_of(", ".join(words), "too short", " ".join(words[:20]), author=list("aab"))
    answer = corpus.run("authorship", sample_size=10, most_samples=2)
    openings = [
        (r["id"], r["opening"].replace(",", "").split()[0]) for r in answer["samples"].rows()
    ]
    assert openings == [("1", "w20"), ("1", "w70"), ("3", "w0"), ("3", "w10")]
    assert "1 shorter document left out." in answer.result.notes
    drawn = corpus.run("style-map", where="id = 1", sample_size=35, sampling="random")["words"]
    assert Counter(column(drawn, "count")) == {1: 105}
    assert statistics.mean(column(drawn, "mean")) == pytest.approx(1e6 / 105)


def test_the_nearest_author_becomes_a_field_but_replaces_none(corpus_of):
    corpus = corpus_of(*written(), author=AUTHORS)
    nearest = column(corpus.run("authorship", keep="guess")["documents"], "nearest")
    assert corpus.count("guess = bob") == nearest.count("bob") > 2
    with pytest.raises(ExplorerError, match="already"):
        corpus.run("authorship", keep="Guess")


def test_rolling_finds_a_planted_stretch_and_equals_attribution(corpus_of):
    random = Random(2)
    mixed = " ".join(write(name, 900, random) for name in ("ann", "bob", "ann"))
    names = ["ann", "bob"] * 3
    known = [write(name, 600, random) for name in names]
    corpus = corpus_of(mixed, *known, author=["ann", *names])
    rows = corpus.run("rolling-style", along="1", window=300, step=250)["windows"].rows()
    assert [row["first"] for row in rows] == [*range(1, 2400, 250), 2401]
    assert [row["first"] for row in rows if row["nearest"] == "bob"] == [1001, 1251, 1501]
    words = mixed.split()
    for row in rows[::4]:
        references = [
            (name, n, text) for n, (name, text) in enumerate(zip(names, known, strict=True))
        ]
        own = deltas_by_hand(" ".join(words[row["first"] - 1 : row["last"]]), references, 500)
        assert row["delta"] == pytest.approx(min(own.values()))
        assert row["opening"].split() == words[row["first"] - 1 :][:24]
    with pytest.raises(ExplorerError, match="no text with words whose id is “9”"):
        corpus.run("rolling-style", along="9")


def test_the_federalist(shared_data):
    corpus = open_corpus(shared_data / "style/federalist.csv.gz", language="en")
    answer = corpus.run("authorship")
    disputed = [row["nearest"] for row in answer["documents"].rows() if not row["author"]]
    assert disputed == ["Madison"] * 12
    assert answer["summary"].value("right", 0) >= 67
    assert corpus.run("zeta")["words"].value("item", 0) == "upon"
    for words in (100, 500):
        notes = corpus.run("style-tree", commonest=words).result.notes
        assert any("by subject" in note for note in notes) == (words == 500)
    # From stylo 0.7.7's tables and distances, with R's hclust (ward.D2) and prcomp.
    options = {"commonest": 100, "culling": 60}
    for kind, heights in {
        "cosine": [0.454075181998, 0.788004226224, 2.75508711248],
        "burrows": [0.605826596783, 0.944357772741, 2.40105243971],
        "eder": [31.5563434301, 48.4536531281, 142.831638518],
    }.items():
        merges = corpus.run("style-tree", delta=kind, **options)["merges"]
        assert merges.numbers("height")[[0, 40, -1]] == pytest.approx(heights)
    placed = corpus.run("style-map", **options)
    assert placed["components"].numbers("variance")[:2] == pytest.approx([0.08106206, 0.0692755])
    assert np.abs(placed["words"].numbers("x")[0]) == pytest.approx(0.53241185237)
