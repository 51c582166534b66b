import re

import nltk
import pytest
from nltk import Tree
from nltk import corpus as nltk_corpora

from explorer import open_corpus
from tests.support import column, layers_of, rows_of, tokens_of


@pytest.fixture(autouse=True)
def nltk_data(shared_data, monkeypatch):
    monkeypatch.setenv("NLTK_DATA", str(shared_data / "nltk_data"))
    monkeypatch.setattr(nltk.data, "path", [str(shared_data / "nltk_data")])


def opened(name):
    return open_corpus(f"catalogue:{name}", language="en")


def test_brown_has_its_published_size_and_nltks_tags():
    corpus = opened("brown")
    (summary,) = corpus.run("statistics")["summary"].rows()
    assert (summary["documents"], summary["sentences"], summary["tokens"]) == (
        500,
        57_340,
        1_161_192,
    )
    assert corpus.count("genre = news") == 44
    gold = nltk_corpora.brown.tagged_words("ca01")
    assert [tag.upper() for tag in layers_of(corpus)["tag"][: len(gold)]] == [
        tag for _, tag in gold
    ]


def test_reuters_documents_have_all_their_topics():
    corpus, gold = opened("reuters"), nltk_corpora.reuters
    found = corpus.run("documents", where="topics = corn")["documents"]
    assert sorted(column(found, "id")) == sorted(gold.fileids("corn"))
    assert (len(corpus), corpus.count("split = test"), corpus.count("contains '&lt'")) == (
        10_788,
        3_019,
        0,
    )


@pytest.mark.parametrize(
    ("name", "size", "first"),
    [
        ("gutenberg", 18, {"id": "austen-emma", "author": "austen", "title": "emma"}),
        ("inaugural", 59, {"id": "1789-Washington", "year": 1789, "president": "Washington"}),
        ("movie_reviews", 2000, {"id": "cv000_29416", "sentiment": "neg"}),
    ],
)
def test_fields_come_from_file_names(name, size, first):
    rows = rows_of(opened(name))
    assert (len(rows), {key: value for key, value in rows[0].items() if key != "text"}) == (
        size,
        first,
    )


def test_the_treebanks_trees_can_be_rebuilt():
    corpus = opened("treebank")
    layers = layers_of(corpus)
    pieces = zip(layers["tree"], layers["tag"], strict=True)
    gold = nltk_corpora.treebank.parsed_sents()[:300]
    for sentence, tree in zip((s for d in tokens_of(corpus) for s in d), gold, strict=False):
        leaves = [next(pieces) for _ in sentence]
        text = "".join(
            re.sub(r"(?<!-NONE- )(?<![^ ])\*", f"({t} w)", p, count=1) for p, t in leaves
        )
        rebuilt = Tree.fromstring(text, remove_empty_top_bracketing=True)
        assert [node.label() for node in rebuilt.subtrees()] == [n.label() for n in tree.subtrees()]
        assert rebuilt.treepositions() == tree.treepositions()


def test_conll2000_keeps_its_chunks():
    corpus = opened("conll2000")
    tags = corpus.run("frequency", attribute="chunk", where="split = test")["frequency"].rows()
    assert {row["item"]: row["count"] for row in tags}[
        "B-NP"
    ] == 12_422  # as published for the task


@pytest.mark.parametrize(
    ("name", "mended"),
    [
        ("inaugural", ["In America's ideal of freedom", "but not weary—we are"]),
        ("gutenberg", ["Cæsar", "Barrès", "café"]),
        ("movie_reviews", ["of today's movies", "you won't want to le", "sets of clichés"]),
        ("reuters", ["Turkey's standoff", "<MC.T>"]),
        ("brown", [" & "]),
        ("conll2000", ["president/product", "("]),
    ],
)
def test_known_faults_are_mended(name, mended):
    corpus = opened(name)
    text = "\n".join(row["text"] for row in rows_of(corpus))
    assert [each for each in mended if each not in text] == []
    assert re.findall(r"[\x00-\x08\x0e-\x1f\x7f-\xbf\ufffd]|&(?:amp|lt|nbsp)|-LRB-|\\/", text) == []
    assert not [note for note in corpus.notes if not re.search("^Found|not counted|licence", note)]
