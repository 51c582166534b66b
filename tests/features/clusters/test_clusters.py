from collections import Counter
from types import SimpleNamespace

import numpy as np
import psutil
import pytest
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.metrics import silhouette_score

from explorer import ExplorerError, open_corpus
from explorer.features.clusters.methods import ALGORITHMS, LINKAGES
from explorer.monitor import Monitor
from tests.support import column, rows_of


@pytest.fixture
def corpus(themes):
    return open_corpus(themes, language="en")


def summary(answer):
    return answer["summary"].rows()[0]


def numbers(answer):
    return column(answer["documents"], "cluster")


def planted(corpus):
    return [["sea", "farm", "music"].index(row["theme"]) + 1 for row in rows_of(corpus)]


@pytest.mark.parametrize(
    "parameters",
    [
        *({"algorithm": name} for name in ("kmeans", "kmedians", "mixture", "divisive")),
        *({"algorithm": "agglomerative", "linkage": name} for name in LINKAGES),
        {"algorithm": "agglomerative", "linkage": "average", "distance": "euclidean"},
        {"algorithm": "agglomerative", "unreduced": True},
        {"algorithm": "kmedians", "distance": "manhattan", "tf": "binary", "unreduced": True},
        {"algorithm": "dbscan", "eps": 0.4, "unreduced": True},
        {"algorithm": "hdbscan"},
        {"algorithm": "mean-shift", "bandwidth": 0.9},
        {"characters": 4},
        {"attribute": "norm", "idf": "none", "tf": "raw", "unreduced": True},
    ],
    ids=str,
)
def test_planted_themes_are_found_without_being_told_how_many(corpus, parameters):
    assert numbers(corpus.run("clusters", **parameters)) == planted(corpus)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_repeated_and_empty_documents_with_each_default(corpus_of, algorithm):
    corpus = corpus_of(*["red fox den"] * 30, "", *["blue whale pod"] * 10, "the unique")
    answer = corpus.run("clusters", algorithm=algorithm)
    assert numbers(answer) == [1] * 30 + [0] + [2] * 10 + [0]
    assert (summary(answer)["clusters"], summary(answer)["unassigned"]) == (2, 2)
    assert any("2 documents" in note for note in answer.notes)
    alike = corpus_of(*["red fox den"] * 6).run("clusters", algorithm=algorithm)
    assert numbers(alike) == [1] * 6


@pytest.mark.parametrize(
    ("texts", "parameters", "cause"),
    [
        (["red fox", "red hen", "blue hen"], {"k": 5}, "documents with terms to go by number 3"),
        (["red fox"] * 4 + ["blue hen"] * 4, {"k": 3}, "only 2 of the 8 documents differ"),
        (["red fox", "blue hen"], {}, "--min-df"),
        (["red fox"] * 2, {"distance": "manhattan"}, "K-medians"),
    ],
)
def test_what_cannot_be_done_is_explained(corpus_of, texts, parameters, cause):
    with pytest.raises(ExplorerError, match=cause):
        corpus_of(*texts).run("clusters", **parameters)


def test_a_tree_that_cannot_fit_is_refused_with_the_alternative(corpus, monkeypatch):
    corpus.run("clusters", k=2)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=50_000))
    with pytest.raises(ExplorerError, match=r"memory.*micro-clusters"):
        corpus.run("dendrogram", k=3)
    smaller = corpus.run("dendrogram", k=3, leaves=12)
    assert "Built over 12 micro-clusters of 120 documents." in smaller.result.facts["cautions"]
    assert Counter(column(smaller["leaves"], "cluster")) == {1: 60, 2: 40, 3: 20}


def test_unreduced_scores_and_central_documents_are_those_of_scikit_learns_matrix(corpus):
    answer = corpus.run("clusters", k=3, unreduced=True, attribute="norm", stopwords="")
    texts = [row["text"] for row in rows_of(corpus)]
    matrix, labels = (
        TfidfVectorizer(sublinear_tf=True).fit_transform(texts).toarray(),
        np.array(numbers(answer)),
    )
    assert summary(answer)["silhouette"] == pytest.approx(
        silhouette_score(matrix, labels, metric="cosine"), abs=1e-6
    )
    for cluster in answer["clusters"].rows():
        own = np.flatnonzero(labels == cluster["cluster"])
        nearest = own[np.argsort(-matrix[own] @ matrix[own].mean(axis=0))[:5]]
        assert cluster["central"] == ", ".join(f"d{row}" for row in nearest)


def test_names_keywords_and_make_up(corpus):
    answer = corpus.run("clusters", k=3)
    sea = {"boat", "harbour", "sail", "anchor", "tide", "wave", "mast", "gull"}
    assert set(answer["clusters"].rows()[0]["name"].split(", ")) < sea
    word = answer["keywords"].rows()[0]
    texts = [row["text"].split() for row in rows_of(corpus)]
    assert word["count"] == sum(text.count(word["item"]) for text in texts)
    assert word["documents"] == sum(word["item"] in text for text in texts)
    assert [(r["cluster"], r["group"], r["documents"]) for r in answer["make_up"].rows()] == [
        (1, "sea", 60),
        (2, "farm", 40),
        (3, "music", 20),
    ]
    assert {summary(answer)[score] for score in ("purity", "rand", "ari", "nmi")} == {1}


def test_memberships_add_up_to_one_and_peak_at_the_cluster(town):
    answer = town.run("clusters", algorithm="mixture", k=3, dimensions=3)
    shares = np.reshape(column(answer["memberships"], "membership"), (-1, 3)).T
    assert shares.sum(axis=0) == pytest.approx(1)
    assert (shares.argmax(axis=0) + 1).tolist() == numbers(answer)
    assert np.sort(shares, axis=0)[1].max() > 0.01


def test_character_n_grams_are_scikit_learns(corpus_of):
    texts = ["Größe naïve a banana", "bandana 東 ab"]
    cells = corpus_of(*texts).run("document-matrix", characters=3, stopwords="")["cells"].rows()
    for number, text in enumerate(texts, start=1):
        found = {c["term"].replace("␣", " "): c["count"] for c in cells if c["id"] == str(number)}
        assert found == Counter(
            CountVectorizer(analyzer="char_wb", ngram_range=(3, 3)).build_analyzer()(text)
        )


def test_the_map_has_every_document_and_previews_first(source_of, themes):
    previews = []

    class Watching(Monitor):
        def publish(self, preview):
            previews.append(preview)

    with themes.open("a") as file:
        file.write('{"id": "blank", "text": "the"}\n')
    corpus = open_corpus(themes, language="en", monitor=Watching())
    points = corpus.run("map")["points"].rows()
    places = np.array([(point["x"], point["y"]) for point in points])
    apart = np.linalg.norm(places[:120, None] - places[:120], axis=2) + 1e9 * np.eye(120)
    assert [points[row]["theme"] for row in apart.argmin(axis=1)] == [
        p["theme"] for p in points[:120]
    ]
    assert places[120, 0] > places[:120, 0].max()
    assert len(previews[0]["points"]) == 121
    assert not previews[0].facts["is_final"]


def test_search_within_the_nearest_clusters(corpus):
    with pytest.raises(ExplorerError, match="Run Clusters"):
        corpus.run("search", query="violin", nearest_clusters=1)
    corpus.run("clusters", k=3, keep="three")
    everywhere = corpus.run("search", query="violin flute barn")["results"].rows()
    within = corpus.run("search", query="violin flute barn", nearest_clusters=1)["results"].rows()
    music = {row["id"] for row in rows_of(corpus) if row["theme"] == "music"}
    assert [(r["id"], r["score"]) for r in within] == [
        (r["id"], r["score"]) for r in everywhere if r["id"] in music
    ]
    assert len(within) < len(everywhere)


def test_real_clusters_and_maps_do_not_depend_on_the_cores(corpora):
    def found(threads):
        corpus = open_corpus(corpora / "reuters8.csv", monitor=Monitor(threads))
        scope = {"where": {"split": "test", "label": ["acq", "crude"]}, "cache": False}
        return corpus.run("clusters", k=6, **scope)["documents"].rows(), corpus.run("map", **scope)[
            "points"
        ].rows()

    assert found(1) == found(3)
