from collections import Counter
from random import Random

import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import normalized_mutual_info_score, roc_auc_score

from explorer.algorithms.vectors import unit
from explorer.analyses.base import Request
from explorer.corpus.scope_syntax import parse_scope
from explorer.engine.runner import Runner
from explorer.features.clusters import blend, themes
from explorer.features.clusters.profile import Profile
from explorer.monitor import Monitor
from tests.support import column


def planted(count, size, words=12, length=4):
    """Short texts on so many themes, with a word of common stock each; and their themes."""
    random, letters = Random(count), "bcdfghjklmnpqrtvwxz"

    def word(theme, number):
        return "o".join(letters[n] for n in (*divmod(theme, 19), *divmod(number, 19)))

    labels = [theme for theme in range(count) for _ in range(size)]
    own = ([word(theme, n) for n in random.sample(range(words), length)] for theme in labels)
    return [" ".join([*text, word(300, random.randrange(40))]) for text in own], labels


@pytest.mark.parametrize("count", [2, 7, 31])
def test_the_number_of_themes_comes_from_the_data(corpus_of, count):
    texts, labels = planted(count, 45)
    corpus = corpus_of(*texts)
    found = column(corpus.run("clusters")["documents"], "cluster")
    assert max(found) == count
    assert normalized_mutual_info_score(labels, found) > 0.99
    sweep = corpus.run("cluster-sweep")["sweep"].rows()
    assert [row["k"] for row in sweep if row["suggested"]] == [count]
    assert sweep[-1]["k"] >= 2 * count


def test_other_numbers_are_cut_from_the_same_tree(corpus_of, monkeypatch):
    corpus = corpus_of(*planted(6, 30)[0])
    fine = column(corpus.run("clusters")["documents"], "cluster")
    monkeypatch.setattr(themes.Themes, "of", None)
    coarse = column(corpus.run("clusters", k=3)["documents"], "cluster")
    assert (max(coarse), len(set(zip(coarse, fine, strict=True)))) == (3, 6)


@pytest.mark.parametrize("options", [{}, {"embeddings": "minilm"}], ids=str)
def test_handles_links_and_footers_change_nothing(corpus_of, minilm, options):
    texts, random = planted(4, 40)[0], Random(1)
    footers = ["", "Sent from my little telephone", "Best wishes from the northern help desk"]
    noisy = [
        f"RT @{random.choice('abc')}_bank {text} https://example.org/{n} {random.choice(footers)}"
        for n, text in enumerate(texts)
    ]
    clean, found = (corpus_of(*each).run("clusters", **options) for each in (texts, noisy))
    assert column(found["documents"], "cluster") == column(clean["documents"], "cluster")
    assert column(found["clusters"], "name") == column(clean["clusters"], "name")


def test_hdbscan_leaves_little_as_noise(corpus_of):
    texts, labels = planted(6, 100, words=40)
    found = column(corpus_of(*texts).run("clusters", algorithm="hdbscan")["documents"], "cluster")
    assert found.count(0) < 60
    assert normalized_mutual_info_score(labels, found) > 0.85


def test_texts_with_no_word_in_common_are_near_if_their_words_keep_company():
    texts, labels = planted(3, 200, words=80)
    matrix = csr_array(TfidfVectorizer(dtype=np.float32).fit_transform(texts))
    vectors = unit(blend.associations(matrix, 1, Monitor()))
    are_strangers, is_same = (matrix @ matrix.T).toarray() == 0, np.equal.outer(labels, labels)
    cosines = (vectors @ vectors.T)[are_strangers]
    assert roc_auc_score(is_same[are_strangers], cosines) > 0.9


def test_modularity_is_that_of_its_definition():
    random = np.random.default_rng(1)
    links = np.triu(random.integers(3, size=(20, 20)), 1)
    links, groups = links + links.T, random.integers(4, size=20)
    expected = np.outer(links.sum(axis=0), links.sum(axis=0)) / links.sum()
    inside = ((links - expected) * (groups[:, None] == groups)).sum() / links.sum()
    assert themes.modularity(csr_array(links), groups) == pytest.approx(inside)


def named(corpus_of, *groups):
    texts = [text for own in groups for text in own]
    answer = corpus_of(*texts).run("clusters", k=len(groups), boilerplate="keep")
    return answer["clusters"].rows()


def test_a_name_is_a_phrase_that_its_documents_hold(corpus_of):
    rates = [f"the foreign exchange rate of {n}" for n in range(30)] + ["rate. Exchange"] * 4
    cards = ["card and lost"] * 12 + ["lost, card"] * 8 + ["card zebra"]
    first, second = named(corpus_of, rates, cards)
    assert (first["name"], first["name_coverage"]) == ("foreign exchange rate", 30 / 34)
    assert (second["name"], second["name_coverage"]) == ("card, lost", 20 / 21)
    assert second["typical"] in cards[:20]


def test_a_cluster_with_no_common_word_is_called_mixed(corpus_of):
    texts = [text.rsplit(maxsplit=1)[0] for text in planted(30, 2, words=5)[0]]
    corpus = corpus_of(*texts)
    row = corpus.run("clusters", k=1)["clusters"].rows()[0]
    holding = Counter(word for text in texts for word in set(text.split()))
    assert row["name"].startswith("mixed: ")
    words = row["name"].removeprefix("mixed: ").replace(",", "").split()
    assert row["name_coverage"] == min(holding[word] for word in words) / 60


def test_a_name_of_the_users_has_no_coverage(corpus_of):
    corpus = corpus_of(*planted(2, 20)[0])
    corpus.run("clusters", k=2, keep="two")
    corpus.name_cluster("two", 1, "Mine")
    coverage = column(corpus.run("clusters", clustering="two")["clusters"], "name_coverage")
    assert coverage[0] is None
    assert coverage[1] >= 0.1


def names_of_groups(corpus_of, *groups, where="all", **options):
    lots = [f"g{n}" for n, own in enumerate(groups) for _ in own]
    corpus = corpus_of(*(text for own in groups for text in own), lot=lots)
    request = Request(corpus.ref, parse_scope(where), Profile.of({"clustering": "lot", **options}))
    return Runner(Monitor(), None).answer(request).facts["names"]


def test_fillers_name_nothing_and_a_ragbag_says_so(corpus_of):
    ragbag = [f"like {word}" for word in ["fleet"] * 8 + [f"odd{n}" for n in range(42)]]
    gates = ["get gate"] * 30
    assert names_of_groups(corpus_of, ragbag, gates) == ["mixed: fleet", "gate"]
    assert names_of_groups(corpus_of, ragbag[8:], gates)[0] == "mixed: like"
    assert names_of_groups(corpus_of, ragbag, gates, stopwords=[])[0].startswith("like")


def test_a_word_that_is_common_everywhere_does_not_hide_a_ragbag(corpus_of):
    ragbag = [f"flight odd{n}" for n in range(40)] + ["seat"] * 3
    gates = ["flight, gate"] * 20 + ["gate"] * 10
    assert names_of_groups(corpus_of, ragbag, gates)[0].startswith("mixed: seat")


def test_a_tag_that_nearly_every_text_has_is_in_no_name(corpus_of):
    seats, gates = ["seat. #poll"] * 30, ["gate. #poll"] * 27 + ["gate."] * 3
    assert names_of_groups(corpus_of, seats, gates, boilerplate="keep") == ["seat", "gate"]


def test_fillers_name_no_region_of_a_map(corpus_of):
    texts, labels = planted(3, 30)
    texts = [f"{['let', 'way', 'use'][n]} {text}" for n, text in zip(labels, texts, strict=True)]
    names = column(corpus_of(*texts).run("map", method="pca")["regions"], "name")
    assert names
    assert not {"let", "way", "use"} & {word for name in names for word in name.split(", ")}


def test_sub_themes_are_named_by_what_their_parent_does_not_say(corpus_of):
    lost, fees = ["bag, lost"] * 12 + ["bag"] * 9, ["luggage, fee"] * 12 + ["luggage"] * 8
    others = [f"lost fee odd{n}" for n in range(20)] * 3
    names = names_of_groups(corpus_of, others, lost, fees, where="lot != g0")
    assert names[-2:] == ["lost", "fee"]


def test_a_typical_text_starts_past_its_handles(corpus_of):
    rows = named(corpus_of, ["@air @port lost bag"] * 9, ["@air late, crew @port"] * 8)
    assert [row["typical"] for row in rows] == ["lost bag", "late, crew @port"]
