"""Reinert's method against a brute-force version, and in the comparisons of clusterings."""

from random import Random

import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.stats import chi2_contingency

from explorer import ExplorerError, open_corpus
from explorer.algorithms.clustering.labels import numbered
from explorer.algorithms.clustering.trees import Tree
from explorer.algorithms.correspondence import Axes, first_axis
from explorer.features.clusters import reinert
from explorer.monitor import Monitor


def planted(seed, sizes, strength):
    """Each class holds a dozen terms of its own more often."""
    random, classes = np.random.default_rng(seed), np.arange(len(sizes)).repeat(sizes)
    owners = np.arange(12 * len(sizes) + 12) // 12
    table = random.random((len(classes), len(owners))) < 0.12 + strength * (
        classes[:, None] == owners
    )
    return table[table.any(axis=1)].astype(float)


def chi_square(table, side):
    pair = np.array([table[side].sum(axis=0), table[~side].sum(axis=0)])
    expected = np.outer(pair.sum(axis=1), pair.sum(axis=0)) / pair.sum()
    return ((pair - expected) ** 2 / expected).sum() if 0 < side.sum() < len(side) else 0


def every_cut(table):
    ranks = Axes.of(table).row_places[:, 0].argsort().argsort()
    return max((ranks < n for n in range(1, len(table))), key=lambda s: chi_square(table, s))


def best_move(table, side):
    return max(side ^ np.eye(len(side), dtype=bool), key=lambda s: chi_square(table, s))


def brute_force(whole, k):
    """Each row's class, and each division's χ². One row moves at a time."""
    classes, scores = [(np.arange(len(whole)), np.arange(whole.shape[1]))], []
    while len(classes) < k:
        classes.sort(key=lambda each: len(each[0]))
        rows, terms = classes.pop()
        side = every_cut(table := whole[rows][:, terms])
        while chi_square(table, moved := best_move(table, side)) > chi_square(table, side):
            side = moved
        pair = np.array([table[side].sum(axis=0), table[~side].sum(axis=0)])
        test = chi2_contingency(pair)
        scores.append(test.statistic)
        own = ((pair - test.expected_freq) ** 2 / test.expected_freq).sum(axis=0)
        is_tied = (own / (own + pair.sum(axis=0))) ** 0.5 > 0.3
        for half, counts, expected in zip((side, ~side), pair, test.expected_freq, strict=True):
            classes.append((rows[half], terms[(counts >= 3) & ~(is_tied & (counts < expected))]))
    labels = np.zeros(len(whole), int)
    for number, (rows, _) in enumerate(classes):
        labels[rows] = number
    return numbered(labels), scores


@pytest.mark.parametrize("seed", range(3))
def test_the_tree_is_that_of_brute_force(seed):
    table = planted(seed, [61, 52, 44, 33], 0.6)
    merges = reinert.classify(csr_array(table), 4, 0, Monitor())
    labels, scores = brute_force(table, 4)
    assert np.array_equal(Tree.of(*merges).cut(4), labels)
    assert np.diff(merges.heights, prepend=0)[::-1] == pytest.approx(scores)


@pytest.mark.parametrize("rows", [41, 90])
def test_in_noise_the_cut_is_the_best_and_no_move_improves_on_the_end(rows, monkeypatch):
    monkeypatch.setattr(reinert, "_LARGE", 100)
    sparse = csr_array(table := planted(rows, [rows, rows], 0.05))
    cut = reinert.best_cut(sparse, first_axis(sparse).argsort())
    assert chi_square(table, cut) == pytest.approx(chi_square(table, every_cut(table)))
    side, score = reinert.exchanged(sparse, sparse.tocsc(), cut, Monitor())
    assert score == pytest.approx(chi_square(table, side))
    assert (side != cut).any()
    assert chi_square(table, cut) < score >= chi_square(table, best_move(table, side))


def test_a_splinter_is_passed_over_and_equal_rows_stay_together():
    table = np.pad(planted(0, [60, 50], 0.6), [(0, 2), (0, 40)])
    table[-2:, -40:] = 1

    def sizes(table, splinter):
        return sorted(
            np.bincount(reinert.classify(csr_array(table), 2, splinter, Monitor()).leaf_of)
        )

    assert [sizes(table, 0), sizes(table, 0.05)] == [[2, 110], [50, 62]]
    assert sizes(np.ones((200, 5)), 0.05) == [200]


def test_classes_have_words_by_chi_square_and_are_compared(themes):
    corpus = open_corpus(themes, language="en")
    found = corpus.run("reinert", k=3, keep="Reinert")
    assert [row["documents"] for row in found["classes"].rows()] == [60, 40, 20]
    first, second = ((row["first"], row["second"]) for row in found["divisions"].rows())
    assert sorted(", ".join(first).split(", ")) == list("123")
    assert ", ".join(second) in first
    word = found["words"].rows()[0]
    cells = [[word["documents"], 60 - word["documents"]], [0, 60]]
    assert word["chi_square"] == pytest.approx(chi2_contingency(cells, correction=False).statistic)
    assert corpus.run("clusters", algorithm="reinert", k=3)["keywords"].rows()[0] == word
    corpus.run("clusters", algorithm="agglomerative", k=3, keep="Ward")
    both = ["Reinert", "Ward"]
    assert corpus.run("compare-clusterings", field=both)["pairs"].rows()[0]["ari"] == 1
    assert len(corpus.run("compare-trees", first="Reinert", second="Ward")["links"].rows()) == 120
    stable = corpus.run("cluster-stability", field=both[:1], repeats=2)["clusters"].rows()
    assert [row["stability"] for row in stable] == [1, 1, 1]
    assert len(corpus.run("cluster-alternatives", run="Reinert")["alternatives"].rows()) > 5
    assert len(corpus.run("dendrogram", algorithm="reinert", k=20)["clusters"].rows()) == 20
    with pytest.raises(ExplorerError, match="terms that texts hold"):
        corpus.run("clusters", algorithm="reinert", topics="nmf")


def test_one_click_gives_segments_whose_words_lead_to_their_class(user, corpus_of):
    random, words = Random(1), ("boat sail tide mast gull oar", "barn hay sheep plough oats cow")
    stretches = (" ".join(random.choices(words[n % 2].split(), k=40)) for n in range(40))
    user.reopen(corpus_of(" ".join(stretches)))
    page = user.go("reinert")
    user.click(page.offer.accept)
    assert page.session.unit == "segment"
    assert page.offer.isHidden()
    assert page.shown[1]["classes"].numbers("documents").tolist() == [20, 20]
    canvas = page.chart.canvas
    canvas.grab()
    spot, pick = canvas.marks._spots[1]
    user.click(canvas.viewport(), (canvas.drawing.scene_point(0, 0) + spot.center()).toPoint())
    assert user.page.shown[1].documents == 20
    assert len(user.page.shown[1]["lines"]) == page.shown[1]["words"].value("count", pick.row)


def test_a_large_class_is_divided_however_many_odd_rows_it_has():
    table = np.pad(planted(0, [700, 600], 0.6), [(0, 150), (0, 200)])
    for odd in range(50):
        table[-150 + 3 * odd :][:3, -200 + 4 * odd :][:, :4] = 1
    classes = reinert.classify(csr_array(table), 2, 0.05, Monitor()).leaf_of
    assert (classes[:700] == 0).mean() > 0.98
    assert (classes[700:1300] == 1).mean() > 0.98


def test_a_class_is_named_by_its_first_words_however_rare(corpus_of):
    random = Random(1)
    sides = [[f"{first}{a}{b}k" for a in "aeiou" for b in "bdfglmnprt"] for first in "bz"]
    corpus = corpus_of(*(" ".join(random.sample(sides[n % 2], 3)) for n in range(400)))
    found = corpus.run("reinert", k=2, keep="Classes")
    words = found["words"].rows()
    names = [", ".join([w["item"] for w in words if w["cluster"] == n][:3]) for n in (1, 2)]
    assert found["classes"].column("name").to_pylist() == names
    for asked in ({"algorithm": "reinert", "k": 2}, {"clustering": "Classes"}):
        assert corpus.run("clusters", **asked)["clusters"].column("name").to_pylist() == names
