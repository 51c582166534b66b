"""Links and handles are words to look up, and no part of what a text is about."""

from tests.support import column, counts

POSTS = [
    f"@{handle} {words} https://example.org/{handle}-news desk@{handle}.example.com"
    for handle, words in [("ferries", "rain and wind again"), ("council", "budget vote today")] * 4
]


def test_they_are_no_terms_unless_asked_for(corpus_of):
    corpus = corpus_of(*POSTS)
    assert counts(corpus)["@ferries"] == counts(corpus)["https://example.org/ferries-news"] == 4
    terms = column(corpus.run("document-matrix", attribute="norm")["terms"], "term")
    assert sorted(terms) == ["budget", "rain", "today", "vote", "wind"]
    kept = corpus.run("document-matrix", attribute="norm", addresses="keep")["terms"]
    assert "@ferries" in column(kept, "term")


def test_they_name_no_cluster_or_topic(corpus_of):
    corpus = corpus_of(*POSTS)
    names = column(corpus.run("clusters", k=2)["clusters"], "name")
    names += column(corpus.run("topics", k=2)["topics"], "name")
    assert {word for name in names for word in name.replace(",", "").split()} <= set(
        " ".join(POSTS).split()
    )
    assert not any(mark in name for name in names for mark in "@/")


def test_a_ranked_search_finds_a_handle(corpus_of):
    assert len(corpus_of(*POSTS).run("search", query="@council")["results"]) == 4
