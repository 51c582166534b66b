import math
from itertools import combinations

import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment
from scipy.sparse import csr_array
from sklearn.feature_extraction.text import TfidfVectorizer

from explorer import ExplorerError, open_corpus
from explorer.analyses.kept_runs import stored_parameters
from explorer.features.topics.topic_models import FittedTopics, completion_perplexity
from explorer.monitor import Monitor
from tests.support import column, ids

WORDS = [a + b + "x" for a in "bcdfg" for b in "aeiouy"]


@pytest.fixture
def planted(corpus_of):
    """Five topics of six words each, mixed in every document."""
    random = np.random.default_rng(3)
    topics = np.kron(np.eye(5), [0.3, 0.25, 0.2, 0.1, 0.1, 0.05])
    mixtures = random.dirichlet([0.2] * 5, 400)
    texts = [" ".join(random.choice(WORDS, 60, p=row @ topics)) for row in mixtures]
    return corpus_of(*texts, half=["a", "b"] * 200), topics, mixtures, texts


def weights(answer, k):
    found = np.zeros((k, len(WORDS)))
    for row in answer["words"].rows():
        found[row["topic"] - 1, WORDS.index(row["word"])] = row["weight"]
    return found


@pytest.mark.parametrize(
    "method", [{}, {"inference": "gibbs"}, {"model": "plsa"}, {"model": "nmf"}]
)
def test_planted_topics_and_mixtures_are_recovered(planted, method):
    corpus, topics, mixtures, _ = planted
    asked = {**method, "k": 5, "max_df": 1, "tf": "raw", "idf": "none"}
    answer = corpus.run("topics", **asked)
    found = weights(answer, 5)
    _, ours = linear_sum_assignment(topics @ found.T, maximize=True)
    assert np.abs(found[ours] - topics).max() < 0.03
    shares = answer["mixtures"].numbers("share").reshape(-1, 5)
    assert np.abs(shares[:, ours] - mixtures).mean() < 0.06
    assert shares.sum(axis=1) == pytest.approx(1, abs=1e-4)
    assert column(answer["documents"], "topic") == (shares.argmax(axis=1) + 1).tolist()
    assert (np.diff(answer["topics"].numbers("share")) <= 0).all()
    text = " ".join(WORDS[:6] * 5)
    inferred = corpus.run("topics-of-text", text=text, **asked)["topics"]
    assert inferred.value("topic", 0) == ours[0] + 1
    assert inferred.value("share", 0) > 0.9


def test_lsa_is_the_svd_of_scikit_learns_tf_idf(planted):
    corpus, *_, texts = planted
    answer = corpus.run("topics", model="lsa", k=4, max_df=1, idf="smooth")
    matrix = TfidfVectorizer(sublinear_tf=True, vocabulary=WORDS).fit_transform(texts).toarray()
    _, values, axes = np.linalg.svd(matrix, full_matrices=False)
    assert answer["topics"].numbers("singular_value") == pytest.approx(values[:4], rel=1e-3)
    assert np.abs(weights(answer, 4)) == pytest.approx(np.abs(axes[:4]), abs=2e-3)


def test_coherence_relevance_and_prevalence_by_brute_force(planted):
    corpus, *_, texts = planted
    asked = {"model": "plsa", "k": 5, "max_df": 1}
    answer, sets = corpus.run("topics", **asked), [set(text.split()) for text in texts]

    def share(*words):
        return sum(own.issuperset(words) for own in sets) / len(sets)

    top = column(answer["words"], "word")[:10]
    pairs = [(share(a, b), share(a) * share(b)) for a, b in combinations(top, 2)]
    expected = np.mean([math.log(both / apart) / -math.log(both) for both, apart in pairs])
    assert answer["topics"].value("coherence", 0) == pytest.approx(expected)
    lifted = corpus.run("topics", relevance=0, **asked)["words"].rows()[: len(WORDS)]
    assert (np.diff([math.log(row["weight"] / row["count"]) for row in lifted]) < 1e-5).all()
    shares = answer["mixtures"].numbers("share").reshape(200, 2, 5)
    prevalence = corpus.run("topic-prevalence", field="half", **asked)["prevalence"]
    assert prevalence.numbers("share") == pytest.approx(shares.mean(axis=0).T.ravel(), abs=1e-5)


def test_perplexity_of_uniform_topics_is_the_vocabulary_and_falls_to_the_true_k(planted):
    counts = csr_array(np.full((4, 7), 3, np.float32))
    uniform = FittedTopics(np.full((2, 7), 1 / 7, np.float32), None, np.ones(2, np.float32))
    assert completion_perplexity(counts, uniform, 1, Monitor()) == pytest.approx(7, rel=1e-5)
    sweep = planted[0].run("topic-sweep", ks=[1, 2, 5], max_df=1)["sweep"]
    assert (np.diff(sweep.numbers("perplexity")) < -1).all()


def test_true_topics_are_stable_and_a_kept_run_serves_elsewhere(planted):
    corpus, asked = planted[0], {"k": 5, "max_df": 1}
    assert corpus.run("compare-topics", **asked)["pairs"].numbers("similarity").min() > 0.99
    answer = corpus.run("topics", keep="five", **asked)
    corpus.name_cluster("five", 2, "Second")
    assert corpus.run("topics", **asked)["topics"].value("name", 1) == "Second"
    assert ids(corpus, "five = 2") == [
        r["id"] for r in answer["documents"].rows() if r["topic"] == 2
    ]
    assert len(corpus.run("compare-topics", other="five", model="nmf", k=3, max_df=1)["pairs"]) == 3
    clusters = corpus.run("clusters", topics="five", k=5, labels="five")
    assert clusters["summary"].value("nmi", 0) > 0.85


def test_a_run_kept_before_there_was_a_choice_of_inference_is_sampled_still(planted):
    corpus = planted[0]
    kept = corpus.run("topics", k=5, max_df=1, inference="gibbs", boilerplate="keep", keep="five")
    ref = kept.request.corpus
    with ref.files.editing("Kept by an earlier version") as catalogue:
        for later in ("inference", "seed_words", "detail", "boilerplate"):
            del catalogue.runs["five"].parameters[later]
    stored = stored_parameters("five", "topic-model", kept.request.subcorpus(kept.runner))
    again = corpus.run("topics", cache=False, **stored)
    assert again.result.facts["title"] == "five"
    assert again["words"].rows() == kept["words"].rows()
    assert len(corpus.run("compare-topics", other="five", k=5, max_df=1)["pairs"]) == 5


def test_long_documents_go_in_passages(themes, corpus_of):
    rows = open_corpus(themes).run("documents")["documents"].rows()
    whole = " ".join(row["text"] for row in sorted(rows, key=lambda row: row["theme"]))
    answer = corpus_of(whole, "").run("topics", k=3, passage=28, model="plsa", max_df=0.9)
    assert answer["topics"].numbers("share") == pytest.approx([1 / 2, 1 / 3, 1 / 6], abs=0.02)
    assert column(answer["documents"], "topic") == [1, 0]


def test_too_many_topics_are_refused(corpus_of):
    with pytest.raises(ExplorerError, match="Lower k to 2"):
        corpus_of("red fox", "blue hen").run("topics", model="nmf", k=3)


def test_one_book_is_judged_by_its_passages_and_pairs_are_coloured(planted, corpus_of):
    asked = {"k": 5, "max_df": 1, "min_df": 1, "model": "plsa"}
    apart, book = planted[0], corpus_of(" ".join(planted[3]))
    whole, cut = apart.run("topics", **asked), book.run("topics", passage=60, **asked)
    assert cut["topics"].numbers("coherence") == pytest.approx(whole["topics"].numbers("coherence"))
    pairs = apart.run("topics", n=2, **asked)
    highlighting = pairs.request.analysis.highlighting(
        pairs.request.subcorpus(pairs.runner), 0, pairs.runner
    )
    assert highlighting.strengths.min() > 0


def test_a_kept_runs_mixtures_serve_any_scope(planted):
    corpus = planted[0]
    kept = corpus.run("topics", k=5, max_df=1, where="half = a", keep="five")
    whole = corpus.run("map", topics="five", method="pca", distance="euclidean")
    asked, every = whole.request.analysis, whole.request.subcorpus(whole.runner)
    mixtures = asked.layout.representation.space(every, whole.runner).vectors
    assert mixtures[::2].ravel() == pytest.approx(kept["mixtures"].numbers("share"))
    assert mixtures[1::2].sum(axis=1) == pytest.approx(1, abs=1e-4)
