from collections import Counter

import bm25s
import ir_measures
import numpy as np
import pytest
from ir_measures import AP, IPrec, P, R, nDCG
from sklearn.feature_extraction.text import TfidfVectorizer

from explorer import ExplorerError, open_corpus
from explorer.corpus.folding import fold
from explorer.project.work import judge
from tests.support import column, ids, tokens_of

PLAIN = {"attribute": "norm", "stopwords": "", "keep_hyphens": True}
QUERY = "the storm broke the sea wall zebra"


@pytest.fixture
def words(town):
    return [[fold(t) for s in d for t in s if any(map(str.isalnum, t))] for d in tokens_of(town)]


def scores(corpus, **parameters):
    found = {
        row["id"]: row["score"] for row in corpus.run("search", **parameters)["results"].rows()
    }
    return [found.get(name, 0) for name in ids(corpus)]


def test_bm25_agrees_with_bm25s(town, words):
    peer = bm25s.BM25(k1=1.2, b=0.6)
    peer.index(words, show_progress=False)
    expected = peer.get_scores(QUERY.split()[:-1]) * 2.2  # it leaves out the factor k1 + 1
    assert scores(town, query=QUERY, k1=1.2, b=0.6, **PLAIN) == pytest.approx(expected, rel=1e-5)


def test_tfidf_and_lsa_agree_with_scikit_learn_and_an_exact_svd(town, words):
    peer = TfidfVectorizer(analyzer=list, sublinear_tf=True)
    matrix, query = (
        peer.fit_transform(words).toarray(),
        peer.transform([QUERY.split()]).toarray()[0],
    )
    options = {"query": QUERY, "idf": "smooth", **PLAIN}
    assert scores(town, ranking="tfidf", **options) == pytest.approx(matrix @ query)
    basis = np.linalg.svd(matrix, full_matrices=False)[2][:40].T
    rows, latent = matrix @ basis, query @ basis
    cosines = rows @ latent / np.linalg.norm(rows, axis=1) / np.linalg.norm(latent)
    assert scores(town, ranking="lsa", dimensions=40, **options) == pytest.approx(
        cosines.clip(0), abs=1e-3
    )


def test_jaccard_on_ngrams_counts_unknown_ones_in_the_union(corpus_of):
    corpus = corpus_of("red fox ran far", "fox red")
    assert scores(corpus, query="red fox ran off elk", ranking="jaccard", n=2, **PLAIN) == [
        2 / 5,
        0,
    ]


@pytest.mark.parametrize("ranking", ["bm25", "tfidf", "lsa", "jaccard"])
@pytest.mark.parametrize("asked", [{"query": QUERY}, {"like_document": "The wall holds"}])
def test_contributions_add_up_to_each_score(town, ranking, asked):
    result, sums = town.run("search", ranking=ranking, limit=7, **asked), Counter()
    for row in result["terms"].rows():
        sums[row["id"]] += row["contribution"]
    assert sums == pytest.approx(
        {row["id"]: row["score"] for row in result["results"].rows()}, abs=1e-5
    )
    assert len(sums) == 7
    assert asked.get("like_document") not in sums
    assert result.notes[0].startswith("The best 7 of")


def test_the_snippet_holds_the_querys_words_marked(corpus_of):
    text = "A storm. " + "Calm days went by. " * 30 + "Then sea-walls fell in the Storms of May."
    results = corpus_of(text, "other").run("search", query="storm walls")["results"]
    assert results.value("snippet", 0).endswith("Storms of May.")
    assert [results.text_at(m["start"], m["end"]) for m in results.value("#marks", 0)] == [
        "sea-walls",
        "Storms",
    ]


def test_a_word_in_every_document_still_finds_them_and_unknown_ones_are_named(corpus_of):
    result = corpus_of("fox", "fox hen").run("search", query="fox elk", ranking="tfidf")
    assert column(result["results"], "score") == [0, 0]
    assert "Not in the vocabulary: elk." in result.notes


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("foxes hen", "1"),
        ("fox OR owl", "123"),
        ("fox NOT hen", "2"),
        ('"red fox" OR (owl AND NOT elk)', "2"),
        ("and", "1"),
    ],
)
def test_boolean(corpus_of, query, expected):
    results = corpus_of("fox and hen", "red fox", "owl elk").run(
        "search", query=query, ranking="boolean"
    )["results"]
    assert "".join(column(results, "id")) == expected


@pytest.mark.parametrize("query", ["fox AND", "(fox", "OR fox"])
def test_a_broken_boolean_query_is_explained(corpus_of, query):
    with pytest.raises(ExplorerError, match="bracket"):
        corpus_of("fox").run("search", query=query, ranking="boolean")


def test_the_measures_agree_with_ir_measures_on_cranfield(shared_data):
    folder = shared_data / "cranfield"
    corpus = open_corpus(folder / "documents.jsonl", language="en")
    result = corpus.run(
        "search-accuracy", queries=folder / "queries.tsv", qrels=folder / "qrels.txt", k=5
    )
    search, lines = corpus.searcher(), (folder / "queries.tsv").read_text().splitlines()
    # Ranks stand in for scores, since trec_eval breaks ties in its own way.
    run = {
        name: {document: float(-rank) for rank, (document, _) in enumerate(search(text, 0))}
        for name, text in (line.split("\t") for line in lines)
    }
    names = {
        "map": AP,
        "p_at_10": P @ 10,
        "precision_at_k": P @ 5,
        "recall_at_k": R @ 5,
        "ndcg": nDCG,
        "ndcg_at_k": nDCG @ 5,
    }
    curve, first_five = [IPrec @ level for level in (0.0, 0.5, 1.0)], [P @ k for k in range(1, 6)]
    qrels = list(ir_measures.read_trec_qrels(str(folder / "qrels.txt")))
    peer = ir_measures.calc_aggregate([*names.values(), *curve, *first_five], qrels, run)
    (summary,) = result["summary"].rows()
    assert {name: summary[name] for name in names} == pytest.approx(
        {name: peer[m] for name, m in names.items()}
    )
    assert summary["mean_precision_to_k"] == pytest.approx(np.mean([peer[m] for m in first_five]))
    assert column(result["curves"], "bm25")[::5] == pytest.approx([peer[m] for m in curve])


def test_marks_by_hand_are_shown_and_evaluated(corpus_of):
    corpus = corpus_of("fox fox", "fox hen", "owl")
    judge(corpus.ref, "fox", np.array([1, 2]), True)
    judge(corpus.ref, " fox ", np.array([0]), False)
    assert column(corpus.run("search", query="fox")["results"], "relevant") == [False, True]
    assert corpus.run("search-accuracy")["summary"].value("map", 0) == 0.25
    judge(corpus.ref, "fox", np.array([2]), None)
    assert corpus.run("search-accuracy")["summary"].value("map", 0) == 0.5


def test_trec_topics_and_a_damaged_judgement(corpus_of, tmp_path):
    corpus, files = corpus_of("fox", "hen"), {"queries": tmp_path / "q", "qrels": tmp_path / "r"}
    files["queries"].write_text("<top>\n<num> Number: 7\n<title> hens\n<desc> Birds\n</top>")
    files["qrels"].write_text("7 0 2 1\n7 0 9 1\n")
    result = corpus.run("search-accuracy", **files)
    assert (result["summary"].value("map", 0), "1 relevant judgement" in result.notes[0]) == (
        0.5,
        True,
    )
    files["qrels"].write_text("7 0 2 1\n7 0 2 high\n")
    with pytest.raises(ExplorerError, match="line 2"):
        corpus.run("search-accuracy", **files)
