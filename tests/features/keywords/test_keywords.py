import math

import pytest
from scipy.stats import chi2_contingency

from explorer import ExplorerError, open_corpus
from tests.support import counts


def keywords(corpus, **parameters):
    return {
        row["item"]: row
        for row in corpus.run("keywords", **{"min_count": 1} | parameters)["keywords"].rows()
    }


def test_keyword_scores_signs_and_thresholds(corpus_of):
    corpus = corpus_of(
        "oil " * 20 + "the " * 10, "oil the " * 5, "the " * 50 + "tea " * 10, side=list("aab")
    )
    found = keywords(corpus, where="side = a")
    assert list(found) == ["oil", "tea", "the"]
    g = chi2_contingency([[0, 40], [10, 50]], correction=False, lambda_="log-likelihood").statistic
    assert found["tea"]["log_likelihood"] == pytest.approx(-g)
    assert found["oil"]["log_ratio"] == pytest.approx(math.log2((25 / 40) / (0.5 / 60)))
    assert found["oil"]["simple_maths"] == pytest.approx(25 / 40 * 1e6 + 1)
    assert keywords(corpus, where="side = a", significance="0.0001").keys() == {"oil", "the"}
    assert keywords(corpus, where="side = a", min_documents=2).keys() == {"oil"}


@pytest.mark.parametrize("n", [1, 2])
def test_every_kind_of_reference_gives_the_same_scores(town, tmp_path, n):
    rest = "subject != weather"
    town.export(tmp_path / "rest.jsonl", where=rest)
    town.run("frequency", where=rest, n=n).export(tmp_path / "list.csv")
    words = sum(counts(town, where=rest).values())
    expected, *others = (
        {
            item: row["log_likelihood"]
            for item, row in keywords(town, where="subject = weather", n=n, **reference).items()
        }
        for reference in (
            {},
            {"against": rest},
            {"reference": tmp_path / "rest.jsonl"},
            {"reference": open_corpus(tmp_path / "rest.jsonl").ref.folder},
            {"reference_list": tmp_path / "list.csv", "reference_words": words},
        )
    )
    assert others == [pytest.approx(expected)] * 4


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "The 5\nthe 3\nhen 2\n"),
        ("a.txt", "   8 the\n   2 hen\n"),
        ("a.tsv", "rank\tword\tn\n1\tthe\t8\n2\then\t2\n"),
        ("a.csv", "1,the,8\n2,hen,2\n"),
        ("a.csv", "word,pos,freq\nthe,a definite article,8\nhen,noun,2\n"),
        ("a.txt", "word count\nthe 8\nhen 2\n"),
    ],
)
def test_frequency_lists_as_people_have_them(corpus_of, tmp_path, name, text):
    (tmp_path / name).write_text(text)
    found = keywords(corpus_of("the fox"), reference_list=tmp_path / name)
    assert {item: row["reference_count"] for item, row in found.items()} == {
        "fox": 0,
        "the": 8,
        "hen": 2,
    }


def test_a_changed_reference_is_read_again_and_a_bad_one_named(corpus_of, tmp_path):
    corpus, path = corpus_of("fox"), tmp_path / "other.txt"
    for word in ("hen", "owls"):
        path.write_text(word)
        assert keywords(corpus, reference=path).keys() == {"fox", word}
    with pytest.raises(ExplorerError, match=r"other\.txt needs a column"):
        keywords(corpus, reference_list=path)


@pytest.mark.parametrize("text", ["the 6,000\n1990 5\n", "6000 the\n5 1990\n"])
def test_a_list_keeps_its_first_line_and_one_order_of_columns(corpus_of, tmp_path, text):
    (tmp_path / "a.txt").write_text(text)
    found = keywords(corpus_of("the"), reference_list=tmp_path / "a.txt")
    assert {item: row["reference_count"] for item, row in found.items()} == {"the": 6000, "1990": 5}


def test_rates_are_not_taken_for_counts(corpus_of, tmp_path):
    (tmp_path / "a.csv").write_text("word,per million\nthe,600.123\noil,30.500\n")
    with pytest.raises(ExplorerError, match="whole numbers"):
        keywords(corpus_of("the"), reference_list=tmp_path / "a.csv")
