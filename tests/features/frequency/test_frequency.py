from collections import Counter

import pytest

from explorer import ExplorerError, open_corpus
from explorer.corpus.folding import fold
from explorer.project.samples import sample_source
from tests.support import column, counts, tokens_of


@pytest.mark.parametrize("punctuation", [False, True])
@pytest.mark.parametrize("n", [1, 2, 5])
def test_news_agrees_with_a_counter(n, punctuation):
    corpus = open_corpus(sample_source("news"), language="en")
    chosen = [str(number) for number in range(1, 301, 3)]
    expected, ranges = Counter(), Counter()
    for document in tokens_of(corpus)[::3]:
        grams = [
            " ".join(map(fold, sentence[at : at + n]))
            for sentence in document
            for at in range(len(sentence) - n + 1)
            if punctuation or all(any(map(str.isalnum, t)) for t in sentence[at : at + n])
        ]
        expected.update(grams)
        ranges.update(set(grams))
    table = corpus.run("frequency", n=n, punctuation=punctuation, where={"id": chosen})["frequency"]
    assert {row["item"]: (row["count"], row["range"]) for row in table.rows()} == {
        item: (count, ranges[item]) for item, count in expected.items()
    }
    assert column(table, "count") == sorted(expected.values(), reverse=True)


def test_case_stems_and_forms(corpus_of):
    corpus = corpus_of("Runs run Cafe\u0301 Café")
    assert counts(corpus) == {"café": 2, "run": 1, "runs": 1}
    assert counts(corpus, keep_case=True) == {"Café": 2, "run": 1, "Runs": 1}
    assert counts(corpus, attribute="stem") == {"café": 2, "run": 2}
    assert len(counts(corpus, attribute="word")) == 4


def test_a_stop_list_hides_rows_and_changes_no_rate(corpus_of):
    corpus = corpus_of("The fox and The red hen")
    (row, *_) = corpus.run("frequency", stopwords="en")["frequency"].rows()
    assert (row["item"], row["per_million"]) == ("fox", pytest.approx(1e6 / 6))
    assert counts(corpus, stopwords="en", n=2) == {"red hen": 1}
    assert counts(corpus, stopwords="en", keep_case=True).keys() == {"fox", "red", "hen"}


def test_a_stop_list_is_known_by_its_content(corpus_of, tmp_path):
    corpus, stops = corpus_of("fox hen"), tmp_path / "stops.txt"
    for hidden, shown in (("fox", "hen"), ("hen", "fox")):
        stops.write_text(hidden)
        assert counts(corpus, stopwords=stops) == {shown: 1}
    with pytest.raises(ExplorerError, match=r"missing\.txt"):
        counts(corpus, stopwords="missing.txt")


@pytest.mark.parametrize(
    ("parameters", "expected"),
    [
        ({"filter": "ING"}, {"sing", "singer", "ring"}),
        ({"filter": "*ing"}, {"sing", "ring"}),
        ({"filter": "?ing|3.5"}, {"sing", "ring", "3.5"}),
        ({"filter": "("}, set()),
        ({"hapaxes": True}, {"singer", "ring", "3.5", "345"}),
        ({"min_count": 2}, {"sing"}),
    ],
)
def test_filters(corpus_of, parameters, expected):
    assert counts(corpus_of("sing sing singer ring 3.5 345"), **parameters).keys() == expected


def test_dispersion_is_blank_for_one_document(corpus_of):
    (row,) = corpus_of("owl", "...").run("frequency")["frequency"].rows()
    assert (row["range"], row["juilland_d"], row["dp"]) == (1, None, None)


def test_two_scopes(corpus_of):
    corpus = corpus_of("fox fox hen", "hen owl", "elk", side=["a", "b", "c"])
    rows = corpus.run("compare-frequencies", where="side = a", against="side = b")[
        "frequency"
    ].rows()
    assert [(r["item"], r["count_a"], r["count_b"]) for r in rows] == [
        ("hen", 1, 1),
        ("fox", 2, 0),
        ("owl", 0, 1),
    ]
    assert rows[0]["difference"] == pytest.approx(1e6 / 3 - 1e6 / 2)
    rest = corpus.run("compare-frequencies", where="side = a")["frequency"]
    assert sum(column(rest, "count_b")) == 3


@pytest.mark.parametrize(
    ("period", "expected"),
    [
        ("year", {"1969": 1, "2020": 3, None: 1}),
        ("month", {"1969-12": 1, "2020-01": 2, "2020-03": 1, None: 1}),
        ("day", {"1969-12-31": 1, "2020-01-05": 2, "2020-01-06": 0, "2020-03-01": 1, None: 1}),
    ],
)
def test_words_by_date(corpus_of, period, expected):
    corpus = corpus_of(
        *["fox", "fox fox", "hen", "Fox", "fox"],
        day=["2020-03-01", "2020-01-05", "2020-01-06", "1969-12-31", None],
    )
    table = corpus.run("conditional-frequency", word="fox", period=period)["counts"]
    assert list(zip(column(table, "group"), column(table, "fox"), strict=True)) == [
        *expected.items()
    ]


def test_a_document_with_two_values_counts_in_both_groups(corpus_of):
    corpus = corpus_of("group fox", "group", tags=[["x", "y", "x"], ["y"]])
    rates = corpus.run("conditional-frequency", word=["group", "f*"])["rates"].rows()
    assert rates[0] == {"group": "x", "total_words": 2, "group (2)": 5e5, "f*": 5e5}
    assert rates[1]["f*"] == pytest.approx(1e6 / 3)
