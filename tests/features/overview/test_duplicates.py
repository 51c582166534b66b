import random

import pytest

from tests.support import counts, ids


def jaccard(first, second):
    a, b = ({tuple(words[i : i + 3]) for i in range(len(words) - 2)} for words in (first, second))
    return len(a & b) / len(a | b)


def test_near_duplicates_agree_with_comparing_every_pair(corpus_of):
    chance, texts = random.Random(5), []
    for _ in range(120):
        words = [f"w{chance.randrange(500)}" for _ in range(chance.randint(20, 120))]
        changed = [word if chance.random() > 0.03 else "other" for word in words]
        texts += [words, [*changed, "end"]]
    chance.shuffle(texts)
    expected = {
        (str(later + 1), str(earlier + 1)): pytest.approx(score)
        for later in range(len(texts))
        for earlier in range(later)
        if (score := jaccard(texts[later], texts[earlier])) >= 0.8
    }
    rows = corpus_of(*map(" ".join, texts)).run("duplicates")["duplicates"].rows()
    assert 30 < len(expected) < 110
    assert {(row["id"], row["original"]): row["similarity"] for row in rows} == expected


def test_exact_duplicates_ignore_spacing_and_empty_documents(corpus_of):
    corpus = corpus_of("no", "", "The red fox ran", " no\n", "", "the red fox ran!", "no")
    assert [
        (r["id"], r["kind"], r["original"]) for r in corpus.run("duplicates")["duplicates"].rows()
    ] == [
        ("4", "exact", "1"),
        ("6", "near", "3"),
        ("7", "exact", "1"),
    ]


def test_excluded_documents_are_in_no_scope_and_no_rest(corpus_of):
    corpus = corpus_of("fox", "hen", "hen")

    def rest():
        return corpus.run("compare-frequencies", where="id = 1")["frequency"].value("count_b", 1)

    assert rest() == 2
    corpus.exclude("id = 3")
    assert (rest(), ids(corpus, "not id = 1"), len(corpus)) == (1, ["2"], 2)
    corpus.exclude(None)
    assert counts(corpus) == {"hen": 2, "fox": 1}
