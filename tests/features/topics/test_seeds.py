import numpy as np
import pytest

from explorer import ExplorerError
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
    assert "apple" in column(answer["topics"], "name")
    assert answer.result.notes[1] == (
        "Seed words that are not in the vocabulary: the, zzyzx (not in the texts, or stop words); "
        "quince (too rare, too common or too short)."
    )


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
