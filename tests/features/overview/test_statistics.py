from collections import Counter
from itertools import accumulate

import pytest
from lexicalrichness import LexicalRichness

from explorer.corpus.folding import fold
from tests.support import column, tokens_of


def words_of(documents):
    tokens = (token for document in documents for sentence in document for token in sentence)
    return [fold(token) for token in tokens if any(map(str.isalnum, token))]


def assert_measured(row, words):
    peer = LexicalRichness(words, preprocessor=None, tokenizer=None)
    expected = {"words": peer.words, "types": peer.terms, "ttr": peer.ttr, "mtld": peer.mtld(0.72)}
    expected["mattr"] = peer.mattr(50) if len(words) >= 50 else None
    expected["hdd"] = peer.hdd(42) if len(words) >= 42 else None
    expected["hapaxes"] = list(Counter(words).values()).count(1)
    assert {name: row[name] for name in expected} == pytest.approx(expected)


def test_scope_groups_and_documents_agree_with_lexicalrichness(town):
    documents = tokens_of(town)
    assert_measured(town.run("statistics")["summary"].rows()[0], words_of(documents))
    rows = town.run("documents", measures=True)["documents"].rows()
    for row, document in zip(rows, documents, strict=True):
        assert_measured(row, words_of([document]))
    for group in town.run("compare-groups", field="subject")["groups"].rows():
        members = [
            d for d, r in zip(documents, rows, strict=True) if r["subject"] == group["group"]
        ]
        assert (group["documents"], group["sentences"]) == (len(members), sum(map(len, members)))
        assert_measured(group, words_of(members))


def test_curves(town):
    words, result = words_of(tokens_of(town)), town.run("statistics")
    counts = sorted(Counter(words).values(), reverse=True)
    covered = [total / len(words) for total in accumulate(counts)]
    assert all(row["count"] == counts[row["rank"] - 1] for row in result["zipf"].rows())
    assert set(column(result["zipf"], "count")) == set(counts)
    assert all(row["types"] == len(set(words[: row["words"]])) for row in result["growth"].rows())
    assert column(result["growth"], "words")[-1] == len(words)
    for row in result["coverage"].rows():
        assert row["share_of_text"] == pytest.approx(covered[row["rank"] - 1])
    assert result["summary"].value("types_for_80", 0) == 1 + sum(share < 0.8 for share in covered)


def test_exactly_eighty_percent_is_reached(corpus_of):
    assert corpus_of("a a a a b").run("statistics")["summary"].value("types_for_80", 0) == 1


def test_the_switches_count_punctuation_and_keep_case(corpus_of):
    summary = corpus_of("A a a!").run("statistics", punctuation=True, keep_case=True)["summary"]
    assert (summary.value("words", 0), summary.value("types", 0)) == (4, 3)
