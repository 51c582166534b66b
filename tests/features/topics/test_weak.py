import numpy as np

from explorer.charts.options import View
from explorer.features.topics import charts
from explorer.features.topics.weak import weak_notes
from tests.support import column


def test_only_a_topic_whose_words_avoid_each_other_is_marked(corpus_of):
    random = np.random.default_rng(1)
    together, apart = ([a + b + "x" for b in "bcdfghjklm"] for a in "ae")
    # Each of these texts has two of the ten words, so a pair meets less often than by chance.
    texts = [" ".join(random.choice(apart, 2, replace=False)) for _ in range(300)]
    corpus = corpus_of(*texts, *[" ".join(together)] * 100)
    asked = {"k": 2, "model": "nmf", "min_df": 1}
    answer = corpus.run("topics", **asked)
    scores, result = answer["topics"].numbers("coherence"), answer.result
    weak = int(scores.argmin())
    assert scores[weak] < 0 < scores[1 - weak]
    assert column(answer["topics"], "caution") == ["weak" if s < 0 else None for s in scores]
    assert any(note.startswith(f"Topic {weak + 1} is weak") for note in result.notes)
    shares, places = charts.shares(result, View()), charts.places(result, View())
    for labels in (shares.categories, places.labels):
        assert [label.endswith("(weak)") for label in labels] == (scores < 0).tolist()
    bad, good = (charts.words(result, View(group=(n + 1,))) for n in (weak, 1 - weak))
    assert bad.title.endswith("(weak)")
    assert "seldom found together" in bad.caption
    assert "weak" not in good.title + good.caption
    assert column(corpus.run("topic-sweep", ks=[2], model="nmf", min_df=1)["sweep"], "weak") == [1]
    typed = corpus.run("topics-of-text", text=apart[0], **asked)["topics"]
    assert column(typed, "caution") == ["weak", None]


def test_many_weak_topics_of_short_texts_point_to_clusters():
    many, few = np.array([-0.1, -0.1, 0.1, 0.1]), np.array([-0.1, 0.1, 0.1, 0.1])
    for coherence, length, points in ((many, 6, True), (many, 60, False), (few, 6, False)):
        assert ("Clusters" in " ".join(weak_notes(coherence, np.full(9, length)))) == points
