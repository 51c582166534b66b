import pytest


def test_wordnet_gives_the_values_in_nltks_howto(corpus_of, nltk_data):
    answer = corpus_of("A domestic dog and a puppy. Puppy!").run(
        "wordnet", word="Dogs", other="cat"
    )
    best = answer["similarity"].rows()[0]
    assert (best["path"], best["wu_palmer"], best["shared"]) == (
        0.2,
        pytest.approx(0.857, abs=1e-3),
        "carnivore.n.01",
    )
    found = {(r["relation"], r["item"]): r["count"] for r in answer["related"].rows() if r["count"]}
    assert found == {("synonym", "dog"): 1, ("synonym", "domestic dog"): 1, ("hyponym", "puppy"): 2}
    related = corpus_of("x").run("wordnet", word="good")["related"].rows()
    assert ("antonym", "bad") in [(row["relation"], row["item"]) for row in related]
