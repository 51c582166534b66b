import random

import pytest

from tests.support import column, counts


def matches(corpus, query, **parameters):
    return column(
        corpus.run("concordance", query=query, sort="text", **parameters)["lines"], "match"
    )


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("RED  fox", ["red fox", "Red fox"]),
        ("walk*", ["walks", "walk"]),
        ("f?x|hen", ["fox", "fox", "hen", "fox"]),
        ("red fox|hen", ["red fox", "Red fox", "red hen"]),
        ("red hen | fox walks | john", ["fox walks", "red hen", "John"]),
        ("don't|walks", ["walks", "don’t"]),
        ("*'s", ["John's"]),
        ("'s", ["'s"]),
        ("red *", ["red fox", "Red fox", "red hen"]),
        ("?", ["?"]),
        (r"\*", ["*"]),
        ("U.S.", ["U.S."]),
        ("elk", []),
        ("  ", []),
    ],
)
def test_queries(corpus_of, query, expected):
    corpus = corpus_of("A red fox walks. Red\nfox, red hen? I don’t walk red", "fox * John's U.S.")
    assert matches(corpus, query) == expected


def test_case_and_stems(corpus_of):
    corpus = corpus_of("Runs running run")
    assert matches(corpus, "Runs|Run", keep_case=True) == ["Runs"]
    assert matches(corpus, "runs", match="stem") == ["Runs", "running", "run"]


def test_context_is_the_documents_own_text(corpus_of):
    corpus = corpus_of("before", "Ünï,\r\n  two fox (three) four", "fox", "after")
    assert corpus.run("concordance", query="fox", context=3, sort="text")["lines"].rows() == [
        {"id": "2", "left": "Ünï, two", "match": "fox", "right": "(three)"},
        {"id": "3", "left": "", "match": "fox", "right": ""},
    ]


@pytest.mark.parametrize("sort", [["R1", "R2", "R3"], ["L1", "L2"], ["match", "L3", "R1"]])
def test_sorting_agrees_with_sorted(corpus_of, sort):
    chance = random.Random(3)
    order = ["a", "b", "é", "f", "x", "xy"]
    texts = [chance.choices(order, k=chance.randint(0, 9)) for _ in range(80)]
    offsets = [0 if p == "match" else int(p[1]) * (1 if p[0] == "R" else -1) for p in sort]

    def key(hit):
        words, at = texts[hit[0]], hit[1]
        return [order.index(words[at + o]) if 0 <= at + o < len(words) else -1 for o in offsets]

    hits = [(d, at) for d, words in enumerate(texts) for at, w in enumerate(words) if w[0] == "x"]
    lines = corpus_of(*map(" ".join, texts)).run("concordance", query="x*", sort=sort)["lines"]
    assert [(row["id"], row["left"]) for row in lines.rows()] == [
        (str(d + 1), " ".join(texts[d][:at])) for d, at in sorted(hits, key=key)
    ]


def test_the_limit_is_stated_and_leaves_the_count_whole(corpus_of):
    result = corpus_of("a a a").run("concordance", query="a", limit=2)
    assert (len(result["lines"]), result["summary"].value("hits", 0)) == (2, 3)
    assert "Only the first 2 lines." in result.notes


@pytest.mark.parametrize(
    "options",
    [{}, {"tokenizer": "whitespace"}, {"tokenizer": "regex", "token_pattern": r"\w+ \w+|\S"}],
)
@pytest.mark.parametrize("counting", [{}, {"attribute": "stem"}, {"attribute": "word"}])
@pytest.mark.parametrize("n", [1, 2])
def test_every_count_equals_its_lines(corpus_of, options, counting, n):
    text = "Agreed l’eau * a|b why? John's\n\nagreed a a a. A title\n\nagreed title agreed"
    corpus = corpus_of(text, "a title", options=options)
    listed = counts(corpus, n=n, punctuation=True, **counting)
    counting = {"match": counting.get("attribute", "norm")}
    found = {
        item: len(corpus.run("concordance", item=item, **counting)["lines"]) for item in listed
    }
    assert found == listed
    some = list(listed)[::2]
    assert len(corpus.run("concordance", item=some, **counting)["lines"]) == sum(
        map(listed.get, some)
    )
