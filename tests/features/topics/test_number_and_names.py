import pytest
from sklearn.metrics import normalized_mutual_info_score

from tests.support import column


@pytest.mark.parametrize(("themes", "texts", "length"), [(3, 150, 40), (7, 700, 5), (27, 1100, 9)])
def test_the_number_of_themes_is_found(corpus_of, themed, themes, texts, length):
    bodies, own = themed(themes, texts, length)
    answer = corpus_of(*bodies).run("topics")
    assert len(answer["topics"]) == pytest.approx(themes, rel=0.1)
    assert normalized_mutual_info_score(own, answer["documents"].numbers("topic")) > 0.95
    assert not any("No number" in note for note in answer.result.notes)


@pytest.mark.parametrize("length", [3, 30])
def test_words_dealt_at_random_have_no_topics_to_find(corpus_of, themed, length):
    answer = corpus_of(*themed(20, 400, length, noise=1)[0]).run("topics")
    assert len(answer["topics"]) == 2
    assert any(note.startswith("No number of topics") for note in answer.result.notes)


def test_detail_scales_the_number_and_its_run_is_that_of_the_number(corpus_of, themed):
    corpus = corpus_of(*themed(6, 300, 12)[0])
    assert [len(corpus.run("topics", detail=d)["topics"]) for d in (-4, -2, 0, 2)] == [2, 3, 6, 12]
    assert "The texts suggest 6." in corpus.run("topics", detail=2, keep="fine").result.notes
    assert corpus.run("topics", k=12).result.facts["title"] == "fine"


def test_handles_links_and_a_footer_change_no_topic(corpus_of, themed):
    bodies = themed(4, 200, 6)[0]
    posts = [f"@bank{n % 3} {body} https://example.org/{n % 5}" for n, body in enumerate(bodies)]
    posts[::3] = [
        f"{post}\n\nSent from my phone, please excuse brevity and typos." for post in posts[::3]
    ]
    clean, found = (corpus_of(*texts).run("topics")["topics"] for texts in (bodies, posts))
    assert column(found, "name") == column(clean, "name")


def test_a_word_that_one_text_repeats_names_no_topic(corpus_of, themed):
    bodies = themed(3, 150, 6)[0]
    bodies[0] += " spam" * 60
    answer = corpus_of(*bodies).run("topics", k=3, min_df=1)
    assert "spam" in column(answer["words"], "word")[::30]  # it heads a topic
    strongest = column(answer["documents"], "topic")
    for topic in answer["topics"].rows():
        texts = [b.split() for b, t in zip(bodies, strongest, strict=True) if t == topic["topic"]]
        held = [sum(w in text for text in texts) / len(texts) for w in topic["name"].split(", ")]
        assert topic["name_coverage"] == pytest.approx(min(held))
        assert min(held) >= 0.1
