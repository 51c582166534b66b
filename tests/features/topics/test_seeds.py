import numpy as np
import pytest

from explorer import ExplorerError
from explorer.features.topics import cvb0
from tests.support import column

FRUIT = ["apples", "pears", "plums", "orchard", "cider", "harvest"]


@pytest.fixture
def with_fruit(corpus_of, themed):
    """Five large themes, and twenty texts on fruit at the end."""
    random = np.random.default_rng(1)
    fruit = [" ".join(random.choice(FRUIT, 4, replace=False)) for _ in range(20)]
    return corpus_of(*themed(5, 600, 8)[0], *fruit[1:], fruit[0] + " quince")


def test_a_small_theme_gets_its_topic_and_texts_without_the_seed_words(with_fruit):
    asked = {"k": 4, "seed_words": ["Fruit: APPLES, pear*"]}
    assert "apples" not in column(with_fruit.run("topics", k=4)["words"], "word")[::30]
    answer = with_fruit.run("topics", **asked)
    (own,) = [row for row in answer["topics"].rows() if row["seeded"]]
    assert own["name"] == "Fruit"
    assert own["name_coverage"] < 1
    assert (answer["documents"].numbers("topic") == own["topic"]).tolist() == (
        [False] * 600 + [True] * 20
    )
    words = [row["word"] for row in answer["words"].rows() if row["topic"] == own["topic"]]
    assert set(words[:6]) == set(FRUIT)
    typed = with_fruit.run("topics-of-text", text="cider and plums", **asked)
    assert typed["topics"].value("name", 0) == "Fruit"


def test_seed_words_are_read_as_terms_and_the_unknown_are_named(with_fruit):
    answer = with_fruit.run("topics", attribute="stem", seed_words="apple quince the zzyzx")
    assert "apple, quince" in column(answer["topics"], "name")
    assert answer.result.notes[1] == (
        "Seed words that are not used: zzyzx (not in the texts, or only in links, handles or "
        "boilerplate); the (stop words: to keep one, set it off with commas)."
    )


@pytest.mark.parametrize("word", ["quince", "quin*", "ox", "never", "everywhere"])
def test_a_seed_word_is_kept_whatever_the_pruning(corpus_of, themed, word):
    texts = [f"{text} everywhere" for text in themed(3, 90, 8)[0]]
    corpus = corpus_of(*texts, "quince ox never")
    asked = {"k": 4, "top_terms": 20, "words": 100}
    term = word.replace("*", "ce")
    assert term not in column(corpus.run("topics", **asked)["words"], "word")
    answer = corpus.run("topics", seed_words=[f"Mine: {word}"], **asked)
    assert term in column(answer["words"], "word")
    assert "not used" not in " ".join(answer.result.notes)


@pytest.mark.parametrize("most_rows", [40_000, 200], ids=["at once", "in batches"])
def test_a_seed_word_decides_a_short_text_and_not_a_long_one(
    corpus_of, themed, monkeypatch, most_rows
):
    monkeypatch.setattr(cvb0, "_MOST_ROWS", most_rows)
    texts = themed(3, 300, 8)[0]
    short = [" ".join([*text.split()[:3], "luggage"]) for text in texts[:30]]
    corpus = corpus_of(*short, f"{texts[0]} " * 6 + "luggage", *texts)
    asked = {"k": 4, "seed_words": ["Bags: luggage"], "boilerplate": "keep"}
    names = column(corpus.run("topics", **asked)["documents"], "name")
    assert [name == "Bags" for name in names] == [True] * 30 + [False] * 301
    assert corpus.run("topics-of-text", text=short[0], **asked)["topics"].value("name", 0) == "Bags"


def test_a_seed_word_stands_for_the_pairs_that_hold_it(with_fruit):
    answer = with_fruit.run("topics", k=6, n=2, min_df=1, seed_words="Fruit: Cider, apples pears")
    own = column(answer["topics"], "name").index("Fruit") + 1
    best = next(row["word"] for row in answer["words"].rows() if row["topic"] == own)
    assert set(best.split()) < set(FRUIT)
    assert "Cider" not in " ".join(answer.result.notes)


def test_every_topic_may_be_seeded_and_the_run_is_kept(with_fruit):
    asked = {"k": 2, "seed_words": ["Fruit: cider", "Rest: q*"]}
    answer = with_fruit.run("topics", keep="mine", **asked)
    assert [(r["name"], r["documents"]) for r in answer["topics"].rows()] == [
        ("Rest", 600),
        ("Fruit", 20),
    ]
    assert len(with_fruit.run("compare-topics", other="mine", k=2)["pairs"]) == 2
    sweep = with_fruit.run("topic-sweep", ks=[1, 3], seed_words=asked["seed_words"])
    assert column(sweep["sweep"], "k") == [3]


def test_seeds_that_cannot_work_are_refused(with_fruit):
    for asked, message in [
        ({"seed_words": ["Odd: zzyzx"]}, "“Odd” has no word to go by.*zzyzx"),
        ({"seed_words": ["Odd:"]}, "must be words"),
        ({"seed_words": ["*"]}, "must be words"),
        ({"seed_words": ["cider", "plums"], "k": 1}, "Raise k to 2"),
        ({"seed_words": ["cider"], "model": "nmf"}, "Seed words need LDA"),
    ]:
        with pytest.raises(ExplorerError, match=message):
            with_fruit.run("topics", **asked)
