import numpy as np
import pytest

from explorer import ExplorerError, open_corpus
from explorer.analyses.base import Cell
from tests.bursty import bursty_texts


def rows(answer, table="keywords"):
    return {row["item"]: row for row in answer[table].rows()}


def lines_behind(answer, table, row, column):
    request = answer.request.evidence(Cell(answer.result, table, row, column))
    return len(answer.runner.answer(request)["lines"])


@pytest.fixture
def sides(corpus_of):
    texts = bursty_texts(200, planted=lambda number: {"owl": 0.02 * (number < 20)})
    texts[0] += " hen" * 300
    return corpus_of(*texts, side=["a"] * 20 + ["b"] * 180, number=list(range(200)))


def test_only_the_planted_word_passes_where_log_likelihood_finds_many(sides):
    every = rows(sides.run("keywords", where="side = a"))
    assert sum(abs(row["log_likelihood"]) > 10.83 for row in every.values()) > 5
    passed = sides.run("keywords", where="side = a", fdr="0.05")
    assert list(rows(passed)) == ["owl"]
    assert f"{len(every) - 1} of {len(every)} are left out" in passed.notes[0]
    assert (every["hen"]["rests_on"], every["hen"]["q"]) == (1, None)
    assert every["owl"]["rests_on"] > 10
    assert 2 < every["owl"]["low"] < every["owl"]["log_ratio"]
    assert every["owl"]["high"] is None


def test_hiding_rows_changes_no_q_and_either_side_gives_the_same(sides):
    every = rows(sides.run("keywords", where="side = a"))
    for other in ({"where": "side = a", "filter": "*l*", "min_count": 9}, {"where": "side = b"}):
        found = rows(sides.run("keywords", **other))
        assert [row["q"] for row in found.values()] == pytest.approx([every[w]["q"] for w in found])


@pytest.mark.parametrize("parameters", [{"n": 2}, {"punctuation": True}, {"attribute": "word"}])
def test_rests_on_is_the_effective_number_of_documents(corpus_of, parameters):
    corpus = corpus_of("ab cd " * 6, "ab cd " * 2, *["ef gh"] * 20, side=["a"] * 10 + ["b"] * 12)
    row = rows(corpus.run("keywords", where="side = a", **parameters))[
        "ab cd" if "n" in parameters else "ab"
    ]
    assert (row["range"], row["reference_range"], row["rests_on"]) == (2, 0, 64 / 40)


@pytest.mark.parametrize("n", [1, 2])
def test_one_novel_against_another_speaks_of_these_texts_only(corpus_of, n):
    first, second = (bursty_texts(60, seed=seed) for seed in (1, 2))
    corpus = corpus_of(" old owl ".join(first), " ".join(second))
    answer = corpus.run("keywords", where="id = 1", fdr="0.05", n=n)
    assert "these texts only" in answer.notes[0]
    assert set(rows(answer)) == ({"old", "owl"} if n == 1 else {"old owl"})
    assert {row["range"] for row in rows(answer).values()} == {1}


def test_a_frequency_list_gives_no_q_and_sets_nothing_aside(sides, tmp_path):
    sides.run("frequency", where="side = b").export(tmp_path / "list.csv")
    answer = sides.run(
        "keywords", where="side = a", reference_list=tmp_path / "list.csv", fdr="0.05"
    )
    assert {(row["q"], row["low"]) for row in rows(answer).values()} == {(None, None)}
    assert "nothing is tested" in answer.notes[0]


def test_overlap_is_taken_out_of_any_reference(sides, tmp_path):
    sides.export(tmp_path / "all.jsonl")
    expected = rows(sides.run("keywords", where="side = a"))
    for where, reference, loser in (
        ("side = a", {"against": "number >= 0"}, "reference"),
        ("side = a", {"against": "number >= 10"}, "reference"),
        ("side = a", {"reference": tmp_path / "all.jsonl"}, "reference"),
        (None, {"against": "side = b"}, "scope"),
    ):
        answer = sides.run("keywords", where=where, **reference)
        assert rows(answer) == expected
        assert any(f"taken out of the {loser}" in note for note in answer.notes)
        for column in ("count", "reference_count") if "against" in reference else ():
            assert lines_behind(answer, "keywords", 5, column) == answer["keywords"].value(
                column, 5
            )
    with pytest.raises(ExplorerError, match="nothing is left to compare"):
        sides.run("keywords", where="side = a", against="number < 20")


def test_a_short_answer_in_two_surveys_is_no_overlap(corpus_of, tmp_path):
    open_corpus(["Yes.", "Too dear.", "Yes."]).export(tmp_path / "other.jsonl")
    answer = corpus_of("Yes.", "Very good.").run(
        "keywords", reference=tmp_path / "other.jsonl", min_count=1
    )
    assert rows(answer)["yes"]["reference_count"] == 2


def test_words_that_rise_and_fall_are_found_and_a_burst_is_not(corpus_of):
    texts = bursty_texts(120, planted=lambda n: {"owl": n / 4000, "hen": (120 - n) / 4000})
    texts[-1] += " fox" * 300
    corpus = corpus_of(*texts, year=[1900 + n for n in range(120)])
    answer = corpus.run("changing-words")
    found = rows(answer, "words")
    assert list(found) == ["owl", "hen"]
    assert found["owl"]["low"] < np.log2(3) < found["owl"]["high"]
    halves = [lines_behind(answer, "words", 0, half) for half in ("earlier", "later")]
    assert sum(halves) == found["owl"]["count"]
    assert lines_behind(answer, "cells", 3, "count") == answer["cells"].value("count", 3)
    assert set(answer["trend"].column("item").to_pylist()) == {"owl", "hen"}
    with pytest.raises(ExplorerError, match="holds text"):
        corpus.run("changing-words", field="id")


def test_a_few_texts_that_all_favour_a_common_word_pass_by_their_ranks(corpus_of):
    rates = [0.03, 0.035, 0.04, 0.05, 0.08, 0.2] + [0.008] * 84
    texts = bursty_texts(90, 1500, planted=lambda number: {"why": rates[number]})
    answer = corpus_of(*texts, side=["a"] * 6 + ["b"] * 84).run(
        "keywords", where="side = a", fdr="0.05"
    )
    assert rows(answer)["why"]["q"] < 0.001
    assert len(rows(answer)) <= 2
    assert "these texts only" not in " ".join(answer.notes)


def test_the_field_that_is_compared_gets_no_caution(corpus_of):
    fields = {"subject": list("abcd") * 12, "author": list("pqrstuvw") * 6}
    plain = corpus_of(*bursty_texts(48), subject=fields["subject"])
    by_authors = corpus_of(*bursty_texts(48), **fields)
    for sides in (
        {"target": "subject = a"},
        {"where": "subject = a"},
        {"where": "not subject = a"},
        {"target": "subject = a or subject = b"},
    ):
        assert "lies in one group" not in " ".join(plain.run("keywords", **sides).notes)
        assert "Each “author” lies" in " ".join(by_authors.run("keywords", **sides).notes)


def test_texts_that_are_nested_in_authors_or_in_one_book_get_a_caution(corpus_of):
    texts, authors = bursty_texts(48), [f"{letter}x" for letter in "abcdefgh" for _ in range(6)]
    corpus = corpus_of(
        *texts, party=["left"] * 24 + ["right"] * 24, author=authors, coin=list("xy") * 24
    )
    for name, parameter, values in (
        ("keywords", "where", ("party = left", "coin = x")),
        ("conditional-frequency", "field", ("party", "coin")),
        ("classify", "labels", ("party", "coin")),
    ):
        nested, crossed = (" ".join(corpus.run(name, **{parameter: v}).notes) for v in values)
        assert "Each “author” lies in one group" in nested
        assert "lies in one group" not in crossed
    books = corpus_of("\n\n".join(texts[:24]), "\n\n".join(texts[24:]))
    assert "these texts only" in books.run("keywords", where="id = 1", per="paragraph").notes[0]


def test_testing_the_commonest_adjusts_the_same_p_over_fewer_words(sides):
    def with_p(answer):
        """The word that leads by far has a q of its p times the number tested."""
        return rows(answer)["owl"]["q"] / answer.result.facts["tested"]

    every = sides.run("keywords", where="side = a", min_count=1)
    totals = {word: row["count"] + row["reference_count"] for word, row in rows(every).items()}
    count = sum(total >= totals["owl"] for total in totals.values())
    fewer = sides.run("keywords", where="side = a", min_count=1, test_commonest=count)
    assert set(rows(fewer)) == {word for word in totals if totals[word] >= totals["owl"]}
    assert fewer.result.facts["tested"] <= count < every.result.facts["tested"]
    assert with_p(fewer) == pytest.approx(with_p(every))
    assert f"Only the {count} items commonest" in fewer.methods
    changing = sides.run("changing-words", fdr="any", test_commonest=count, stopwords=[])
    assert "owl" in rows(changing, "words")
    assert set(rows(changing, "words")) <= set(rows(fewer))


def test_books_of_uneven_length_are_ranked_though_they_are_over_thirty(corpus_of):
    """A few long ones leave the t-test little freedom."""
    random = np.random.default_rng(3)
    sizes = np.tile([6000] * 3 + [300] * 32, 2)
    hits = (sizes * (np.repeat([0.2, 0.1], 35) + random.uniform(0, 0.05, 70))).astype(int)
    texts = ["she " * own + "it " * (size - own) for own, size in zip(hits, sizes, strict=True)]
    corpus = corpus_of(*texts, side=["a"] * 35 + ["b"] * 35)
    assert rows(corpus.run("keywords", where="side = a"))["she"]["q"] < 1e-5
