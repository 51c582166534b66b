import gzip
import math
from collections import Counter
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nltk import lm
from nltk.util import everygrams

from explorer import ExplorerError, open_corpus
from explorer.algorithms.language import smoothing
from explorer.algorithms.language.text import START, Text
from explorer.features.language.estimates import NEURAL, SMOOTHINGS
from explorer.features.language.model import Training
from explorer.monitor import Monitor
from tests.support import column

AS_GIVEN = {"tokenizer": "whitespace", "sentences": "lines"}
SUMMING = [name for name in SMOOTHINGS if name != "stupid-backoff"]
WORDS = st.lists(st.integers(3, 7), min_size=1, max_size=7)


def zipfian(seed, count=400, types=300):
    random, words = Random(seed), [f"w{rank}" for rank in range(types)]
    weights = [1 / (rank + 1) for rank in range(types)]
    return [random.choices(words, weights, k=random.randint(1, 9)) for _ in range(count)]


@pytest.fixture
def corpus_with(corpus_of):
    return lambda sentences: corpus_of("\n".join(map(" ".join, sentences)), options=AS_GIVEN)


def probabilities(corpus, *sentences, **parameters):
    return column(
        corpus.run("language-model", sentence=sentences, **parameters)["words"], "probability"
    )


@pytest.mark.parametrize("method", SUMMING)
@settings(max_examples=80)
@given(
    sentences=st.lists(WORDS, min_size=1, max_size=30),
    history=st.lists(st.sampled_from([0, 3, 4, 5, 8]), max_size=6),
    order=st.integers(1, 6),
    bare=st.booleans(),
)
def test_every_distribution_sums_to_one_and_is_what_scoring_gives(
    method, sentences, history, order, bare
):
    asked = Training(order=order, smoothing=method, no_boundaries=bare)
    model = asked.model.trained(
        asked.model.symbols(Text.of(list(map(np.array, sentences)))), 9, [], Monitor(1)
    )
    history = ([START] if not bare else []) + history
    shares, _ = model.following(np.array(history, np.int32))
    assert shares.sum() == pytest.approx(1) or (method == "mle" and not shares.any())
    outcomes = [0, *([2] if not bare else []), *range(3, 9)]
    scored = model.score(text := Text.of([np.array([*history, word]) for word in outcomes]))
    assert scored.probabilities[text.bounds[1:] - 1] == pytest.approx(
        shares[outcomes], rel=1e-5 if method in NEURAL else 1e-9
    )
    assert method == "mle" or shares[outcomes].all()


@pytest.mark.parametrize(
    ("method", "peer", "parameters"),
    [
        ("mle", lambda vocabulary: lm.MLE(3, vocabulary=vocabulary), {}),
        ("laplace", lambda vocabulary: lm.Laplace(3, vocabulary=vocabulary), {}),
        ("add-k", lambda vocabulary: lm.Lidstone(0.2, 3, vocabulary=vocabulary), {"add": 0.2}),
        ("stupid-backoff", lambda vocabulary: lm.StupidBackoff(0.4, 3, vocabulary=vocabulary), {}),
    ],
)
def test_small_cases_agree_with_nltk(corpus_with, method, peer, parameters):
    """With no start or end symbol, since NLTK would count the start as a word."""
    sentences = zipfian(1, 60, 12)
    model = peer(lm.Vocabulary([word for sentence in sentences for word in sentence]))
    model.fit(everygrams(sentence, max_len=3) for sentence in sentences)
    tests = [*zipfian(2, 20, 14), sentences[0]]
    found = probabilities(
        corpus_with(sentences),
        *map(" ".join, tests),
        smoothing=method,
        no_boundaries=True,
        **parameters,
    )
    assert found == pytest.approx(
        [model.score(w, s[max(i - 2, 0) : i]) for s in tests for i, w in enumerate(s)]
    )


def test_weights_by_hand_and_rare_words(corpus_with):
    corpus = corpus_with([["a", "b"], ["a", "c"], ["b", "b"]])
    found = probabilities(corpus, "a b", order=2, smoothing="interpolation", weight=[1, 3])
    assert found[1] == pytest.approx(0.25 * 3 / 9 + 0.75 * 1 / 2)
    assert probabilities(corpus, "a zzz", order=2, smoothing="mle", min_count=2)[1] == 1 / 2
    with pytest.raises(ExplorerError, match="takes 3 weights"):
        corpus.run("language-model", smoothing="interpolation", weight=[1])


def test_em_recovers_the_weights_that_made_the_data():
    random, weights = np.random.default_rng(1), [0.1, 0.3, 0.6]
    parts = np.array([np.full(20, 1 / 20), *random.dirichlet(np.full(20, 0.2), 2)])
    drawn = random.choice(20, 40_000, p=weights @ parts)
    assert smoothing.fitted_weights(parts[1:, drawn], 1 / 20) == pytest.approx(weights, abs=0.015)


def test_katz_is_good_turing_on_small_counts_and_backs_off_in_proportion(corpus_with):
    sentences = zipfian(3, 1500, 400)
    pairs = Counter(pair for s in sentences for pair in zip(["<s>", *s], [*s, "</s>"], strict=True))
    n, after = Counter(pairs.values()), sum(c for (first, _), c in pairs.items() if first == "w1")
    word = next(second for (first, second), count in pairs.items() if first == "w1" and count == 2)
    common = 6 * n[6] / n[1]
    discount = (3 * n[3] / (2 * n[2]) - common) / (1 - common)
    corpus, options = corpus_with(sentences), {"order": 2, "smoothing": "katz"}
    assert probabilities(corpus, f"w1 {word}", **options)[1] == pytest.approx(discount * 2 / after)
    unseen = [w for w in dict.fromkeys(s[0] for s in sentences) if ("w1", w) not in pairs][:2]
    backed, alone = (
        [probabilities(corpus, f"w1 {w}", **options | o)[1] for w in unseen]
        for o in ({}, {"order": 1})
    )
    assert backed[0] / backed[1] == pytest.approx(alone[0] / alone[1])


@pytest.mark.parametrize(
    ("method", "order"),
    [
        *(("kneser-ney", n) for n in (1, 2, 6)),
        ("katz", 3),
        ("interpolation", 4),
        *(("stupid-backoff", n) for n in (2, 3)),
    ],
)
def test_kenlm_reads_the_arpa_file_with_the_same_scores_and_so_do_we(
    corpus_with, tmp_path, method, order
):
    kenlm = pytest.importorskip("kenlm")
    corpus, tests = (
        corpus_with(zipfian(4)),
        [" ".join(s) for s in [*zipfian(5, 40, 250), *zipfian(4)[:9]]],
    )
    answer = corpus.run("language-model", sentence=tests, smoothing=method, order=order)
    answer.export(path := tmp_path / "model.arpa")
    ours, theirs = column(answer["sentences"], "log10_probability"), kenlm.Model(str(path))
    assert sum(score is not None for score in ours) > 25
    for score, sentence in zip(ours, tests, strict=True):
        assert (
            theirs.score(sentence) < -90
            if score is None
            else theirs.score(sentence) == pytest.approx(score, abs=1e-4)
        )
    (packed := tmp_path / "model.arpa.gz").write_bytes(
        gzip.compress(path.read_bytes().replace(b"\n", b"\r\n"))
    )
    again = corpus.run("language-model", sentence=tests, arpa=packed)["sentences"]
    assert column(again, "log10_probability") == [s and pytest.approx(s, abs=1e-4) for s in ours]


PRUNED = """made by hand
\\data\\
ngram 1=4
ngram 2=1
ngram 3=1

\\1-grams:
-99 <s> -0.5
-1 </s>
-0.7 STRONG -0.2
-0.6 TEA

\\2-grams:
-0.3 <s> STRONG -0.1

\\3-grams:
-0.05 STRONG TEA </s>

\\end\\
"""


def test_a_pruned_arpa_file_in_capitals(town, tmp_path):
    (path := tmp_path / "m.arpa").write_text(PRUNED)
    found = probabilities(town, "Strong tea", "coffee", arpa=path)
    assert np.log10(found[:3]) == pytest.approx([-0.3, -0.1 - 0.2 - 0.6, -0.05])
    assert found[3] == 0


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("-0.6 TEA", "x TEA", "line 11 has no number"),
        ("<s> STRONG -0.1", "<s>", "line 14 is not a 2-gram"),
        ("STRONG TEA </s>", "STRONG MILK </s>", "line 17 has a word"),
        ("\\end\\", "", "cut short"),
        ("1=4", "1=5", "declares 5"),
        ("\\data\\", "", "not an ARPA file"),
    ],
)
def test_a_damaged_arpa_file_is_refused_with_its_line(town, tmp_path, old, new, cause):
    (path := tmp_path / "m.arpa").write_text(PRUNED.replace(old, new))
    with pytest.raises(ExplorerError, match=cause):
        town.run("language-model", arpa=path)


@pytest.mark.parametrize("method", SMOOTHINGS)
def test_one_short_sentence_with_empty_and_unknown_ones_to_score(corpus_with, method):
    answer = corpus_with([["tea"]]).run(
        "language-model", sentence=["tea", "", "zz yy"], order=6, smoothing=method
    )
    seen, empty, unknown = answer["sentences"].rows()
    assert (seen["rank"] < unknown["rank"], empty["tokens"], unknown["unknown"]) == (True, 1, 2)
    assert any("more than 3 symbols" in note for note in answer.notes)
    if method in ("mle", "stupid-backoff"):
        assert unknown["zero"] == ("<s> zz" if method == "mle" else "zz")
    else:
        assert math.isfinite(unknown["perplexity"] + empty["perplexity"])


def test_brown_scores_are_kenlms_published_ones(corpora):
    corpus = open_corpus(corpora / "brown-train.txt", **AS_GIVEN)
    summary = corpus.run("language-model", test=corpora / "brown-test.txt")["summary"].rows()[0]
    assert [round(summary[name], 2) for name in ("perplexity", "perplexity_known", "unknown")] == [
        383.53,
        289.47,
        4070,
    ]
